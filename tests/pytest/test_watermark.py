from datetime import date, timedelta

import pytest
from harness import SOURCE, at, from_now


@pytest.mark.quick
@pytest.mark.core
def test_a_late_row_within_the_lookback_loads(project):
    project.upsert()
    project.source((1, "old", at("08:00")), (2, "paid", at("12:00")))
    project.run()
    project.add((3, "late", at("11:40")))
    output = project.run()
    assert project.rows() == [(1, "old"), (2, "paid"), (3, "late")]
    log = project.log()
    assert (log.mode, log.counts, log.rows_skipped) == ("incremental", (2, 1, 0, 0), 1)
    assert (log.watermark_after, log.rows_late, log.max_lateness) == (
        "2020-01-01 12:00:00",
        1,
        1200,
    )
    assert "m incremental (at_time > 2020-01-01 11:00:00): 2 read, 1 inserted" in output
    assert not any(name.endswith(("batch", "changes", "writes")) for name in project.tables())


@pytest.mark.quick
def test_a_row_later_than_the_lookback_fails_the_test_until_a_reconcile(project):
    project.upsert()
    project.source((1, "paid", at("12:00")))
    project.run()
    project.add((2, "late", at("07:00")))
    project.run()
    result = project.test()
    assert result.status == "fail"
    assert "1 missing: (id=2)" in result.output
    assert "highwater_reconcile: true" in result.output

    assert "lookback='6 hours' would have caught them" in project.run(reconcile=True)
    assert (project.log().rows_missed, project.log().max_lateness) == (1, 5 * 3600)
    assert project.test().status == "pass"


@pytest.mark.quick
def test_rows_with_no_stamp_load_and_leave_the_watermark(project):
    project.upsert()
    project.source((1, "a", None))
    project.run()
    assert project.log().watermark_after is None
    project.add((2, "b", at("10:00")))
    project.run()
    project.add((3, "c", None))
    project.run()
    assert project.rows() == [(1, "a"), (2, "b"), (3, "c")]
    assert project.log().watermark_after == "2020-01-01 10:00:00"


@pytest.mark.parametrize(
    "ahead", [timedelta(days=26000), pytest.param(timedelta(hours=3), marks=pytest.mark.quick)]
)
def test_a_future_stamp_neither_poisons_the_watermark_nor_blocks_its_correction(project, ahead):
    first, second = from_now(hours=-5), from_now(hours=-2)
    project.upsert()
    project.source((1, "a", first), (2, "wrong", from_now() + ahead))
    project.run()
    assert project.log().rows_future == 1
    project.add((3, "c", second))
    project.run()
    project.source((1, "a", first), (2, "right", from_now(minutes=-1)), (3, "c", second))
    project.run()
    assert project.rows() == [(1, "a"), (2, "right"), (3, "c")]


def test_a_correction_lands_even_after_the_wrong_stamp_has_passed(project):
    project.upsert()
    project.source((1, "a", from_now(days=-2, hours=-1)), (2, "wrong", from_now(hours=3)))
    project.run()
    # Two days go by.
    project.age_log(days=2)
    project.sql("update m set at_time = at_time - interval '2' day where id = 2")
    project.source((1, "a", project.rows("at_time")[0][0]), (2, "right", from_now(days=-2)))
    project.run()
    assert (project.log().mode, project.rows()) == ("incremental", [(1, "a"), (2, "right")])


def test_an_empty_first_build_hides_nothing(project):
    project.upsert()
    project.source()
    project.run()
    project.add((1, "old", "1850-01-01 00:00:00"), (2, "new", at("10:00")), (3, "x", "0001-01-01"))
    project.run()
    assert project.rows("id") == [(1,), (2,), (3,)]


@pytest.mark.parametrize(
    "damage", ["delete from m", "drop table m", pytest.param("restore", marks=pytest.mark.quick)]
)
def test_the_watermark_does_not_outrun_its_table(project, damage):
    project.upsert()
    project.source((1, "a", at("10:00")), (2, "b", at("11:00")))
    project.run()
    project.sql("create table backup as select * from m")
    project.source((1, "edited", at("10:00", day=3)), (2, "edited", at("10:00", day=5)))
    project.run()
    for statement in ["delete from m", "insert into m select * from backup"] * (
        damage == "restore"
    ) or [damage]:
        project.sql(statement)
    project.run()
    assert project.rows() == [(1, "edited"), (2, "edited")]


