"""Changes that a watermark cannot see, and that the next run must still get right."""

import pytest
from harness import SOURCE, at

ROWS = [(1, "a", at("01:00")), (2, "b", at("02:00")), (3, "c", at("10:00"))]
WRITER = "upsert(version='at_time', deletes='hard')"


def reader(project, body, name="m", window="'at_time'"):
    project.model(WRITER, body + project.filter(window), name, unique_key="id")


@pytest.mark.quick
def test_an_edited_select_reaches_every_row(project):
    project.upsert()
    project.source(*ROWS)
    project.run()
    project.upsert(select="id, upper(status) as status, at_time")
    assert "its SELECT, or a view that it reads, was edited" in project.run()
    assert project.rows() == [(1, "A"), (2, "B"), (3, "C")]

    project.upsert(select="id,\n  /* shout */ UPPER( status ) as status, -- here\n at_time")
    project.run()
    assert project.log().mode == "incremental"


@pytest.mark.slow
@pytest.mark.parametrize(
    "materialized", [pytest.param("view", marks=pytest.mark.core), "ephemeral"]
)
def test_an_edit_two_models_up_reaches_every_row(project, materialized):
    def stage(select):
        config = f"{{{{ config(materialized='{materialized}') }}}}"
        project.write("models/base.sql", f"{config} select * from {SOURCE} where {select}")
        project.write("models/staged.sql", f"{config} select * from {{{{ ref('base') }}}}")

    stage("id > 1")
    reader(project, "select * from {{ ref('staged') }}")
    project.source(*ROWS)
    project.run()
    stage("id  >  1 /* a comment */")
    project.run()
    assert project.log().mode == "incremental"
    stage("id <> 2")
    project.run()
    assert project.rows("id") == [(1,), (3,)]


@pytest.mark.quick
def test_an_edit_counts_when_the_view_is_built_not_when_its_file_is_saved(project):
    project.write("models/staged.sql", f"select * from {SOURCE} where id > 1")
    reader(project, "select * from {{ ref('staged') }}")
    project.source(*ROWS)
    project.run()
    project.write("models/staged.sql", f"select * from {SOURCE}")
    project.run("--select", "m")
    project.run()
    assert len(project.rows()) == 3


@pytest.mark.quick
def test_an_edit_can_be_accepted_without_reading_everything(project):
    project.upsert()
    project.source(*ROWS)
    project.run()
    project.upsert(select="id, upper(status) as status, at_time, 7 as extra")
    project.run(skip_reconcile=True)
    project.run()
    assert project.rows("status, extra") == [("C", 7), ("a", None), ("b", None)]


@pytest.mark.parametrize(
    "value", ["'{{ invocation_id }}'", "'{{ modules.datetime.datetime.now().isoformat() }}'"]
)
def test_an_ignored_column_that_changes_with_each_run_is_no_edit(project, value):
    project.upsert(select=f"*, concat({value}, '') as loaded", ignore="loaded")
    project.source(*ROWS)
    project.run()
    project.run()
    assert project.log().mode == "incremental"


@pytest.fixture
def family(project):
    project.upsert("'at_time', lookback='5 hours'", name="parent")
    project.write("models/between.sql", "select * from {{ ref('parent') }}")
    reader(project, "select * from {{ ref('between') }}")
    project.source(*ROWS)
    project.run()
    return project


@pytest.mark.quick
@pytest.mark.core
def test_a_child_stays_incremental_until_its_parent_deletes(family):
    family.source(*ROWS[:2], (3, "edited", at("11:00")), (4, "new", at("11:00")))
    family.run()
    assert (family.log().mode, family.log().counts) == ("incremental", (2, 1, 1, 0))
    family.sql("delete from src where id = 1")
    family.run("--select", "parent", reconcile=True)
    assert "parent changed rows that the window may miss" in family.run()
    assert family.rows() == family.rows(table="src")


@pytest.mark.parametrize("how", ["late", "repair", "rebuild"])
def test_a_child_gets_the_old_rows_that_its_parent_writes(family, how):
    if how == "late":
        family.add((4, "late", at("07:00")))
    else:
        family.sql("update src set status = 'repaired' where id = 1")
        flags = ["--full-refresh"] * (how == "rebuild")
        family.run("--select", "parent", *flags, reconcile=True)
    family.run()
    assert family.rows() == family.rows(table="src")
    family.run()
    assert family.log().mode == "incremental"


def test_a_child_sees_a_change_to_a_joined_parent_that_its_window_does_not_name(project):
    project.source(*ROWS, table="other")
    project.source(*ROWS)
    project.upsert(name="facts")
    reader(project, "select * from {{ source('raw', 'other') }}", "names")
    join = """select f.id, n.status, f.at_time
        from {{ ref('facts') }} as f join {{ ref('names') }} as n on n.id = f.id"""
    reader(project, join, window="'f.at_time'")
    project.run()
    project.sql("update src set at_time = timestamp '2020-01-01 11:00:00' where id = 3")
    project.run()
    assert project.log().mode == "incremental"
    project.source((1, "renamed", at("12:00")), *ROWS[1:], table="other")
    project.run()
    assert project.rows() == [(1, "renamed"), (2, "b"), (3, "c")]


@pytest.mark.quick
def test_a_child_that_totals_its_parent_reads_everything_when_that_changes(project):
    project.upsert(name="parent")
    total = "select 1 as id, count(*) as n, max(at_time) at_time from {{ ref('parent') }}"
    reader(project, total)
    project.source(*ROWS)
    project.run()
    project.add((4, "new", at("11:00")))
    project.run()
    assert project.rows("n") == [(4,)]


def test_changes_are_recorded_only_while_they_are_followed_and_unread(family):
    family.add((4, "new", at("11:00")))
    family.run()
    family.run()
    assert family.rows("_hw_action", "parent__highwater_changes") == [("unknown",)]
    (family.folder / "models/m.sql").unlink()
    family.run()
    assert "parent__highwater_changes" not in family.tables()


@pytest.mark.parametrize("how", [pytest.param("hard", marks=pytest.mark.quick), "soft", "rebuild"])
def test_rows_that_come_back_to_the_source_return_at_once(project, how):
    project.upsert(deletes="soft" if how == "soft" else "hard")
    current = "m where _deleted_at is null" if how == "soft" else "m"
    project.source(*ROWS)
    project.run()
    project.source(ROWS[2])
    project.run(*["--full-refresh"] * (how == "rebuild"), reconcile=True)
    project.run()
    assert (project.log().mode, project.rows("id", current)) == ("incremental", [(3,)])

    for row in ROWS[:2]:
        project.add(row)
        assert "are back in the source" in project.run()
        assert project.rows(table=current) == project.rows(table="src")
    assert "m__highwater_absent" not in project.tables()


@pytest.mark.engines("duckdb")
def test_a_file_that_comes_back_unchanged_is_read_again(project):
    files = "{{ highwater.changed_files('files/*.jsonl') }}"
    project.model("upsert(deletes='hard')", f"select * from {files}", unique_key="id")
    project.write("files/a.jsonl", '{"id": 1}')
    file = project.write("files/b.jsonl", '{"id": 2}')
    project.run()
    moved = file.rename(file.with_suffix(".away"))
    project.run(reconcile=True)
    assert project.rows("id") == [(1,)]
    moved.rename(file)
    project.run()
    assert project.rows("id") == [(1,), (2,)]
