"""A derive model equals a plain rebuild after every run, and reads only what changes reach."""

import pytest
from harness import at
from marts import BY_CUSTOMER, CUSTOMERS, MARTS, ORDERS, Mart, order, with_refs, write_parents

FIRST = [order(1, 1), order(2, 1, 20, day=2), order(3, 2, 5, day=3), order(4, 3, day=3)]
TOTALS = MARTS["totals"]
RAW_DAYS = Mart(
    "select day, sum(amount) as total from #src group by day",
    ("#src, 'day', since='at_time'",),
    "day",
)


@pytest.fixture
def shop(project):
    """Each run of `orders` compares its whole source, so any edit reaches it at once."""
    write_parents(project, reconcile_every="run")
    project.source(*FIRST, columns=ORDERS)
    project.source((1, "Oslo"), (2, "Rome"), (9, "Rome"), columns=CUSTOMERS, table="other")
    return project


def prove(shop, mart, **options):
    """Build the model, and bring each input's first change, which tests `follows`."""
    mart.write(shop, **options)
    shop.run()
    shop.add(order(50, 50, day=9))
    shop.add((50, "Graz"), table="other")
    assert "to test that `follows`" in shop.run()


def scoped(shop, mart, *statements):
    for statement in statements:
        shop.sql(statement)
    output = shop.run()
    mart.check(shop)
    assert shop.log().mode == "incremental", output
    return output


def test_an_order_that_moves_or_goes_leaves_both_groups_right(shop):
    prove(shop, TOTALS)
    output = scoped(shop, TOTALS, "update src set customer = 2 where id = 1")
    assert "1 change in orders reached 2 values of customer" in output
    assert shop.log().counts == (2, 0, 2, 0)
    scoped(shop, TOTALS, "delete from src where id = 4", "update src set amount = 0 where id = 2")
    assert shop.log().counts == (0, 0, 0, 2)
    assert "no input changed" in scoped(shop, TOTALS)


@pytest.mark.parametrize(
    "name", ["details", pytest.param("by_day_and_city", marks=pytest.mark.core)]
)
def test_a_joined_customer_moves_goes_or_comes_late(shop, name):
    prove(shop, MARTS[name])
    scoped(shop, MARTS[name], "update other set city = 'it''s; \\ Bern' where customer = 1")
    scoped(shop, MARTS[name], "delete from other where customer = 2")
    late = "insert into other values (2, 'Oslo'), (3, 'Oslo')"
    scoped(shop, MARTS[name], late, "update src set amount = 1, customer = 9 where id = 3")


@pytest.mark.core
def test_twins_stay_twins_in_a_table_with_no_key(shop):
    twins = MARTS["twins"]
    prove(shop, twins)
    shop.add(order(5, 1))
    scoped(shop, twins)
    assert shop.log().counts[1:] == (1, 0, 0)
    scoped(shop, twins, "delete from src where id in (1, 2)")
    assert shop.log().counts[1:] == (0, 0, 2)


@pytest.mark.parametrize("strategy", ["merge", "delete+insert", "append"])
def test_a_null_key_and_each_strategy(shop, strategy):
    prove(shop, TOTALS, config={"incremental_strategy": strategy})
    shop.add(order(5, None))
    scoped(shop, TOTALS)
    scoped(shop, TOTALS, "update src set amount = 77 where id in (1, 5)")
    assert shop.log().counts == (2, 0, 2, 0)


def test_sessions_join_and_leave_no_orphans(shop):
    sessions = Mart(
        """select customer, min(id) as first_id, count(*) as n from (
            select *, id - row_number() over (partition by customer order by id) as run from @orders
        ) as numbered group by customer, run""",
        BY_CUSTOMER,
        ["customer", "first_id"],
    )
    shop.add(order(10, 1), order(12, 1))
    prove(shop, sessions)
    shop.add(order(11, 1))
    scoped(shop, sessions)
    assert shop.log().counts == (2, 0, 1, 1)


def test_versions_that_arrive_out_of_order_are_dated_in_the_sources_own_time(shop):
    versions = Mart(
        "select customer, day as valid_from, amount, "
        "lead(day) over (partition by customer order by day) as valid_until from @orders",
        BY_CUSTOMER,
        ["customer", "valid_from"],
    )
    prove(shop, versions)
    shop.add(order(5, 2, day=8), order(6, 2, day=1), order(7, 2, day=5))
    scoped(shop, versions)


