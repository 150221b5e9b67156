import json
from pathlib import Path

import duckdb
import pytest
from harness import at

CARS = {
    "Mazda RX4": 110,
    "Mazda RX4 Wag": 110,
    "Datsun 710": 93,
    "Hornet 4 Drive": 110,
    "Hornet Sportabout": 175,
    "Valiant": 105,
    "Duster 360": 245,
}
TIMES = [at("11:00", 1), at("12:00", 2), at("13:00", 3), at("14:00", 4)]
only_duckdb = pytest.mark.engines("duckdb")


class Link:
    """A primary `m` and its mirror, with deltas as files on DuckDB and as tables elsewhere."""

    def __init__(self, project):
        self.project = project
        self.files = project.engine.name == "duckdb"
        self.mirror = f"{project.schema}_mirror.m"
        project.targets(mirror={"schema": f"{project.schema}_mirror"})
        project.history()
        project.write("files/.keep", "")

    def snapshot(self, day):
        cars = list((CARS | ({"Mazda RX4": 55} if day > 2 else {})).items())
        self.project.source(*cars[: [3, 5, 5, 7][day - 1]], columns="car varchar, hp integer")
        self.project.run(as_of=TIMES[day - 1])

    def export(self, name, start, end=None, table="m"):
        place = {"path": f"files/{name}.parquet"} if self.files else {"relation": name}
        result = self.project.operation(
            "delta_export", table=table, timestamp_from=start, timestamp_until=end, **place
        )
        assert result.success, result.output
        return f"'{self.project.folder}/files/{name}.parquet'" if self.files else name

    def try_load(self, *names, table="m", **more):
        place = {"relations": [f"{self.project.schema}.{name}" for name in names]}
        if self.files:
            place = {"paths": [f"files/{name}.parquet" for name in names]}
        return self.project.operation(
            "delta_load", "--target", "mirror", table=table, **place, **more
        )

    def load(self, *names):
        result = self.try_load(*names)
        assert result.success, result.output
        return result.output

    def is_whole(self):
        test = {"name": "m", "data_tests": ["highwater.valid_history"]}
        self.project.write("models/tests.yml", {"models": [test]})
        return self.project.dbt("test", "--target", "mirror").success

    def is_equal(self):
        columns = ", ".join(self.project.columns())
        return self.project.rows(columns, self.mirror) == self.project.rows(columns)


@pytest.fixture
def link(project):
    return Link(project)


@pytest.mark.slow
@pytest.mark.core
def test_the_worked_example(project, link):
    sizes = []
    for day in (1, 2, 3, 4):
        link.snapshot(day)
        sizes.append(len(project.rows("car")))
        if day == 2:
            first = link.export("first", TIMES[0])
    second = link.export("second", TIMES[2])
    assert sizes == [3, 5, 6, 8]
    assert len(project.rows("car", first)) == 5
    assert project.rows("car, hp, until_ts", second) == [
        ("Duster 360", 245, None),
        ("Mazda RX4", 55, None),
        ("Mazda RX4", 110, TIMES[2]),
        ("Valiant", 105, None),
    ]
    link.load("first")
    assert "gap" not in link.load("second")
    assert link.is_equal() and link.is_whole()


@pytest.mark.quick
def test_any_order_any_repeat_and_a_gap_until_it_is_filled(project, link):
    for day in (1, 2, 3, 4):
        link.snapshot(day)
    early = link.export("early", TIMES[0], TIMES[2])
    assert project.rows("until_ts", early) == [(None,)] * 5
    link.export("middle", TIMES[2], TIMES[3])
    link.export("late", TIMES[3])
    link.export("overlapping", TIMES[1])

    assert f"{{timestamp_from: '{TIMES[0]}', timestamp_until: '{TIMES[3]}'}}" in link.load("late")
    assert f"{{timestamp_from: '{TIMES[2]}', timestamp_until: '{TIMES[3]}'}}" in link.load("early")
    assert not link.is_whole()
    assert "gap" not in link.load("middle", "overlapping", "late")
    assert "0 inserted, 0 updated" in link.load("early")
    assert link.is_equal() and link.is_whole()

    project.sql(f"delete from {link.mirror} where hp = 93")
    assert not link.is_whole()


def test_a_mirror_follows_schema_changes_in_any_order(project, link):
    link.snapshot(1)
    link.export("narrow", TIMES[0])
    project.source(("Valiant", 2**40, "x"), columns="car varchar, hp bigint, note varchar")
    project.run(as_of=TIMES[1])
    link.export("wide", TIMES[1])
    for order in (["narrow", "wide"], ["wide", "narrow"]):
        for name in order:
            link.load(name)
        assert link.is_equal()
        project.sql(f"drop table {link.mirror}")


