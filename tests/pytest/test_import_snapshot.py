"""A dbt snapshot becomes a history table."""

import pytest
from harness import at, from_now

TIMESTAMP = {"strategy": "timestamp", "updated_at": "at_time"}
CHECK = {"strategy": "check", "check_cols": "all"}
DAYS = [
    [(1, "a", at("01:00")), (2, "b", at("01:00")), (3, None, at("01:00"))],
    [(1, "edited", at("02:00")), (3, None, at("01:00"))],
    [(1, "edited", at("02:00")), (2, "back", at("03:00")), (3, None, at("01:00"))],
]


def take_snapshots(project, days, **config):
    config = {"unique_key": "id"} | config
    snapshot = {"name": "old", "relation": "source('raw', 'src')", "config": config}
    project.write("snapshots/old.yml", {"snapshots": [snapshot]})
    project.history(key="id")
    for rows in days:
        project.source(*rows)
        result = project.dbt("snapshot")
        assert result.success, result.output


def import_snapshot(project, **arguments):
    return project.operation("import_snapshot", **{"snapshot": "old", "model": "m"} | arguments)


@pytest.mark.parametrize("hard_deletes", ["new_record", "invalidate", "ignore"])
@pytest.mark.parametrize("strategy", [TIMESTAMP, CHECK], ids=["timestamp", "check"])
def test_every_version_comes_over_and_the_next_run_adds_none(project, strategy, hard_deletes):
    take_snapshots(project, DAYS, hard_deletes=hard_deletes, **strategy)
    snapshot = project.rows("*", "old")
    result = import_snapshot(project)
    assert result.success, result.output
    assert project.rows("id, status, until_ts is null") == [
        (1, "a", False),
        (1, "edited", True),
        (2, "b", False),
        (2, "back", True),
        (3, None, True),
    ]
    first_version = "select {} from {} where status = 'a'"
    assert project.sql(first_version.format("from_ts, until_ts", "m")) == project.sql(
        first_version.format("dbt_valid_from, dbt_valid_to", "old")
    )
    assert project.rows("*", "old") == snapshot

    project.run()
    assert project.log().written == 0
    assert project.test("valid_history").status == "pass"
    project.source(*DAYS[2][:2], (3, "changed", at("04:00")))
    project.run()
    assert project.log().counts[1:] == (0, 1, 0)


@pytest.mark.quick
@pytest.mark.core
def test_renamed_columns_an_end_of_time_and_a_local_zone(project):
    take_snapshots(
        project,
        DAYS[:2],
        snapshot_meta_column_names={"dbt_valid_from": "since", "dbt_valid_to": "till"},
        dbt_valid_to_current="cast('9999-12-31' as timestamp(6))",
        **TIMESTAMP,
    )
    assert import_snapshot(project, timezone="Europe/Paris").success
    assert set(project.columns()) == {"id", "status", "at_time", "checksum", "from_ts", "until_ts"}
    assert project.rows("id, from_ts, until_ts")[:2] == [
        (1, at("00:00"), at("01:00")),
        (1, at("01:00"), None),
    ]


def test_an_import_that_would_lose_or_garble_history_is_refused(project):
    take_snapshots(project, DAYS[:1], **TIMESTAMP)
    assert "still in this project" in import_snapshot(project, snapshot="nope").output
    assert "calls highwater.history" in import_snapshot(project, model="nope").output
    project.sql("insert into old select * from old")
    assert "several current rows" in import_snapshot(project).output
    assert "m" not in project.tables()
    project.run()
    assert "already exists" in import_snapshot(project).output


def test_a_row_that_comes_back_with_an_old_time_loses_no_version(project):
    other = (2, "x", at("01:00"))
    days = [[(1, "a", at("01:00")), other], [(1, "b", at("05:00")), other], [other]]
    days.append([(1, "restored", at("03:00")), other])
    take_snapshots(project, days, hard_deletes="invalidate", **TIMESTAMP)
    project.sql("update old set dbt_valid_to = timestamp '2020-01-01 10:00' where status = 'b'")
    project.source((1, "c", at("20:00")), other)
    project.dbt("snapshot")
    assert import_snapshot(project).success
    assert project.sql("select status, from_ts from m where id = 1 order by from_ts") == [
        ("a", at("01:00")),
        ("b", at("05:00")),
        ("restored", at("10:00")),
        ("c", at("20:00")),
    ]


@pytest.mark.dbt1
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("strategy", [TIMESTAMP, CHECK], ids=["timestamp", "check"])
def test_dbts_own_clock_is_read_in_the_sessions_zone(project, strategy):
    project.targets(dev={"settings": {"TimeZone": "Asia/Tokyo"}})
    take_snapshots(project, DAYS[:2], hard_deletes="invalidate", **strategy)
    assert import_snapshot(project).success
    [(started, deleted)] = project.sql("select from_ts, until_ts from m where id = 2")
    assert from_now(minutes=-5) < deleted < from_now()
    assert (started == at("01:00")) == (strategy == TIMESTAMP)


def test_versions_that_history_cannot_hold_are_refused_or_counted(project):
    take_snapshots(project, DAYS[:1], **TIMESTAMP)
    project.sql("update old set dbt_valid_to = timestamp '2999-01-01 00:00' where id = 1")
    assert "in the future" in import_snapshot(project).output
    project.sql("update old set dbt_valid_to = dbt_valid_from where id = 1")
    assert "left out 1" in import_snapshot(project).output
