"""What the engine says of its tables, views and functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum

from highwater_analysis.parsing import quote
from highwater_analysis.problems import CannotAnalyze


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    is_collated: bool = False


@dataclass(frozen=True)
class Relation:
    """A table or, if it has a `select`, a view. Its `path` is its database, schema and name."""

    path: tuple[str, ...]
    columns: tuple[Column, ...]
    select: str | None = None

    @property
    def sql(self) -> str:
        return ".".join(map(quote, self.path))


class Kind(Enum):
    SCALAR = "one value from one row"
    AGGREGATE = "one value from many rows"
    SET = "many rows from one"


class Stability(IntEnum):
    """Whether the same arguments give the same result, from the best to the worst."""

    ALWAYS = 0
    WITHIN_A_QUERY = 1
    NEVER = 2


@dataclass(frozen=True)
class Function:
    """`definitions` are those of the user's own functions: this one, and the ones that it calls."""

    kind: Kind = Kind.SCALAR
    stability: Stability = Stability.ALWAYS
    returns_list: bool = False
    definitions: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Catalog:
    """Functions go by their name in lower case. One that cannot be understood is left out."""

    relations: Sequence[Relation]
    functions: Mapping[str, Function]

    def relation(self, path: Sequence[str]) -> Relation:
        """The only one whose path ends so. The session's search path is not known."""
        ending = [part.lower() for part in path]
        found = [
            relation
            for relation in self.relations
            if [part.lower() for part in relation.path[-len(ending) :]] == ending
        ]
        if len(found) != 1:
            raise CannotAnalyze(f"{'.'.join(path)} is not the name of exactly one table or view")
        return found[0]
