"""The rows that meet `frozen` are left as they are, and all others equal a rebuild."""

from dataclasses import replace

import pytest
from marts import ORDERS, Mart, order

BEFORE_DAY_3 = "day < date '2020-01-03'"
DAYS = Mart(
    "select day, sum(amount) as total from #src group by day",
    ("#src, 'day', since='at_time'",),
    "day",
)
# Ten orders of 10 on each of four days.
TEN_A_DAY = [order(n, 1, day=n // 10 + 1, clock="01:00") for n in range(40)]


def totals(project, table="m"):
    return [total for _, total in project.rows("*", table)]


def build(project, mart=DAYS, frozen=BEFORE_DAY_3):
    mart.write(project, deletes="keep", frozen=frozen)
    project.source(*TEN_A_DAY, columns=ORDERS)
    project.run()


@pytest.mark.quick
@pytest.mark.core
@pytest.mark.parametrize("mart", [DAYS, replace(DAYS, key=None), replace(DAYS, follows=())])
def test_a_purge_changes_no_frozen_row_and_a_delete_changes_any_other(project, mart):
    build(project, mart)
    # The purge spares one order of day 2, and an order of the oldest open day is cancelled.
    project.sql("delete from src where id < 19 or id = 20")
    assert "kept 2 rows that `frozen` covers" in project.run(reconcile=True)
    assert totals(project) == [100, 100, 90, 100]

    # Day 3 loses one order and gains one, and a late one comes for a frozen day.
    project.sql("delete from src where id = 21")
    project.add(order(50, 1, 11, day=3, clock="12:00"), order(51, 1, day=2, clock="12:00"))
    project.run()
    assert totals(project) == [100, 100, 91, 100]
    project.run("--full-refresh")
    assert totals(project) == [100, 100, 91, 100]


def test_a_table_that_was_built_empty_takes_its_old_rows(project):
    DAYS.write(project, deletes="keep", frozen=BEFORE_DAY_3)
    project.source(columns=ORDERS)
    project.run()
    project.add(*TEN_A_DAY)
    project.run()
    DAYS.check(project)


def test_a_row_for_which_frozen_is_null_is_not_frozen(project):
    build(project, frozen="nullif(day, date '2020-01-04') < date '2020-01-03' -- a comment")
    project.add(order(50, 1, day=4, clock="12:00"))
    project.run()
    assert totals(project) == [100, 100, 100, 110]


def test_a_copied_row_moves_into_and_out_of_frozen(project):
    mart = Mart("select id, day from #src", DAYS.follows, "id")
    build(project, mart)
    project.sql("update src set day = date '2020-01-04' where id = 0")
    project.sql("update src set day = date '2020-01-01' where id = 39")
    project.run(reconcile=True)
    mart.check(project)


def test_a_frozen_total_that_gets_new_rows_is_not_overwritten_unasked(project):
    mart = Mart(
        "select customer, sum(amount) as total, max(day) as day from #src group by 1",
        key="customer",
    )
    build(project, mart, "day < date '2020-01-05'")
    project.source(order(50, 1, day=9))
    project.refused("that were frozen", "(customer=1)")
    assert project.rows("total") == [(400,)]


def test_rows_that_were_frozen_do_not_go_with_the_argument(project):
    build(project)
    project.sql("delete from src where id < 10")
    DAYS.write(project, deletes="hard")
    project.refused("that were frozen", "(day=2020-01-01)")


def test_a_purge_of_most_rows_that_frozen_misses_is_refused(project):
    build(project, frozen="day < date '2019-01-01'")
    project.sql("delete from src where id < 30")
    project.refused("from 4 current rows to 1", "widen `frozen`", reconcile=True)


def test_a_narrower_frozen_loses_nothing_unasked(project):
    build(project)
    project.sql("delete from src where id < 15")
    DAYS.write(project, deletes="keep", frozen="day < date '2020-01-02'")
    project.refused("that were frozen", "(day=2020-01-02)")
    assert "as its `frozen` has changed" in project.run(allow_mass_delete=True)
    assert totals(project) == [100, 50, 100, 100]


@pytest.mark.parametrize("key", ["day", None])
def test_an_adopted_table_keeps_what_was_purged_before(project, key):
    stock = DAYS.sql.replace("#src", project.schema + ".src")
    project.write("models/m.sql", "{{ config(materialized='table') }}" + stock)
    project.source(*TEN_A_DAY, columns=ORDERS)
    project.run()
    project.sql("delete from src where id < 15")
    project.add(order(50, 1, day=4), order(51, 1, day=5))

    mart = replace(DAYS, key=key)
    mart.write(project, deletes="keep", frozen="day < date '2019-01-01'")
    project.refused("that the input no longer has", "(day=2020-01-01)")
    mart.write(project, deletes="keep", frozen=BEFORE_DAY_3)
    project.run()
    assert totals(project) == [100, 100, 100, 110, 10]


def test_matches_source_compares_all_but_the_frozen_rows(project):
    mart = Mart("select * from #src", key="id")
    build(project, mart)
    project.sql("delete from src where id < 15")
    assert project.test().status == "pass"
    project.sql("update src set amount = 1 where id = 25")
    assert project.test().status == "fail"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"deletes": "keep"}, ["needs `frozen`", 'frozen="order_date < current_date - 90"']),
        ({"deletes": "hard", "frozen": BEFORE_DAY_3}, ["needs deletes='keep'"]),
        ({"deletes": "keep", "frozen": "at_time < current_date"}, ["no column", "day, total"]),
        ({"deletes": "keep", "frozen": "day"}, ["not true or false"]),
    ],
)
def test_a_frozen_that_cannot_work_is_refused_on_the_first_build(project, options, words):
    DAYS.write(project, **options)
    project.source(*TEN_A_DAY, columns=ORDERS)
    project.refused(*words)
