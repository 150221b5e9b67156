"""Totals, windows and `limit`, where a changed row affects all others of its group.

select customer_id, day, sum(amount) over (partition by customer_id order by day) from orders
-- a changed order reaches its customer_id, and any day
"""

from dataclasses import replace

from sqlglot import exp

from highwater_analysis.operators.equalities import with_consequences
from highwater_analysis.operators.rows import Rows
from highwater_analysis.plan import Group, Order, Window
from highwater_analysis.values import Known, Values, values_of


def group(rows: Rows, step: Group) -> Rows:
    # In a subtotal such an expression is NULL, though the keys seem to give it a value.
    keys = step.keys
    if any(values_of(other, _as_themselves(keys)) for other in step.others):
        keys = []

    if step.others:
        reason = "`rollup`, `cube` or `grouping sets` totals its rows in several ways"
    elif keys:
        reason = "its rows are grouped by nothing that one of them tells"
    else:
        reason = "its rows are all totalled together, with no `group by`"
    grouped = partitioned(rows, keys, reason)
    origins = {each: _of_keys(rows, known, keys) for each, known in rows.origins.items()}
    return replace(grouped, origins=origins, equalities=())


def window(rows: Rows, step: Window) -> Rows:
    what = "a window function" if step.column else "`distinct on`"
    if step.partition:
        reason = f"{what} goes by nothing that one of its rows tells"
    else:
        reason = f"{what} has no `partition by`, so each row can change all others"
    rows = with_consequences(partitioned(rows, step.partition, reason))
    return rows.adding(step.column) if step.column else rows


def order(rows: Rows, step: Order) -> Rows:
    if not step.is_limited:
        return rows
    return partitioned(rows, [], "under `limit`, each row can push another out")


def partitioned(rows: Rows, keys: list[exp.Expr], reason: str) -> Rows:
    """Only what the keys determine is still known."""
    reach, lost = {}, dict(rows.lost)
    for occurrence, known in rows.reach.items():
        reach[occurrence] = rows.outer_part(known) | _of_keys(rows, known, keys)
        if all(values.is_constant for values in reach[occurrence].values()):
            lost.setdefault(occurrence, reason)
    return replace(rows, reach=reach, lost=lost)


def _of_keys(rows: Rows, known: Known, keys: list[exp.Expr]) -> Known:
    """The keys, and the known expressions that are functions of them."""
    keys = [key for key in keys if rows.uses(key)]
    kept = {}
    for key in keys:
        if values := values_of(key, known):
            kept[key] = values.compared_as(key)

    as_themselves = _as_themselves(keys)
    for key, values in known.items():
        if key not in as_themselves and values_of(key, as_themselves):
            kept[key] = values
    return kept


def _as_themselves(keys: list[exp.Expr]) -> Known:
    return {key: Values(frozenset([key])).compared_as(key) for key in keys}
