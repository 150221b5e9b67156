"""Queries and what they select from, which nest in each other."""

from dataclasses import dataclass, field, replace

from sqlglot import exp

from highwater_analysis.binding.clauses import bind_clauses, is_limited, limit_arguments
from highwater_analysis.binding.expressions import Resolver
from highwater_analysis.binding.joins import bind_join, check_commas
from highwater_analysis.binding.names import Bound, Field, Names, new_column
from highwater_analysis.binding.set_operations import bind_set_operation
from highwater_analysis.catalog import Catalog, Relation
from highwater_analysis.parsing import allow_only, parse, unknown
from highwater_analysis.plan import Make, Occurrence, Order, Plan, Scan, Site
from highwater_analysis.problems import Budget, CannotAnalyze
from highwater_analysis.value_types import engine_type

ENDINGS = ("with_", "order", "limit", "offset")
CLAUSES = ("expressions", "distinct", "from_", "joins", "where", "group", "having", "qualify")
SERIES = ("range", "generate_series")


@dataclass(frozen=True)
class Cte:
    """It is bound at each use, and so never if it has none."""

    node: exp.CTE
    binder: "Binder"
    outer: Names | None


@dataclass(frozen=True)
class Binder:
    """Binds the SELECT's own text or, if `view` is given, that view's."""

    catalog: Catalog
    budget: Budget
    sites: set[Site]
    view: Relation | None = None
    ctes: dict[str, Cte | None] = field(default_factory=dict)

    def query(self, node: exp.Expr, outer: Names | None) -> Bound:
        binder = self._with_ctes(node, outer)
        if isinstance(node, exp.Select):
            allow_only(node, *CLAUSES, *ENDINGS, "windows")
            plan, names = binder._from(node, outer)
            return bind_clauses(node, plan, binder._resolver(names))

        if isinstance(node, exp.SetOperation):
            allow_only(node, *ENDINGS, "this", "expression", "distinct", "by_name")
            sides = [binder.query(side, outer) for side in (node.left, node.right)]
            bound = bind_set_operation(node, sides)
        elif isinstance(node, exp.Subquery):
            allow_only(node, *ENDINGS, "this", "alias", "joins")
            bound = binder.query(node.this, outer)
        else:
            raise unknown(node)

        if not (node.args.get("order") or is_limited(node)):
            return bound
        plan = list(bound.plan)
        counts = limit_arguments(node, binder._resolver(Names(outer=outer)), plan)
        return Bound([*plan, Order([*bound.columns, *counts], is_limited(node))], bound.fields)

    def _with_ctes(self, node: exp.Expr, outer: Names | None) -> "Binder":
        clause = node.args.get("with_") or exp.With()
        binder = self
        if clause.args.get("recursive"):
            names = [cte.alias.lower() for cte in clause.expressions]
            binder = replace(binder, ctes=binder.ctes | dict.fromkeys(names))
        for cte in clause.expressions:
            binder = replace(
                binder, ctes=binder.ctes | {cte.alias.lower(): Cte(cte, binder, outer)}
            )
        return binder

    def _resolver(self, names: Names) -> Resolver:
        return Resolver(names, self.catalog.functions, self.query)

    def _from(self, select: exp.Select, outer: Names | None) -> tuple[Plan, Names]:
        if not select.args.get("from_"):
            return [], Names(outer=outer)
        return self._joined(select.args["from_"].this, select.args.get("joins") or [], outer)

    def _joined(
        self, first: exp.Expr, joins: list[exp.Join], outer: Names | None
    ) -> tuple[Plan, Names]:
        plan, names = self._source(first, outer)
        names = replace(names, outer=outer)
        check_commas(joins)
        for join in joins:
            # Any subquery may be lateral.
            right_plan, right = self._source(join.this, names)
            steps, names = bind_join(join, names, right, right_plan, self._resolver)
            plan = plan + steps
        return plan, names

    def _source(self, node: exp.Expr, outer: Names | None) -> tuple[Plan, Names]:
        self.budget.count_source()
        inner = node.this if isinstance(node, exp.Subquery) else None
        if inner and inner.args.get("joins") and not isinstance(inner, exp.Select):
            allow_only(node, "this", "joins")
            return self._joined(inner, inner.args["joins"], outer)

        alias = node.args.get("alias") or exp.TableAlias()
        bound = self._relation(node, outer).renamed(each.name for each in alias.columns)
        name = alias.name or (node.name if isinstance(node, exp.Table) else "")
        return bound.plan, Names(bound.fields, {name.lower(): bound.fields})

    def _relation(self, node: exp.Expr, outer: Names | None) -> Bound:
        if isinstance(node, exp.Lateral):
            allow_only(node, "this", "alias")
            return self._relation(node.this, outer)
        if isinstance(node, exp.Subquery) and not isinstance(node.this, exp.Values):
            return self.query(node, outer)
        if not isinstance(node, exp.Table):
            return self._made_rows(node.unnest(), outer)

        allow_only(node, "this", "db", "catalog", "alias", "joins")
        if not isinstance(node.this, exp.Identifier):
            return self._made_rows(node.this, outer)
        if node.db or node.name.lower() not in self.ctes:
            return self._stored(node)
        cte = self.ctes[node.name.lower()]
        if not cte:
            raise CannotAnalyze(f"the CTE {node.name} is recursive")
        return cte.binder.query(cte.node.this, cte.outer).renamed(cte.node.alias_column_names)

    def _stored(self, node: exp.Table) -> Bound:
        relation = self.catalog.relation([part.name for part in node.parts])
        start, end = node.parts[0].meta["start"], node.parts[-1].meta["end"] + 1
        site = Site(self.view, start, end, relation, has_alias=bool(node.alias))
        self.sites.add(site)
        if relation.select is not None:
            binder = replace(self, view=relation, ctes={})
            bound = binder.query(parse(relation.select), None)
            if len(bound.fields) != len(relation.columns):
                raise CannotAnalyze(f"the view {node.name} is out of date")
            return bound.renamed(column.name for column in relation.columns)

        columns = {
            new_column(None if column.is_collated else engine_type(column.type)): column.name
            for column in relation.columns
        }
        fields = [Field(name.lower(), column) for column, name in columns.items()]
        return Bound([Scan(Occurrence(site), columns)], fields)

    def _made_rows(self, node: exp.Expr, outer: Names | None) -> Bound:
        resolver = self._resolver(Names(outer=outer))
        plan: Plan = []
        if isinstance(node, exp.Unnest):
            allow_only(node, "expressions", "alias")
            names, arguments = ["unnest"], [resolver.list_to_unnest(node, plan)]
        elif isinstance(node, exp.Values):
            names = [f"col{index}" for index in range(len(node.expressions[0].expressions))]
            arguments = [resolver.resolve(row, plan) for row in node.expressions]
        elif isinstance(node, exp.Anonymous) and node.name.lower() in SERIES:
            names = [node.name.lower()]
            arguments = [resolver.resolve(each, plan) for each in node.expressions]
        else:
            raise unknown(node)
        fields = [Field(name, new_column(None)) for name in names]
        return Bound([*plan, Make([each.column for each in fields], arguments)], fields)
