"""A DuckDB warehouse that can be put back to night one."""

import os
import shutil
from datetime import date
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.cache import cached, stamp
from benchmarks.data import Dataset, generate
from benchmarks.plan import WORKS, Contender, Race
from benchmarks.tools import Tools


class DuckDBWarehouse:
    row_hash = "hash({})"
    error: type[Exception] = duckdb.Error

    def __init__(self, tools: Tools) -> None:
        self.tools = tools
        self.source = tools.scratch / "source"
        self.state = tools.scratch / "state"

    def reset(self, race: Race, contender: Contender) -> None:
        """Give the contender its night-one state and the race's source."""
        saved = None if WORKS[race.work].starts_empty else self._night_one(race, contender)
        self._start_from(race.data, saved)
        self.tools.load_parents(contender, race.target)
        os.sync()  # or the timed run's first fsync would pay for the copy

    def query(self, sql: str) -> tuple[Any, ...]:
        with duckdb.connect(self.state / "warehouse.duckdb") as db:
            source = str(self.source / "source.duckdb").replace("'", "''")
            db.execute(f"attach '{source}' (read_only); set timezone = 'UTC'")
            db.execute("create schema if not exists loaded; set search_path = 'loaded,main'")
            return db.execute(sql).fetchall()[0]

    def _point_at(self, data: Dataset) -> None:
        self.source.unlink(missing_ok=True)
        self.source.symlink_to(generate(data, self.tools.cache))

    def _start_from(self, data: Dataset, saved: Path | None) -> None:
        self._point_at(data)
        shutil.rmtree(self.state, ignore_errors=True)
        if saved:
            shutil.copytree(saved, self.state)
        else:
            self.state.mkdir()

    def _night_one(self, race: Race, contender: Contender) -> Path:
        data = race.data.night_one

        def load(folder: Path) -> None:
            self._start_from(data, None)
            self.tools.load_night_one(contender, race.target)
            if data.marts:
                self._point_at(data.first_change)
                self.tools.load_night_one(contender, race.target)
            self.state.replace(folder)

        inputs = self.tools.inputs[contender.tool] + stamp(generate(data, self.tools.cache))
        inputs += str(date.today())  # an older state would in time be due a reconcile
        name = f"{data.name}-{contender.tool}-{contender.dbt}-{contender.model}"
        return cached(self.tools.cache / "night-one" / name, inputs, load)
