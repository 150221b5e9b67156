"""One join of a `from` clause: its step, and the names that it leaves."""

from collections.abc import Callable

from sqlglot import exp

from highwater_analysis.binding.expressions import Resolver
from highwater_analysis.binding.names import Field, Names, new_column, only
from highwater_analysis.parsing import allow_only, unknown
from highwater_analysis.plan import Compute, Filter, Join, JoinKind, Plan
from highwater_analysis.problems import CannotAnalyze
from highwater_analysis.value_types import have_one_type, type_of


def bind_join(
    node: exp.Join,
    left: Names,
    right: Names,
    right_plan: Plan,
    resolver_for: Callable[[Names], Resolver],
) -> tuple[Plan, Names]:
    kind, is_as_of = _kind(node), node.method == "ASOF"
    if left.tables.keys() & right.tables.keys() - {""}:
        raise CannotAnalyze("two of its tables have one name")
    both = Names(left.fields + right.fields, left.tables | right.tables, left.outer)

    shared = [each.name.lower() for each in node.args.get("using") or []]
    if node.method == "NATURAL":
        shared = [each.name for each in left.fields if only(right.fields, each.name)]
    if shared:
        return _using(shared, kind, is_as_of, left, right, right_plan)

    subqueries: Plan = []
    condition = resolver_for(both).resolve_condition(node.args.get("on") or exp.true(), subqueries)
    if not subqueries:
        names = left if kind == JoinKind.PROBE else both
        return [Join(kind, right_plan, condition, is_as_of)], names
    if kind != JoinKind.INNER or is_as_of:
        raise CannotAnalyze("an outer join has a subquery in its `on`")
    return [Join(kind, right_plan, exp.true()), *subqueries, Filter(condition)], both


def check_commas(joins: list[exp.Join]) -> None:
    """A comma binds less tightly than `join`, which sqlglot's flat list does not show. That is no
    matter to an inner or a left join with an `on`."""
    has_comma = False
    for join in joins:
        if has_comma and (join.side in ("RIGHT", "FULL") or join.method or join.args.get("using")):
            raise unknown(join)
        has_comma |= not any(value for name, value in join.args.items() if name != "this")


def _kind(node: exp.Join) -> JoinKind:
    allow_only(node, "this", "on", "using", "side", "kind", "method")
    if node.method not in ("", "NATURAL", "ASOF"):
        raise unknown(node)
    if node.method == "ASOF" and node.side in ("RIGHT", "FULL"):
        raise unknown(node)
    if node.kind in ("SEMI", "ANTI") and not node.side:
        return JoinKind.PROBE
    if node.kind not in ("", "INNER", "OUTER", "CROSS"):
        raise unknown(node)
    return JoinKind(node.side.lower() or "inner")


def _using(
    shared: list[str], kind: JoinKind, is_as_of: bool, left: Names, right: Names, right_plan: Plan
) -> tuple[Plan, Names]:
    """Each shared column is given once, in the left side's place."""
    tests: list[exp.Expr] = []
    merging: Plan = []
    merged = {}
    for name in shared:
        ours, theirs = only(left.fields, name), only(right.fields, name)
        if not (name and ours and theirs):
            raise CannotAnalyze(f"the analysis cannot tell what {name} means")
        test = exp.GTE if is_as_of and name == shared[-1] else exp.EQ
        tests.append(test(this=ours.copy(), expression=theirs.copy()))

        merged[name] = theirs if kind == JoinKind.RIGHT else ours
        if kind == JoinKind.FULL:
            merged[name] = new_column(type_of(ours) if have_one_type(ours, theirs) else None)
            either = exp.Anonymous(this="coalesce", expressions=[ours.copy(), theirs.copy()])
            merging.append(Compute(merged[name], either))

    join = Join(kind, right_plan, exp.and_(*tests), is_as_of)
    if kind == JoinKind.PROBE:
        return [join], left
    fields = [Field(each.name, merged.get(each.name, each.column)) for each in left.fields]
    fields += [each for each in right.fields if each.name not in merged]
    return [join, *merging], Names(fields, left.tables | right.tables, left.outer)
