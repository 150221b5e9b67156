"""The generated source that every contender reads, as it stands on night one and on day two."""

import os
import shutil
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import duckdb

from benchmarks.cache import cached

DAYS = 30
MIDNIGHT = datetime(2024, 1, 31)
FIRST_STAMP = MIDNIGHT - timedelta(days=DAYS)

# Columns are functions of a row's serial number `n` and its `revision`, so no seed is needed.
NARROW = {
    "id": "n + 1",
    "customer_id": "(hash(n, 1) % 100000)::integer",
    "product_id": "(hash(n, 2) % 5000)::integer",
    "status": "['placed', 'paid', 'shipped', 'returned'][1 + (n + revision) % 4]",
    "amount": "((hash(n, 3) % 50000 + revision) / 100)::decimal(9, 2)",
    "ordered_at": f"timestamp '{FIRST_STAMP}' - to_seconds((hash(n, 4) % 2592000)::integer)",
    "updated_at": "stamp",
}
FILLERS = (
    "(hash(n, {i}) % 1000)::integer",
    "((hash(n, {i}) % 100000) / 100)::decimal(9, 2)",
    "'label ' || hash(n, {i}) % 50",
    "case when hash(n, {i}) % 4 = 0 then 'note ' || hash(n, {i}) end",
    "date '2023-01-01' + (hash(n, {i}) % 365)::integer",
    "hash(n, {i}) % 2 = 0",
)
WIDE = {
    **NARROW,
    "id": "md5(n::varchar)::uuid",
    **{f"detail_{i}": FILLERS[i % len(FILLERS)].format(i=i) for i in range(len(NARROW), 40)},
}
# Text that does not compress, and a float.
HASHED = {**NARROW, "reference": "md5(n::varchar)", "weight": "(hash(n, 9) % 1000000) / 7.0"}
SHAPES = {"narrow": NARROW, "wide": WIDE, "hashed": HASHED}
ONE_FILE = "1 file"


@dataclass(frozen=True)
class Dataset:
    """An `orders` table, with the change feed or the files that carry it if asked for."""

    rows: int
    shape: str
    batch: str = ""  # day two's changes: a count, a percentage or ONE_FILE; empty on night one
    deletes: bool = False
    events: bool = False
    files: int = 0
    marts: bool = False  # orders were placed over two years, and have customers and products

    def __post_init__(self) -> None:
        if self.rows < self.files:
            raise ValueError(f"{self.rows:,} rows cannot fill {self.files:,} files")
        if self.batch and not 0 < self.changes <= self.rows:
            raise ValueError(f"a batch of {self.batch} does not fit {self.rows:,} rows")

    @property
    def night_one(self) -> "Dataset":
        return replace(self, batch="", deletes=False)

    @property
    def first_change(self) -> "Dataset":
        """Night one and the first change of any batch, on which marts test their `follows`."""
        return replace(self, batch="1", deletes=False)

    @property
    def changes(self) -> int:
        if self.batch == ONE_FILE:
            return self.rows // self.files
        if self.batch.endswith("%"):
            return self.rows * int(self.batch[:-1]) // 100
        return int(self.batch or 0)

    @property
    def name(self) -> str:
        parts = [
            f"{self.shape}-{self.rows}",
            "events" if self.events else "",
            "marts" if self.marts else "",
            f"{self.files}-files" if self.files else "",
            f"{self.changes}-changes" if self.batch else "",
            "deletes" if self.deletes else "",
        ]
        return "-".join(filter(None, parts))


def generate(data: Dataset, cache: Path) -> Path:
    """Return the folder that holds the dataset's source.duckdb and landing zone."""

    def build(folder: Path) -> None:
        if data.batch:
            night_one = generate(data.night_one, cache)
            shutil.copy(night_one / "source.duckdb", folder)
            if data.files:  # links keep the old files' modification times
                shutil.copytree(night_one / "landing", folder / "landing", copy_function=os.link)
        # The newest format that SQLMesh's DuckDB can read.
        settings = {"storage_compatibility_version": "v1.5.0"}
        with duckdb.connect(folder / "source.duckdb", config={**settings}) as db:
            (_day_two if data.batch else _night_one)(db, data, folder / "landing")

    inputs = Path(__file__).read_text() + duckdb.__version__
    return cached(cache / "sources" / data.name, inputs, build)


