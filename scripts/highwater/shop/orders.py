"""Orders: the big table, whose `updated_at` is honest but does not always arrive on time."""

from datetime import timedelta
from math import ceil

from highwater.shop import customers, products
from highwater.shop.day import Day
from highwater.shop.sql import (
    Row,
    Session,
    literal,
    literals,
    pick,
    seconds_before,
    spread_over_month,
)

UPDATED_A_DAY = 150
NEW_A_DAY = 50
DELETED_A_DAY = 10
MINIMUM_ROWS = 200
LATE_BY = timedelta(minutes=20)
QUANTITIES = [1, 1, 1, 1, 2, 2, 3, 4]
STATUSES = ["placed"] * 2 + ["shipped"] * 3 + ["delivered"] * 13 + ["returned", "cancelled"]


def last_id(day: Day) -> int:
    return day.rows + (day.number - 1) * NEW_A_DAY


def late_id(day: Day) -> int:
    """The order that a phone synced on this day, stamped 23:40 the night before."""
    return last_id(day.plus(-1)) + 1


def create(db: Session, day: Day) -> None:
    db.run("""
        create table orders (
            order_id bigint, customer_id bigint, product_id bigint, quantity integer,
            amount decimal(12, 2), status varchar, ordered_at timestamp(6), updated_at timestamp(6)
        )""")
    seconds_open = f"case status when 'placed' then 0 else {day.draw('open', 3 * 24 * 3600)} end"
    db.run(f"""
        insert into orders
        select
            n, customer_id, drawn.product_id, quantity, quantity * price, status,
            {seconds_before("drawn.updated_at", seconds_open)}, drawn.updated_at
        from (
            select
                n,
                {day.draw("customer", customers.first_count(day))} as customer_id,
                {day.draw("product", products.COUNT)} as product_id,
                {pick(day, "quantity", QUANTITIES)} as quantity,
                {pick(day, "status", STATUSES)} as status,
                {spread_over_month(day, day.rows)} as updated_at
            from {db.numbers(day.rows)}
        ) as drawn
        inner join products on drawn.product_id = products.product_id""")
    db.index("orders", "order_id", "updated_at")


def advance(db: Session, day: Day) -> str:
    updated, deleted = _choose(db, day)
    stamp = seconds_before(literal(day.end), day.draw("update", 24 * 3600 - 1, key="order_id"))
    db.run(f"""
        update orders set
            status = case status
                when 'placed' then 'shipped'
                when 'shipped' then 'delivered'
                when 'delivered' then 'returned'
                else 'placed'
            end,
            updated_at = {stamp}
        where order_id in ({literals(updated)})""")
    if deleted:
        db.run(f"delete from orders where order_id in ({literals(deleted)})")
    db.insert("orders", _new_orders(db, day))
    return f"{len(updated)} updated, {NEW_A_DAY} new (1 of them late), {len(deleted)} deleted"


def _choose(db: Session, day: Day) -> tuple[list[int], list[int]]:
    """The ids to update and to delete. Exactly one update is to an order of the last hour."""
    random = day.random("orders")
    newest = last_id(day.plus(-1))
    last_hour = ceil(day.rows / (30 * 24)) if day.number == 2 else 1
    recent = newest - random.randrange(last_hour)
    older = range(1, newest - last_hour + 1)
    # Draw more than are needed, because earlier days have deleted some.
    drawn = random.sample(older, min(len(older), 2 * UPDATED_A_DAY))
    found = db.run(f"select order_id from orders where order_id in ({literals(drawn)})")
    alive = [order_id for order_id in drawn if (order_id,) in found]
    updated, spare = alive[: UPDATED_A_DAY - 1], alive[UPDATED_A_DAY - 1 :]
    return [recent, *updated], spare[:DELETED_A_DAY] if day.has_deletes else []


def _new_orders(db: Session, day: Day) -> list[Row]:
    random = day.random("new orders")
    prices = db.run("select product_id, price from products order by product_id")
    buyers = db.run("select customer_id from customers order by customer_id desc limit 1000")
    daytime = sorted(day.moment(random) for _ in range(NEW_A_DAY - 2))
    # One order at midnight puts the watermark there, so that tomorrow's late order is behind it.
    stamps = [day.start - LATE_BY, *daytime, day.end]
    rows: list[Row] = []
    for order_id, stamp in enumerate(stamps, start=late_id(day)):
        (customer_id,), (product_id, price) = random.choice(buyers), random.choice(prices)
        quantity = random.choice(QUANTITIES)
        amount = quantity * price
        rows.append((order_id, customer_id, product_id, quantity, amount, "placed", stamp, stamp))
    return rows
