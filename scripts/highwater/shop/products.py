"""Products: a small table whose prices change while `updated_at` stays as it was."""

from decimal import Decimal

from highwater.shop.day import Day
from highwater.shop.sql import Row, Session

COUNT = 200
REPRICED_A_DAY = 5
ITEMS = {
    "garden": ["planter", "trowel", "watering can"],
    "home": ["blanket", "cushion", "lamp"],
    "kitchen": ["kettle", "mug", "teapot"],
    "office": ["desk mat", "notebook", "pen"],
}


def create(db: Session, day: Day) -> None:
    db.run("""
        create table products (
            product_id bigint, product_name varchar, category varchar, price decimal(9, 2),
            updated_at timestamp(6)
        )""")
    db.insert("products", _launch(day.plus(-60), range(1, COUNT + 1)))


def advance(db: Session, day: Day) -> str:
    random = day.random("products")
    catalogue = db.run("select * from products order by product_id")
    withdrawals = 1 if day.has_deletes else 0
    chosen = random.sample(catalogue, REPRICED_A_DAY + withdrawals)
    repriced: list[Row] = [
        (product_id, name, category, price + 1, updated_at)
        for product_id, name, category, price, updated_at in chosen[:REPRICED_A_DAY]
    ]
    new_id = COUNT + day.number - 1
    launched = _launch(day, range(new_id, new_id + 1))
    db.replace("products", "product_id", [row[0] for row in chosen], repriced + launched)
    return f"{len(repriced)} repriced with no new stamp, 1 new, {withdrawals} withdrawn"


def _launch(day: Day, ids: range) -> list[Row]:
    random, faker = day.random("launches"), day.faker("launches")
    rows: list[Row] = []
    for product_id in ids:
        category = random.choice(list(ITEMS))
        name = f"{faker.color_name()} {random.choice(ITEMS[category])}"
        price = random.randrange(3, 90) + Decimal("0.99")
        rows.append((product_id, name, category, price, day.moment(random)))
    return rows
