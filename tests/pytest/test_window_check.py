"""A window that changes the SELECT's answer is refused. One that does not, loads."""

import pytest
from dbt.adapters.sql import SQLConnectionManager
from harness import SOURCE, at

ORDERS = "id integer, customer integer, amount integer, ts timestamp(6)"
FIRST = [(1, 1, 10, at("00:00", 1)), (2, 1, 20, at("00:00", 2)), (3, 2, 5, at("00:00", 3))]
FOURTH = (4, 1, 7, at("00:00", 4))
PIECES = {
    "SRC": SOURCE,
    "OTHER": "{{ source('raw', 'other') }}",
    "WINDOW": "{% if is_incremental() %} where {{ highwater.since_watermark('ts') }} {% endif %}",
}


def write(project, body, key, writer="upsert(version='ts', deletes='hard')"):
    for name, sql in PIECES.items():
        body = body.replace(name, sql)
    project.model(writer, body, unique_key=key)


def totals(value, rows="(select * from SRC WINDOW) as o"):
    return f"select customer, {value} as answer, max(o.ts) as ts from {rows} group by customer"


WRONG = {
    "sum": ("customer", totals("sum(amount)")),
    "cte": ("customer", "with o as (select * from SRC WINDOW) " + totals("max(amount)", "o")),
    "no group by": ("id", "select 1 as id, sum(amount) as answer, max(ts) as ts from SRC WINDOW"),
    "totals in a union": (
        "id",
        "with o as (select * from SRC WINDOW) "
        "select 1 as id, sum(amount) as answer, max(ts) as ts from o "
        "union all select 2, count(*), max(ts) from o",
    ),
    "running sum": ("id", "select *, sum(amount) over (order by ts) as answer from SRC WINDOW"),
    "lag": (
        "id",
        "select *, lag(amount) over (partition by customer order by ts) as answer from SRC WINDOW",
    ),
    "first order": (
        "customer",
        "select customer, id as answer, ts from (select *, row_number() over "
        "(partition by customer order by ts) as place from SRC WINDOW) as o where place = 1",
    ),
    "both sides of a join": (
        "id",
        "select o.id, o.ts, first.amount as answer from (select * from SRC WINDOW) as o "
        "left join (select * from SRC WINDOW) as first on first.id = o.customer",
    ),
    "a subquery": (
        "id",
        "with o as (select * from SRC WINDOW) "
        "select id, ts, (select count(*) from o) as answer from o",
    ),
    "its own table": (
        "customer",
        totals(
            "cast(sum(amount) as integer)",
            "(select customer, amount, ts from SRC WINDOW {% if is_incremental() %} "
            "union all select * from {{ this }} {% endif %}) as o",
        ),
    ),
    "another branch": (
        "id",
        "select *, {{ 1 if is_incremental() else 2 }} as answer from SRC WINDOW",
    ),
}


@pytest.mark.parametrize(
    "shape", [pytest.param(name, marks=[pytest.mark.core] * (name == "sum")) for name in WRONG]
)
def test_a_window_that_changes_a_value_is_refused(project, shape):
    key, body = WRONG[shape]
    write(project, body, key)
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH)
    project.refused(f"For ({key}=", "differ in answer", "derive")


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("select * from SRC WINDOW order by ts limit 3", marks=pytest.mark.quick),
        "select * from SRC {% if is_incremental() %} where {{ highwater.since_watermark('ts') }} "
        "{% else %} where amount <> 7 {% endif %}",
    ],
)
def test_a_window_that_lets_in_another_row_is_refused(project, body):
    write(project, body, "id")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH)
    project.refused("(id=4)", "a row that a full build does not")


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(
    "body",
    [
        pytest.param(
            "select * from SRC WINDOW qualify id = min(id) over (partition by customer)",
            marks=pytest.mark.quick,
        ),
        "select * from SRC WINDOW qualify is_first(id, customer)",
        "select distinct on (customer) * from SRC WINDOW order by id",
        "select * from SRC except select * from (select * from SRC WINDOW) where id = 3 "
        "except select * from SRC where id < 3",
        "select *, so_far(amount) as answer from SRC WINDOW",
        "select unnest(list(id)) as id, max(ts) as ts, product(amount) as answer from SRC WINDOW",
        "select o.*, p.id as answer from (select * from SRC WINDOW) o positional join SRC p "
        "where o.id > 0",
    ],
    ids=["qualify", "qualify by macro", "distinct", "except", "macro", "unnest", "positional"],
)
def test_sql_that_is_not_known_to_be_row_by_row_gets_a_second_look(project, body):
    project.sql("create macro so_far(n) as sum(n) over (rows unbounded preceding)")
    project.sql("create macro is_first(n, g) as n = min(n) over (partition by g)")
    write(project, body, "id")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH)
    if "except" in body:
        # The next window no longer holds the row to be taken out.
        project.run()
    project.refused("changes the answer")


