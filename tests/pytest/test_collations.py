"""Keys are equal where the database says so. Values are the same only if they are spelled alike."""

import pytest
from harness import SOURCE, at
from marts import Mart

pytestmark = pytest.mark.engines("duckdb", "postgres")

CASE_BLIND = {
    "duckdb": ["varchar collate nocase"],
    "postgres": ["public.citext", "text collate SCHEMA.blind"],
}


def pytest_generate_tests(metafunc):
    types = CASE_BLIND.get(metafunc.config.getoption("engine"), [])
    metafunc.parametrize("blind", types, indirect=True)


@pytest.fixture
def blind(project, request):
    """A type in which 'Bob' equals 'bob'."""
    if project.engine.name == "postgres":
        # An extension belongs to the whole database, and its operators must be on dbt's path.
        project.sql(
            "select pg_advisory_lock(1); create extension if not exists citext schema public"
        )
        project.sql(
            "create collation blind (provider = icu, locale = 'und-u-ks-level2', "
            "deterministic = false)"
        )
    return request.param.replace("SCHEMA", project.schema)


def source(project, columns, *rows):
    project.source(columns=columns)
    project.sql(f"insert into src values {', '.join(map(repr, rows))}")


@pytest.mark.parametrize("deletes", ["hard", "keep"])
def test_the_newest_spelling_of_a_key_is_its_one_row(project, blind, deletes):
    project.upsert(deletes=deletes)
    rows = [("Bob", "old", str(at("01:00"))), ("bob", "new", str(at("10:00")))]
    source(project, f"id {blind}, status text, at_time timestamp", *rows)
    for variables in ({}, {"reconcile": True}):
        project.run(**variables)
        assert project.rows() == [("bob", "new")]
    assert project.log().written == 0

    project.sql(f"insert into src values ('BOB', 'too late', '{at('05:00')}')")
    project.sql("update src set id = 'boB' where status = 'new'")
    project.run(reconcile=True)
    assert project.rows() == [("boB", "new")]
    assert project.test().status == "pass"


def test_an_older_spelling_that_comes_late_does_not_replace_the_newer(project, blind):
    project.upsert("'synced'")
    columns = f"id {blind}, status text, at_time timestamp, synced timestamp"
    newer = ("bob", "new", str(at("09:00")), str(at("01:00")))
    source(project, columns, newer, ("Al", "a", str(at("01:00")), str(at("10:00"))))
    project.run()
    project.sql(f"insert into src values ('Bob', 'old', '{at('02:00')}', '{at('11:00')}')")
    project.run()
    assert project.rows() == [("Al", "a"), ("bob", "new")]


@pytest.mark.parametrize("writer", ["upsert('hard')", "history('id')", "derive()"])
def test_two_spellings_of_a_key_that_tie_are_refused(project, blind, writer):
    key = {} if "history" in writer else {"unique_key": "id"}
    project.model(writer, f"select * from {SOURCE}", **key)
    source(project, f"id {blind}, status text", ("Bob", "a"), ("bob", "b"))
    project.refused("(id=")


@pytest.mark.quick
@pytest.mark.parametrize("writer", ["upsert('hard')", "history('id')"])
def test_a_value_that_changes_only_its_case_is_loaded(project, blind, writer):
    key = {} if "history" in writer else {"unique_key": "id"}
    project.model(writer, f"select * from {SOURCE}", **key)
    source(project, f"id integer, status {blind}", (1, "red"))
    project.run()
    project.sql("update src set status = 'Red'")
    project.run()
    assert project.rows(table="m" if key else "m where until_ts is null") == [(1, "Red")]


def test_a_table_with_no_key_keeps_every_spelling(project, blind):
    mart = Mart("select colour from #src")
    mart.write(project)
    source(project, f"id integer, colour {blind}", (1, "red"), (2, "RED"))
    project.run()
    for change in ["insert into src values (3, 'Red')", "delete from src where id = 1"]:
        project.sql(change)
        project.run()
        mart.check(project)
