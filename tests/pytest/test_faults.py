"""A load that stops anywhere is put right by the next, and is logged only if it committed."""

import os
import random
import subprocess
import time
from datetime import timedelta

import pytest
import yaml
from dbt.adapters.sql import SQLConnectionManager
from harness import SOURCE, at

KILLS = int(os.environ.get("HIGHWATER_KILLS", 3))
WRITES = (
    "begin;",
    "update",
    "insert",
    "delete",
    "merge",
    "alter",
    "create table",
    "create or replace",
    "commit",
)
FAILING_HOOK = {"post_hook": "select * from no_such_table"}

MODES = {
    "duckdb": ["default", "disable_transactions"],
    "postgres": ["default", "autocommit", "before_begin"],
    "trino": ["default"],
}


def pytest_generate_tests(metafunc):
    if "mode" in metafunc.fixturenames:
        # dbt 2 never has a transaction.
        is_dbt_2, engine = metafunc.config.getoption("dbt2"), metafunc.config.getoption("engine")
        metafunc.parametrize("mode", ["default"] if is_dbt_2 else MODES[engine])


def set_transactions(project, mode, **profile):
    """Take away the run's transaction in one of the ways that users do."""
    if mode == "before_begin":
        settings = yaml.safe_load((project.folder / "dbt_project.yml").read_text())
        hook = {"sql": "select 1", "transaction": False}
        project.write("dbt_project.yml", settings | {"models": {"+pre-hook": [hook]}})
    elif mode != "default":
        profile[mode] = True
    project.targets(dev=profile)


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize(
    "writer",
    ["history(key='id')", "reload('run')", pytest.param("upsert('hard')", marks=pytest.mark.quick)],
)
def test_a_write_that_the_table_rejects_loses_nothing(project, writer, mode):
    set_transactions(project, mode)
    key = {} if "history" in writer else {"unique_key": "id"}
    project.model(writer, f"select * from {SOURCE}", incremental_strategy=None, **key)
    project.source((1, "a", None), (2, "b", None), (3, "c", None))
    project.run()
    project.sql("alter table m alter column status set not null")
    before = project.everything()

    project.source((1, None, None), (2, "edited", None))
    result = project.dbt("run")
    assert not result.success and "null" in result.output.lower()
    assert project.everything() == before

    project.source((1, "fixed", None), (2, "edited", None))
    project.run()
    current = "m where until_ts is null" if "history" in writer else "m"
    assert project.rows(table=current) == [(1, "fixed"), (2, "edited")]


def test_a_doubled_key_that_the_source_lacks_is_repaired_and_kept(project, mode):
    set_transactions(project, mode)
    project.upsert(deletes="soft", reconcile_every="never")
    project.source((1, "a", at("10:00")), (2, "b", at("10:00")), (3, "c", at("10:00")))
    project.run()
    project.sql("insert into m select * from m where id < 3")
    project.source((2, "b", at("10:00")), (3, "edited", at("11:00")))
    project.run(reconcile=True)
    assert project.rows("id, status, _deleted_at is null") == [
        (1, "a", False),
        (2, "b", True),
        (3, "edited", True),
    ]


@pytest.mark.quick
@pytest.mark.core
@pytest.mark.parametrize("flags", [[], ["--full-refresh"]])
def test_an_edit_that_fails_after_its_writes_can_be_taken_back(project, mode, flags):
    set_transactions(project, mode)
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.upsert(select="id, upper(status) as status, at_time", config=FAILING_HOOK)
    assert not project.dbt("run", *flags).success

    project.upsert()
    project.run()
    assert project.rows() == [(1, "a"), (2, "b")]
    project.run()
    assert project.log().mode == "incremental"


def test_an_input_that_is_put_back_after_a_failed_load_is_read_again(project):
    project.model("derive()", f"select * from {SOURCE}")
    project.source((1, "a", None))
    project.run()
    project.source((1, "b", None))
    project.model("derive()", f"select * from {SOURCE}", **FAILING_HOOK)
    assert not project.dbt("run").success

    project.source((1, "a", None))
    project.model("derive()", f"select * from {SOURCE}")
    project.run()
    assert project.rows() == [(1, "a")]


@pytest.mark.quick
@pytest.mark.core
def test_a_failing_post_hook_logs_nothing_and_loses_nothing(project):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("10:00", day=2)), (3, "c", at("10:00", day=3)))
    project.upsert(config=FAILING_HOOK)
    assert not project.dbt("run").success
    assert project.log().load_number == 1
    project.upsert()
    project.run()
    assert project.rows("*") == project.rows("*", "src")


@pytest.mark.slow
@pytest.mark.core
def test_many_models_on_several_threads_in_a_new_database(project):
    project.source((1, "a", at("10:00")))
    for number in range(8):
        project.upsert(name=f"m{number}")
    project.run("--threads", "4")
    assert len(project.rows("model", "highwater_load_log")) == 8


def upsert_story(project, base):
    project.upsert(reconcile_every="run")
    project.source((1, "a", at("10:00")), (2, "b", at("10:00")), columns=base)
    yield
    project.source(
        (2, "edited", at("11:00"), 7), (3, "c", at("11:00"), 8), columns=f"{base}, n integer"
    )
    yield "id, status, n", [(2, "edited", 7), (3, "c", 8)]


