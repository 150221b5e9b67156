import pytest
from harness import SOURCE, at


@pytest.mark.core
@pytest.mark.parametrize("strategy", [pytest.param("merge", marks=pytest.mark.quick), None])
def test_the_latest_version_of_each_key_wins(project, strategy):
    project.upsert(config={"incremental_strategy": strategy})
    project.source((7, "draft", at("09:00")), (7, "sent", at("09:30")))
    project.run()
    assert project.rows() == [(7, "sent")]

    project.add((7, "paid", at("10:30")), (7, "due", at("10:00")))
    project.add((8, "sent", at("10:30")), (8, "draft", at("10:00")), (8, "unstamped", None))
    project.run()
    assert project.rows() == [(7, "paid"), (8, "sent")]

    project.run("--full-refresh")
    assert project.rows() == [(7, "paid"), (8, "sent")]
    assert (project.log().mode, project.log().counts) == ("full_refresh", (7, 2, 0, 0))


@pytest.mark.quick
def test_an_older_version_of_a_kept_row_is_skipped_until_a_reconcile(project):
    project.upsert(deletes="keep")
    project.source((5, "paid", at("16:00")))
    project.run()
    project.source((5, "open", at("15:30")))
    project.run()
    assert (project.rows(), project.log().rows_skipped) == ([(5, "paid")], 1)
    project.run(reconcile=True)
    assert project.rows() == [(5, "open")]


@pytest.mark.quick
def test_two_values_for_one_version_are_refused(project):
    project.upsert()
    project.source((3, "x", at("11:00")), (3, "y", at("11:00")))
    project.refused("id=3", "`version`")
    project.source((3, "x", at("11:00")), (3, "x", at("11:00")))
    project.run()
    assert project.rows() == [(3, "x")]

    project.add((3, None, at("11:00")))
    project.refused("refused m", "id=3")
    project.refused("id=3", flags=["--full-refresh"])
    project.add((3, "z", at("12:00")))
    project.run()
    assert project.rows() == [(3, "z")]


def test_a_second_version_column_breaks_ties(project):
    project.upsert(version=["at_time", "status"])
    project.source((3, "x", at("11:00")), (3, "y", at("11:00")))
    project.run()
    project.add((3, "w", at("11:00")))
    project.run()
    assert project.rows() == [(3, "y")]


@pytest.mark.quick
def test_an_edit_that_keeps_its_stamp_is_loaded(project):
    project.upsert()
    project.source((1, "a", at("11:00")), (2, None, at("11:00")))
    project.run()
    project.source((1, None, at("11:00")), (2, "", at("11:00")))
    project.run()
    assert project.rows() == [(1, None), (2, "")]


@pytest.mark.parametrize("key", [pytest.param("id", marks=pytest.mark.quick), ["status", "id"]])
def test_a_null_key_is_refused(project, key):
    project.upsert(key=key)
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((None, "b", at("11:00")))
    project.refused("NULL in the key", "id=NULL", "at_time=2020-01-01 11:00:00")
    project.refused("NULL in the key", reconcile=True)
    project.source((1, "a", at("10:00")), (2, "b", at("11:00")))
    project.run(reconcile=True)
    assert project.rows() == [(1, "a"), (2, "b")]


def test_a_composite_key_updates_and_deletes_only_its_own_row(project):
    project.upsert(key=["id", "status"])
    project.source((1, "a", at("10:00")), (1, "b", at("10:00")), (2, "a", at("10:00")))
    project.run()
    project.source((1, "a", at("11:00")), (2, "a", at("10:00")), (2, "b", at("10:00")))
    project.run(reconcile=True)
    assert project.rows("*") == project.rows("*", "src")
    assert project.log().counts == (3, 1, 1, 1)


@pytest.mark.slow
@pytest.mark.engines("duckdb")
def test_idle_runs_write_nothing_and_do_not_grow_the_file(project):
    project.upsert()
    project.source()
    project.sql(
        "insert into src select i, md5(i::text), timestamp '2020-01-01' + to_seconds(i // 100) "
        "from range(200000) t(i)"
    )
    sizes = []
    for _ in range(33):
        project.run()
        sizes.append(project.engine.path.stat().st_size)
    assert project.log().counts == (200000, 0, 0, 0)
    # The log's own rows may take a block or two.
    assert max(sizes) <= max(sizes[:3]) + 2 * 262144