@pytest.mark.parametrize("what", ["three loads", "rebuild", "failure", "dropped record", "hand"])
def test_whatever_the_parent_did_meanwhile_the_next_run_is_right(shop, what):
    prove(shop, TOTALS)
    for key in (1, 3, 4) if what == "three loads" else (1,):
        shop.sql(f"update src set customer = {key + 20} where id = {key}")
        shop.run("--select", "orders", *["--full-refresh"] * (what == "rebuild"))
    if what == "failure":
        TOTALS.write(shop, config={"post_hook": "select * from no_such_table"})
        assert not shop.dbt("run").success
        TOTALS.write(shop)
    elif what == "dropped record":
        shop.sql("drop table orders__highwater_changes")
    elif what == "hand":
        shop.sql("delete from orders where id = 3")
    shop.run()
    TOTALS.check(shop)
    if what == "three loads":
        assert shop.log().mode == "incremental"


@pytest.mark.parametrize("writer", ["upsert(deletes='soft')", "history(key='id')", "reload('run')"])
def test_a_parent_with_any_writer(shop, writer):
    key = {} if "history" in writer else {"unique_key": "id"}
    shop.model(writer, "select * from {{ source('raw', 'src') }}", "orders", **key)
    current = {"u": "_deleted_at is null", "h": "until_ts is null", "r": "true"}[writer[0]]
    mart = Mart(TOTALS.sql.replace("amount > 0", current), BY_CUSTOMER, "customer")
    mart.write(shop)
    for change in ["", "set amount = 3 where id = 3", "set customer = 2 where id = 1"]:
        shop.sql(f"update src {change or 'set id = id'}")
        shop.run()
        mart.check(shop)
    shop.sql("delete from src where id = 4")
    shop.run()
    mart.check(shop)
    assert shop.log().mode == ("reconcile" if "reload" in writer else "incremental")


RAISE = "update {{ this }} set amount = amount + 1 where id = 3"


@pytest.mark.parametrize(
    "hook",
    [
        "{{ mask_comments(this) }}",
        RAISE,
        "{{ mask_comments() }}",
        RAISE.replace("{{ this }}", "{{ target.schema }}.orders"),
        "analyze {{ this }}; " + RAISE,
    ],
)
def test_a_parent_whose_hook_changes_its_rows_is_not_taken_at_its_word(shop, hook):
    shop.write("macros/m.sql", f"{{% macro mask_comments(table=none) %}} {RAISE} {{% endmacro %}}")
    shop.upsert(name="orders", ignore="amount", config={"post_hook": hook})
    TOTALS.write(shop)
    shop.run()
    for _ in range(2):
        assert "orders has a hook that may have changed its rows" in shop.run()
        TOTALS.check(shop)


@pytest.mark.parametrize(
    "config",
    [
        {"post_hook": ["analyze {{ this }};", "comment on table {{ this }} is 'update me'"]},
        {"post_hook": "{{ log(this) }}", "meta": {"highwater_read_only_hooks": True}},
    ],
)
def test_a_hook_that_is_known_to_leave_the_rows_alone_costs_nothing(shop, config):
    shop.upsert(name="orders", config=config)
    TOTALS.write(shop)
    shop.run()
    assert "no input changed" in shop.run()


@pytest.mark.parametrize("through", ["view", "ephemeral", "table"])
def test_an_input_that_is_not_listed_is_watched(shop, through):
    cities = "select * from {{ source('raw', 'other') }}"
    shop.write("models/cities.sql", f"{{{{ config(materialized='{through}') }}}} {cities}")
    details = MARTS["details"].sql
    Mart(details.replace("@customers", "@cities"), ("@orders, 'id'",), "id").write(shop)
    shop.run()
    assert "no input changed" in shop.run()
    shop.sql("update other set city = 'Bern'")
    assert "changed, and `follows` does not list it" in shop.run()
    MARTS["details"].check(shop)


def test_a_table_that_dbt_does_not_know_is_read_on_every_run(shop):
    mart = Mart(f"select * from {shop.schema}.other")
    mart.write(shop)
    shop.run()
    shop.add((7, "Bern"), table="other")
    assert "no ref() or source()" in shop.run()
    mart.check(shop)