def test_an_outage_is_caught_up(project):
    project.upsert()
    project.source((0, "a", at("10:00")))
    project.run()
    project.age_log(days=6)
    project.add(*[(day, "b", at("09:00", day)) for day in range(2, 8)])
    project.run()
    assert (project.log().mode, project.log().counts) == ("incremental", (7, 6, 0, 0))


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize(("stamp", "offset"), [("timestamp", ""), ("timestamptz", "+00")])
def test_the_session_time_zone_changes_nothing(project, stamp, offset):
    project.source(
        (0, "a", f"{at('10:00')}{offset}"), columns=f"id int, status text, at_time {stamp}"
    )
    for hour, zone in enumerate(["Asia/Tokyo", "America/Los_Angeles", "Pacific/Auckland"], 11):
        project.upsert(config={"pre_hook": f"set timezone = '{zone}'"})
        project.add((hour, "b", f"{at(f'{hour}:00')}{offset}"))
        project.add((-hour, "late", f"{at(f'{hour - 2}:30')}{offset}"))
        project.run()
    assert len(project.rows()) == 7
    assert (project.log().mode, project.log().rows_read) == ("incremental", 3)
    assert project.log().watermark_after == "2020-01-01 13:00:00"


def test_local_stamps_are_judged_in_their_own_zone(project):
    project.upsert("'at_time', timezone='Asia/Tokyo'")
    project.source((1, "now in Tokyo", from_now(hours=8)), (2, "ahead", from_now(hours=10)))
    project.run()
    assert project.log().rows_future == 1


def test_the_hour_that_local_clocks_repeat_is_not_lost(project):
    project.upsert("'at_time', lookback='10 minutes', timezone='America/New_York'")
    project.source((1, "summer time", "2019-11-03 01:50:00"))
    project.run()
    project.add((2, "winter time", "2019-11-03 01:05:00"))
    project.run()
    assert len(project.rows()) == 2


@pytest.mark.parametrize("base", [pytest.param(100, marks=pytest.mark.quick), -102, -1, 2**63 - 10])
def test_an_id_that_commits_late_loads(project, base):
    project.upsert("'id', lookback=10", version=None, deletes="keep")
    project.source(
        (base - 50, "a"), (base, "a"), (base + 2, "a"), columns="id bigint, status varchar"
    )
    project.run()
    project.add((base + 1, "late"))
    project.run()
    assert (project.log().counts, project.log().watermark_after) == ((3, 1, 0, 0), str(base + 2))


def test_ids_past_64_bits_stay_exact(project):
    project.upsert("'id', lookback=0", version=None)
    project.source((10**30, "a"), columns="id decimal(38,0), status varchar")
    project.run()
    project.add((10**30 + 1, "b"))
    project.run()
    assert (project.log().counts, project.log().watermark_after) == ((1, 1, 0, 0), str(10**30 + 1))


@pytest.mark.engines("duckdb")
def test_nanoseconds_stay_exact(project):
    project.upsert("'at_time', lookback=0")
    columns = "id int, status text, at_time timestamp_ns"
    project.source((1, "a", "2020-01-01 10:00:00.000000901"), columns=columns)
    project.run()
    project.add((2, "b", "2020-01-01 10:00:00.000000902"))
    project.run()
    assert project.log().counts == (1, 1, 0, 0)
    assert project.log().watermark_after == "2020-01-01 10:00:00.000000902"


def test_a_date_stands_for_its_whole_day(project):
    project.upsert()
    project.source((1, "a", date(2020, 1, 5)), columns="id integer, status varchar, at_time date")
    project.run()
    project.add((2, "same day", date(2020, 1, 5)), (3, "before midnight", date(2020, 1, 4)))
    project.run()
    assert (project.log().counts, project.log().watermark_after) == ((3, 2, 0, 0), "2020-01-05")


