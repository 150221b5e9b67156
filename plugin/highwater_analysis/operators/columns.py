"""Reading a table, and computing a column.

select date_trunc('month', day) as month from orders
-- a changed order reaches month = date_trunc('month', day)
"""

from dataclasses import replace

from sqlglot import exp

from highwater_analysis.operators.rows import Rows
from highwater_analysis.plan import Compute, Occurrence, Scan
from highwater_analysis.value_types import type_of
from highwater_analysis.values import Known, Values, values_of


def scan(step: Scan) -> Rows:
    # A column with a collation has no type here, and is never known.
    known: Known = {
        column: Values(frozenset([exp.column(name, quoted=True)]))
        for column, name in step.columns.items()
        if type_of(column)
    }
    return Rows(frozenset(step.columns), {step.occurrence: known}, {step.occurrence: known})


def compute(rows: Rows, step: Compute) -> Rows:
    def extended(facts: dict[Occurrence, Known]) -> dict[Occurrence, Known]:
        return {occurrence: with_column(known) for occurrence, known in facts.items()}

    def with_column(known: Known) -> Known:
        values = values_of(step.expression, known)
        return {**known, step.column: values} if values else known

    rows = rows.adding(step.column)
    return replace(rows, reach=extended(rows.reach), origins=extended(rows.origins))
