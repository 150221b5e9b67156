"""The little SQL that the generator shares between DuckDB, PostgreSQL and Trino."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from highwater.shop.day import Day

Value = str | int | Decimal | datetime | None
Row = Sequence[Value]


def literal(value: Value) -> str:
    match value:
        case None:
            return "null"
        case datetime():
            return f"timestamp '{value}'"
        case str():
            return "'" + value.replace("'", "''") + "'"
        case _:
            return str(value)


def literals(values: Iterable[Value]) -> str:
    return ", ".join(map(literal, values))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def pick(day: Day, purpose: str, choices: Sequence[Value], key: str = "n") -> str:
    """SQL for one of `choices`, drawn by `key`. Trino allows at most 254 of them."""
    return f"(array[{literals(choices)}])[{day.draw(purpose, len(choices), key)}]"


def seconds_before(moment: str, seconds: str) -> str:
    return f"({moment} - {seconds} * interval '1' second)"


def spread_over_month(day: Day, count: int) -> str:
    """SQL that spreads rows n = 1 to `count` evenly over 30 days, the last at the day's end."""
    age = f"cast(floor(({count} - n) * {30 * 24 * 3600} / {count}) as bigint)"
    return seconds_before(literal(day.end), age)


@dataclass(frozen=True)
class Session:
    """A DB-API cursor whose default schema holds the shop."""

    cursor: Any
    engine: str

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        self.cursor.execute(sql)
        return [tuple(row) for row in self.cursor.fetchall()] if self.cursor.description else []

    def insert(self, table: str, rows: Iterable[Row]) -> None:
        self.run(f"insert into {table} values " + ", ".join(f"({literals(r)})" for r in rows))

    def replace(self, table: str, key: str, old: Iterable[Value], new: Iterable[Row]) -> None:
        """Swap the rows whose `key` is in `old` for the rows in `new`."""
        self.run(f"delete from {table} where {key} in ({literals(old)})")
        self.insert(table, new)

    def numbers(self, count: int) -> str:
        """SQL for a relation with one bigint column, n, from 1 to `count`."""
        if self.engine == "trino":
            return f"table(sequence(start => 1, stop => {count})) as numbers (n)"
        return f"generate_series(1, cast({count} as bigint)) as numbers (n)"

    def index(self, table: str, *columns: str) -> None:
        """Index the columns that loads filter on. Only PostgreSQL needs it."""
        if self.engine == "postgres":
            for column in columns:
                self.run(f"create index on {table} ({column})")
            self.run(f"analyze {table}")