@pytest.mark.quick
def test_a_new_watermark_column_does_not_inherit_the_old_watermark(project):
    columns = "id integer, status varchar, at_time timestamp(6), created timestamp(6)"
    project.upsert()
    project.source((1, "a", at("10:00", day=9), at("10:00")), columns=columns)
    project.run()
    project.upsert("'created'")
    project.add((2, "b", at("10:00", day=2), at("10:00", day=2)))
    project.run()
    assert project.rows() == [(1, "a"), (2, "b")]


def test_models_that_share_an_alias_keep_their_own_watermarks(project):
    project.source((1, "a", at("10:00")))
    project.upsert(name="first", config={"alias": "m", "schema": "one"})
    project.upsert(name="second", config={"alias": "m", "schema": "two"})
    project.run()
    project.add((2, "b", at("10:00", day=2)), (3, "c", at("10:00", day=3)))
    project.run("--select", "first")
    project.run("--select", "second")
    assert project.rows("id", f"{project.schema}_two.m") == [(1,), (2,), (3,)]


def test_a_model_that_moves_onto_another_table_reads_what_that_table_lacks(project):
    project.upsert(config={"alias": "old"})
    project.source((1, "a", at("10:00")))
    project.run()
    project.upsert()
    project.add((2, "b", at("10:00", day=2)), (3, "c", at("10:00", day=3)))
    project.run()
    project.upsert(config={"alias": "old"})
    project.run()
    assert len(project.rows(table="old")) == 3


@pytest.mark.parametrize("how", [pytest.param("clone", marks=pytest.mark.dbt1), "defer"])
def test_a_clone_or_a_deferred_run_has_no_use_for_the_other_watermark(project, how):
    project.targets(ci={"schema": f"{project.schema}_ci"})
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("12:00")))
    project.run()
    assert project.dbt("compile").success
    state = project.write(
        "files/manifest.json", (project.folder / "target/manifest.json").read_text()
    )
    flags = ["--target", "ci", "--state", str(state.parent)]
    if how == "clone":
        cloned = project.dbt("clone", *flags)
        assert cloned.success, cloned.output
    project.add((3, "c", at("02:00")))
    project.run(*flags, "--defer")
    assert len(project.rows(table=f"{project.schema}_ci.m")) == 3


def test_rows_committed_during_a_load_wait_for_the_next(project):
    project.source((1, "a", at("10:00")))
    project.upsert("'at_time', lookback=0")
    project.run()
    # This hook runs after the merge and before highwater's own.
    arrival = f"insert into {SOURCE} values (2, 'during', timestamp '2020-01-01 15:00:00')"
    project.upsert("'at_time', lookback=0", config={"post_hook": arrival})
    project.run()
    assert project.log().watermark_after == "2020-01-01 10:00:00"
    project.upsert("'at_time', lookback=0")
    project.run()
    assert project.rows() == [(1, "a"), (2, "during")]


@pytest.mark.parametrize(
    "predicate",
    [
        "{{ highwater.since_watermark('greatest(o.at_time, c.at_time)') }}",
        (
            "{{ highwater.since_watermark('o.at_time') }} or {{ "
            "highwater.since_watermark('c.at_time') }}"
        ),
    ],
)
def test_an_edit_on_either_side_of_a_join_reaches_the_row(project, predicate):
    project.source((1, "ann", at("01:00")), (2, "bob", at("09:00")))
    customers = [("ann", "Paris", at("00:00")), ("bob", "Rome", at("00:00"))]
    project.source(
        *customers, table="other", columns="name varchar, city varchar, at_time timestamp(6)"
    )
    project.model(
        "upsert(version='changed_at', deletes='hard')",
        f"""select o.id, c.city, greatest(o.at_time, c.at_time) as changed_at
        from {SOURCE} o join {{{{ source('raw', 'other') }}}} c on c.name = o.status
        {{% if is_incremental() %}} where {predicate} {{% endif %}}""",
        unique_key="id",
    )
    project.run()
    project.source(("ann", "Oslo", at("12:00")), customers[1], table="other")
    project.run()
    assert project.rows("id, city") == [(1, "Oslo"), (2, "Rome")]
    assert project.log().watermark_after == "2020-01-01 12:00:00"


