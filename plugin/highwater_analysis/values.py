"""The values that a column can have in the rows that one changed input row affects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from sqlglot import exp

from highwater_analysis.plan import Occurrence
from highwater_analysis.value_types import is_plain, type_of

MOST_TERMS = 8


@dataclass(frozen=True)
class Lookup:
    """The `value` of each row of `via` whose `match` is among the `keys`, for each such pair.

    `value` and `match` are over the columns of `via`, and the keys come from the changed row.
    """

    via: Occurrence
    matches: tuple[tuple[exp.Expr, "Values"], ...]
    value: exp.Expr


# An expression is over the changed row's own columns, or is a constant.
Term = exp.Expr | Lookup


@dataclass(frozen=True)
class Values:
    """Any of the `terms`, or NULL if it `has_null`.

    Unless it `is_identical`, the column only equals one of them, so no function of it is known.
    """

    terms: frozenset[Term]
    has_null: bool = False
    is_identical: bool = True

    def __or__(self, other: "Values") -> "Values":
        is_identical = self.is_identical and other.is_identical
        return Values(self.terms | other.terms, self.has_null or other.has_null, is_identical)

    @property
    def lookups(self) -> Iterator[Lookup]:
        """With those that give their keys."""
        for term in self.terms:
            if isinstance(term, Lookup):
                yield term
                for _, keys in term.matches:
                    yield from keys.lookups

    @property
    def is_constant(self) -> bool:
        return not any(isinstance(term, Lookup) or term.find(exp.Column) for term in self.terms)

    @property
    def cost(self) -> tuple[bool, int, int]:
        """Of two that are both right, the one that costs less is kept."""
        return self.is_constant, len(set(self.lookups)), len(self.terms) + self.has_null

    def compared_as(self, expression: exp.Expr) -> "Values":
        """What is left once the engine has taken equal values of the expression for one."""
        return replace(self, is_identical=self.is_identical and is_plain(type_of(expression)))


NULL = Values(frozenset(), has_null=True)

# The values of some columns or expressions. Those of any other are not known.
Known = dict[exp.Expr, Values]


def values_of(expression: exp.Expr, known: Mapping[exp.Expr, Values]) -> Values | None:
    """The values of an expression whose columns are known, or None."""
    if expression in known:
        return known[expression]
    if isinstance(expression, exp.Paren):
        return values_of(expression.this, known)

    parts = []
    for node in expression.walk(prune=lambda node: node in known):
        if node in known:
            parts.append(node)
        elif isinstance(node, exp.Column) or node.meta.get("is_opaque"):
            return None
    parts = list(dict.fromkeys(parts))

    choices = [_choices(part, known[part]) for part in parts]
    if not all(choices) or prod(map(len, choices)) > MOST_TERMS:
        return None
    terms = set()
    for chosen in product(*choices):
        term = _substituted(expression, dict(zip(parts, chosen, strict=True)))
        if term is None:
            return None
        terms.add(term)
    return Values(frozenset(terms))


def _choices(part: exp.Expr, values: Values) -> list[Term]:
    """What can be put in its place, which is nothing if that cannot be written."""
    if not values.is_identical:
        return []
    if not values.has_null:
        return list(values.terms)
    # A function may have no overload for a NULL with no type.
    type = type_of(part)
    if not (type and is_plain(type)):
        return []
    return [*values.terms, exp.cast(exp.null(), type, dialect="duckdb")]


def _substituted(expression: exp.Expr, terms: Mapping[exp.Expr, Term]) -> Term | None:
    fillings = {
        part: term.value if isinstance(term, Lookup) else term for part, term in terms.items()
    }
    value = expression.transform(
        lambda node: _bracketed(fillings[node]) if node in fillings else node
    )
    lookups = [term for term in terms.values() if isinstance(term, Lookup)]
    if not lookups:
        return value
    # No expression can be over both the changed row and one that is looked up.
    return replace(lookups[0], value=value) if len(terms) == 1 else None


def _bracketed(expression: exp.Expr) -> exp.Expr:
    is_atom = isinstance(expression, exp.Column | exp.Anonymous | exp.Cast | exp.Paren)
    return expression.copy() if is_atom else exp.paren(expression)
