"""Payments: append-only, with an incrementing id. Each day one id commits a day late."""

from highwater.shop import orders
from highwater.shop.day import Day
from highwater.shop.sql import Session, pick

METHODS = ["card", "card", "card", "wallet", "transfer"]


def create(db: Session, day: Day) -> None:
    db.run("""
        create table payments (
            payment_id bigint, order_id bigint, method varchar, amount decimal(12, 2),
            paid_at timestamp(6)
        )""")
    _pay(db, day, f"order_id > {_orders_before_payments(day)}")
    db.index("payments", "payment_id")


def advance(db: Session, day: Day) -> str:
    yesterday = day.plus(-1)
    _pay(db, day, f"order_id > {orders.last_id(yesterday)} or order_id = {_held_back(yesterday)}")
    return "one for each new order, but one id commits a day after its neighbours"


def _orders_before_payments(day: Day) -> int:
    """Payments begin with the last tenth of night one's orders."""
    return day.rows - day.rows // 10


def _held_back(day: Day) -> int:
    return orders.last_id(day) - 3


def _pay(db: Session, day: Day, due: str) -> None:
    db.run(f"""
        insert into payments
        select
            order_id - {_orders_before_payments(day)}, order_id,
            {pick(day, "method", METHODS, key="order_id")}, amount, ordered_at
        from orders
        where ({due}) and order_id <> {_held_back(day)}""")
