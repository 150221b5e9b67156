"""Night one, and each day after it."""

from pathlib import Path

from highwater.errors import HighwaterError
from highwater.shop import customers, orders, payments, products, sales
from highwater.shop.databases import find_target
from highwater.shop.day import Day
from highwater.shop.ownership import CLOCK, check_replaceable
from highwater.shop.sql import Session

# In the order of their dependence: orders name products and customers, and payments name orders.
TABLES = {"products": products, "customers": customers, "orders": orders, "payments": payments}
# Not far beyond this, the SQL that draws numbers and stamps from an id is no longer exact.
MAXIMUM_ROWS = 1_000_000_000


def generate(project_dir: Path, rows: int, seed: int, target_name: str = "dev") -> str:
    """Replace the shop with a new source and no warehouse. Returns what happened, in words."""
    if not orders.MINIMUM_ROWS <= rows <= MAXIMUM_ROWS:
        raise HighwaterError(
            f"--rows must be from {orders.MINIMUM_ROWS} to {MAXIMUM_ROWS:,}, and is {rows}."
        )
    day, target = Day(rows, seed), find_target(project_dir, target_name)
    check_replaceable(target)
    for database in [*target.warehouses, target.source]:
        database.clear()
    with target.source.session() as db:
        # The clock comes first: it marks even a half-written source as the generator's.
        db.run(f"""
            create table {CLOCK} (
                first_rows bigint, seed varchar, day_number integer, clock_time timestamp(6)
            )""")
        for table in TABLES.values():
            table.create(db, day)
        if target.landing:
            sales.remove(target.landing)
            sales.create(target.landing, day)
        _set_clock(db, day)
    return (
        f"Night one, {day.end:%Y-%m-%d %H:%M}: {rows:,} orders, {customers.first_count(day):,} "
        f"customers and {products.COUNT} products in {target.source}."
    )


def next_day(project_dir: Path, target_name: str = "dev") -> str:
    """Make the next day's changes in the source. Returns what happened, in words."""
    target = find_target(project_dir, target_name)
    missing = HighwaterError(
        f"There is no complete shop in {target.source}. Run `{target.generate_command}` first."
    )
    if CLOCK not in target.source.relations():
        raise missing
    with target.source.session() as db:
        clock = db.run(f"select first_rows, seed, day_number from {CLOCK}")
        if not clock:
            raise missing
        ((rows, seed, number),) = clock
        day = Day(rows, int(seed), number + 1)
        # Trino cannot roll back, so there an empty clock is what shows an interrupted day.
        db.run(f"delete from {CLOCK}")
        changes = {name: table.advance(db, day) for name, table in TABLES.items()}
        if target.landing:
            changes["sales"] = sales.advance(target.landing, day)
        _set_clock(db, day)
    lines = [f"  {name}: {summary}" for name, summary in changes.items()]
    return "\n".join([f"Day {day.number}, {day.start:%Y-%m-%d}:", *lines])


def _set_clock(db: Session, day: Day) -> None:
    db.insert(CLOCK, [(day.rows, str(day.seed), day.number, day.end)])