def test_a_running_total_that_follows_by_day_is_refused_when_an_old_day_changes(shop):
    running = "select day, sum(sum(amount)) over (order by day) as total from @orders group by day"
    prove(shop, Mart(running, ("@orders, 'day'",), "day"))
    shop.sql("update src set amount = 99 where id = 2")
    shop.run("--select", "orders")
    shop.refused("`follows` did not reach", "(day=2020-01-03)", flags=["--select", "m"])


def test_a_wrong_follows_that_passed_its_first_test_is_refused_at_the_reconcile(shop):
    # Customer 2 is billed for customer 1.
    billed = "greatest(customer, 2)"
    mart = Mart(f"select {billed} as customer, amount from @orders", BY_CUSTOMER)
    prove(shop, mart)
    shop.sql("update src set amount = 99 where id = 1")
    shop.run()
    shop.refused("did not reach", "(customer=2)", flags=["--select", "m"], reconcile=True)
    shop.run("--full-refresh")
    mart.check(shop)


def test_a_key_that_the_select_doubles_across_groups_is_refused(shop):
    prove(
        shop,
        Mart(
            "select amount, customer from @orders where id > 1 and id <> 50", BY_CUSTOMER, "amount"
        ),
    )
    shop.add(order(5, 7, amount=20))
    shop.run("--select", "orders")
    shop.refused("several rows for one unique_key", "(amount=20)", flags=["--select", "m"])


@pytest.mark.parametrize(
    ("follow", "words"),
    [
        ("@orders, 'nothing'", ["nothing", "no such column"]),
        ("@orders, 'amount'", ["`follows` names amount", "not among the columns"]),
        ("@orders, {'customer': 'cast(day as varchar)'}", ["SELECT gives it as"]),
        ("@customers, 'customer'", ["customers, which the SELECT does not read"]),
        ("@paid, 'customer'", ["paid, which is a view", "since="]),
        ("@paid, 'customer', since='at_time'", ["`deletes` is required"]),
        ("'orders', 'customer'", ["needs a ref()"]),
    ],
)
def test_a_follows_that_cannot_work_is_refused(shop, follow, words):
    shop.write("models/paid.sql", "select * from {{ ref('orders') }}")
    shop.run()
    Mart(TOTALS.sql.replace("@orders", "@paid"), (follow,), "customer").write(shop)
    shop.refused(*words, flags=["--select", "m"])


def test_two_raw_sources_each_have_a_watermark(project):
    union = Mart(
        "select day, sum(amount) as total from "
        "(select * from #src union all select * from #other) as both_sources group by day",
        ("#src, 'day', since='at_time'", "#other, 'day', since='at_time'"),
        "day",
    )
    union.write(project, deletes="hard")
    project.source(order(1, 1, clock="20:00"), columns=ORDERS)
    project.source(order(1, 1, clock="01:00"), columns=ORDERS, table="other")
    for hour in (2, 3, 4):
        project.add(order(hour, 1, day=hour, clock=f"2{hour - 1}:00"))
        project.add(order(hour, 1, day=hour + 10, clock=f"{hour * 2}:00"), table="other")
        project.run()
        union.check(project)
    assert project.log().mode == "incremental"
    assert "no input changed" in project.run()


def test_a_backfill_and_a_reconcile_settle_what_a_raw_watermark_missed(project):
    RAW_DAYS.write(project, deletes="hard")
    project.source(order(1, 1, clock="01:00"), order(2, 1, day=2), columns=ORDERS)
    project.run()
    project.add(order(3, 1, day=3, clock="11:00"))
    project.run()
    project.add(order(4, 1, day=4, clock="03:00"))
    project.run(backfill={"from": at("02:00"), "until": at("04:00")})
    assert project.log().mode == "backfill"
    RAW_DAYS.check(project)
    project.sql("delete from src where id = 1")
    assert "repaired 1 row" in project.run(reconcile=True)
    RAW_DAYS.check(project)


def test_a_stock_model_by_partition_is_adopted_with_no_rebuild(shop):
    body = "select day, amount from {{ ref('orders') }}"
    own = "{% if is_incremental() %} where day >= (select max(day) from {{ this }}) {% endif %}"
    config = "materialized='incremental', incremental_strategy='delete+insert', unique_key='day'"
    shop.write("models/m.sql", f"{{{{ config({config}) }}}} {body} {own}")
    shop.run()
    shop.sql("update src set amount = 1 where id = 1")
    shop.model("derive(follows=[highwater.changes(ref('orders'), 'day')])", f"{body} {own}")
    shop.run()
    assert (shop.log().counts, shop.rows("*")) == ((4, 1, 0, 1), shop.rows("day, amount", "src"))


