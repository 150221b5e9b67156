"""The analysis finds the routes that it should, and the data refutes none of them."""

import os
import random
from dataclasses import replace

import duckdb
import pytest
from analysis.checker import Checker, Refuted
from analysis.selects import ROUTES, SCHEMA, random_select
from highwater_analysis import CannotAnalyze, analyze, problems, read_catalog, routes, values
from highwater_analysis.operators import equalities, joins, partitions, set_operations

# It needs no dbt, so one of the suites is enough.
pytestmark = [pytest.mark.dbt1, pytest.mark.engines("duckdb")]

RANDOM_SELECTS = int(os.environ.get("HIGHWATER_SELECTS", 40))


@pytest.fixture(scope="module")
def db():
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(SCHEMA)
        yield connection


@pytest.fixture(scope="module")
def catalog(db):
    return read_catalog(lambda sql: db.execute(sql).fetchall())


def check(db, catalog, sql, rounds):
    return Checker(db, analyze(sql, catalog), random.Random(sql)).run(rounds)


@pytest.mark.parametrize("sql", ROUTES)
def test_routes_are_as_expected_and_hold(db, catalog, sql):
    analysis = analyze(sql, catalog)
    names = [row[0] for row in db.execute(f"describe {sql}").fetchall()]

    def spelled(route):
        return " ".join(names[n] + "?" * any(each.lookups) for n, each in route.items())

    found = {
        table.path[-1]: " | ".join(sorted(map(spelled, each)))
        for table, each in analysis.routes.items()
    }
    for table, reason in analysis.unrouted.items():
        words = ROUTES[sql].get(table.path[-1], "?")
        found[table.path[-1]] = words if words in reason else reason
    assert found == ROUTES[sql]
    check(db, catalog, sql, rounds=12)


@pytest.mark.quick
def test_routes_of_random_selects_hold(db, catalog):
    """Set HIGHWATER_SELECTS for a longer run."""
    chance = random.Random(2027)
    checks = [check(db, catalog, random_select(chance), 6) for _ in range(RANDOM_SELECTS)]
    assert sum(each.changed_rows for each in checks) > RANDOM_SELECTS
    assert sum(each.kept_rows for each in checks) > RANDOM_SELECTS


def test_only_what_the_output_uses_is_a_dependency(catalog):
    sql = """
        with unused as (select random() from c),
        staged as (select *, now() as loaded_at, (select max(id) from n) as most from o)
        select id, doubled(amount) from staged
        where day < date_trunc('month', now()) and note = getvariable('wanted')
    """
    found = analyze(sql, catalog).dependencies
    assert {table.path[-1]: names for table, names in found.columns.items()} == {
        "o": {"id", "amount", "day", "note"}
    }
    assert {each.lower() for each in found.constants} == {
        "date_trunc('month', now())",
        "getvariable('wanted')",
    }
    [definition] = found.functions
    assert "x * 2" in definition


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("select id, random() from o", "random() can give another result"),
        ("select id from o where recent(day)", "recent() can give another result"),
        ("select age(since) from c", "age() can give another result"),
        ("select id, counted() from o", "does not know: COUNTED()"),
        ("select generate_subscripts([id], 1) from o", "does not know"),
        ("select unnest({'a': id, 'b': cid}) from o", "does not know"),
        ("select columns('id') from o", "does not know"),
        ("select id from o using sample 1", "does not know"),
        ("select * from o positional join n", "does not know"),
        ("select name collate nocase from c", "does not know"),
        ("select o.id from o, c right join n on n.id = c.nid", "does not know"),
        ("pivot o on cid using sum(amount)", "does not know"),
        ("select * from read_csv('orders.csv')", "does not know"),
        ("select * from elsewhere", "elsewhere is not the name of exactly one table"),
        ("select o from o", "cannot tell what o means"),
        ("with recursive r as (from n union from r) from r", "the CTE r is recursive"),
        ("select (", "cannot parse"),
        ("select 1" + " " * 200_000, "over 200,000 characters"),
        ("select 1" + " + 1" * 2_000, "nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_what_cannot_be_analysed_says_why(catalog, sql, reason):
    with pytest.raises(CannotAnalyze) as error:
        analyze(sql, catalog)
    assert reason in str(error.value)


def test_a_select_that_doubles_at_each_step_or_takes_too_long_is_given_up(catalog, monkeypatch):
    steps = [f"t{n + 1} as (from t{n} union all from t{n})" for n in range(40)]
    with pytest.raises(CannotAnalyze, match="over 1,000 times"):
        analyze(f"with t0 as (from n), {', '.join(steps)} from t40", catalog)
    monkeypatch.setattr(problems, "MOST_SECONDS", -1)
    with pytest.raises(CannotAnalyze, match="takes over"):
        analyze("from n", catalog)


def test_a_stack_of_a_hundred_views_has_a_route():
    with duckdb.connect() as db:
        db.execute("create table v0 (id int)")
        for n in range(100):
            db.execute(f"create view v{n + 1} as select id from v{n}")
        assert analyze("from v100", read_catalog(lambda sql: db.execute(sql).fetchall())).routes


def without_keys(rows, keys, reason):
    return rows


# Each rule: what switches it off, and a SELECT that then goes wrong.
RULES = {
    "padded rows": (
        (joins, "_or_padded", lambda matched, unmatched, padded: matched),
        "select c.name from o left join c on c.id = o.cid",
    ),
    "an `on` says nothing of the kept side": (
        (joins, "_unmatched", lambda matched, kept, other: matched.reach),
        "select cid, r from (select *, count(*) over (partition by id) as r from o) as o "
        "left join c on o.id = o.cid",
    ),
    "an outer join's equalities are guarded": (
        (joins, "_guarded", lambda left, right, own, kind: own),
        "select o.id, count(*) from o left join c on o.id = c.id and o.amount = c.id "
        "join n on n.id = o.amount group by 1",
    ),
    "as-of joins": (
        (joins, "partitioned", without_keys),
        "select since from o asof join (select distinct since from c) on day >= since",
    ),
    "one type across `=`": (
        (equalities, "have_one_type", lambda left, right: True),
        "select o.note from o join c on c.id = o.note where o.note in ('1', '01')",
    ),
    "partitions": (
        (partitions, "partitioned", without_keys),
        "select id, count(*) over (partition by cid) from o",
    ),
    "limit": (
        (partitions, "partitioned", without_keys),
        "select id from o order by id limit 2",
    ),
    "one type across a union": (
        (set_operations, "type_of", lambda column: "BIGINT"),
        "select cast(id as varchar) from (select id from o union all select rate from n)",
    ),
    "equal is not identical": (
        (values.Values, "compared_as", lambda self, expression: replace(self)),
        "select cast(o.k as varchar) from (select (id - 2) * 0.0::double as k from o) as o "
        "join (select (id - 2) * 0.0::double as k from c) as c using (k)",
    ),
    "look-ups have no cycle": (
        (routes, "_usable", lambda route, settled: route),
        "select o.id, c.name from o join c on c.id = o.cid",
    ),
}


@pytest.mark.parametrize(("switch", "sql"), RULES.values(), ids=RULES)
def test_the_checker_notices_a_rule_that_is_switched_off(db, catalog, monkeypatch, switch, sql):
    monkeypatch.setattr(*switch)
    with pytest.raises(Refuted):
        check(db, catalog, sql, rounds=200)
