"""The SQL that a load needs from an analysis.

The inputs' filters follow from the routes. To leave a row of an input out is to delete it, and that
changes no output row that it does not reach.
"""

from collections.abc import Callable, Mapping
from functools import partial

from sqlglot import exp

from highwater_analysis.analysis import Analysis
from highwater_analysis.catalog import Relation
from highwater_analysis.parsing import quote, to_sql
from highwater_analysis.plan import Site
from highwater_analysis.routes import Route
from highwater_analysis.values import Lookup, Term, Values

# Makes the condition that a value, given as SQL, is among those wanted.
IsWanted = Callable[[str], str]


def reached_sql(values: Values, changed_rows: str, type: str) -> str:
    """A query for the values that the changed rows reach, as they were and are, in this type."""
    selects = [_select(term, changed_rows, type) for term in values.terms]
    if values.has_null:
        selects.append(f"select cast(null as {type}) from {changed_rows}")
    return " union all ".join(sorted(selects))


def _select(term: Term, changed_rows: str, type: str | None) -> str:
    value = _sql(term.value if isinstance(term, Lookup) else term)
    if type:
        value = f"try_cast({value} as {type})"
    if not isinstance(term, Lookup):
        return f"select {value} from {changed_rows}"

    conditions = []
    for match, keys in term.matches:
        selects = sorted(_select(key, changed_rows, None) for key in keys.terms)
        conditions.append(f"{_sql(match)} in ({' union all '.join(selects)})")
    return f"select {value} from {term.via.table.sql} where {' and '.join(conditions)}"


def filtered_sql(analysis: Analysis, wanted: Mapping[int, IsWanted]) -> str:
    """The user's own text, with a filter around each input that can have one.

    It gives the output rows that have wanted values in all these columns, as the SELECT does. Its
    other rows may be wrong, so the output must be filtered too.
    """
    return _rewritten(analysis, None, wanted)


def _rewritten(analysis: Analysis, view: Relation | None, wanted: Mapping[int, IsWanted]) -> str:
    text = view.select if view and view.select else analysis.sql
    sites = [site for site in analysis.sites if site.view == view]
    for site in sorted(sites, key=lambda site: site.start, reverse=True):
        relation = site.relation
        if relation.select is None:
            condition = _condition(analysis, site, wanted)
            rows = f"(select * from {relation.sql} where {condition})"
        else:
            names = ", ".join(quote(column.name) for column in relation.columns)
            rows = f"(select * from ({_rewritten(analysis, relation, wanted)}\n) as v ({names}))"
        alias = "" if site.has_alias else f" as {quote(relation.path[-1])}"
        text = text[: site.start] + rows + alias + text[site.end :]
    return text


def _condition(analysis: Analysis, site: Site, wanted: Mapping[int, IsWanted]) -> str:
    """The text of a CTE is shared by its uses, so it keeps the rows that any of them needs."""
    routes = [route for occurrence, route in analysis.reach.items() if occurrence.site == site]
    return " or ".join(f"({_is_needed(route, wanted)})" for route in routes) or "true"


def _is_needed(route: Route, wanted: Mapping[int, IsWanted]) -> str:
    positions = sorted(route.keys() & wanted.keys())
    conditions = [_reaches(route[position], wanted[position]) for position in positions]
    return " and ".join(conditions) or "true"


def _reaches(values: Values, is_wanted: IsWanted) -> str:
    conditions = [is_wanted("null")] if values.has_null else []
    for term in values.terms:
        if not isinstance(term, Lookup):
            conditions.append(is_wanted(_sql(term)))
            continue
        rows = f"from {term.via.table.sql} where {is_wanted(_sql(term.value))}"
        matches = [
            _reaches(Values(keys.terms), partial(_is_in, f"select {_sql(match)} {rows}"))
            for match, keys in term.matches
        ]
        conditions.append(" and ".join(matches))
    return f"({' or '.join(sorted(conditions))})"


def _is_in(query: str, value: str) -> str:
    return f"{value} in ({query})"


def _sql(expression: exp.Expr) -> str:
    """An expression may raise an error on a row that the SELECT would have filtered out."""
    sql = to_sql(expression)
    return sql if isinstance(expression, exp.Column) else f"try({sql})"
