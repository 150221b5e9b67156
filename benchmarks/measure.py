"""Run races: reset the warehouse, time a contender, and check what it left before that counts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from benchmarks.data import SHAPES, Dataset
from benchmarks.plan import DBT_TOOLS, Contender, Race
from benchmarks.tools import CONTENDERS, Failed, Tools


class Warehouse(Protocol):
    row_hash: str
    error: type[Exception]

    def reset(self, race: Race, contender: Contender) -> None: ...
    def query(self, sql: str) -> tuple[Any, ...]: ...


class Wrong(Exception):
    """A tool reported success, and its result is not right."""


@dataclass(frozen=True)
class Run:
    """One run of one contender. Unless it is right, it has a problem and no figures."""

    work: str
    engine: str
    rows: int
    shape: str
    batch: str
    contender: str
    verdict: str = "right"
    problem: str = ""
    model_seconds: float | None = None
    checkpoint_seconds: float | None = None
    macro_seconds: float | None = None
    process_seconds: float | None = None
    rows_written: int | None = None
    peak_bytes: int | None = None


class Bench:
    def __init__(self, tools: Tools, warehouses: Mapping[str, Warehouse]) -> None:
        self.tools = tools
        self.warehouses = warehouses
        self.expected: dict[tuple[str, Dataset, str], tuple[Any, ...]] = {}

    def run(self, race: Race) -> Iterator[Run]:
        """Contenders take turns, so that a busy spell of the machine falls on them all."""
        data, contenders = race.data, list(race.contenders)
        for repeat in range(race.repeats):
            for contender in contenders.copy():
                outcome = self._measure(race, contender, first=repeat == 0)
                if "problem" in outcome:
                    contenders.remove(contender)
                labels = (race.work, race.engine, data.rows, data.shape, data.batch, contender.name)
                yield Run(*labels, **outcome)

    def _measure(self, race: Race, contender: Contender, first: bool) -> dict[str, Any]:
        warehouse = self.warehouses[race.engine]
        try:
            warehouse.reset(race, contender)
            self.tools.warm(contender, race.target)
            if contender.tool not in DBT_TOOLS:
                warehouse.reset(race, contender)
            figures = self.tools.time(contender, race.target)
            self._check(race, contender)
            if contender.command == "test":
                figures["rows_written"] = 0
                if first:
                    self._check_that_test_can_fail(race, contender)
            elif contender.closed_by:  # versions opened, and versions closed
                (figures["rows_written"],) = warehouse.query(f"""
                    select count(*) - {race.data.rows} + count({contender.closed_by})
                    from {contender.model}
                """)
            elif contender.written:
                (figures["rows_written"],) = warehouse.query(contender.written)
        except Wrong as problem:
            return {"verdict": "wrong", "problem": str(problem)}
        except (Failed, warehouse.error) as problem:
            return {"verdict": "failed", "problem": str(problem)}
        return figures

    def _check(self, race: Race, contender: Contender) -> None:
        """Compare the count and the sum of row hashes with the source's, sharing no tool's SQL."""
        if race.data.marts:
            self._check_marts(race)
            return
        pairs = {"source.orders": contender.model}
        if contender.closed_by:
            pairs = {
                "source.orders": f"{contender.model} where {contender.closed_by} is null",
                "source.superseded": f"{contender.model} where {contender.closed_by} is not null",
            }
        columns = list(SHAPES[race.data.shape])
        if race.data.shape == "wide":
            columns[0] = "id::uuid"  # dlt stores it as text
        for source, target in pairs.items():
            self._compare(race, ", ".join(columns), source, target)

    def _check_marts(self, race: Race) -> None:
        """Compare each mart with its plain SELECT over the source."""
        for model in sorted((CONTENDERS / "stock/models/marts").glob("*.sql")):
            select = model.read_text().split("\n", 1)[1]
            select = re.sub(r"{{ ref\('(\w+)'\) }}", r"source.\1", select)
            self._compare(race, "mart", f"({select}) as mart", f"{model.stem} as mart")

    def _compare(self, race: Race, hashed: str, source: str, target: str) -> None:
        warehouse = self.warehouses[race.engine]
        digest = f"select count(*), sum({warehouse.row_hash.format(hashed)}) from"
        key = (race.engine, race.data, source)
        if key not in self.expected:
            self.expected[key] = warehouse.query(f"{digest} {source}")
        expected, found = self.expected[key], warehouse.query(f"{digest} {target}")
        if found != expected:
            raise Wrong(
                f"{target} ({found[0]:,} rows) differs from {source} ({expected[0]:,} rows)"
            )

    def _check_that_test_can_fail(self, race: Race, contender: Contender) -> None:
        self.warehouses[race.engine].query("""
            update orders set amount = amount + 1
            where updated_at = (select min(updated_at) from orders)
            returning 1
        """)
        with suppress(Failed):
            self.tools.dbt(contender, race.target)
            raise Wrong("the test did not fail after a row was altered")
