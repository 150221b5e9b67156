"""What is known of the rows that a plan has given so far."""

from dataclasses import dataclass, field, replace

from sqlglot import exp

from highwater_analysis.plan import Occurrence
from highwater_analysis.values import Known


@dataclass(frozen=True)
class Equality:
    """It holds in every row or, if it has a `guard`, in those where one of that is not NULL."""

    left: exp.Expr
    right: exp.Expr
    guard: frozenset[exp.Expr] | None = None


@dataclass(frozen=True)
class Rows:
    """`reach` is the heart of it. If rows are added to one occurrence or taken from it, each row
    here that comes or goes has the values that one of those gives, in every known expression.

    A known expression may also be over an outer query's columns alone. The rows then change only
    for those values of it.

    `origins` says that each row here comes from one row of an occurrence, and has the values that
    this gives. `lost` tells why nothing is known any more of an occurrence.
    """

    columns: frozenset[exp.Expr] = frozenset()
    reach: dict[Occurrence, Known] = field(default_factory=dict)
    origins: dict[Occurrence, Known] = field(default_factory=dict)
    equalities: tuple[Equality, ...] = ()
    lost: dict[Occurrence, str] = field(default_factory=dict)

    def adding(self, *columns: exp.Column) -> "Rows":
        return replace(self, columns=self.columns.union(columns))

    def uses(self, expression: exp.Expr) -> bool:
        return not self.columns.isdisjoint(expression.find_all(exp.Column))

    def outer_part(self, known: Known) -> Known:
        """What is known of other columns than these."""
        return {key: values for key, values in known.items() if not self.uses(key)}
