"""The shortcuts that only a table of 500,000 rows or more takes."""

import pytest
from harness import COLUMNS, at
from marts import BY_CUSTOMER, CUSTOMERS, MARTS, ORDERS, Mart, write_parents

pytestmark = pytest.mark.engines("duckdb")

ROWS = 600_000
SERIAL = f"range({ROWS}) as serial (i)"
# One a second, so that the lookback holds only the last 3,600.
STAMP = "timestamp '2020-01-01' + to_seconds(i)"
LATER = "timestamp '2020-01-20'"
KEYS = {
    "integer": "i - 1000",
    "uhugeint": "md5_number(i::varchar)",
    "decimal": "(i / 100)::decimal(12, 2)",
    "uuid": "md5(i::varchar)::uuid",
    "timestamptz": "timestamptz '2019-03-31 00:00:00+00' + to_milliseconds(i)",
    "text": "'it''s ' || i",
    "double": "i / 7",
}


def assert_same_rows(project, table, query):
    """As bags, without fetching them."""
    for left, right in [(f"from {table}", query), (query, f"from {table}")]:
        assert project.sql(f"({left}) except all ({right}) limit 3") == []


@pytest.mark.parametrize("key", KEYS)
def test_old_recent_and_new_rows_are_found_by_any_kind_of_key(project, key):
    columns = f"{KEYS[key]} as id, i, 'old' as status, {STAMP} as at_time"
    project.sql(f"create table src as select {columns} from {SERIAL}")
    project.sql("update src set at_time = null where i in (7, 8)")
    project.upsert()
    project.run()

    project.sql(f"update src set status = 'new', at_time = {LATER} where i % 50000 in (0, 49999)")
    project.sql("update src set status = 'new' where i = 7")
    project.sql(f"insert into src select {columns} from (select {ROWS} as i)")
    project.run()
    assert (project.log().mode, project.log().counts[1:]) == ("incremental", (1, 25, 0))
    assert_same_rows(project, "m", "from src")


@pytest.mark.parametrize("count", [1000, 1001])
def test_as_many_keys_as_a_list_holds_and_one_more(project, count):
    project.sql(f"create table src as select i as id, {STAMP} as at_time from {SERIAL}")
    project.upsert()
    project.run()
    project.sql(f"update src set at_time = {LATER} where id % 500 = 0 and id < {count * 500}")
    project.run()
    assert project.log().counts[1:] == (0, count, 0)
    assert_same_rows(project, "m", "from src")


def test_events_update_and_softly_delete_old_rows(project):
    columns = f"i as id, 'old' as status, 'I' as op, i as seq, {STAMP} as arrived"
    project.sql(f"create table src as select {columns} from {SERIAL}")
    project.cdc(deletes="soft")
    project.run()
    project.sql(f"""
        insert into src
        values (5, 'new', 'U', {ROWS}, {LATER}), (400000, 'old', 'D', {ROWS + 1}, {LATER})
    """)
    project.run()
    found = project.rows("id, status, _deleted_at is not null", "m where id in (5, 400000)")
    assert found == [(5, "new", False), (400_000, "old", True)]
    assert project.rows("count(*)") == [(ROWS,)]


def test_history_closes_the_versions_that_changed(project):
    project.sql(f"create table src as select i as id, 'old' as status from {SERIAL}")
    project.history(key="id")
    project.run()
    project.sql("update src set status = 'new' where id = 5; delete from src where id = 400000")
    project.run()
    assert project.rows("id, status", "m where until_ts is not null") == [
        (5, "old"),
        (400_000, "old"),
    ]
    assert_same_rows(project, "(select id, status from m where until_ts is null)", "from src")


@pytest.fixture
def shop(project):
    write_parents(project)
    project.source(columns=ORDERS)
    project.sql(f"insert into src select i, nullif(i % 1000, 0), 1, null, {STAMP} from {SERIAL}")
    project.source((1, "Oslo"), columns=CUSTOMERS, table="other")
    return project


def prove(shop, mart, **options):
    """Build the model, and bring the change of orders that tests `follows`."""
    mart.write(shop, **options)
    shop.run()
    shop.sql(f"update src set amount = 2, at_time = {LATER} where id = 1")
    assert "to test that `follows`" in shop.run()


def change_orders(shop, condition):
    shop.sql(f"update src set amount = amount + 1, at_time = {LATER} where {condition}")
    return shop.run()


def assert_rebuilt(shop, mart, name="m"):
    assert_same_rows(shop, name, mart.sql.replace("@", ""))


def test_a_mart_finds_the_rows_of_a_group_that_an_order_left_and_of_a_null_group(shop):
    mart = Mart(MARTS["running"].sql, BY_CUSTOMER, ["customer", "id"])
    prove(shop, mart)
    shop.sql(f"update src set customer = null, at_time = {LATER} where id = 300005")
    assert "reached 1 value of customer" in shop.run()
    assert_rebuilt(shop, mart)


RUNNING = MARTS["running"]
# Ids so long that fewer of them are too many to list.
LONG_IDS = Mart(
    "select id, id * 1000000::bigint as long_id, customer, amount as so_far from @orders",
    ("@orders, {'long_id': 'id * 1000000::bigint'}",),
    "id",
)
REPLACED = "It replaced all 600,000 rows"
MOST_CUSTOMERS = "id < 900"