@pytest.mark.quick
def test_a_total_that_is_right_by_luck_is_refused_when_the_luck_ends(project):
    write(project, totals("sum(amount)"), "customer")
    project.source(columns=ORDERS)
    for day in range(1, 7):
        project.add((day, day, 10, at("00:00", day)))
        project.run()
    project.add((7, 1, 7, at("00:00", 7)))
    project.refused("(customer=1)")


@pytest.mark.engines("duckdb")
def test_a_total_over_changed_files_is_refused(project):
    files = "{{ highwater.changed_files('files/*.jsonl') }}"
    body = f"select customer, sum(amount) as total from {files} group by customer"
    project.model("upsert(deletes='keep')", body, unique_key="customer")
    project.write("files/a.jsonl", '{"customer": 1, "amount": 30}')
    project.run()
    project.write("files/b.jsonl", '{"customer": 1, "amount": 7}')
    project.refused("(customer=1)", "differ in total")


def test_an_event_that_the_window_changes_is_refused(project):
    body = "select *, 'U' as op, lag(amount) over (order by id) as previous from SRC WINDOW"
    write(project, body, "customer", "apply_changes('op', 'id', 'hard')")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH)
    project.refused("(customer=2)", "differ in previous")


def test_whole_groups_load_whatever_the_text_says(project):
    body = """with touched as (select customer from SRC WINDOW group by customer)
        select customer, sum(amount * cast(0.1 as double precision)) as total, max(ts) as ts,
            'group by count(x) max(ts)' as remark
        from SRC where customer in (select customer from touched) group by customer"""
    write(project, body, "customer")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH)
    project.run()
    assert project.rows("customer, round(total * 10)") == [(1, 37), (2, 5)]
    assert project.log().mode == "incremental"


def test_each_call_keeps_its_own_lookback(project):
    def window(days):
        predicate = f"{{{{ highwater.since_watermark('ts', lookback='{days} days') }}}}"
        return f"{{% if is_incremental() %}} where {predicate} {{% endif %}}"

    body = f"""select * from (
        select id, ts, sum(amount) over (order by ts rows 6 preceding) as week from SRC {window(9)}
    ) as weeks {window(2)}"""
    write(project, body, "id")
    project.source(*[(day, 1, 1, at("00:00", day)) for day in range(1, 20)], columns=ORDERS)
    project.run()
    project.add((20, 1, 1, at("00:00", 20)))
    project.run()
    assert project.rows("week", "m where id >= 7") == [(7,)] * 14


def count_reads(project, body):
    """How many statements read the source's newest row in a run that loads it."""
    project.sql("create sequence reads")
    project.source(*FIRST, columns=ORDERS)
    project.sql(
        f"create view other as select id, customer, ts, case when id = 4 then "
        f"nextval('{project.schema}.reads') * 0 + amount else amount end as amount from src"
    )
    write(project, body, "id")
    project.run()
    project.add(FOURTH)
    project.run()
    return project.sql("select nextval('reads')")[0][0] - 1


@pytest.mark.dbt1
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(
    "body",
    [
        pytest.param(
            "select id, abs(amount) as amount, ts from OTHER WINDOW", marks=pytest.mark.quick
        ),
        "with o as (select * from OTHER WINDOW), p as (select * from o) select * from p",
        "select id, cast(amount as decimal(9,2)) price, case when id is distinct from 2 then "
        "lower('A') end as odd, ts + interval '1' day as due, ts from OTHER o WINDOW",
        "select * from (select * from OTHER WINDOW) o union all select * from OTHER where false",
        "select o.* from OTHER o join (select 1 as one) as joined on true WINDOW",
    ],
)
def test_a_row_by_row_select_is_read_once(project, body):
    assert count_reads(project, body) == 1


