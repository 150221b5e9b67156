"""Load day two in three ways, each from night one, and measure them: `highwater compare`."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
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

LOADS = {
    "full reload": ["--full-refresh"],
    "watermark only": ["--vars", "{orders_lookback: 0}"],
    "1-hour lookback": [],
}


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
        caption="Seconds are the model's, without dbt's start-up.",
    )
    for m in measurements:
        verdict = _verdict(m.wrong_orders, late_id)
        table.add_row(m.load, f"{m.read:,}", f"{m.written:,}", verdict, f"{m.seconds:.2f}")
    Console().print(table)


def _measure(project: Path, rows: int, seed: int) -> Iterator[Measurement]:
    warehouse, night_one = project / "data/warehouse.duckdb", project / "data/night_one.duckdb"
    copy_project(project)
    generate(project, rows, seed)
    run_dbt(project, ["run", "--select", "+orders"], project).check()
    shutil.copyfile(warehouse, night_one)
    next_day(project)
    for load, flags in LOADS.items():
        shutil.copyfile(night_one, warehouse)
        run = run_dbt(project, ["run", "--select", "orders", *flags], project).check()
        with duckdb.connect(warehouse, read_only=True) as db:
            db.execute(f"attach {literal(str(project / 'data/source.duckdb'))} (read_only)")
            ((read, written),) = db.sql("""
                select rows_read, rows_inserted + rows_updated from highwater_load_log
                order by load_number desc limit 1""").fetchall()
            wrong = db.sql("""
                select coalesce(loaded.order_id, expected.order_id)
                from orders as loaded full join source.orders as expected using (order_id)
                where loaded is distinct from expected""").fetchall()
        [seconds] = [each.execution_time for each in run.results if each.node.name == "orders"]
        yield Measurement(load, read, written, [order_id for (order_id,) in wrong], seconds)


def _verdict(wrong_orders: list[int], late_id: int) -> str:
    if not wrong_orders:
        return "yes"
    if wrong_orders == [late_id]:
        return "no: the late order"
    return f"no: {len(wrong_orders):,} orders differ"