@pytest.mark.parametrize(
    ("mart", "condition", "reason"),
    [
        (RUNNING, MOST_CUSTOMERS, "reached most of the table"),
        (LONG_IDS, "id % 7 = 0", "too many to list"),
        (Mart(RUNNING.sql), MOST_CUSTOMERS, "`follows` does not list it"),
    ],
    ids=["most", "too_many", "unfollowed_with_no_key"],
)
def test_a_mart_is_replaced_after_a_sweeping_change_and_its_follower_is_right(
    shop, mart, condition, reason
):
    follower = Mart("select customer, max(so_far) from @m group by customer", ("@m, 'customer'",))
    follower.write(shop, "follower")
    mart.write(shop)
    shop.run()
    change_orders(shop, "id = 1")

    output = change_orders(shop, condition)
    assert reason in output
    assert REPLACED in output
    assert_rebuilt(shop, mart)
    assert_rebuilt(shop, follower, "follower")

    assert REPLACED not in change_orders(shop, "id = 2")
    assert shop.log("follower").mode == "incremental"
    assert_rebuilt(shop, mart)


def test_a_mart_of_which_little_differs_is_not_replaced(shop):
    mart = Mart("select id, customer, amount from @orders", BY_CUSTOMER, ["customer", "id"])
    prove(shop, mart)
    assert "reached most of the table" in change_orders(shop, "id % 23 = 0")
    assert shop.log().counts == (ROWS, 0, ROWS // 23 + 1, 0)
    assert_rebuilt(shop, mart)


def test_a_sweeping_change_leaves_the_ignored_values_of_unchanged_rows(shop):
    sql = RUNNING.sql.replace("select", "select '{{ invocation_id }}' as loaded_by,")
    prove(shop, Mart(sql, BY_CUSTOMER, "id"), ignore="loaded_by")
    change_orders(shop, MOST_CUSTOMERS)
    assert shop.rows("count(*)", "m group by loaded_by") == [(60_000,), (540_000,)]


def test_a_sweeping_change_leaves_a_dropped_column_in_unchanged_rows(shop):
    sql = RUNNING.sql.replace("select", "select 'kept' as note,")
    prove(shop, Mart(sql, BY_CUSTOMER, "id"))
    Mart(RUNNING.sql, BY_CUSTOMER, "id").write(shop)
    change_orders(shop, MOST_CUSTOMERS)
    assert shop.rows("note, count(*)", "m group by note") == [("kept", 60_000), (None, 540_000)]


def test_a_sweeping_change_leaves_the_groups_that_were_purged(shop):
    sql = "select id, cast(at_time as date) as day, amount from #src"
    follows = ("#src, {'day': 'cast(at_time as date)'}, since='at_time'",)
    Mart(sql, follows, "id").write(shop, deletes="keep", frozen="id < 86400")
    shop.run("--select", "m")
    shop.sql("delete from src where at_time < '2020-01-01 00:10:00'; update src set amount = 2")
    shop.run("--select", "m", reconcile=True)
    assert shop.rows("amount, count(*)", "m group by amount") == [(1, 86_400), (2, ROWS - 86_400)]


def test_a_sweeping_change_does_not_hide_a_row_that_follows_missed(shop):
    prove(shop, RUNNING)
    shop.sql("update m set so_far = -1 where id = 999")
    shop.sql(f"update src set amount = 5, at_time = {LATER} where {MOST_CUSTOMERS}")
    assert "`follows` did not reach: (id=999)" in shop.dbt("run").output


def test_a_wrong_follows_is_refused_though_most_rows_differ(shop):
    sql = "select id, customer, max(amount) over () as most from @orders"
    Mart(sql, ("@orders, 'id'",), ["customer", "id"]).write(shop)
    shop.run()
    shop.sql(f"update src set amount = 2, at_time = {LATER} where id = 1")
    result = shop.dbt("run")
    assert "`follows` did not reach" in result.output
    assert shop.rows("distinct most") == [(1,)]


def test_a_mart_that_would_be_replaced_is_still_checked(shop):
    def run(values="amount", where="true"):
        sql = f"select id, customer, {values} from #src where {where}"
        Mart(sql, key=["customer", "id"]).write(shop)
        return shop.dbt("run", "--select", "m").output

    run()
    edited = "amount + 1 as amount"
    assert "would go from 600000 current rows to 1000" in run(edited, "id < 1000")
    assert "several rows for one unique_key" in run(edited, "true union all select 1, 1, 5")
    assert "holds the time or id of this run" in run("amount, current_timestamp as loaded_at")
    assert_same_rows(shop, "m", "select id, customer, amount from src")

    assert REPLACED in run("amount, amount * 2 as doubled")
    assert_same_rows(shop, "m", "select id, customer, amount, amount * 2 from src")


@pytest.mark.engines("trino")
def test_a_routine_load_on_trino_reads_only_the_files_that_hold_its_keys(project):
    project.source(columns=COLUMNS)
    project.sql(f"""
        insert into src
        select i, 'old', date_add('second', i, timestamp '2020-01-01 00:00:00')
        from (
            select 1000 * high + low as i
            from unnest(sequence(0, {ROWS // 1000 - 1})) as thousands (high)
            cross join unnest(sequence(0, 999)) as units (low)
        )
    """)
    in_twenty_files = {"partitioning": f"ARRAY['truncate(id, {ROWS // 20})']"}
    project.upsert(config={"properties": in_twenty_files})
    project.run()
    [(table_bytes,)] = project.sql('select sum(file_size_in_bytes) from "m$files"')

    project.sql("delete from src where id = 5")
    project.add((5, "new", at("10:00", day=20)), (ROWS, "new", at("10:00", day=20)))
    project.run()
    [(read_bytes,)] = project.sql(f"""
        select sum(physical_input_bytes)
        from system.runtime.queries join system.runtime.tasks using (query_id)
        where query like '%"{project.schema}"."m"%'
            and queries.created >= timestamp '{project.log().started_at} UTC'
    """)
    assert project.rows(table="m where status = 'new' or id = 5") == [(5, "new"), (ROWS, "new")]
    assert 0 < read_bytes < table_bytes / 2
