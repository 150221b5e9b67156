"""The columns that a name can mean at one place in a query."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from sqlglot import exp

from highwater_analysis.parsing import allow_only, unknown
from highwater_analysis.plan import Plan
from highwater_analysis.problems import CannotAnalyze
from highwater_analysis.value_types import with_type

_numbers = count()


def new_column(type: str | None) -> exp.Column:
    return with_type(exp.column(f"c{next(_numbers)}"), type)


@dataclass(frozen=True)
class Field:
    """A column under a name, in lower case. That is empty if the engine makes one up."""

    name: str
    column: exp.Column


@dataclass(frozen=True)
class Bound:
    """A query's plan and its output."""

    plan: Plan
    fields: list[Field]

    @property
    def columns(self) -> list[exp.Column]:
        return [each.column for each in self.fields]

    def renamed(self, names: Iterable[str]) -> "Bound":
        """With its first columns under these names."""
        pairs = zip(names, self.fields, strict=False)
        fields = [Field(name.lower(), each.column) for name, each in pairs]
        return Bound(self.plan, fields + self.fields[len(fields) :])


@dataclass(frozen=True)
class Names:
    """`fields` are what `*` gives, and `tables` what each alias does."""

    fields: list[Field] = field(default_factory=list)
    tables: dict[str, list[Field]] = field(default_factory=dict)
    outer: "Names | None" = None

    def own(self, path: list[str]) -> exp.Expr | None:
        """The column of this query that a dotted name means, with any fields of it."""
        if len(path) > 1 and (column := only(self.tables.get(path[0], []), path[1])):
            return _with_fields(column, path[2:])
        column = only(self.fields, path[0])
        return _with_fields(column, path[1:]) if column else None

    def find(self, path: list[str]) -> exp.Expr | None:
        """The same, or a column of a query around this one."""
        return self.own(path) or (self.outer.find(path) if self.outer else None)

    def expand(self, item: exp.Expr) -> list[tuple[str, exp.Expr]]:
        """The names and expressions of a `*`. Those that `replace` gives are not resolved yet."""
        star = item if isinstance(item, exp.Star) else item.this
        table = "" if item is star else item.text("table").lower()
        excluded = star.args.get("except_") or []
        if table and table not in self.tables or any(each.text("table") for each in excluded):
            raise unknown(item)
        allow_only(star, "except_", "replace")

        dropped = {each.name.lower() for each in excluded}
        replaced = {each.alias.lower(): each.this for each in star.args.get("replace") or []}
        fields = self.tables[table] if table else self.fields
        for name in dropped | replaced.keys():
            if not only(fields, name):
                raise unknown(item)
        return [
            (each.name, replaced.get(each.name, each.column))
            for each in fields
            if each.name not in dropped
        ]


def only(fields: list[Field], name: str) -> exp.Column | None:
    columns = [each.column for each in fields if each.name == name]
    if len(columns) > 1:
        raise CannotAnalyze(f"it has two columns named {name}")
    return columns[0] if columns else None


def _with_fields(column: exp.Column, fields: list[str]) -> exp.Expr:
    expression: exp.Expr = column.copy()
    for name in fields:
        expression = exp.Dot(this=expression, expression=exp.to_identifier(name, quoted=True))
    return expression
