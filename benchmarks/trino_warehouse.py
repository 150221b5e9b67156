"""A Trino warehouse that can be put back to night one. It holds the narrow shape alone."""

import os
import uuid
from contextlib import closing
from typing import Any

import duckdb
import trino

from benchmarks.data import DAYS, FIRST_STAMP, NARROW, Dataset, generate
from benchmarks.plan import Contender, Race
from benchmarks.tools import Tools

TYPES = ["bigint", "integer", "integer", "varchar", "decimal(9, 2)", "timestamp(6)", "timestamp(6)"]


class TrinoWarehouse:
    row_hash = "crc32(to_utf8(format('%s %s %s %s %s %s %s', {})))"
    error: type[Exception] = trino.exceptions.TrinoQueryError

    def __init__(self, tools: Tools) -> None:
        self.tools = tools
        self.schema = f"highwater_bench_{uuid.uuid4().hex[:8]}"
        self.source = f"{self.schema}_source"
        os.environ["HIGHWATER_BENCH_SCHEMA"] = self.schema

    def reset(self, race: Race, contender: Contender) -> None:
        """Iceberg has no cheap copy, so night one is made and loaded again."""
        self.close()
        self._run(f"create schema {self.source}")
        self._run(f"create schema {self.schema}")
        self._night_one(race.data.rows)
        self.tools.load_night_one(contender, race.target)
        self._change(race.data)

    def query(self, sql: str) -> tuple[Any, ...]:
        return tuple(self._run(sql.replace("source.", f"{self.source}."))[0])

    def close(self) -> None:
        for schema in (self.schema, self.source):
            self._run(f"drop schema if exists {schema} cascade")

    def _night_one(self, rows: int) -> None:
        """The ids and stamps of benchmarks/data.py, to the second, with other values."""
        self._run(f"""
            create table {self.source}.orders as
            select
                n + 1 as id,
                cast(n * 7919 % 100000 as integer) as customer_id,
                cast(n * 104729 % 5000 as integer) as product_id,
                cast(array['placed', 'paid', 'shipped'][1 + n % 3] as varchar) as status,
                cast(n * 31 % 50000 * 0.01 as decimal(9, 2)) as amount,
                date_add('second', -(n * 613 % 2592000), first_stamp) as ordered_at,
                date_add('second', n * {DAYS * 86400} / {rows}, first_stamp) as updated_at
            from (
                select
                    thousands * 1000 + units as n,
                    cast('{FIRST_STAMP}' as timestamp(6)) as first_stamp
                from unnest(sequence(0, {rows // 1000})) as high (thousands)
                cross join unnest(sequence(0, 999)) as low (units)
            )
            where n < {rows}
        """)

    def _change(self, data: Dataset) -> None:
        path = generate(data, self.tools.cache) / "source.duckdb"
        with duckdb.connect(path, read_only=True) as source:
            changes = source.table("changes").select(*NARROW).fetchall()
        ids = ", ".join(str(row[0]) for row in changes)
        rows = [", ".join(map("cast('{}' as {})".format, row, TYPES)) for row in changes]
        self._run(f"delete from {self.source}.orders where id in ({ids})")
        self._run(f"insert into {self.source}.orders values ({'), ('.join(rows)})")

    def _run(self, sql: str) -> list[list[Any]]:
        host, port, user, catalog = (
            os.environ[f"TRINO_{name}"] for name in ("HOST", "PORT", "USER", "CATALOG")
        )
        connection = trino.dbapi.Connection(
            host, int(port), user, catalog=catalog, schema=self.schema
        )
        with closing(connection):
            rows: list[list[Any]] = connection.cursor().execute(sql).fetchall()
            return rows
