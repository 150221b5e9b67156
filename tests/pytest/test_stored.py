"""What a release stored opens whole, and so does what another version of dbt stored."""

import json
import shutil
import tarfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from harness import Project, at
from highwater.cli import main
from highwater.template import copy_project
from runners import InProcess
from stored import followers, purged, story
from test_frozen import totals
from test_health import verdicts

STORED = Path(story.__file__).parent
RELEASES = ["0.1.0", "0.2.0"]
LOGS = {"highwater_load_log"}
WINDOWED = ["hard", "soft", "renamed", "by_id", "feed", "partial"]


@pytest.fixture
def project(shared_project):
    """The usual project, in the schema that the fixtures name."""
    engine = shared_project.engine
    schema, engine.schema = engine.schema, story.SCHEMAS[engine.name]
    shared_project.schema = engine.schema
    with ExitStack() as stack:
        if engine.name == "postgres":
            # All workers share the database, so they take turns at that schema.
            stack.enter_context(closing(engine.connect())).cursor().execute(
                "select pg_advisory_lock(2)"
            )
        shared_project.reset()
        yield shared_project
        engine.clear()
    shared_project.schema = engine.schema = schema


def tables(project):
    return {name: rows for name, rows in project.everything().items() if name not in LOGS}


def carry_on(project):
    before = tables(project)
    output = project.run(as_of=at("14:00"))
    assert tables(project) == before
    assert "whole source," not in output
    for name in WINDOWED:
        assert (project.log(name).mode, project.log(name).load_number) == ("incremental", 3)
    assert [project.log(name).rows_read for name in ("hard", "renamed", "reloaded")] == [1, 1, 0]

    project.source(*story.ROWS[:2], (3, "edited", at("11:00")), (5, "new", at("11:00")))
    late_events = [
        (2, None, "U", 5, "revived", at("11:00")),
        (1, None, "U", 6, "late", at("11:00")),
    ]
    project.source(*late_events, table="other")
    project.run_anyway(as_of=at("15:00"))
    current = [(1, "é"), (2, "b"), (3, "edited"), (5, "new")]
    assert project.rows(table="hard") == project.rows(table="hashed") == current
    assert project.rows("id", "soft where _deleted_at is not null") == [(4,)]
    assert project.rows("id", "by_id") == [(1,), (2,), (3,), (4,), (5,)]
    assert project.rows("id", "feed") == [(3,)]
    assert project.rows("id, memo", "partial") == [(3, "late")]
    assert project.log("past").counts == (4, 1, 1, 0)
    if project.engine.name == "duckdb":
        assert project.log("landed").rows_read == 0

    for name, args in [
        ("delta_export", {"table": "past", "timestamp_from": at("14:00"), "relation": "next"}),
        ("delta_load", {"table": "mirror", "relations": ["delta", "next"], "origin": "past"}),
    ]:
        result = project.operation(name, **args)
        assert result.success and "gap" not in result.output, result.output
    columns = "id, status, checksum, from_ts, until_ts"
    assert project.rows(columns, "mirror") == project.rows(columns, "past")


@pytest.mark.quick
@pytest.mark.core
@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("release", RELEASES)
def test_every_kind_of_table_of_a_release_carries_on(project, engine, release):
    story.write_models(project)
    story.write_sources(project)
    story.restore(project, (STORED / f"{engine}_{release}.json").read_text())
    carry_on(project)


@pytest.mark.quick
@pytest.mark.engines("duckdb", "postgres")
def test_a_new_warehouse_has_every_column_that_a_release_stored(project, engine):
    """Carrying on cannot show this: a log that lacks a renamed column is simply given it."""
    story.play_day_one(project)
    today = story.columns(story.dump(project))
    for release in RELEASES:
        assert story.columns((STORED / f"{engine}_{release}.json").read_text()) - today == set()


@pytest.fixture
def warehouse(project, engine):
    """As release 0.2.0 left it in stored/followers.py."""
    followers.write_models(project)
    followers.write_sources(project)
    story.restore(project, (STORED / f"{engine}_0.2.0_followers.json").read_text())
    return project


@pytest.mark.quick
@pytest.mark.engines("duckdb", "postgres")
def test_followers_read_the_changes_that_release_0_2_recorded(warehouse):
    log_columns = ", ".join(warehouse.columns("highwater_load_log"))
    logged = set(warehouse.rows(log_columns, "highwater_load_log"))
    output = warehouse.run("--exclude", *followers.FAILING)

    marts = followers.BEHIND | followers.UP_TO_DATE
    for name, mart in marts.items():
        mart.check(warehouse, name)
    for name in ["orders", *marts]:
        assert warehouse.log(name).mode == "incremental", output
    assert "2 changes in orders reached 3 values of customer" in warehouse.log("totals").reading
    for name in followers.UP_TO_DATE:
        assert warehouse.log(name).reading == "no input changed", output
    # No window holds a delete, so this follower needs the record to tell it to read everything.
    assert warehouse.rows("*", "child") == warehouse.rows("*", "src")
    assert logged < set(warehouse.rows(log_columns, "highwater_load_log"))


