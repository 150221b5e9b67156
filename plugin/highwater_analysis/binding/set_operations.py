"""`union`, `intersect` and `except`."""

from sqlglot import exp

from highwater_analysis.binding.names import Bound, Field, new_column, only
from highwater_analysis.parsing import unknown
from highwater_analysis.plan import Branch, SetOperation
from highwater_analysis.value_types import type_of


def bind_set_operation(node: exp.SetOperation, sides: list[Bound]) -> Bound:
    matched = _by_name(node, sides) if node.args.get("by_name") else _by_position(node, sides)
    fields = []
    branches = [Branch(side.plan, {}) for side in sides]
    for name, sources in matched:
        types = {type_of(source) for source in sources if source} - {"null"}
        column = new_column(types.pop() if len(types) == 1 else None)
        fields.append(Field(name, column))
        for branch, source in zip(branches, sources, strict=True):
            if source:
                branch.sources[column] = source

    compares_rows = not isinstance(node, exp.Union) or bool(node.args.get("distinct"))
    columns = [each.column for each in fields]
    return Bound([SetOperation(columns, branches, compares_rows)], fields)


Matched = list[tuple[str, list[exp.Column | None]]]


def _by_position(node: exp.Expr, sides: list[Bound]) -> Matched:
    if len({len(side.fields) for side in sides}) > 1:
        raise unknown(node)
    rows = zip(*(side.fields for side in sides), strict=True)
    return [(fields[0].name, [each.column for each in fields]) for fields in rows]


def _by_name(node: exp.Expr, sides: list[Bound]) -> Matched:
    names = dict.fromkeys(each.name for side in sides for each in side.fields)
    if "" in names:
        raise unknown(node)
    return [(name, [only(side.fields, name) for side in sides]) for name in names]
