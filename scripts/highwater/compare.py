"""Load day two in three ways, each from night one, and measure them: `highwater compare`."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb
from rich.console import Console
from rich.table import Column, Table

from highwater.runner import run_dbt
from highwater.shop import orders
from highwater.shop.day import Day
from highwater.shop.generator import generate, next_day
from highwater.shop.sql import literal
from highwater.template import copy_project

# Each way's model. All three are copies of the shop's orders.
LOADS = {
    "stock full refresh": "orders_refreshed",
    "watermark only": "orders_with_no_lookback",
    "1-hour lookback": "orders",
}
FULL_REFRESH = """
{{ config(materialized='incremental', full_refresh=true) }}
select * from {{ ref('stg_shop__orders') }}
"""
TIMED_RUNS = 3


@dataclass(frozen=True)
class Measurement:
    load: str
    read: int
    written: int
    wrong_orders: list[int]
    seconds: float


def measure_loads(rows: int, seed: int) -> list[Measurement]:
    """Work in a scratch copy of the project, so that the user's own data is left alone."""
    with TemporaryDirectory() as scratch:
        return list(_measure(Path(scratch), rows, seed))


def show_comparison(rows: int, seed: int, measurements: list[Measurement]) -> None:
    late_id = orders.late_id(Day(rows, seed, number=2))
    table = Table(
        "load",
        Column("read", justify="right"),
        Column("written", justify="right"),
        "equals the source",
        Column("seconds", justify="right"),
        title=f"Day two, loaded into {rows:,} orders",
        caption=f"Seconds are the model's own, as the median of {TIMED_RUNS} runs in turn.",
    )
    for m in measurements:
        verdict = _verdict(m.wrong_orders, late_id)
        table.add_row(m.load, f"{m.read:,}", f"{m.written:,}", verdict, f"{m.seconds:.2f}")
    Console().print(table)


def _measure(project: Path, rows: int, seed: int) -> Iterator[Measurement]:
    warehouse, night_one = project / "data/warehouse.duckdb", project / "data/night_one.duckdb"
    copy_project(project)
    _write_models(project / "models/warehouse")
    generate(project, rows, seed)
    run_dbt(project, ["run", "--select", "+orders", *LOADS.values()], project).check()
    shutil.copyfile(warehouse, night_one)
    next_day(project)

    seconds: dict[str, list[float]] = defaultdict(list)
    # The first run compiles the macros for all, so it does not count.
    for _ in range(1 + TIMED_RUNS):
        shutil.copyfile(night_one, warehouse)
        run = run_dbt(project, ["run", "--threads", "1", "--select", *LOADS.values()], project)
        for result in run.check().results:
            seconds[result.node.name].append(result.execution_time)

    with duckdb.connect(warehouse, read_only=True) as db:
        db.execute(f"attach {literal(str(project / 'data/source.duckdb'))} (read_only)")
        for load, model in LOADS.items():
            read, written = _rows_read_and_written(db, model)
            wrong = db.sql(f"""
                select coalesce(loaded.order_id, expected.order_id)
                from {model} as loaded full join source.orders as expected using (order_id)
                where loaded is distinct from expected""").fetchall()
            wrong_orders = [order_id for (order_id,) in wrong]
            yield Measurement(load, read, written, wrong_orders, median(seconds[model][1:]))


def _write_models(folder: Path) -> None:
    with_no_lookback = (folder / "orders.sql").read_text().replace("var('orders_lookback')", "0")
    (folder / "orders_with_no_lookback.sql").write_text(with_no_lookback)
    (folder / "orders_refreshed.sql").write_text(FULL_REFRESH)


def _rows_read_and_written(db: duckdb.DuckDBPyConnection, model: str) -> tuple[int, int]:
    logged = db.sql(f"""
        select rows_read, rows_inserted + rows_updated from highwater_load_log
        where model = '{model}' order by load_number desc limit 1""").fetchall()
    # A stock model has no log, and reads and writes all of its rows.
    read, written = logged[0] if logged else (len(db.table(model)),) * 2
    return read, written


def _verdict(wrong_orders: list[int], late_id: int) -> str:
    if not wrong_orders:
        return "yes"
    if wrong_orders == [late_id]:
        return "no: the late order"
    return f"no: {len(wrong_orders):,} orders differ"
