"""Till sales: each store drops a Parquet file a day in the landing zone. One of them is late."""

from datetime import date
from pathlib import Path

import duckdb

from highwater.shop import products
from highwater.shop.day import Day
from highwater.shop.sql import Session, literal, pick, seconds_before

STORES = ["harbour", "market_square", "station"]
FIRST_DAYS = 7
SALES_A_FILE = 200
LATE_STORE, LATE_DAY = "harbour", -3


def create(landing: Path, day: Day) -> None:
    week = [day.plus(-ago) for ago in range(FIRST_DAYS)]
    files = [(sold_on, store) for sold_on in week for store in STORES]
    _write(
        landing, [(d, store) for d, store in files if (d.number, store) != (LATE_DAY, LATE_STORE)]
    )


def advance(landing: Path, day: Day) -> str:
    files = [(day, store) for store in STORES]
    summary = f"{len(files)} files"
    if day.number == 2:
        late = day.plus(LATE_DAY - day.number)
        files.append((late, LATE_STORE))
        summary += f", and a late one for {late.start.date()}"
    _write(landing, files)
    return summary


def remove(landing: Path) -> None:
    """Remove the stores' files, and leave whatever else has been put beside them."""
    for store in STORES:
        for file in landing.glob(_name("????-??-??", store)):
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()


def _name(partition: date | str, store: str) -> str:
    return f"sales/dt={partition}/till_{store}.parquet"


def _write(landing: Path, files: list[tuple[Day, str]]) -> None:
    with duckdb.connect() as connection:
        db = Session(connection, "duckdb")
        for day, store in files:
            file = landing / _name(day.start.date(), store)
            file.parent.mkdir(parents=True, exist_ok=True)
            to_closing = day.draw(f"{store} time", 9 * 3600)
            closing = f"{literal(day.start)} + interval '18' hour"
            db.run(f"""
                copy (
                    select
                        printf('{store}-{day.start:%Y%m%d}-%03d', n) as sale_id,
                        '{store}' as store,
                        {day.draw(f"{store} product", products.COUNT)}::bigint as product_id,
                        {pick(day, f"{store} quantity", [1, 1, 1, 2, 3])} as quantity,
                        {seconds_before(closing, to_closing)} as sold_at
                    from {db.numbers(SALES_A_FILE)}
                ) to {literal(str(file))}""")
