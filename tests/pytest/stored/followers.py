"""What 0.2.0 added: derive models, the record of changes, absent keys and the health log.

The story ends with an order that a reconcile has deleted, followers that have not read all of
their parent's changes, two models whose last run failed, and one that a test found to differ.
"""

from marts import CUSTOMERS, MARTS, ORDERS, Mart, order, write_parents

FIRST = [order(1, 1, 1, clock="01:00"), order(2, 2, 2, 2, "02:00"), order(3, 2, 4, 3, "03:00")]
ADDED = order(4, 3, 8, 4, "10:00")
# Order 2 is deleted, and then order 1 moves to another customer and day.
ABSENT = FIRST[1]
MOVED = order(1, 3, 16, 5, "12:00")
CITIES = [(1, "Oslo"), (2, "Rome"), (3, "Bern")]

BEHIND = {name: MARTS[name] for name in ("totals", "details", "city_totals", "twins")}
UP_TO_DATE = {
    "running": MARTS["running"],
    "raw_days": Mart(
        "select day, sum(amount) as total from #src group by day",
        ("#src, 'day', since='at_time'",),
        "day",
    ),
    "watching": Mart("select count(*) as n from #other"),
}
FAILING = ["refused", "failed"]


def write_models(project):
    write_parents(project)
    for name, mart in (BEHIND | UP_TO_DATE).items():
        mart.write(project, name, deletes="hard")
    windowed = "select * from {{ ref('orders') }}" + project.filter("'at_time'")
    project.model("upsert('hard', 'at_time')", windowed, "child", unique_key="id")

    project.upsert(name="refused", select="nullif(id, 4) as id, at_time")
    project.upsert(name="failed", select="id, cast('x' || id as integer) as n, at_time")
    project.upsert(name="differing")
    test = {"highwater.matches_source": {"arguments": {"source": "source('raw', 'src')"}}}
    tested = [{"name": name, "data_tests": [test]} for name in ("orders", "differing")]
    project.write("models/tests.yml", {"models": tested})


def write_sources(project, orders=(MOVED, FIRST[2], ADDED), cities=CITIES):
    """By default, as they are when the story ends."""
    project.source(*orders, columns=ORDERS)
    project.source(*cities, columns=CUSTOMERS, table="other")


def play(project):
    write_models(project)
    write_sources(project, FIRST, CITIES[:2])
    project.run("--exclude", "failed")
    # Each input's first change tests `follows`, by a whole read.
    write_sources(project, [*FIRST, ADDED])
    project.run("--exclude", *FAILING)
    assert not project.dbt("run", "--select", *FAILING).success

    project.sql(f"delete from src where id = {ABSENT[0]}")
    project.run("--select", "orders", reconcile=True)
    write_sources(project)
    project.run("--select", "orders")
    project.run("--select", *UP_TO_DATE, reconcile=True)
    assert not project.dbt("test").success
