"""`union`, `intersect` and `except`. A change affects only rows that equal one of its branch's.

select id from orders except select order_id from refunds
-- a changed refund reaches id = order_id
"""

from highwater_analysis.operators.rows import Rows
from highwater_analysis.plan import Branch, SetOperation
from highwater_analysis.value_types import type_of
from highwater_analysis.values import Known


def set_operation(sides: list[Rows], step: SetOperation) -> Rows:
    reach, lost = {}, {}
    for side, branch in zip(sides, step.branches, strict=True):
        lost.update(side.lost)
        for occurrence, known in side.reach.items():
            reach[occurrence] = side.outer_part(known) | _renamed(known, branch, step)
    return Rows(frozenset(step.columns), reach, lost=lost)


def _renamed(known: Known, branch: Branch, step: SetOperation) -> Known:
    """A column has no type if its branches' differ, and then the engine converts their values."""
    return {
        column: known[source].compared_as(column) if step.compares_rows else known[source]
        for column, source in branch.sources.items()
        if source in known and type_of(column)
    }