@pytest.mark.parametrize(
    "value",
    [
        pytest.param("current_timestamp", marks=pytest.mark.quick),
        "'{{ invocation_id }}'",
        "'{{ run_started_at }}'",
    ],
)
def test_a_column_that_holds_the_run_must_be_ignored(project, value):
    project.upsert(select=f"*, {value} as loaded")
    project.source((1, "a", at("10:00")))
    project.run()
    project.refused("loaded", "ignore=['loaded']")
    project.upsert(select=f"*, {value} as loaded", ignore=["loaded"])
    project.run()
    assert project.log().written == 0
    assert project.test().status == "pass"


def test_an_excluded_column_keeps_its_first_value(project):
    project.upsert(ignore="status", config={"merge_exclude_columns": ["status"]})
    project.source((1, "first", at("10:00")))
    project.run()
    project.source((1, "second", at("11:00")))
    project.run()
    assert project.rows("*") == [(1, "first", at("11:00"))]


def test_an_ephemeral_parent_loads(project):
    config = "{{ config(materialized='ephemeral') }}"
    project.write("models/raw.sql", f"{config} select * from {SOURCE}")
    project.write("models/staged.sql", f"{config} select * from {{{{ ref('raw') }}}}")
    body = "with named as (select * from {{ ref('staged') }}) select * from named"
    writer = "upsert(version='at_time', deletes='hard')"
    project.model(writer, body + project.filter("'at_time'"), unique_key="id")
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("11:00")))
    project.run()
    assert project.rows() == [(1, "a"), (2, "b")]
    assert project.dbt("compile").success
    assert "Materialize it as a view" in project.test(source="ref('staged')").output


@pytest.mark.engines("duckdb", "postgres")
def test_an_enforced_contract_holds(project):
    columns = [
        {"name": "id", "data_type": "integer", "constraints": [{"type": "primary_key"}]},
        {"name": "status", "data_type": "varchar"},
        {"name": "at_time", "data_type": "timestamp"},
    ]
    project.write("models/m.yml", {"models": [{"name": "m", "columns": columns}]})
    project.upsert(
        config={"contract": {"enforced": True}, "on_schema_change": "append_new_columns"}
    )
    project.source((1, "old", at("09:00")), (1, "a", at("10:00")))
    project.run()
    project.add((1, "b", at("11:00")))
    project.run()
    assert project.rows() == [(1, "b")]


@pytest.mark.engines("duckdb", "postgres")
def test_odd_names_and_values_are_data(project):
    columns = '"Order Id" integer, "select" varchar, "it\'s ""so""" varchar, "When" timestamp(6)'
    odd = "'; drop table src; -- {{ 1 / 0 }} %s \\"
    project.upsert("'\"When\"'", key='"Order Id"', version="When", deletes="soft")
    project.source((1, odd, "a", at("10:00")), (2, "b", odd, at("10:00")), columns=columns)
    project.run()
    project.source((1, "c", odd, at("11:00")), (3, odd, odd, at("11:00")))
    assert project.test().status == "fail"
    project.run()
    project.run(reconcile=True)
    assert project.rows('"Order Id", "select", _deleted_at is null') == [
        (1, "c", True),
        (2, "b", False),
        (3, odd, True),
    ]
    assert project.test().status == "pass"


NESTED = {
    "duckdb": [
        ("integer[]", "[]", None),
        ("varchar[]", "[NULL]", "['NULL']"),
        ("struct(a integer)", "{a: NULL}", None),
        ("map(varchar, integer)", "{a=1}", "{a=2}"),
        ("hugeint", 0, -1),
        ("decimal(38,2)", "0", "-0.01"),
        ("json", '{"a": 1}', '{"a": 2}'),
    ],
    "postgres": [
        ("integer[]", "{}", None),
        ("json", '{"a": 1}', '{"a": 2}'),
        ("numeric", 1, -1),
        ("bigint", 1, 2**32),
        ("point", "(1,2)", "(2,1)"),
    ],
}


