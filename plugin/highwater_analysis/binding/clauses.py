"""The steps of one SELECT after its `from`."""

from sqlglot import exp

from highwater_analysis.binding.expressions import Resolver
from highwater_analysis.binding.names import Bound, Field, new_column
from highwater_analysis.parsing import allow_only, unknown
from highwater_analysis.plan import Compute, Filter, Group, Order, Plan, Window
from highwater_analysis.value_types import type_of

Items = list[tuple[str, exp.Expr]]


def bind_clauses(select: exp.Select, source: Plan, resolver: Resolver) -> Bound:
    items = _items(select, resolver)
    resolver.aliases = {each.alias.lower(): each.this for each in select.selects if each.alias}
    resolver.windows = {each.name.lower(): each for each in select.args.get("windows") or []}

    where = _filter(select, "where", resolver)
    having = _filter(select, "having", resolver)
    outputs: Plan = []
    fields, plain_items = [], []
    for name, item in items:
        aggregates = len(resolver.aggregating)
        expression = resolver.resolve(item, outputs).unnest()
        if len(resolver.aggregating) == aggregates:
            plain_items.append(expression)
        fields.append(Field(name, _as_column(expression, outputs, resolver)))
    qualify = _filter(select, "qualify", resolver)
    ending = _ending(select, fields, resolver)

    grouping: Plan = []
    if select.args.get("group") or resolver.aggregating or having:
        group = _group(select, items, plain_items, resolver)
        grouping = [*resolver.aggregating, group]
    return Bound([*source, *where, *grouping, *having, *outputs, *qualify, *ending], fields)


def is_limited(query: exp.Expr) -> bool:
    return bool(query.args.get("limit") or query.args.get("offset"))


def limit_arguments(query: exp.Expr, resolver: Resolver, steps: Plan) -> list[exp.Expr]:
    clauses = filter(None, [query.args.get("limit"), query.args.get("offset")])
    counts = [clause.args.get("expression") or clause.args.get("count") for clause in clauses]
    return [resolver.resolve(count, steps) for count in counts if count]


def _items(select: exp.Select, resolver: Resolver) -> Items:
    items = []
    for item in select.selects:
        if isinstance(item, exp.Star) or isinstance(item, exp.Column) and item.is_star:
            items += resolver.names.expand(item)
        else:
            name = item.name if isinstance(item, exp.Column) else item.alias
            items.append((name.lower(), item.unalias()))
    return items


def _as_column(expression: exp.Expr, steps: Plan, resolver: Resolver) -> exp.Column:
    """A column of an outer query gets a new name too, as an outer join may make this one NULL."""
    own = [each.column for each in resolver.names.fields]
    if isinstance(expression, exp.Column) and expression in own:
        return expression
    column = new_column(type_of(expression))
    steps.append(Compute(column, expression))
    return column


def _filter(select: exp.Select, clause: str, resolver: Resolver) -> Plan:
    steps: Plan = []
    if node := select.args.get(clause):
        steps.append(Filter(resolver.resolve_condition(node.this, steps)))
    return steps


def _group(
    select: exp.Select, items: Items, plain_items: list[exp.Expr], resolver: Resolver
) -> Group:
    def resolved(node: exp.Expr) -> exp.Expr:
        key = items[_position(node, len(items))][1] if node.is_int else node
        return resolver.resolve(key, resolver.aggregating).unnest()

    group = select.args.get("group") or exp.Group()
    allow_only(group, "expressions", "all")
    if group.args.get("all"):
        return Group(plain_items)

    keys: list[exp.Expr] = []
    others: list[exp.Expr] = []
    for node in group.expressions:
        if isinstance(node, exp.Rollup | exp.Cube | exp.GroupingSets | exp.Tuple):
            others += map(resolved, _in_grouping_sets(node))
        else:
            keys.append(resolved(node))
    return Group(keys, others)


def _in_grouping_sets(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.Rollup | exp.Cube | exp.GroupingSets | exp.Tuple):
        return [key for each in node.expressions for key in _in_grouping_sets(each)]
    return [node.unnest()]


def _position(number: exp.Expr, count: int) -> int:
    if not 1 <= int(number.name) <= count:
        raise unknown(number)
    return int(number.name) - 1


def _ending(select: exp.Select, fields: list[Field], resolver: Resolver) -> Plan:
    """`distinct`, `order by` and `limit`. In these, a bare name is first an item's."""
    steps: Plan = []

    def resolved(node: exp.Expr) -> list[exp.Expr]:
        if node.is_int:
            return [fields[_position(node, len(fields))].column]
        if isinstance(node, exp.Var) and node.name.upper() == "ALL":
            return [each.column for each in fields]
        is_bare = isinstance(node, exp.Column) and not node.table
        named = [each.column for each in fields if is_bare and each.name == node.name.lower()]
        return [*named[:1]] or [resolver.resolve(node, steps).unnest()]

    order = select.args.get("order") or exp.Order()
    sorted_by = [key for each in order.expressions for key in resolved(each.this)]
    distinct = select.args.get("distinct")
    if distinct and distinct.args.get("on"):
        keys = [key for each in distinct.args["on"].expressions for key in resolved(each)]
        steps.append(Window(None, keys, sorted_by))
    elif distinct:
        steps.append(Group([each.column for each in fields]))
    counts = limit_arguments(select, resolver, steps)
    return [*steps, Order(sorted_by + counts, is_limited(select))]