@pytest.mark.dbt1
@pytest.mark.engines("duckdb", "postgres")
def test_a_select_that_uses_the_date_runs_again_when_that_changes(shop):
    mart = Mart("select id, current_date - day as age from @orders", ("@orders, 'id'",), "id")
    ages = []
    for zone in ("Etc/GMT+12", "Etc/GMT+12", "Etc/GMT-14"):
        mart.write(shop, config={"pre_hook": f"set timezone = '{zone}'"})
        shop.run()
        ages.append((shop.log().mode, shop.rows("max(age)")[0][0]))
    assert [mode for mode, _ in ages] == ["initial", "incremental", "reconcile"]
    assert ages[2][1] > ages[0][1]


def test_the_time_of_the_run_costs_a_whole_read_only_where_it_counts(shop):
    shop.write("models/stamped.sql", "select *, current_timestamp as seen from {{ ref('orders') }}")
    select = "select id, current_timestamp as loaded from @stamped"
    Mart(select, key="id").write(shop, ignore="loaded")
    recent = "select id from @orders where at_time < current_timestamp"
    Mart(recent, key="id").write(shop, "recent")
    shop.run()
    assert "its SELECT uses current_timestamp" in shop.run()
    assert (shop.log().mode, shop.log("recent").mode) == ("incremental", "reconcile")


def test_a_new_column_and_a_wider_one(shop):
    mart = Mart("select * from @orders", BY_CUSTOMER)
    prove(shop, mart)
    wider = ORDERS.replace("customer integer", "customer bigint") + ", memo varchar"
    shop.source(*[(*row, "x") for row in [*FIRST, order(5, 2**40)]], columns=wider)
    shop.run()
    mart.check(shop)
    scoped(shop, mart, "update src set amount = 1 where id = 5")


def test_a_deferred_run_reads_everything(shop):
    shop.targets(ci={"schema": f"{shop.schema}_ci"})
    prove(shop, TOTALS)
    assert shop.dbt("compile").success
    manifest = (shop.folder / "target/manifest.json").read_text()
    state = shop.write("files/manifest.json", manifest).parent
    flags = ["--select", "m", "--target", "ci", "--state", str(state), "--defer"]
    shop.run(*flags)
    shop.add(order(5, 1))
    shop.run("--select", "orders")
    shop.run(*flags)
    TOTALS.check(shop, f"{shop.schema}_ci.m")


def test_dry_runs_and_an_empty_first_build(shop):
    TOTALS.write(shop)
    shop.run("--empty")
    shop.run()
    TOTALS.check(shop)
    shop.add(order(5, 1))
    shop.run("--select", "orders")
    before = shop.everything()
    assert shop.show() == [{"customer": 1, "total": 40, "days": 2}]
    assert shop.dbt("compile").success
    assert shop.sql(shop.compiled()) == [(1, 40, 2)]
    assert shop.everything() == before


def test_a_unit_test_of_the_select_and_a_data_test_of_the_table(shop):
    shop.add(order(5, None))
    TOTALS.write(shop)
    shop.write("models/plain.sql", TOTALS.sql.replace("@orders", "{{ ref('orders') }}"))
    shop.run()
    assert shop.test(source="ref('plain')").status == "pass"
    shop.sql("update m set total = 0 where customer is null")
    assert "different in total: (customer=NULL)" in shop.test(source="ref('plain')").output

    given = [{"input": "ref('orders')", "rows": [{"customer": 1, "amount": n} for n in (2, 3)]}]
    test = {"name": "adds", "model": "m", "given": given, "expect": {"rows": [{"total": 5}]}}
    test["overrides"] = {"macros": {"is_incremental": False}}
    shop.write("models/tests.yml", {"unit_tests": [test]})
    result = shop.dbt("test")
    assert result.success and "adds" in result.nodes, result.output


@pytest.mark.engines("duckdb")
def test_large_changes_read_everything_and_the_record_stays_bounded(shop):
    prove(shop, MARTS["details"])
    insert = (
        "insert into src select i, i % 3, 1, '2020-01-01', '2020-01-01' from range({}, {}) t(i)"
    )
    shop.sql(insert.format(100, 3000))
    scoped(shop, MARTS["details"])
    shop.sql("update other set city = 'Bern'")
    assert "reached most of the table" in shop.run()

    for start in (100_000, 200_000):
        shop.sql(insert.format(start, start + 60_000))
        shop.run("--select", "orders")
    recorded = "orders__highwater_changes where _hw_side = 'after'"
    assert shop.rows("sum(_hw_rows)", recorded) == [(60_000,)]
    assert "cannot tell which rows" in shop.run()
    MARTS["details"].check(shop)