def test_the_watermark_follows_its_own_column_not_the_version(project):
    columns = "id integer, status varchar, at_time timestamp(6), synced timestamp(6)"
    project.upsert("'coalesce(synced, at_time)'")
    project.source((1, "a", at("10:00", day=9), at("10:00")), columns=columns)
    project.run()
    project.add((2, "b", at("01:00"), at("12:00")))
    project.run()
    assert (project.log().watermark_after, len(project.rows())) == ("2020-01-01 12:00:00", 2)


@pytest.mark.quick
def test_a_backfill_reads_its_range_and_harms_nothing(project):
    project.upsert()
    project.source((1, "new", at("10:00", day=9)))
    project.run()
    project.add(
        (1, "old", at("10:00", day=2)), (2, "in", at("00:00", 2)), (3, "out", at("00:00", 3))
    )
    for expected in [(2, 1, 0, 0), (2, 0, 0, 0)]:
        project.run(backfill={"from": "2020-01-02", "until": "2020-01-03"})
        log = project.log()
        assert (log.mode, log.counts) == ("backfill", expected)
        assert log.watermark_after == "2020-01-09 10:00:00"
    assert project.rows() == [(1, "new"), (2, "in")]


def test_a_backfill_of_ids_leaves_other_models_to_load_as_usual(project):
    project.upsert("'id', lookback=1", version=None, name="by_id")
    project.upsert()
    project.source((50, "a", at("10:00")))
    project.run()
    project.add((7, "b", at("01:00")))
    assert "does not suit this model" in project.run(backfill={"from": 5, "until": 8})
    assert project.rows("id", "by_id") == [(7,), (50,)]
    assert project.log().mode == "incremental"


@pytest.mark.parametrize("name", [pytest.param("at_time", marks=pytest.mark.quick), "local_time"])
def test_a_stamp_that_the_select_moves_forward_is_refused(project, name):
    shifted = f"id, status, at_time + interval '5' hour as {name}"
    project.source((1, "a", at("10:00")))
    project.upsert(select=shifted, version=name)
    project.refused("ahead of the at_time", "as some_name")
    project.upsert(select=f"{shifted}, at_time as raw", version=name)
    project.run()
    project.add((2, "b", at("11:00")))
    project.run()
    assert (project.log().counts, project.log().watermark_after) == (
        (2, 1, 0, 0),
        "2020-01-01 11:00:00",
    )


@pytest.mark.engines("duckdb")
def test_a_model_in_another_attached_database(project):
    project.targets(dev={"attach": [{"path": str(project.folder / "annex.duckdb")}]})
    project.upsert(config={"database": "annex"})
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("11:00")))
    project.run()
    assert (project.log().relation, project.log().counts) == ("annex.main.m", (2, 1, 0, 0))


@pytest.mark.parametrize(
    ("version", "body"),
    [
        (
            "at_time",
            (
                "with late as (select at_time as other_time from OTHER), own as (OWN) select "
                "* from own, late"
            ),
        ),
        (
            "own_time",
            (
                "with own as (OWN) select own.id, own.at_time as own_time, late.at_time from "
                "own, OTHER late"
            ),
        ),
        (
            "at_time",
            (
                "-- was: select id, at_time as due\nselect own.*, late.due from (OWN) own, "
                "(select timestamp '2020-03-01 00:00:00' due) late"
            ),
        ),
    ],
)
def test_the_watermark_is_not_taken_from_a_lookalike_column(project, version, body):
    project.source((9, "ahead", at("10:00", day=20)), table="other")
    body = body.replace("OWN", f"select * from {SOURCE}" + project.filter("'at_time'"))
    body = body.replace("OTHER", "{{ source('raw', 'other') }}")
    project.model(f"upsert(version='{version}', deletes='hard')", body, unique_key="id")
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("10:00", day=2)))
    project.run()
    assert project.rows("id") == [(1,), (2,)]


def test_selected_as_names_the_stamp(project):
    project.upsert("'at_time', selected_as='seen'", select="id, status, at_time seen", version=None)
    project.source((1, "a", at("10:00")))
    project.run()
    assert project.log().watermark_after == "2020-01-01 10:00:00"


