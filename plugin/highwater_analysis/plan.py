"""A SELECT as a list of steps, in the order in which SQL applies them.

Every column of every step has a name of its own, such as c17, so nothing is renamed or hidden.
"""

from dataclasses import dataclass, field
from enum import Enum

from sqlglot import exp

from highwater_analysis.catalog import Relation


@dataclass(frozen=True)
class Site:
    """Where a table or a view is named: in the SELECT itself or, if `view` is given, in that."""

    view: Relation | None
    start: int
    end: int
    relation: Relation
    has_alias: bool


@dataclass(frozen=True, eq=False)
class Occurrence:
    """One reading of a table. A self-join has two, and so does a CTE that is used twice."""

    site: Site

    @property
    def table(self) -> Relation:
        return self.site.relation


@dataclass(frozen=True)
class Scan:
    """`columns` gives each one's name in the table."""

    occurrence: Occurrence
    columns: dict[exp.Column, str]


@dataclass(frozen=True)
class Make:
    """Rows that come from no table, as of `values` and `unnest`."""

    columns: list[exp.Column]
    arguments: list[exp.Expr]


@dataclass(frozen=True)
class Compute:
    column: exp.Column
    expression: exp.Expr


@dataclass(frozen=True)
class Filter:
    condition: exp.Expr


class JoinKind(Enum):
    INNER = "inner"
    LEFT = "left"
    RIGHT = "right"
    FULL = "full"
    # A semi or an anti join, which gives only the left side's columns.
    PROBE = "probe"


@dataclass(frozen=True)
class Join:
    kind: JoinKind
    right: "Plan"
    condition: exp.Expr
    is_as_of: bool = False


@dataclass(frozen=True)
class Group:
    """All groups go by the `keys`. Under `rollup` and the like, only some go by the `others`."""

    keys: list[exp.Expr]
    others: list[exp.Expr] = field(default_factory=list)


@dataclass(frozen=True)
class Window:
    """A window function or, with no `column`, `distinct on`."""

    column: exp.Column | None
    partition: list[exp.Expr]
    arguments: list[exp.Expr]


@dataclass(frozen=True)
class Order:
    """`is_limited` says that only some of the rows in that order are kept."""

    arguments: list[exp.Expr]
    is_limited: bool


@dataclass(frozen=True)
class Subquery:
    """`sought` is the left of an `in` that only chooses rows, so that NULL counts as false."""

    column: exp.Column
    plan: "Plan"
    outputs: list[exp.Column]
    sought: list[exp.Expr]


@dataclass(frozen=True)
class Branch:
    """`sources` gives its own column for each of the set operation's that it has."""

    plan: "Plan"
    sources: dict[exp.Column, exp.Column]


@dataclass(frozen=True)
class SetOperation:
    """It `compares_rows` unless it is `union all`."""

    columns: list[exp.Column]
    branches: list[Branch]
    compares_rows: bool


Step = Scan | Make | Compute | Filter | Join | Group | Window | Order | Subquery | SetOperation
Plan = list[Step]