def test_a_customer_who_stops_joining_reaches_the_null_city(shop):
    join = "left join @customers as c on c.customer = o.customer and c.city <> 'closed'"
    mart = Mart(
        f"select o.id, c.city from @orders as o {join}",
        ("@orders, 'id'", "@customers, 'city'"),
        "id",
    )
    prove(shop, mart)
    scoped(shop, mart, "update other set city = 'closed' where customer = 1")


DOUBTFUL = {
    "rollup": "select day, sum(amount) as total from @orders group by rollup (day)",
    "view": "select * from @running",
    "month": "select id, day, sum(amount) over (partition by date_trunc('month', day) order by id) "
    "as total from @orders",
    "limit": "select id, day, amount from @orders order by amount desc, id limit 2",
}


@pytest.mark.parametrize("shape", DOUBTFUL)
def test_sql_that_may_reach_further_is_tested_on_every_run(shop, shape):
    running = "select id, day, sum(amount) over (order by id) as total from {{ ref('orders') }}"
    shop.write("models/running.sql", running)
    prove(shop, Mart(DOUBTFUL[shape], ("@orders, 'day'",)))
    shop.sql("update src set amount = 1 where id = 2")
    shop.run("--select", "orders")
    if shape == "rollup":
        assert "rollup may reach further" in shop.run()
    else:
        shop.refused("did not reach", flags=["--select", "m"])


def test_a_null_under_not_in_is_not_missed(shop):
    select = "select customer from @customers where customer not in (select customer from @orders)"
    mart = Mart(select, MARTS["without_orders"].follows)
    prove(shop, mart)
    scoped(shop, mart, "delete from src where id = 3")
    shop.add(order(5, None))
    shop.run("--select", "orders")
    shop.refused("did not reach", flags=["--select", "m"])


def test_a_table_may_become_empty_when_its_parents_say_so(shop):
    mart = Mart(
        'select amount as "group" from @orders where amount = 20',
        ("@orders, {'group': 'o.amount'}",),
    )
    prove(shop, mart)
    scoped(shop, mart, "update src set amount = 1")
    assert shop.rows("*") == []


def test_an_edit_that_was_accepted_unread_is_repaired_later(shop):
    prove(shop, TOTALS)
    doubled = Mart(TOTALS.sql.replace("sum(amount)", "sum(2 * amount)"), BY_CUSTOMER, "customer")
    doubled.write(shop)
    shop.run(skip_reconcile=True)
    assert shop.log().written == 0
    shop.add(order(5, 1))
    shop.run()
    doubled.check(shop)


def test_a_table_that_a_watermarked_view_joins_is_watched(project):
    project.source(order(1, 1), columns=ORDERS)
    columns = f"{CUSTOMERS}, created timestamp(6)"
    project.source((1, "Oslo", at("01:00")), columns=columns, table="other")
    view = (
        "select o.id, o.at_time, c.city from #src as o join #other as c on c.customer = o.customer"
    )
    project.write("models/joined.sql", with_refs(view))
    mart = Mart("select id, city from @joined", ("@joined, 'id', since='at_time'",), "id")
    mart.write(project, deletes="hard")
    project.run()
    project.sql("update other set city = 'Rome'")
    assert "the source other changed" in project.run()
    assert project.rows("city") == [("Rome",)]


@pytest.mark.engines("duckdb")
def test_totals_are_found_by_dates_that_duckdb_compresses(shop):
    """DuckDB 1.5.1 loses such groups if a join's Bloom filter is pushed below the `group by`."""
    sql = "select day, sum(amount) as total from @orders group by day"
    mart = Mart(sql, ("@orders, 'day'",), "day")
    shop.sql("""
        insert into src
        select i, i // 1000, 1, date '2023-01-01' + (i // 1000)::integer, '2020-01-01'
        from range(100, 20000) t(i)
    """)
    prove(shop, mart)
    scoped(shop, mart, "update src set amount = 2 where id in (3000, 9000, 15000)")
    assert shop.log().counts == (3, 0, 3, 0)
