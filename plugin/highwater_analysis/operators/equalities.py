"""Filters, and what `=` tells of the other side.

select o.id, c.id as customer from orders as o, customers as c where o.customer_id = c.id
-- a changed order reaches customer = customer_id
-- a changed customer reaches the id of each order with its id, by a look-up
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlglot import exp

from highwater_analysis.operators.rows import Equality, Rows
from highwater_analysis.plan import Occurrence
from highwater_analysis.value_types import have_one_type
from highwater_analysis.values import Known, Lookup, Values, values_of


def filtered(rows: Rows, condition: exp.Expr) -> Rows:
    rows = replace(rows, equalities=rows.equalities + equalities_in(condition))
    return with_consequences(rows)


def equalities_in(condition: exp.Expr) -> tuple[Equality, ...]:
    condition = condition.unnest()
    if isinstance(condition, exp.And):
        return equalities_in(condition.left) + equalities_in(condition.right)
    if isinstance(condition, exp.EQ) and have_one_type(condition.left, condition.right):
        sides = condition.left.unnest(), condition.right.unnest()
        if all(side.find(exp.Column) for side in sides):
            return (Equality(*sides),)
    return ()


def with_consequences(rows: Rows) -> Rows:
    reach = {each: consequences(rows, each, known) for each, known in rows.reach.items()}
    return replace(rows, reach=reach)


def consequences(
    rows: Rows, occurrence: Occurrence, known: Known, not_null: Iterable[exp.Expr] = ()
) -> Known:
    """All that follows from `known` in these rows, where some expressions are `not_null`."""
    pairs, keys = _holding(rows.equalities, not_null)
    known = dict(known)
    while _learn(known, _across(pairs, known)) or _learn(
        known, _looked_up(rows, occurrence, keys, known)
    ):
        pass
    return known


Pairs = list[tuple[exp.Expr, exp.Expr]]
Findings = Iterator[tuple[exp.Expr, Values]]


def _holding(
    equalities: Iterable[Equality], not_null: Iterable[exp.Expr]
) -> tuple[Pairs, list[exp.Expr]]:
    """The equalities that hold, both ways round, and the expressions that are not NULL."""
    pairs: Pairs = []
    keys, waiting = dict.fromkeys(not_null), list(equalities)
    while held := [each for each in waiting if each.guard is None or each.guard & keys.keys()]:
        for equality in held:
            waiting.remove(equality)
            pairs += [(equality.left, equality.right), (equality.right, equality.left)]
            keys |= dict.fromkeys([equality.left, equality.right])
    return pairs, list(keys)


def _learn(known: Known, findings: Findings) -> bool:
    better: Known = {}
    for key, values in findings:
        best = better.get(key) or known.get(key)
        if not best or values.cost < best.cost:
            better[key] = values
    known.update(better)
    return bool(better)


def _across(pairs: Pairs, known: Known) -> Findings:
    for source, target in pairs:
        values = values_of(source, known)
        if values and not values.is_constant:
            yield target, replace(values, has_null=False).compared_as(source)


def _looked_up(rows: Rows, occurrence: Occurrence, keys: list[exp.Expr], known: Known) -> Findings:
    """A row comes from a row of another table that has its keys, so it has one of their values."""
    for via, origin in rows.origins.items():
        if via is occurrence or all(key in known for key in origin):
            continue
        matches = tuple(_matches(via, origin, keys, known))
        for key, values in origin.items():
            if matches and key not in known and not values.is_constant:
                terms = frozenset(Lookup(via, matches, term) for term in _expressions(values))
                yield key, Values(terms, is_identical=values.is_identical)


def _matches(via: Occurrence, origin: Known, keys: list[exp.Expr], known: Known) -> Findings:
    for key in keys:
        theirs, ours = values_of(key, origin), values_of(key, known)
        # With a second term, it may be what an outer join gives for no row at all.
        if not theirs or len(theirs.terms) != 1 or theirs.is_constant:
            continue
        if ours and not ours.is_constant and all(each.via is not via for each in ours.lookups):
            yield _expressions(theirs)[0], ours


def _expressions(values: Values) -> list[exp.Expr]:
    """An origin has no look-ups."""
    return [term for term in values.terms if not isinstance(term, Lookup)]
