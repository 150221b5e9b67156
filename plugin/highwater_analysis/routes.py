"""Chooses the output columns by which each input's changes are followed."""

from collections.abc import Collection, Mapping

from highwater_analysis.plan import Occurrence
from highwater_analysis.values import Values

# The values that a changed row reaches, by the output column's position. An output row can change
# only if it has one of them in every column.
Route = dict[int, Values]


def choose_routes(reach: Mapping[Occurrence, Route]) -> dict[Occurrence, Route]:
    """The routes of the occurrences that can have one.

    A look-up reads the other table as it is after the changes. That is right if the tables can be
    thought of as changing one at a time, with each look-up's table before its own. An occurrence
    with no route counts as first: if it has changed at all, everything is read.
    """
    routes: dict[Occurrence, Route] = {}
    settled: set[Occurrence] = set()
    while waiting := [each for each in reach if each not in settled]:
        found = {each: _usable(reach[each], settled) for each in waiting}
        found = {each: route for each, route in found.items() if _narrows(route)}
        # One that reaches every padded row waits, as a look-up may yet narrow it.
        found = {each: route for each, route in found.items() if _is_sharp(route)} or found
        routes |= found
        hopeless = [each for each in waiting if not _narrows(reach[each])]
        settled.update(found or hopeless or waiting[:1])
    return routes


def _usable(route: Route, settled: Collection[Occurrence]) -> Route:
    return {
        position: values
        for position, values in route.items()
        if all(lookup.via in settled for lookup in values.lookups)
    }


def _narrows(route: Route) -> bool:
    return not all(values.is_constant for values in route.values())


def _is_sharp(route: Route) -> bool:
    """Whether a column has no value that every changed row reaches."""
    return any(
        not (values.has_null or any(Values(frozenset([term])).is_constant for term in values.terms))
        for values in route.values()
    )
