"""Takes a plan's steps in turn."""

from highwater_analysis import plan
from highwater_analysis.operators.columns import compute, scan
from highwater_analysis.operators.equalities import filtered
from highwater_analysis.operators.joins import join
from highwater_analysis.operators.partitions import group, order, window
from highwater_analysis.operators.rows import Rows
from highwater_analysis.operators.set_operations import set_operation
from highwater_analysis.operators.subqueries import subquery
from highwater_analysis.problems import Budget


def rows_of(steps: plan.Plan, budget: Budget) -> Rows:
    rows = Rows()
    for step in steps:
        budget.check_time()
        match step:
            case plan.Scan():
                rows = scan(step)
            case plan.Make():
                rows = rows.adding(*step.columns)
            case plan.Compute():
                rows = compute(rows, step)
            case plan.Filter():
                rows = filtered(rows, step.condition)
            case plan.Join():
                rows = join(rows, rows_of(step.right, budget), step)
            case plan.Group():
                rows = group(rows, step)
            case plan.Window():
                rows = window(rows, step)
            case plan.Order():
                rows = order(rows, step)
            case plan.Subquery():
                rows = subquery(rows, rows_of(step.plan, budget), step)
            case plan.SetOperation():
                rows = set_operation([rows_of(each.plan, budget) for each in step.branches], step)
    return rows
