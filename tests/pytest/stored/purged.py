"""Models with derive(deletes='keep') whose inputs have been purged, and their `groups` tables.

Both sources had ROWS. The purge took all of day 1 and the first order of day 2, which are all the
orders of customer 1 and one of customer 2. Only `src` got a new order with it, so the last run saw
the purge of `src`, and was idle for `other`.
"""

from harness import SOURCE, at
from marts import ORDERS, Mart

# id, customer, amount, day, at_time. Each amount is a bit, so a total tells which orders it holds.
PURGED = [
    (1, 1, 1, "2020-01-01", at("09:00", day=1)),
    (2, 1, 2, "2020-01-01", at("15:00", day=1)),
    (3, 2, 4, "2020-01-02", at("09:00", day=2)),
]
LEFT = [
    (4, 2, 8, "2020-01-02", at("15:00", day=2)),
    (5, 3, 16, "2020-01-03", at("09:00", day=3)),
    (6, 3, 32, "2020-01-03", at("15:00", day=3)),
    (7, 4, 64, "2020-01-04", at("09:00", day=4)),
]
ROWS = PURGED + LEFT
NEW = (8, 4, 128, "2020-01-04", at("15:00", day=4))

# What the sources hold when the story ends.
SRC = [*LEFT, NEW]
OTHER = LEFT


def totals(by, table, has_key=True):
    since = ", since='at_time'" if table.startswith("#") else ""
    sql = f"select {by}, sum(amount) as total from {table} group by {by}"
    return Mart(sql, (f"{table}, '{by}'{since}",), by if has_key else None)


MARTS = {
    "by_day": totals("day", "#src"),
    "by_day_with_no_key": totals("day", "#src", has_key=False),
    "by_customer": totals("customer", "#src"),
    "purged_while_idle": totals("day", "#other"),
    "of_a_parent": totals("day", "@orders"),
}


def write_parent(project):
    project.model("upsert(deletes='hard')", f"select * from {SOURCE}", "orders", unique_key="id")


def write_models(project):
    write_parent(project)
    for name, mart in MARTS.items():
        mart.write(project, name, deletes="keep", reconcile_every="never")


def write_sources(project, src=SRC, other=OTHER):
    project.source(*src, columns=ORDERS)
    project.source(*other, columns=ORDERS, table="other")


def play(project):
    write_models(project)
    write_sources(project, ROWS[:-1], ROWS[:-1])
    project.run()
    # Each input's first change tests `follows`, by a whole read.
    write_sources(project, ROWS, ROWS)
    project.run()
    write_sources(project)
    project.run()
