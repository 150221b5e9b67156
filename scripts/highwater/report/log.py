"""Read the load log through dbt, which knows the project's engine, credentials and schema."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from highwater.errors import HighwaterError
from highwater.runner import run_dbt


class ReportError(HighwaterError):
    """The log cannot be read or the page cannot be written; the message says what to do."""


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
    max_lateness: Decimal | None
    rows_read: int
    rows_inserted: int
    rows_updated: int
    rows_deleted: int
    rows_missed: int
    is_recent: int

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


def read_log(project_dir: Path, profiles_dir: Path | None, target: str | None) -> list[ModelLog]:
    """Every table in the log, by name; none if the log does not exist yet."""
    if not (project_dir / "dbt_project.yml").is_file():
        raise ReportError(f"{project_dir} is not a dbt project: it has no dbt_project.yml.")
    query = files("highwater.report").joinpath("recent_loads.sql").read_text(encoding="utf-8")
    # `dbt show` runs no hooks. Its JSON artifacts would replace those that `dbt retry` needs.
    args = ["show", "--inline", query, "--limit", "-1", "--output", "json", "--no-write-json"]
    run = run_dbt(project_dir, args + (["--target", target] if target else []), profiles_dir)
    if "'highwater' is undefined" in run.output and not run.success:
        raise ReportError(
            f"The project in {project_dir} does not have the highwater package. "
            "Add it to packages.yml and run `dbt deps`."
        )
    if not run.success:
        raise ReportError(f"dbt could not read the load log:\n{run.output}")
    table = run.results[0].agate_table
    assert table is not None
    loads = [Load(**row.dict()) for row in table.rows]
    by_relation = groupby(loads, key=lambda load: load.relation)
    return sorted((ModelLog(list(group)) for _, group in by_relation), key=lambda m: m.last.model)
