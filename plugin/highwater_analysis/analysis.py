"""From a SELECT to its analysis."""

from dataclasses import dataclass

from highwater_analysis.binding.queries import Binder
from highwater_analysis.catalog import Catalog, Relation
from highwater_analysis.demand import Demand, Dependencies
from highwater_analysis.flow import rows_of
from highwater_analysis.parsing import parse
from highwater_analysis.plan import Occurrence, Site
from highwater_analysis.problems import Budget, CannotAnalyze
from highwater_analysis.routes import Route, choose_routes

NOT_IN_OUTPUT = "no output column comes from it, or from a table that is joined to it by `=`"


@dataclass(frozen=True)
class Analysis:
    """Each table in the `dependencies` has `routes`, one for each reading of it, or a reason why
    it is `unrouted`. `reach` and `sites` are for filtering the inputs; see queries.py."""

    sql: str
    dependencies: Dependencies
    routes: dict[Relation, list[Route]]
    unrouted: dict[Relation, str]
    reach: dict[Occurrence, Route]
    sites: set[Site]


def analyze(sql: str, catalog: Catalog) -> Analysis:
    """Raises CannotAnalyze if it cannot even tell what the output depends on."""
    try:
        return _analyze(sql, catalog)
    except RecursionError as error:
        raise CannotAnalyze("its views, CTEs or expressions are nested too deeply") from error


def _analyze(sql: str, catalog: Catalog) -> Analysis:
    binder = Binder(catalog, Budget(), sites=set())
    bound = binder.query(parse(sql), None)
    demand = Demand(bound.columns)
    rows = rows_of(demand.prune(bound.plan), binder.budget)

    reach = {
        occurrence: {
            position: known[column]
            for position, column in enumerate(bound.columns)
            if column in known
        }
        for occurrence, known in rows.reach.items()
    }
    chosen = choose_routes(reach)
    unrouted = {
        each.table: rows.lost.get(each, NOT_IN_OUTPUT) for each in reach if each not in chosen
    }
    routes: dict[Relation, list[Route]] = {}
    for occurrence, route in chosen.items():
        if occurrence.table not in unrouted:
            routes.setdefault(occurrence.table, []).append(route)
    return Analysis(sql, demand.dependencies, routes, unrouted, reach, binder.sites)