@pytest.mark.quick
@pytest.mark.engines("duckdb", "postgres")
def test_a_row_that_release_0_2_found_absent_is_noticed_when_it_returns(warehouse):
    warehouse.add(followers.ABSENT)
    assert "are back in the source" in warehouse.run("--select", "orders")
    assert warehouse.rows("*", "orders") == warehouse.rows("*", "src")


@pytest.mark.quick
@pytest.mark.engines("duckdb", "postgres")
def test_the_health_log_of_release_0_2_gives_its_verdicts(warehouse, status):
    text = status()
    assert {name: verdict for name, verdict in verdicts(text) if verdict != "fine"} == {
        "refused": "failing",
        "failed": "failing",
        "differing": "differing",
    }
    assert "NULL in the key" in text and "1 different in" in text


@pytest.mark.dbt2
@pytest.mark.parametrize("first", ["dbt 1", "dbt 2"])
def test_every_kind_of_table_carries_on_under_the_other_dbt(runner, tmp_path, first):
    runners = [InProcess(), runner] if first == "dbt 1" else [runner, InProcess()]
    project = Project(tmp_path, "duckdb", runners[0])
    project.reset()
    story.play_day_one(project)
    for cache in tmp_path.glob("target*"):
        shutil.rmtree(cache)
    project.runner = runners[1]
    carry_on(project)


@pytest.mark.dbt2
def test_a_delta_of_a_table_with_a_non_ascii_name_crosses_between_versions(runner, tmp_path):
    project = Project(tmp_path, "duckdb", runner)
    project.reset()
    project.model("history()", "select 1 as id", alias="städte_🏙")
    project.run()
    exported = project.operation(
        "delta_export", table="m", timestamp_from=at("00:00"), relation="d"
    )
    assert exported.success, exported.output
    assert json.loads(project.rows("manifest", "d__manifest")[0][0])["origin"] == "main.städte_🏙"

    project.runner = InProcess()
    loaded = project.operation("delta_load", table="copy", relations=["d"], origin="städte_🏙")
    assert loaded.success, loaded.output


@pytest.mark.slow
@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("release", RELEASES)
def test_the_shop_of_a_release_runs_unchanged(runner, tmp_path, release):
    copy_project(tmp_path)
    for folder in ("models", "seeds", "tests"):
        shutil.rmtree(tmp_path / folder)
    with tarfile.open(STORED / f"shop_{release}.tar.gz") as shop:
        shop.extractall(tmp_path, filter="data")

    assert main(["generate", "--rows", "720", "--project-dir", str(tmp_path)]) == 0
    # dbt 2 cannot run a unit test before its model's first build.
    without_unit_tests = ["--exclude", "test_type:unit"] if runner.is_dbt_2 else []
    night_one = runner.run(tmp_path, ["build", *without_unit_tests])
    assert night_one.success, night_one.output
    assert main(["next-day", "--project-dir", str(tmp_path)]) == 0
    day_two = runner.run(tmp_path, ["build", "--warn-error", "--vars", "{unit_tests: true}"])
    assert day_two.success, day_two.output
    assert "50 inserted, 150 updated" in day_two.output
    assert day_two.nodes["orders_skips_an_older_version"].status in ("pass", "success")


@pytest.mark.quick
@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("name", purged.MARTS)
def test_no_total_that_release_0_2_kept_is_lost_to_a_narrow_frozen(project, engine, name):
    purged.write_parent(project)
    purged.write_sources(project)
    story.restore(project, (STORED / f"{engine}_0.2.0_purged.json").read_text())
    kept = totals(project, name)
    assert kept[:3] == [3, 12, 48]

    def freeze(groups):
        by_day = f"day <= date '2020-01-0{groups}'"
        frozen = f"customer <= {groups}" if name == "by_customer" else by_day
        purged.MARTS[name].write(project, name, deletes="keep", frozen=frozen)

    for table in ("src", "other"):
        project.add((9, 4, 256, "2020-01-04", at("16:00", day=4)), table=table)
    freeze(1)
    for flags in ([], ["--full-refresh", "--select", name]):
        result = project.dbt("run", *flags)
        assert "it would change or delete rows" in result.output
        assert totals(project, name) == kept

    freeze(2)
    project.run()
    assert totals(project, name) == [3, 12, 48, kept[3] + 256]
    assert project.columns(f"{name}__highwater_groups")