def test_a_delta_of_another_table_is_refused(project, link):
    project.history(name="twin")
    link.snapshot(1)
    link.export("own", TIMES[0])
    link.export("foreign", TIMES[0], table="twin")
    assert "belongs to another table" in link.try_load("own", "foreign").output
    assert link.try_load("foreign", table="renamed", origin="twin").success
    link.load("own")

    project.sql("drop table m")
    link.snapshot(2)
    link.export("reborn", TIMES[1])
    assert "belongs to another table" in link.try_load("reborn").output
    assert len(project.rows("car", link.mirror)) == 3


@only_duckdb
@pytest.mark.parametrize(
    "damage",
    [pytest.param("value", marks=pytest.mark.quick), "row", "range", "plain", "cut", "newer"],
)
def test_a_damaged_delta_is_refused_with_all_beside_it(project, link, damage):
    link.snapshot(1)
    link.export("good", TIMES[0])
    link.load("good")
    link.snapshot(2)
    good, bad = link.export("good", TIMES[1]), project.folder / "files/bad.parquet"
    [(text,)] = duckdb.sql(
        f"select decode(value) from parquet_kv_metadata({good}) limit 1"
    ).fetchall()
    edits = {"range": {"events_before": 0}, "newer": {"format_version": 2}}
    manifest = json.dumps(json.loads(text) | edits.get(damage, {}))
    rows = {"value": f"select * replace (hp + 1 as hp) from {good}", "row": f"from {good} limit 1"}
    metadata = "" if damage == "plain" else f"(kv_metadata {{highwater_delta: '{manifest}'}})"
    duckdb.sql(f"copy ({rows.get(damage, f'from {good}')}) to '{bad}' {metadata}")
    if damage == "cut":
        bad.write_bytes(bad.read_bytes()[:-20])

    result = link.try_load("good", "bad")
    assert not result.success and "bad.parquet" in result.output
    assert len(project.rows("car", link.mirror)) == 3


@only_duckdb
def test_awkward_types_and_paths_survive_the_file(project, link):
    project.model(
        "history()",
        """select 170141183460469231731687303715884105727 as huge,
        interval '1.000001 seconds' as span,
        'a'::enum('a', 'b') as choice, [{'x': 1.5}] as nested,
        uuid 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' as u,
        '2020-01-01 00:00:00.000000001'::timestamp_ns as ns,
        '2020-01-01'::timestamp_s as s, '{"a": 1}'::json as j""",
    )
    project.run()
    link.export("it's [1]", TIMES[0])
    link.load("it's [1]")
    assert link.is_equal()


@pytest.mark.quick
@only_duckdb
def test_a_delta_in_format_version_1_still_loads(project, link):
    stored = Path(__file__).parent / "stored" / "cars_format_1.parquet"
    project.write("files/old.parquet", stored.read_bytes())
    link.load("old")
    assert len(project.rows("car", link.mirror)) == 8


@pytest.mark.engines("postgres", "trino")
def test_files_say_that_they_need_duckdb(project, link):
    link.snapshot(1)
    result = project.operation("delta_export", table="m", timestamp_from=TIMES[0], path="x.parquet")
    assert "needs DuckDB" in result.output and "`relation`" in result.output
    body = "select * from {{ highwater.changed_files('*.parquet') }} as files"
    project.model("upsert(deletes='keep')", body, "files", unique_key="id")
    project.refused("changed_files needs DuckDB", flags=["--select", "files"])


def test_an_export_does_not_replace_another_table(project, link):
    link.snapshot(1)
    result = project.operation("delta_export", table="m", timestamp_from=TIMES[0], relation="src")
    assert "is not a delta" in result.output
    assert len(project.rows("car", "src")) == 3


@pytest.mark.parametrize("order", [["empty"], ["typed"], ["empty", "typed"]])
def test_an_empty_column_may_take_its_real_type(project, link, order):
    for name, note, time in [
        ("empty", "cast(null as integer)", TIMES[0]),
        ("typed", "'x'", TIMES[1]),
    ]:
        project.model("history()", f"select 1 as id, {note} as note")
        project.run(as_of=time)
        link.export(name, time)
    link.load(*order)
    link.load("typed" if order == ["empty"] else "empty")
    assert link.is_equal()


def test_a_mirror_that_is_ahead_of_a_restored_primary_is_noticed(project, link):
    link.snapshot(1)
    project.sql("create table backup as select * from m")
    link.snapshot(2)
    link.export("before", TIMES[0])
    link.load("before")
    project.sql("delete from m")
    project.sql("insert into m select * from backup")
    link.snapshot(3)
    link.export("after", TIMES[0])
    result = link.try_load("after")
    assert not result.success and "restored from a backup" in result.output


@only_duckdb
def test_paths_may_be_patterns_and_other_files_are_not_replaced(project, link):
    link.snapshot(1)
    link.export("a", TIMES[0])
    link.load("*")
    assert "there is no file" in link.try_load("b*").output
    duckdb.sql("select 1").write_parquet(str(project.folder / "files/mine.parquet"))
    result = project.operation(
        "delta_export", table="m", timestamp_from=TIMES[0], path="files/mine.parquet"
    )
    assert "is not a delta" in result.output
