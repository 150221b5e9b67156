"""Read the logs through dbt, which knows the project's engine, credentials and schema."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from importlib.resources import files
from typing import Any, Self

from highwater.report.project import DbtProject, ReportError

LINE_MARK = "highwater report: "
PARSERS: dict[object, Callable[[str], Any]] = {
    int: int,
    int | None: int,
    datetime: datetime.fromisoformat,
}


@dataclass(frozen=True)
class Load:
    """A row of the load log, as read_logs.sql prints it."""

    total_loads: int
    is_recent: int
    load_number: int
    writer: str
    mode: str
    started_at: datetime
    finished_at: datetime
    reading: str | None = None
    watermark_type: str | None = None
    lookback: int | None = None
    max_lateness: int | None = None
    rows_read: int = 0
    rows_inserted: int = 0
    rows_updated: int = 0
    rows_deleted: int = 0
    rows_missed: int = 0
    rows_drifted: int | None = None

    @classmethod
    def from_text(cls, row: dict[str, str]) -> Self:
        values = {
            field.name: PARSERS.get(field.type, str)(row[field.name])
            for field in fields(cls)
            if field.name in row
        }
        return cls(**values)

    @property
    def seconds(self) -> float:
        return (self.finished_at - self.started_at).total_seconds()

    @property
    def counts_ids(self) -> bool:
        """Whether lookback and lateness are numbers of ids, and not of seconds."""
        return self.watermark_type == "id"


@dataclass(frozen=True)
class Table:
    """What `highwater.health()` says of a table, and its latest loads, oldest first."""

    health: dict[str, str | None]
    loads: list[Load]

    @property
    def last(self) -> Load:
        return self.loads[-1]

    @property
    def recent(self) -> list[Load]:
        return [load for load in self.loads if load.is_recent]


@dataclass(frozen=True)
class Logs:
    target: str
    tables: list[Table]


def read_logs(project: DbtProject) -> Logs:
    """Every table in the logs, those that need attention first."""
    jinja = files("highwater.report").joinpath("read_logs.sql").read_text(encoding="utf-8")
    printed: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in project.show(jinja).split("\n"):
        if line.startswith(LINE_MARK):
            record = json.loads(line.removeprefix(LINE_MARK))
            printed[record["kind"]].append(record)

    if printed["no package"]:
        raise ReportError(
            f"The project in {project.folder} does not have the highwater package, at version "
            "0.2.0 or later. Add it to packages.yml and run `dbt deps`."
        )
    if not printed["target"]:
        raise ReportError("dbt printed nothing. If DBT_PRINT is false, unset it.")

    loads: dict[str, list[Load]] = defaultdict(list)
    for row in printed["load"]:
        loads[row["relation"]].append(Load.from_text(row))
    tables = [Table(health, loads[health["relation"]]) for health in printed["table"]]
    return Logs(printed["target"][0]["name"], tables)
