"""Joins. An outer join's rows are those that matched, and those that it pads with NULLs.

select o.customer_id, c.name from orders as o left join customers as c on c.id = o.customer_id
-- a changed customer reaches customer_id = id, and its own name or NULL
"""

from dataclasses import replace

from highwater_analysis.operators.equalities import equalities_in, with_consequences
from highwater_analysis.operators.partitions import partitioned
from highwater_analysis.operators.rows import Equality, Rows
from highwater_analysis.plan import Join, JoinKind, Occurrence
from highwater_analysis.values import NULL, Known, values_of


def join(left: Rows, right: Rows, step: Join) -> Rows:
    own = equalities_in(step.condition)
    if step.is_as_of:
        right = _as_of(left, right, own)
    matched = with_consequences(
        Rows(
            left.columns | right.columns,
            left.reach | right.reach,
            left.origins | right.origins,
            left.equalities + right.equalities + own,
            left.lost | right.lost,
        )
    )

    if step.kind == JoinKind.INNER:
        return matched
    if step.kind == JoinKind.PROBE:
        reach = _unmatched(matched, left, right)
        return replace(matched, reach=reach, origins=left.origins, equalities=left.equalities)

    rows = matched
    sides = {JoinKind.LEFT: [(left, right)], JoinKind.RIGHT: [(right, left)]}
    padding = sides.get(step.kind, [(left, right), (right, left)])
    for kept, padded in padding:
        unmatched = _unmatched(matched, kept, padded)
        reach = {each: _or_padded(rows.reach[each], unmatched[each], padded) for each in rows.reach}
        origins = {
            each: _or_padded(known, kept.origins.get(each, {}), padded)
            for each, known in rows.origins.items()
        }
        rows = replace(rows, reach=reach, origins=origins)
    return replace(rows, equalities=_guarded(left, right, own, step.kind))


def _as_of(left: Rows, right: Rows, equalities: tuple[Equality, ...]) -> Rows:
    """A row can take the match away from any other of the right side that has its keys."""
    sides = [(each.left, each.right) for each in equalities]
    keys = [
        ours
        for pair in sides
        for ours, theirs in (pair, pair[::-1])
        if not left.uses(ours) and not right.uses(theirs)
    ]
    return partitioned(right, keys, "it is the right side of an as-of join")


def _unmatched(matched: Rows, kept: Rows, other: Rows) -> dict[Occurrence, Known]:
    """The reach among the rows of the `kept` side, whether they have a match or not.

    A change on the other side affects only rows that match it, before or after. To a row of the
    kept side itself, the `on` says nothing.
    """
    return {each: other.outer_part(matched.reach[each]) for each in other.reach} | kept.reach


def _or_padded(in_matched: Known, in_unmatched: Known, padded: Rows) -> Known:
    when = padded.outer_part(in_unmatched) | dict.fromkeys(padded.columns, NULL)
    both = {}
    for key, values in in_matched.items():
        if when_padded := values_of(key, when):
            both[key] = values | when_padded
    return both


def _guarded(
    left: Rows, right: Rows, own: tuple[Equality, ...], kind: JoinKind
) -> tuple[Equality, ...]:
    """Where a padded side has a value, it has a row, and its equalities hold."""

    def of(side: Rows, equalities: tuple[Equality, ...]) -> tuple[Equality, ...]:
        return tuple(
            replace(each, guard=side.columns if each.guard is None else each.guard)
            for each in equalities
        )

    if kind == JoinKind.LEFT:
        return left.equalities + of(right, right.equalities + own)
    if kind == JoinKind.RIGHT:
        return right.equalities + of(left, left.equalities + own)
    return of(left, left.equalities) + of(right, right.equalities)