def _columns(data: Dataset) -> str:
    columns = dict(SHAPES[data.shape])
    if data.marts:
        age = f"greatest({data.rows} - n, 0) * {2 * 365 * 86400} // {data.rows}"
        columns["ordered_at"] = f"timestamp '{MIDNIGHT}' - to_seconds({age})"
    return ", ".join(f"{sql} as {name}" for name, sql in columns.items())


def _night_one(db: duckdb.DuckDBPyConnection, data: Dataset, landing: Path) -> None:
    step = timedelta(days=DAYS) // data.rows
    microseconds = step // timedelta(microseconds=1)
    db.execute(f"""
        create table orders as
        select {_columns(data)}
        from (
            select n, 0 as revision,
                timestamp '{FIRST_STAMP}' + to_microseconds(n * {microseconds}) as stamp
            from range({data.rows}) as serial (n)
        )
    """)
    if data.events:
        db.execute("""
            create table order_events as
            select *, 'I' as op, rowid as seq, updated_at as arrived_at from orders
        """)
    if data.marts:
        db.execute("""
            create table customers as
            select n::integer as customer_id, 'city ' || hash(n) % 500 as city
            from range(100000) as serial (n);

            create table products as
            select n::integer as product_id, 'category ' || hash(n) % 20 as category
            from range(5000) as serial (n)
        """)
    for number in range(data.files):
        first, until = (data.rows * n // data.files for n in (number, number + 1))
        rows = f"from orders where rowid >= {first} and rowid < {until}"
        _drop_file(db, rows, landing, FIRST_STAMP + first * step, number)


def _day_two(db: duckdb.DuckDBPyConnection, data: Dataset, landing: Path) -> None:
    """Of 20 changes, 5 are inserts and, if asked for, 2 are deletes; the rest are updates.

    Each lands in its own stretch of the table, except that a feed changes one key in ten twice.
    The first insert is 20 minutes late. `changes` keeps the batch, and `superseded` the rows that
    it replaced.
    """
    stride = data.rows // data.changes
    db.execute(f"""
        create table changes as
        with numbered as (
            select i,
                case when {bool(data.files)} or i % 20 < 5 then 'I'
                    when {data.deletes} and i % 20 < 7 then 'D'
                    else 'U' end as op,
                case when {data.events} and i % 20 in (8, 18) then i - 1 else i end as stretch
            from range({data.changes}) as batch (i)
        )
        select {_columns(data)}, op, {data.rows} + i as seq
        from (
            select i, op, 1 + i - stretch as revision,
                case when op = 'I' then {data.rows} + i
                    else stretch * {stride} + (hash(stretch) % {stride})::bigint end as n,
                timestamp '{MIDNIGHT}' + case when i = 0 then interval '-20 minutes'
                    else to_milliseconds(i * 86400000 // {data.changes}) end as stamp
            from numbered
        );

        create table superseded as from orders where id in (select id from changes);
        merge into orders
        using (
            from changes qualify row_number() over (partition by id order by seq desc) = 1
        ) as latest on orders.id = latest.id
        when matched and latest.op = 'D' then delete
        when matched then update set
            status = latest.status, amount = latest.amount, updated_at = latest.updated_at;
        insert into orders select * exclude (op, seq) from changes where op = 'I' order by seq;
    """)
    if data.events:
        db.execute(f"""
            insert into order_events
            select *, timestamp '{MIDNIGHT}' + to_seconds((hash(seq) % 86400)::integer) as arrived
            from changes
            order by arrived
        """)
    if data.files:
        rows = "select * exclude (op, seq) from changes"
        _drop_file(db, rows, landing, MIDNIGHT - timedelta(days=1), data.files)


def _drop_file(
    db: duckdb.DuckDBPyConnection, rows: str, landing: Path, day: datetime, number: int
) -> None:
    partition = landing / f"dt={day:%Y-%m-%d}"
    partition.mkdir(parents=True, exist_ok=True)
    db.sql(rows).write_parquet(str(partition / f"{number}.parquet"))
