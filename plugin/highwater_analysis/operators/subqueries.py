"""Subqueries in expressions. A change inside one affects the outer rows that it is matched with.

select id from customers as c where not exists (select 1 from orders where customer_id = c.id)
-- a changed order reaches id = customer_id
"""

from dataclasses import replace

from sqlglot import exp

from highwater_analysis.operators.equalities import consequences
from highwater_analysis.operators.rows import Rows
from highwater_analysis.plan import Subquery
from highwater_analysis.value_types import have_one_type
from highwater_analysis.values import Known

REASON = "a subquery reads it, and is not tied to the outer row by `=` or a plain `in`"


def subquery(rows: Rows, inner: Rows, step: Subquery) -> Rows:
    reach, lost = dict(rows.reach), dict(rows.lost)
    for occurrence, known in inner.reach.items():
        keys = _sought(known, step) | inner.outer_part(known)
        reach[occurrence] = consequences(rows, occurrence, keys, not_null=keys)
        if not keys:
            lost[occurrence] = REASON
    return replace(rows.adding(step.column), reach=reach, lost=lost)


def _sought(known: Known, step: Subquery) -> Known:
    if len(step.sought) != len(step.outputs):
        return {}
    return {
        sought: replace(known[output], has_null=False).compared_as(output)
        for sought, output in zip(step.sought, step.outputs, strict=True)
        if output in known and have_one_type(sought, output) and sought.find(exp.Column)
    }
