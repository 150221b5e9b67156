"""Resolves the names in one SELECT's expressions, and lifts out all that is not of one row.

An aggregate, a window function, a subquery or an `unnest` becomes a step of the plan, and leaves a
column in its place. What remains is a function of one row.
"""

from collections.abc import Callable, Mapping

from sqlglot import exp

from highwater_analysis.binding.names import Bound, Names, new_column
from highwater_analysis.calls import function_of
from highwater_analysis.catalog import Function, Kind, Stability
from highwater_analysis.parsing import allow_only, unknown
from highwater_analysis.plan import Compute, Make, Plan, Subquery, Window
from highwater_analysis.problems import CannotAnalyze
from highwater_analysis.value_types import type_of

BindQuery = Callable[[exp.Expr, Names], Bound]


class Resolver:
    def __init__(
        self, names: Names, functions: Mapping[str, Function], bind_query: BindQuery
    ) -> None:
        self.names = names
        self.functions = functions
        self.bind_query = bind_query
        # The SELECT's own items and named windows, as they were written.
        self.aliases: dict[str, exp.Expr] = {}
        self.windows: dict[str, exp.Window] = {}
        # The steps that come before the grouping. It is empty if there is no aggregate.
        self.aggregating: Plan = []

    def resolve(self, node: exp.Expr, steps: Plan) -> exp.Expr:
        """A copy of the expression. The steps that it needs are added to `steps`."""
        if isinstance(node, exp.Column):
            return self._column(node, steps)
        if isinstance(node, exp.Window):
            return self._window(node, steps)
        if isinstance(node, exp.In) and node.args.get("query"):
            return self._in(node, steps, only_chooses=False)
        if isinstance(node, exp.Query | exp.SubqueryPredicate):
            return self._subquery(node, steps, sought=[])

        kind = function_of(node, self.functions).kind
        if kind == Kind.SCALAR:
            return self._with_operands(node, steps)
        column = new_column(None)
        if kind == Kind.AGGREGATE:
            call = self._with_operands(node, self.aggregating)
            self.aggregating.append(Compute(column, call))
        else:
            steps.append(Make([column], [self.list_to_unnest(node, steps)]))
        return column.copy()

    def resolve_condition(self, node: exp.Expr, steps: Plan) -> exp.Expr:
        """The same for a filter. Under `and` and `or`, it takes NULL for false."""
        if isinstance(node, exp.Paren):
            return exp.Paren(this=self.resolve_condition(node.this, steps))
        if isinstance(node, exp.And | exp.Or):
            left, right = (self.resolve_condition(side, steps) for side in (node.left, node.right))
            return type(node)(this=left, expression=right)
        if isinstance(node, exp.In) and node.args.get("query"):
            return self._in(node, steps, only_chooses=True)
        return self.resolve(node, steps)

    def list_to_unnest(self, call: exp.Expr, steps: Plan) -> exp.Expr:
        """A struct would give several columns, so the argument must be known to be a list."""
        if len(call.expressions) != 1:
            raise unknown(call)
        argument = self.resolve(call.expressions[0], steps)
        is_list = isinstance(argument, exp.Array) or (type_of(argument) or "").endswith("[]")
        if not (is_list or function_of(argument, self.functions).returns_list):
            raise unknown(call)
        return argument

    def _with_operands(self, node: exp.Expr, steps: Plan) -> exp.Expr:
        def resolved(name: str, value: object) -> object:
            if isinstance(value, list):
                return [resolved(name, each) for each in value]
            if not isinstance(value, exp.Expr):
                return value
            # `filter` and `within group` belong to the aggregate before them.
            if name == "this" and isinstance(node, exp.Filter | exp.WithinGroup):
                return self._with_operands(value, steps)
            return self.resolve(value, steps)

        copy = type(node)(**{name: resolved(name, value) for name, value in node.args.items()})
        function = function_of(node, self.functions)
        is_opaque = function.kind != Kind.SCALAR or function.stability == Stability.NEVER
        copy.meta.update(function=function, is_opaque=is_opaque)
        return copy

    def _column(self, node: exp.Column, steps: Plan) -> exp.Expr:
        """A source's column comes first, then an item of the SELECT, then an outer query's."""
        if "type" in node.meta:
            return node.copy()
        path = [part.name.lower() for part in node.parts]
        if own := self.names.own(path):
            return own

        outer = self.names.find(path)
        if len(path) > 1 or path[0] not in self.aliases:
            if outer:
                return outer
            raise CannotAnalyze(f"the analysis cannot tell what {'.'.join(path)} means")

        # While its own item is resolved, the name cannot mean that item.
        item = self.aliases.pop(path[0])
        resolved = self.resolve(item, steps)
        self.aliases[path[0]] = item
        if outer and outer != resolved:
            raise CannotAnalyze(f"{path[0]} names both an item and a column of an outer query")
        return resolved

    def _window(self, node: exp.Window, steps: Plan) -> exp.Column:
        arguments = [self._with_operands(node.this, steps)]
        partition = []
        for window in self._with_named_windows(node):
            allow_only(window, "this", "alias", "over", "partition_by", "order", "spec")
            keys = window.args.get("partition_by") or []
            partition += [self.resolve(key, steps).unnest() for key in keys]
            others = filter(None, [window.args.get("order"), window.args.get("spec")])
            arguments += [self.resolve(other, steps) for other in others]
        column = new_column(None)
        steps.append(Window(column, partition, arguments))
        return column.copy()

    def _with_named_windows(self, window: exp.Window) -> list[exp.Window]:
        windows = [window]
        while name := windows[-1].text("alias").lower():
            if name not in self.windows or self.windows[name] in windows:
                raise unknown(window)
            windows.append(self.windows[name])
        return windows

    def _in(self, node: exp.In, steps: Plan, only_chooses: bool) -> exp.Expr:
        left = self.resolve(node.this, steps)
        sought = left.expressions if isinstance(left, exp.Tuple) else [left.unnest()]
        found = self._subquery(node.args["query"], steps, sought if only_chooses else [])
        return exp.In(this=left, expressions=[found])

    def _subquery(self, node: exp.Expr, steps: Plan, sought: list[exp.Expr]) -> exp.Column:
        query = node.this if isinstance(node, exp.SubqueryPredicate) else node
        bound = self.bind_query(query, self.names)
        column = new_column(None)
        outputs = [] if isinstance(node, exp.Exists) else bound.columns
        steps.append(Subquery(column, bound.plan, outputs, sought))
        return column.copy()
