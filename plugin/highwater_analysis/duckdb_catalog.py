"""Reads DuckDB's catalog."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlglot import TokenType, exp

from highwater_analysis.calls import function_of
from highwater_analysis.catalog import Catalog, Column, Function, Kind, Relation, Stability
from highwater_analysis.parsing import DIALECT, parse
from highwater_analysis.problems import CannotAnalyze

Query = Callable[[str], Sequence[Sequence[Any]]]

COLUMNS = """
    select database_name, schema_name, table_name, column_name, data_type
    from duckdb_columns()
    where not internal
    order by column_index
"""
DEFINITIONS = """
    select database_name, schema_name, table_name, false, sql from duckdb_tables()
    union all
    select database_name, schema_name, view_name, true, sql from duckdb_views() where not internal
"""
# An overload that is steady shows that the others depend on the time zone alone, as year() does.
BUILT_IN = """
    select
        lower(function_name),
        bool_or(function_type <> 'scalar'),
        bool_or(stability = 'VOLATILE'),
        bool_or(stability = 'CONSISTENT'),
        bool_and(return_type like '%]')
    from duckdb_functions()
    where function_type in ('scalar', 'aggregate', 'window')
    group by 1
"""
MACROS = """
    select lower(function_name), parameters, macro_definition, internal
    from duckdb_functions()
    where function_type = 'macro'
"""


def read_catalog(query: Query) -> Catalog:
    """`query` runs a SELECT, and returns its rows."""
    return Catalog(_relations(query), _functions(query))


def _relations(query: Query) -> list[Relation]:
    columns = defaultdict(list)
    for *path, name, type in query(COLUMNS):
        columns[tuple(path)].append((name, type))

    relations = []
    for *parts, is_view, sql in query(DEFINITIONS):
        path_of_it = tuple(parts)
        # Only the definition tells of a collation, so any text of such a table may have one.
        is_collated = "COLLATE" in (sql or "COLLATE").upper()
        own = tuple(
            Column(name, type, is_collated and "VARCHAR" in type)
            for name, type in columns[path_of_it]
        )
        relations.append(Relation(path_of_it, own, _select_of(sql) if is_view else None))
    return relations


def _select_of(create_view: str) -> str:
    first_as = next(
        token for token in DIALECT.tokenize(create_view) if token.token_type == TokenType.ALIAS
    )
    return create_view[first_as.end + 1 :].strip().removesuffix(";")


def _functions(query: Query) -> dict[str, Function]:
    functions = {}
    for name, is_aggregate, is_volatile, is_steady, returns_list in query(BUILT_IN):
        stability = Stability.ALWAYS if is_steady else Stability.WITHIN_A_QUERY
        functions[name] = Function(
            Kind.AGGREGATE if is_aggregate else Kind.SCALAR,
            Stability.NEVER if is_volatile else stability,
            bool(returns_list),
        )

    macros = defaultdict(list)
    for name, parameters, body, is_internal in query(MACROS):
        macros[name].append((body, "" if is_internal else f"{name}{parameters} as {body}"))
        # A macro hides a built-in function of its name.
        functions.pop(name, None)

    # A macro is understood once all that it calls are.
    count = -1
    while count != len(functions):
        count = len(functions)
        for name in macros.keys() - functions.keys():
            with suppress(CannotAnalyze):
                functions[name] = _macro(macros[name], functions)
    return functions


def _macro(overloads: Iterable[tuple[str, str]], functions: Mapping[str, Function]) -> Function:
    """A macro does all that its bodies do. A subquery or a window in one is not understood."""
    calls: list[Function] = []
    for body, definition in overloads:
        calls += [function_of(node, functions) for node in _nodes(body)]
        calls.append(Function(definitions=frozenset({definition} - {""})))

    kinds = {call.kind for call in calls}
    if Kind.SET in kinds:
        raise CannotAnalyze("it may give several columns")
    return Function(
        Kind.AGGREGATE if Kind.AGGREGATE in kinds else Kind.SCALAR,
        max(call.stability for call in calls),
        definitions=frozenset().union(*(call.definitions for call in calls)),
    )


def _nodes(body: str) -> Iterable[exp.Expr]:
    item: exp.Expr = parse(f"select {body}").expressions[0]
    return item.walk()