@pytest.mark.engines("duckdb", "postgres")
def test_changes_that_native_hashes_confuse_are_found(project, engine):
    types, before, after = zip(*NESTED[engine], strict=True)
    columns = ", ".join(["id bigint", *(f"c{n} {name}" for n, name in enumerate(types))])
    project.upsert(None, version=None)
    project.source(*[(n * 1000, *before) for n in range(len(types))], columns=columns)
    project.run()
    project.source(
        *[(n * 1000, *before[:n], after[n], *before[n + 1 :]) for n in range(len(types))]
    )
    assert f"{len(types)} different" in project.test().output
    project.run()
    assert project.log().counts == (len(types), 0, len(types), 0)


@pytest.mark.engines("postgres")
def test_a_routine_load_does_not_scan_the_table(project):
    project.upsert()
    project.source()
    project.sql(
        "insert into src select i, 'a', timestamp '2020-01-01' + i * interval '2.592 seconds' "
        "from generate_series(1, 1000000) i"
    )
    project.run()
    project.sql("update src set status = 'b', at_time = '2020-02-01' where id % 5000 = 7")
    # This hook runs in the load's transaction, after highwater's own.
    scans = (
        "select seq_scan, idx_scan from pg_stat_xact_user_tables where relid = '{{ "
        "this }}'::regclass"
    )
    model = project.folder / "models/m.sql"
    hook = f"create table {project.schema}.scans as {scans}"
    model.write_text(model.read_text() + f"{{{{ config(post_hook={hook!r}) }}}}")
    project.run()
    assert project.log().counts[1:] == (0, 200, 0)
    [(sequential, indexed)] = project.rows("*", "scans")
    assert sequential == 0 and indexed > 0


def test_a_time_that_an_earlier_model_wrote_in_this_run_is_ordinary_data(project):
    project.history(key="id", name="past")
    body = "select id, from_ts from {{ ref('past') }} where until_ts is null"
    project.model("upsert(deletes='hard')", body, unique_key="id")
    for status in "ab":
        project.source((1, status, None))
        project.run()
    assert project.log().counts == (1, 0, 1, 0)


@pytest.mark.engines("duckdb")
def test_a_sql_header_and_a_pivot_work(project):
    # dbt 2's own merge runs the header twice.
    again = "or replace" if project.runner.is_dbt_2 else ""
    body = (
        f"select twice(id) as id, * exclude (id) from (pivot {SOURCE} on status using "
        "count(*) group by id)"
    )
    project.model(
        "upsert(deletes='hard')",
        body,
        unique_key="id",
        sql_header=f"create {again} temp macro twice(x) as 2 * x;",
    )
    project.source((1, "a", None))
    project.run()
    project.add((2, "b", None))
    project.run()
    assert project.rows("id, a, b") == [(2, 1, 0), (4, 0, 1)]


@pytest.mark.engines("duckdb")
def test_a_wide_window_finds_the_same_changes_by_checksums(project):
    project.upsert(deletes="soft")
    project.source((-1, "before the window", at("01:00")))
    project.sql(
        "insert into src select i, 'a', timestamp '2020-01-01 10:00:00' from range(120000) t(i)"
    )
    project.run()
    project.sql("update src set status = 'kept its stamp' where id = 500")
    project.sql("update src set status = 'older', at_time = '2020-01-01 09:30:00' where id = 60000")
    project.sql("delete from src where id = 90000")
    project.add((-1, "newer", at("11:00")), (200000, "new", None))
    project.run()
    assert project.rows(table="m where status <> 'a'") == [
        (-1, "newer"),
        (500, "kept its stamp"),
        (200000, "new"),
    ]
    assert (project.log().counts, project.log().watermark_after) == (
        (120001, 1, 2, 0),
        "2020-01-01 11:00:00",
    )


@pytest.mark.engines("duckdb", "postgres")
def test_changes_in_more_buckets_than_can_be_listed_are_all_found(project):
    project.upsert(None, version=None)
    project.source()
    project.sql("insert into src select i * 256, 'a', null from generate_series(1, 30000) t(i)")
    project.run()
    project.sql("update src set status = 'b'")
    assert "30,000 different" in project.test().output
    project.run()
    assert project.log().counts == (30000, 0, 30000, 0)
