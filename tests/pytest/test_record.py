"""A follower stays right, and reads little, by what its parent's record of changes tells it."""

import pytest
from marts import MARTS, ORDERS, Mart, order

BY_CUSTOMER = MARTS["totals"]
BY_DAY = Mart(
    "select day, sum(amount) as total from @orders group by day", ("@orders, 'day'",), "day"
)
# Its `follows` misses the other end of a customer's move from one last day to another.
LAST_DAY = Mart(
    "select customer, max(day) as last_day from @orders group by customer",
    ("@orders, {'last_day': 'day'}",),
    "customer",
)


def build(project, **marts):
    """Build the models, and bring the first change of orders, which tests `follows`."""
    project.upsert(name="orders", reconcile_every="run")
    for name, mart in marts.items():
        mart.write(project, name)
    project.source(order(1, 1), order(2, 2, day=2), order(3, 3, day=3), columns=ORDERS)
    project.run()
    project.add(order(50, 50, day=9))
    assert "to test that `follows`" in project.run()


@pytest.mark.quick
def test_the_record_keeps_what_the_slowest_follower_has_not_read(project):
    build(project, fast=BY_CUSTOMER, slow=BY_DAY)
    for key in (1, 2):
        project.sql(f"update src set amount = 99 where id = {key}")
        project.run("--select", "orders", "fast")

    assert "2 changes in orders reached 2 values of day" in project.run("--select", "slow")
    assert project.log("slow").mode == "incremental"
    BY_DAY.check(project, "slow")


@pytest.mark.quick
@pytest.mark.engines("duckdb")
def test_the_changes_of_a_load_that_died_outlive_a_new_followers_columns(project):
    if not project.runner.is_dbt_2:
        project.targets(dev={"disable_transactions": True})
    build(project, m=BY_CUSTOMER)

    project.sql("update src set amount = 99 where id = 1")
    project.upsert(
        name="orders", reconcile_every="run", config={"post_hook": "select * from no_table"}
    )
    assert not project.dbt("run", "--select", "orders").success
    assert project.rows("amount", "orders where id = 1") == [(99,)]
    assert project.log("orders").load_number == 2

    # The record has no `day`, so the next attempt starts a new one. It finds nothing to write.
    project.upsert(name="orders", reconcile_every="run")
    BY_DAY.write(project, "newcomer")
    project.run("--select", "newcomer")
    project.run("--select", "orders", "m")
    assert project.log("orders").written == 0
    BY_CUSTOMER.check(project)


@pytest.mark.quick
def test_a_key_that_leaves_the_scope_is_not_taken_for_deleted(project):
    """The record names the deleted order's day, and not the earlier one that takes its place."""
    build(project, m=LAST_DAY)
    project.add(order(4, 1, day=5))
    project.run()
    project.sql("delete from src where id = 4")
    project.run("--select", "orders")
    project.refused("`follows` did not reach: (customer=1)", flags=["--select", "m"])


def test_a_key_that_enters_the_scope_is_not_doubled(project):
    build(project, m=LAST_DAY)
    project.add(order(4, 1, day=5))
    assert "as a key has moved to another group" in project.run()
    LAST_DAY.check(project)