@pytest.mark.dbt1
@pytest.mark.engines("duckdb", "postgres")
def test_a_source_that_changes_between_the_two_reads_is_no_fault(project, monkeypatch):
    write(project, "select distinct * from SRC WINDOW", "id")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH)
    add_query = SQLConnectionManager.add_query

    def edit_first(self, sql, *args, **kwargs):
        if "_unfiltered as" in sql:
            add_query(self, f"update {project.schema}.src set amount = 8 where id = 4")
        return add_query(self, sql, *args, **kwargs)

    monkeypatch.setattr(SQLConnectionManager, "add_query", edit_first)
    project.run()
    assert project.rows("amount", "m where id = 4") == [(8,)]


@pytest.mark.parametrize("source_keeps_it", [pytest.param(False, marks=pytest.mark.quick), True])
def test_a_mirror_follows_a_stamp_that_went_backwards(project, source_keeps_it):
    project.upsert("'synced'")
    columns = "id integer, status varchar, at_time timestamp(6), synced timestamp(6)"
    newer = (1, "newer", at("16:00"), at("01:00"))
    project.source(newer, (2, "b", at("10:00"), at("10:00")), columns=columns)
    project.run()
    if not source_keeps_it:
        project.sql("delete from src where id = 1")
    project.add((1, "older", at("15:00"), at("11:00")))
    project.run()
    assert project.rows() == [(1, "newer" if source_keeps_it else "older"), (2, "b")]
    assert project.log().mode == "incremental"


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("deletes", ["hard", "keep"])
def test_a_future_epoch_does_not_block_its_correction(project, deletes):
    project.upsert("'to_timestamp(ts)'", version="ts", deletes=deletes)
    columns = "id integer, status varchar, ts bigint"
    project.source((1, "a", 1577872800), (2, "wrong", 4102444800), columns=columns)
    project.run()
    project.source((1, "a", 1577872800), (2, "right", 1577872900))
    project.run()
    assert project.rows() == [(1, "a"), (2, "right")]


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(
            "select o.* from (select * from SRC WINDOW) as o "
            "join (select * from SRC WINDOW) as first "
            "on first.id = least(o.customer * 2 - 1, o.id)",
            marks=pytest.mark.quick,
        ),
        "select customer as id, max(ts) as ts from SRC WINDOW group by customer "
        "having count(*) > 2 or customer = 2",
    ],
)
def test_a_row_that_the_window_would_lose_is_loaded_or_refused(project, body):
    write(project, body, "id")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    project.add(FOURTH, (5, 2, 1, at("00:00", 4)))
    project.sql("update src set ts = timestamp '2020-01-04 00:00:00' where id = 3")
    project.run()
    plain = body.replace("SRC", "src").replace("WINDOW", "")
    assert project.rows("*") == sorted(project.sql(plain))


def test_a_sql_comment_or_a_string_is_not_taken_for_jinja(project):
    body = """-- we used to call load_relation(this) here, and config(pre_hook=...)
        {% set remark = "get_relation(this)" %} select * from SRC WINDOW"""
    write(project, body, "id")
    project.source(*FIRST, columns=ORDERS)
    project.run()
    assert project.log().watermark_after == "2020-01-03 00:00:00"


@pytest.mark.engines("duckdb")
def test_a_lost_row_is_loaded_though_the_window_is_wide(project):
    body = """select o.* from (select * from SRC WINDOW) as o
        join (select * from SRC WINDOW) as parent on parent.id = o.customer"""
    write(project, body, "id")
    project.source(*FIRST, columns=ORDERS)
    project.sql("insert into src select i, 3, 1, '2020-01-03' from range(10, 100100) t(i)")
    project.run()
    project.add(FOURTH)
    project.run()
    assert project.rows("*", "m where id = 4") == [FOURTH]