@pytest.mark.parametrize(
    "body",
    [
        (
            "select id, count(*) as n, max(at_time) as latest from FROM group by id {% "
            "if is_incremental() %} having {{ highwater.since_watermark('max(at_time)') "
            "}} {% endif %}"
        ),
        (
            "select id, count(*) as n, max(at_time) as latest from FROM where id in "
            "(select id from FROM WINDOW) group by id"
        ),
    ],
)
def test_totals_count_whole_groups(project, body):
    body = body.replace("FROM", SOURCE).replace("WINDOW", project.filter("'at_time'"))
    project.model("upsert(version='latest', deletes='hard')", body, unique_key="id")
    project.source((1, "a", at("01:00")), (2, "a", at("01:00")), (1, "b", at("10:00")))
    project.run()
    project.add((1, "c", at("11:00")))
    project.run()
    assert (project.rows("id, n"), project.log().rows_read) == ([(1, 3), (2, 1)], 1)


@pytest.mark.parametrize(
    "select", ["id, at_time + interval '5' hour at_time", "id, at_time + interval '5' hour seen"]
)
def test_a_stamp_moved_forward_under_a_bare_alias_is_refused(project, select):
    project.upsert(select=select, version=None)
    project.source((1, "a", at("10:00")))
    project.refused("ahead of the at_time")


def test_a_stamp_that_only_later_runs_ahead_is_refused_then(project):
    stamp = "case when status = 'odd' then at_time + interval '5' hour else at_time end as at_time"
    project.upsert(select=f"id, {stamp}")
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "odd", at("11:00")))
    project.refused("ahead of the at_time")


def test_a_stamp_that_nothing_names_is_found_by_its_values(project):
    renamed = f"select id, created, at_time stamped, due from {SOURCE}" + project.filter(
        "'at_time'"
    )
    body = f"select id, created, due, stamped as seen from ({renamed}) as renamed"
    project.model("upsert(deletes='hard')", body, unique_key="id")
    columns = "id integer, created timestamp(6), at_time timestamp(6), due timestamp(6)"
    rows = [(1, at("01:00"), at("01:00"), at("09:00", 5)), (2, at("01:00"), at("10:00"), None)]
    project.source(*rows, columns=columns)
    project.run()
    project.add((3, at("02:00"), at("11:00"), None))
    project.run()
    log = project.log()
    assert (log.mode, log.counts) == ("incremental", (2, 1, 0, 0))
    assert log.watermark_after == "2020-01-01 11:00:00"


def test_a_filter_of_the_users_own_does_not_make_the_stamp_look_wrong(project):
    own = "{% if is_incremental() %} and status <> 'settled' {% endif %}"
    body = f"select * from {SOURCE}" + project.filter("'at_time'") + own
    project.model("upsert(version='at_time', deletes='hard')", body, unique_key="id")
    project.source((1, "settled", at("10:00")))
    project.run()
    project.add((2, "open", at("11:00")))
    project.run()
    assert (project.log().mode, project.rows("id")) == ("incremental", [(1,), (2,)])


def test_an_incremental_branch_may_query_its_table_from_a_macro(project):
    project.write(
        "macros/highest.sql",
        """{% macro highest() %}
        {{ return(run_query('select max(id) from ' ~ this)[0][0] if execute else 0) }}
        {% endmacro %}""",
    )
    own = "{% if is_incremental() %} and id > {{ highest() }} {% endif %}"
    body = f"select * from {SOURCE}" + project.filter("'at_time'") + own
    project.model("upsert(version='at_time', deletes='hard')", body, unique_key="id")
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("11:00")), (3, "too late", at("01:00")))
    project.run()
    assert (project.log().mode, project.log().counts) == ("incremental", (1, 1, 0, 0))


def test_the_compiled_file_shows_the_select_and_the_window_that_was_read(project):
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.run()
    assert "at_time > 2020-01-01 09:00:00" in project.compiled()
    assert project.sql(project.compiled()) == [(2, "b", at("10:00"))]

    project.upsert(select="*, 1 as extra")
    project.run()
    assert "was edited" in project.compiled()
    assert len(project.sql(project.compiled())) == 2
