"""A PostgreSQL warehouse that can be put back to night one, in databases of the run's own."""

import os
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import duckdb
import psycopg2
from psycopg2.extensions import cursor

from benchmarks.data import SHAPES, Dataset, generate
from benchmarks.plan import Contender, Race
from benchmarks.tools import Tools


@contextmanager
def connect(database: str | None = None) -> Iterator[cursor]:
    """Connect to the server that the PG* variables name."""
    with closing(psycopg2.connect("", dbname=database)) as connection:
        connection.autocommit = True
        yield connection.cursor()


class PostgresWarehouse:
    row_hash = "hashtextextended(row({})::text, 0)"
    error: type[Exception] = psycopg2.Error

    def __init__(self, tools: Tools) -> None:
        self.tools = tools
        self.database = f"highwater_bench_{uuid.uuid4().hex[:8]}"
        self.templates: dict[object, str] = {}
        os.environ["HIGHWATER_BENCH_DATABASE"] = self.database

    def reset(self, race: Race, contender: Contender) -> None:
        """Give the contender its night-one state and the race's source."""
        night_one = race.data.night_one
        if night_one not in self.templates:
            self._copy("template0", self.database)
            self._import(night_one, "orders")
            with connect(self.database) as db:
                db.execute("alter table source.orders add primary key (id)")
                db.execute("create index on source.orders (updated_at)")
            for table in ("customers", "products") if night_one.marts else ():
                self._import(night_one, table)
            self._save(night_one)
        loaded = (night_one, contender.tool)
        if loaded not in self.templates:
            self._copy(self.templates[night_one], self.database)
            self.tools.load_night_one(contender, race.target)
            if night_one.marts:
                self._change(night_one.first_change)
                self.tools.load_night_one(contender, race.target)
            self._save(loaded)
        self._copy(self.templates[loaded], self.database)
        if race.data.batch:
            self._change(race.data)
        self.tools.load_parents(contender, race.target)

    def query(self, sql: str) -> tuple[Any, ...]:
        with connect(self.database) as db:
            db.execute(sql)
            return db.fetchall()[0]

    def close(self) -> None:
        with connect() as db:
            for database in (self.database, *self.templates.values()):
                db.execute(f"drop database if exists {database} with (force)")

    def _change(self, data: Dataset) -> None:
        self._import(data, "changes")
        with connect(self.database) as db:
            db.execute("delete from source.orders where id in (select id from source.changes)")
            db.execute("insert into source.orders select * from source.changes")
            db.execute("drop table source.changes")
            db.execute("vacuum analyze source.orders")

    def _import(self, data: Dataset, table: str) -> None:
        csv = self.tools.scratch / "import.csv"
        path = generate(data, self.tools.cache) / "source.duckdb"
        with duckdb.connect(path, read_only=True) as source:
            rows = source.table(table)
            if table == "changes":
                rows = rows.select(*SHAPES[data.shape])
            columns = ", ".join(map("{} {}".format, rows.columns, rows.types))
            columns = columns.replace("DOUBLE", "float8")
            rows.write_csv(str(csv), header=False)
        with connect(self.database) as db, csv.open() as file:
            db.execute(
                f"create schema if not exists source; create table source.{table} ({columns})"
            )
            db.copy_expert(f"copy source.{table} from stdin (format csv)", file)

    def _save(self, key: object) -> None:
        with connect(self.database) as db:
            db.execute("vacuum analyze")
        self.templates[key] = f"{self.database}_{len(self.templates)}"
        self._copy(self.database, self.templates[key])

    def _copy(self, template: str, database: str) -> None:
        with connect() as db:
            db.execute(f"drop database if exists {database} with (force)")
            db.execute(f"create database {database} template {template} strategy file_copy")
