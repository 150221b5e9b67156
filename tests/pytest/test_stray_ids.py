"""An id or epoch that is far too large does not shut out the rows after it."""

import pytest
from marts import Mart

COLUMNS = "id integer, status varchar, epoch bigint"
NOW, STRAY = 1_715_482_800, 1_715_482_800_999
FIRST = [(1, "a", NOW), (2, "b", NOW + 100)]


def upsert(project, **options):
    project.upsert("'epoch', lookback=10", **{"version": "epoch"} | options)


@pytest.mark.quick
@pytest.mark.core
@pytest.mark.parametrize("arrives", ["first", "later", "before adoption"])
def test_rows_after_a_stray_are_loaded(project, arrives):
    project.source(*FIRST, columns=COLUMNS)
    upsert(project)
    if arrives == "later":
        project.run()
    project.add((3, "stray", STRAY))
    if arrives == "before adoption":
        project.sql("create table m as select * from src")
    assert f"The watermark stays at {NOW + 100}" in project.run()

    project.add((4, "d", NOW + 200))
    project.run()
    assert project.rows("*") == project.rows("*", "src")
    assert (project.log().mode, project.log().watermark_after) == ("incremental", str(NOW + 200))
    assert "lookback=" not in project.run(reconcile=True)
    assert project.log().watermark_after == str(NOW + 200)


def test_a_stray_version_can_be_corrected(project):
    project.source(*FIRST, (3, "stray", STRAY), columns=COLUMNS)
    upsert(project, deletes="keep")
    project.run()
    project.source(*FIRST, (3, "corrected", NOW + 200))
    project.run()
    assert project.rows("*") == project.rows("*", "src")


def test_an_older_version_after_an_honest_jump_does_not_replace_the_newer(project):
    project.source((1, "a", 1), (2, "b", 2), columns=COLUMNS)
    upsert(project, deletes="keep")
    project.run()
    for row in [(1, "newest", 1005), (1, "older", 1001)]:
        project.source(row)
        project.run()
    assert project.rows() == [(1, "newest"), (2, "b")]


def test_negative_ids_are_no_strays(project):
    project.source((1, "a", -1000), (2, "b", -999), columns=COLUMNS)
    upsert(project)
    assert "watermark stays" not in project.run()


def test_a_reconcile_brings_down_a_watermark_that_a_stray_had_set(project):
    project.source(*FIRST, (3, "stray", STRAY), columns=COLUMNS)
    upsert(project)
    project.run()
    project.sql(f"update highwater_load_log set watermark_after = '{STRAY}'")
    project.sql(f"update highwater_load_log set target_mark = '{STRAY}'")
    project.add((4, "d", NOW + 200))
    assert "lookback=" not in project.run(reconcile=True)
    assert project.log().watermark_after == str(NOW + 200)


@pytest.mark.engines("duckdb", "postgres")
def test_the_watermark_follows_a_jump_that_many_rows_have_made(project):
    project.source(*FIRST, columns=COLUMNS)
    upsert(project)
    project.run()
    project.sql(f"insert into src select i, 'c', {STRAY} + i from generate_series(3, 100003) t(i)")
    project.run()
    assert project.log().watermark_after == str(STRAY + 100003)


def test_a_mart_sees_the_rows_after_a_stray(project):
    mart = Mart("select * from #src", ("#src, 'id', since='epoch', lookback=10",), "id")
    mart.write(project, deletes="hard")
    project.source(*FIRST, columns=COLUMNS)
    for row in [(3, "c", NOW + 200), (4, "stray", STRAY), (5, "e", NOW + 300)]:
        project.add(row)
        project.run()
        mart.check(project)
    assert project.log().mode == "incremental"
