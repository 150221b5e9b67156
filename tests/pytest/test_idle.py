"""A run with nothing to load finds that out cheaply, and still notices all that a load would."""

import pytest
from dbt.adapters.sql import SQLConnectionManager
from harness import SOURCE, at
from marts import Mart

ROWS = [(1, "a", at("01:00")), (2, "b", at("09:30")), (3, "c", at("10:00"))]


@pytest.fixture
def sent(monkeypatch):
    """What dbt 1 sends to the database for models, by the model's name."""
    add_query, calls = SQLConnectionManager.add_query, {}

    def record(self, sql, *args, **kwargs):
        calls.setdefault(self.get_thread_connection().name.split(".")[-1], []).append(sql)
        return add_query(self, sql, *args, **kwargs)

    monkeypatch.setattr(SQLConnectionManager, "add_query", record)
    return calls


def count(calls, words):
    return sum(words in sql for sql in calls)


@pytest.mark.quick
@pytest.mark.core
@pytest.mark.dbt1
def test_idle_models_match_no_rows_and_are_logged(project, sent):
    project.source(*ROWS)
    project.upsert()
    project.upsert(name="soft", deletes="soft", select="*, 1.5 as n", ignore="n")
    project.model("reload()", f"select * from {SOURCE}", "weekly", unique_key="id")
    Mart("select status from @m", ("@m, 'status'",)).write(project, "mart")
    for _ in range(2):
        project.run()

    sent.clear()
    project.run()
    for name, rows_read in {"m": 2, "soft": 2, "weekly": 0, "mart": 0}.items():
        assert count(sent[name], "_changes as") == 0, name
        log = project.log(name)
        assert (log.mode, log.load_number, log.counts) == ("incremental", 3, (rows_read, 0, 0, 0))
    assert count(sent["soft"], "sum(") == 1
    # On PostgreSQL another process may have loaded it, so it is read again under the lock.
    assert count(sent["soft"], "whole_reads") == (project.engine.name == "postgres")

    project.add((4, "d", at("11:00")))
    project.run()
    assert project.rows("status", "mart") == project.rows("status", "src")


CHANGES = {
    "a late row": "insert into src values (4, 'late', timestamp '2020-01-01 09:45:00')",
    "a row with no stamp": "insert into src values (4, 'late', null)",
    "an edit with the same stamp": "update src set status = 'edited' where id = 2",
    "a new column": "alter table src add column memo varchar",
    "a hand edit in the window": "update m set status = 'edited' where id = 2",
    "a lost row": "delete from m where id = 3",
}


@pytest.mark.core
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_model_that_was_idle_notices(project, change):
    project.source(*ROWS)
    project.upsert()
    for _ in range(2):
        project.run()
    project.sql(change)
    project.run()
    assert project.rows("*") == project.rows("*", "src")


def test_a_model_that_was_idle_notices_an_edited_view(project):
    project.source(*ROWS)
    body = "select * from {{ ref('staged') }}" + project.filter("'at_time'")
    project.model("upsert('hard', 'at_time')", body, unique_key="id")
    for status in ["status", "status", "case when id = 1 then 'x' else status end"]:
        project.write("models/staged.sql", f"select id, {status} as status, at_time from {SOURCE}")
        project.run()
    assert project.rows() == [(1, "x"), (2, "b"), (3, "c")]


def test_a_soft_deleted_row_that_returns_as_it_was_is_restored(project):
    # Among so many, one deleted row is not watched for.
    project.source(*ROWS, *[(n, "old", at("01:00")) for n in range(4, 1100)])
    project.upsert(deletes="soft")
    project.run()
    project.sql("delete from src where id = 2")
    project.run(reconcile=True)
    project.run()
    project.add(ROWS[1])
    project.run()
    assert project.rows("id", "m where _deleted_at is not null") == []


@pytest.mark.dbt1
@pytest.mark.engines("duckdb", "postgres")
def test_a_plain_copy_stages_one_batch_and_asks_no_more_of_its_source(project, sent):
    project.source(*ROWS, *[(n, "same", at("09:30")) for n in range(4, 10)])
    project.upsert()
    project.run()
    project.sql(f"update src set status = 'edited', at_time = '{at('10:10')}' where id = 1")
    sent.clear()
    project.run()
    assert project.rows("*") == project.rows("*", "src")
    assert count(sent["m"], "as probed") == 0
    assert count(sent["m"], "_window as select") + count(sent["m"], "_batch as select") == 1


@pytest.mark.parametrize(
    "select",
    [
        "id, status, case when id = 4 then at_time + interval '2' hour else at_time end as at_time",
        "id, status, case when id = 4 then at_time + interval '2' hour else at_time end at_time",
    ],
)
def test_a_stamp_that_the_select_moves_later_is_refused_whenever_it_shows(project, select):
    project.source(*ROWS)
    project.upsert(select=select)
    project.run()
    project.add((4, "d", at("11:00")))
    project.refused("is ahead of the at_time")
