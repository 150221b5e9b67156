"""Drops the steps that the output does not use, and notes what the rest depend on.

select id from (select id, rank() over (order by amount), now() from orders)
-- depends on orders.id, and on no window, other column or clock
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sqlglot import exp

from highwater_analysis.calls import PLAIN
from highwater_analysis.catalog import Function, Kind, Relation, Stability
from highwater_analysis.parsing import to_sql
from highwater_analysis.plan import (
    Branch,
    Compute,
    Filter,
    Group,
    Join,
    Make,
    Order,
    Plan,
    Scan,
    SetOperation,
    Step,
    Subquery,
    Window,
)
from highwater_analysis.problems import CannotAnalyze


@dataclass
class Dependencies:
    """All that the output depends on, but for the session's time zone.

    `constants` are expressions with no column, such as `current_date - 90`. Any may read the clock
    or a setting, so its value is compared from run to run. `functions` are the user's definitions.
    """

    columns: dict[Relation, set[str]] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)


class Demand:
    """A plan is walked from its end, so each column's users are met before its step."""

    def __init__(self, outputs: Iterable[exp.Column]) -> None:
        self.used = set(outputs)
        self.dependencies = Dependencies()

    def prune(self, plan: Plan) -> Plan:
        steps = [self._pruned(step) for step in reversed(plan)]
        return [step for step in reversed(steps) if step]

    def _pruned(self, step: Step) -> Step | None:
        match step:
            case Compute() | Window() | Subquery() if step.column and step.column not in self.used:
                return None
            case Scan():
                columns = {
                    column: name for column, name in step.columns.items() if column in self.used
                }
                read = self.dependencies.columns.setdefault(step.occurrence.table, set())
                read.update(columns.values())
                return replace(step, columns=columns)
            case Compute():
                self._use([step.expression])
            case Filter():
                self._use([step.condition])
            case Make() | Order():
                self._use(step.arguments)
            case Group():
                self._use(step.keys + step.others)
            case Window():
                self._use(step.partition + step.arguments)
            case Join():
                self._use([step.condition])
                return replace(step, right=self.prune(step.right))
            case Subquery():
                self._use(step.outputs)
                return replace(step, plan=self.prune(step.plan))
            case SetOperation():
                columns_used = [
                    each for each in step.columns if step.compares_rows or each in self.used
                ]
                branches = [self._branch(branch, columns_used) for branch in step.branches]
                return replace(step, columns=columns_used, branches=branches)
        return step

    def _branch(self, branch: Branch, columns: list[exp.Column]) -> Branch:
        sources = {column: branch.sources[column] for column in columns if column in branch.sources}
        self._use(sources.values())
        return Branch(self.prune(branch.plan), sources)

    def _use(self, expressions: Iterable[exp.Expr]) -> None:
        for expression in expressions:
            self.used.update(expression.find_all(exp.Column))
            for node in expression.walk():
                self._note_call(node)

    def _note_call(self, node: exp.Expr) -> None:
        function = _function(node)
        self.dependencies.functions |= function.definitions
        is_call = isinstance(node, exp.Anonymous) or function.stability != Stability.ALWAYS
        if is_call and _is_constant(node):
            self.dependencies.constants.add(to_sql(_widest_constant(node)))
        elif function.stability != Stability.ALWAYS:
            name = node.name if isinstance(node, exp.Anonymous) else to_sql(node)
            raise CannotAnalyze(f"{name}() can give another result on every run")


def _function(node: exp.Expr) -> Function:
    function: Function = node.meta.get("function", PLAIN)
    return function


def _is_constant(expression: exp.Expr) -> bool:
    """Whether it can be selected on its own. A lambda's parameters are bare identifiers."""
    if expression.find_ancestor(exp.Lambda) and expression.find(exp.Identifier):
        return False
    return not any(
        isinstance(node, exp.Column)
        or _function(node).kind != Kind.SCALAR
        or _function(node).stability == Stability.NEVER
        for node in expression.walk()
    )


def _widest_constant(node: exp.Expr) -> exp.Expr:
    """`date_trunc('month', now())` changes far less often than now() does."""
    values = exp.Anonymous | exp.Cast | exp.Paren | exp.Add | exp.Sub | exp.Extract | exp.AtTimeZone
    while isinstance(node.parent, values) and _is_constant(node.parent):
        node = node.parent
    return node
