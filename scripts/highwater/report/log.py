"""Read the load log through dbt, which knows the project's engine, credentials and schema."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from importlib.resources import files
from itertools import groupby
from typing import Any, Self

from highwater.report.project import DbtProject

PARSERS: dict[object, Callable[[str], Any]] = {
    int: int,
    int | None: int,
    datetime: datetime.fromisoformat,
}


@dataclass(frozen=True)
class Load:
    """A row of recent_loads.sql."""

    relation: str
    model: str
    total_loads: int
    load_number: int
    writer: str
    mode: str
    started_at: datetime
    finished_at: datetime
    watermark_type: str | None
    watermark_after: str | None
    lookback: int | None
    max_lateness: int | None
    rows_read: int
    rows_inserted: int
    rows_updated: int
    rows_deleted: int
    rows_missed: int
    is_recent: int

    @classmethod
    def from_text(cls, row: dict[str, str | None]) -> Self:
        values: dict[str, Any] = {}
        for field in fields(cls):
            text = row[field.name]
            values[field.name] = None if text is None else PARSERS.get(field.type, str)(text)
        return cls(**values)

    @property
    def rows_written(self) -> int:
        return self.rows_inserted + self.rows_updated + self.rows_deleted

    @property
    def seconds(self) -> float:
        return (self.finished_at - self.started_at).total_seconds()

    @property
    def counts_ids(self) -> bool:
        """Whether lookback and lateness are numbers of ids, and not of seconds."""
        return self.watermark_type == "id"


@dataclass(frozen=True)
class ModelLog:
    """One table's latest loads and reconciles, oldest first."""

    loads: list[Load]

    @property
    def last(self) -> Load:
        return self.loads[-1]

    @property
    def recent(self) -> list[Load]:
        return [load for load in self.loads if load.is_recent]

    @property
    def reconciles(self) -> list[Load]:
        return [load for load in self.loads if load.mode == "reconcile"]


def read_log(project: DbtProject) -> list[ModelLog]:
    """Every table in the log, by name; none if the log does not exist yet."""
    query = files("highwater.report").joinpath("recent_loads.sql").read_text(encoding="utf-8")
    loads = [Load.from_text(row) for row in project.query(query)]
    by_relation = groupby(loads, key=lambda load: load.relation)
    return sorted((ModelLog(list(group)) for _, group in by_relation), key=lambda m: m.last.model)