def cdc_story(project, base):
    project.cdc("'at_time'")
    project.source(
        (1, "a", at("10:00"), "I", 1),
        (2, "b", at("10:00"), "I", 2),
        columns=f"{base}, op varchar, seq integer",
    )
    yield
    project.source(
        (1, None, at("11:00"), "D", 4),
        (2, "edited", at("11:00"), "U", 5),
        (1, "old", at("11:00"), "U", 3),
    )
    yield "id, status", [(2, "edited")]


def history_story(project, base):
    project.history(key="id")
    project.source((1, "a", None), (2, "b", None), columns=base)
    yield
    project.source((2, "edited", None))
    yield "id, status, until_ts is null", [(1, "a", False), (2, "b", False), (2, "edited", True)]


@pytest.mark.slow
@pytest.mark.dbt1
@pytest.mark.parametrize(
    "story", [pytest.param(upsert_story, marks=pytest.mark.core), cdc_story, history_story]
)
def test_a_failure_at_each_write_is_put_right_by_the_next_run(project, story, mode, monkeypatch):
    add_query, state = SQLConnectionManager.add_query, {"left": None}

    def failing(self, sql, *args, **kwargs):
        statement = " ".join(sql.split("*/")[-1].lower().split())
        own = str(self.get_thread_connection().name).startswith("model.")
        scratch = (
            statement.startswith("create or replace")
            and ".highwater_" in statement.replace('"', "")[:70]
        )
        if state["left"] is not None and own and statement.startswith(WRITES) and not scratch:
            state["left"] -= 1
            if state["left"] < 0:
                raise RuntimeError("the connection was lost")
        return add_query(self, sql, *args, **kwargs)

    monkeypatch.setattr(SQLConnectionManager, "add_query", failing)
    for allowed in range(20):
        project.reset()
        set_transactions(project, mode)
        steps = story(project, "id integer, status varchar, at_time timestamp(6)")
        next(steps)
        project.run()
        columns, expected = next(steps)
        state["left"] = allowed
        finished = project.dbt("run").success
        state["left"] = None
        if finished:
            break
        project.run()
        assert project.rows(columns) == expected, f"after {allowed} writes"
        assert project.log().load_number in (2, 3)
    assert finished and allowed >= 2
    assert project.rows(columns) == expected


@pytest.mark.slow
@pytest.mark.engines("duckdb")
def test_a_killed_process_loses_and_doubles_nothing(project):
    """Set HIGHWATER_KILLS for a longer run."""
    chance = random.Random(2027)
    project.upsert(reconcile_every="never")
    project.model("history(key='id')", f"select * from {SOURCE} where id % 10 = 0", "past")
    project.source()
    project.sql(
        "insert into src select i, md5(i::text), timestamp '2020-01-01' from range(500000) t(i)"
    )
    project.run()

    starting, done = ("hook", "Summary:") if project.runner.is_dbt_2 else ("START sql", "Done.")

    def start(flags):
        command = [project.runner.executable, "run", *flags]
        process = subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True)
        assert any(starting in line for line in process.stdout)
        return process

    durations, killed = {}, 0
    for day in range(1, KILLS * 3 + 3):
        today = at("00:00") + timedelta(days=day)
        project.sql(
            f"update src set status = '{day}', at_time = '{today}' where id % 7 = {day % 7}"
        )
        project.add((-day, "new", today))
        flags = ("--full-refresh",) if day % 2 else ()
        with start(flags) as process:
            began = time.monotonic()
            if flags in durations:
                time.sleep(chance.uniform(0, durations[flags]))
                process.kill()
                killed += done not in process.stdout.read()
            else:
                assert any(done in line for line in process.stdout)
                durations[flags] = time.monotonic() - began

        # The log is never ahead of the table. With a transaction, it is never behind it either.
        is_logged = project.log().watermark_after == str(today)
        is_loaded = "m" in project.tables() and bool(project.rows("id", f"m where id = {-day}"))
        assert is_loaded >= is_logged if project.runner.is_dbt_2 else is_loaded == is_logged
        project.run()
        for table in ("m", "(select id, status, at_time from past where until_ts is null)"):
            source = "src" if table == "m" else "(from src where id % 10 = 0)"
            both_ways = (
                f"(from {source} except all from {table}) union all (from {table} except all "
                f"from {source})"
            )
            assert project.sql(f"select count(*) from ({both_ways})") == [(0,)]
        if killed == KILLS:
            break
    assert killed == KILLS


@pytest.mark.dbt1
@pytest.mark.engines("duckdb")
def test_a_file_that_is_replaced_during_a_first_build_is_not_stored_unchecked(project, monkeypatch):
    file = project.write("files/orders.csv", "id\n1\n2\n")
    project.write("models/staged.sql", f"select * from '{file}'")
    project.model("upsert(deletes='hard')", "select * from {{ ref('staged') }}", unique_key="id")
    add_query = SQLConnectionManager.add_query

    def replace_once_checked(self, sql, *args, **kwargs):
        if "_writes as" in sql:
            file.write_text("id\n7\n7\n")
        return add_query(self, sql, *args, **kwargs)

    monkeypatch.setattr(SQLConnectionManager, "add_query", replace_once_checked)
    project.run()
    assert (project.rows("id"), file.read_text()) == ([(1,), (2,)], "id\n7\n7\n")
