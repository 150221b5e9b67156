"""A load that stops anywhere is put right by the next, and is logged only if it committed."""

import os
import random
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest
from dbt.adapters.sql import SQLConnectionManager
from harness import SOURCE, at

KILLS = int(os.environ.get("HIGHWATER_KILLS", 3))
WRITES = ("insert", "delete", "merge", "alter", "create table", "create or replace", "commit")


@pytest.mark.core
def test_a_failing_post_hook_logs_nothing_and_loses_nothing(project):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("10:00", day=2)), (3, "c", at("10:00", day=3)))
    project.upsert(config={"post_hook": "select * from no_such_table"})
    assert not project.dbt("run").success
    assert project.log().load_number == 1
    project.upsert()
    project.run()
    assert project.rows("*") == project.rows("*", "src")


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


@pytest.mark.parametrize(
    "story", [pytest.param(upsert_story, marks=pytest.mark.core), cdc_story, history_story]
)
def test_a_failure_at_each_write_is_put_right_by_the_next_run(project, story, monkeypatch):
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

    def start(flags):
        command = [Path(sys.executable).with_name("dbt"), "run", "--no-use-colors", *flags]
        process = subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True)
        assert any("START sql" in line for line in process.stdout)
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
                killed += "Done." not in process.stdout.read()
            else:
                assert any("Done." in line for line in process.stdout)
                durations[flags] = time.monotonic() - began

        # Whatever the kill left, the log and the table agree on whether the day is loaded.
        loaded = project.sql(f"select count(*) from m where id = {-day}") == [(1,)]
        assert (project.log().watermark_after == str(today)) == loaded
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
