from hashlib import md5

import pytest
from harness import at, from_now

PLAIN = "id integer, status varchar"


def snapshots(project, *days, start=1, columns=PLAIN):
    for day, rows in enumerate(days, start):
        project.source(*rows, columns=columns)
        project.run(as_of=at("12:00", day))


def versions(project, columns="id, status"):
    rows = project.rows(f"from_ts, until_ts, {columns}")
    return [(*row, since.day, until and until.day) for since, until, *row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("key", [pytest.param("id", marks=pytest.mark.core), None])
def test_a_value_that_comes_back_is_a_new_version(project, key):
    project.history(key=key)
    values = zip(["gold", "iron", "gold", "iron"], [None, "x", None, None], strict=True)
    snapshots(project, *[[(1, first), (2, second)] for first, second in values])
    assert sorted(versions(project), key=lambda row: (row[0], row[2])) == [
        *[(1, "gold", 1, 2), (1, "iron", 2, 3), (1, "gold", 3, 4), (1, "iron", 4, None)],
        *[(2, None, 1, 2), (2, "x", 2, 3), (2, None, 3, None)],
    ]
    assert project.log().counts == ((2, 0, 1, 0) if key else (2, 1, 0, 1))
    assert project.test().status == project.test("valid_history").status == "pass"


def test_an_absence_is_a_gap_and_as_of_shows_it(project):
    project.history()
    stays, leaves = (1, "a"), (2, "b")
    snapshots(project, [stays, leaves], [stays], [stays], [stays, leaves])
    assert [row for row in versions(project) if row[0] == 2] == [(2, "b", 1, 2), (2, "b", 4, None)]

    moments = {"11:59": [], "12:00": [stays, leaves]}
    moments = {at(clock): rows for clock, rows in moments.items()} | {at("12:00", 2): [stays]}
    for n, moment in enumerate(moments):
        project.write(
            f"models/at{n}.sql",
            f"select * from {{{{ highwater.as_of(ref('m'), '{moment}') }}}} as past",
        )
    project.run("--exclude", "m")
    assert [project.rows("*", f"at{n}") for n in range(3)] == list(moments.values())


@pytest.mark.parametrize(
    ("key", "twin", "words"), [("id", "b", "one key: (id=1)"), (None, "a", "identical")]
)
def test_rows_that_cannot_be_told_apart_are_refused(project, key, twin, words):
    project.history(key=key)
    project.source((1, "a"), (1, twin), columns=PLAIN)
    project.refused(words)
    project.source((1, "a"))
    project.run()
    project.add((1, twin))
    project.refused(words)


def test_the_past_may_be_repeated_but_not_rewritten(project):
    project.history(key="id")
    snapshots(project, [(1, "a")], [(1, "b")], [(1, "b")])
    before = versions(project)
    snapshots(project, [(1, "a")])
    assert versions(project) == before
    # The third snapshot changed nothing, so only the log knows of it.
    project.refused("disagrees", "id=1", as_of=at("18:00", 2))
    project.refused("disagrees", as_of=at("12:00", 3))
    project.refused("in the future", as_of=from_now(days=1))


def test_a_full_refresh_keeps_history(project):
    project.history(select="*, current_timestamp as loaded", ignore="loaded")
    project.source((1, "a"), columns=PLAIN)
    project.run()
    project.source((1, "b"))
    project.run("--full-refresh")
    project.run()
    assert project.rows("status, until_ts is null") == [("a", False), ("b", True)]

    project.history(select="*, current_timestamp as loaded")
    project.refused("loaded", "ignore")


def test_schema_changes_version_only_rows_whose_values_change(project):
    project.history()
    snapshots(project, [(1, "a"), (2, "b")])
    wide = "note varchar, status varchar, id bigint"
    snapshots(
        project,
        [(None, "a", 1), (None, "b", 2)],
        [("x", "a", 1), (None, "b", 2)],
        start=2,
        columns=wide,
    )
    snapshots(project, [(1, "a"), (2, "b")], start=4)
    assert versions(project, "id, note") == [
        (1, None, 1, 3),
        (2, None, 1, None),
        (1, "x", 3, 4),
        (1, None, 4, None),
    ]
    [(first,), (last,)] = project.rows("checksum", "m where id = 1 and note is null")
    assert first == last


def test_an_ordinary_table_is_not_taken_for_history(project):
    project.sql("create table m as select 1 as id")
    project.source((1, "a"), columns=PLAIN)
    project.history()
    project.refused("no history")


def test_overlapping_versions_fail_the_test(project):
    project.history(key="id")
    snapshots(project, [(1, "a")], [(1, "b")])
    project.sql("update m set until_ts = null")
    assert project.test("valid_history").status == "fail"


@pytest.mark.core
def test_the_stored_checksum_is_the_documented_one_on_every_engine(project, engine):
    binary = {
        "duckdb": "cast('ab' as blob)",
        "postgres": "cast('ab' as bytea)",
        "trino": "to_utf8('ab')",
    }
    values = {
        "a": ("cast(-7 as bigint)", "-7"),
        "b": ("cast(100.50 as decimal(9,4))", "100.5"),
        "c": ("cast(-0.5 as decimal(2,2))", "-0.5"),
        "d": ("cast(100 as decimal(9,2))", "100"),
        "e": ("cast(1.5 as double precision)", "4609434218613702656"),
        "f": ("cast('NaN' as double precision)", "9221120237041090560"),
        "g": ("cast('-0.0' as double precision)", "0"),
        "h": ("true", "true"),
        "i": ("date '2020-01-10'", "2020-01-10"),
        "j": ("cast('2020-01-01 10:00:00.120' as timestamp(6))", "2020-01-01 10:00:00.12"),
        "k": (
            "cast('2020-01-01 12:00:00+02:00' as timestamp with time zone)",
            "2020-01-01 10:00:00",
        ),
        "l": ("cast('10:00:00' as time)", "10:00:00"),
        "m": ("cast('é😀 :' as varchar)", "é😀 :"),
        "n": ("cast('' as varchar)", ""),
        "o": ("cast(null as varchar)", None),
        "p": (
            "cast('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' as uuid)",
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
        ),
        "q": (binary[engine], "6162"),
        "r": ("array[1, 2]", "[1,2]"),
    }
    select = ", ".join(f"{sql} as {name}" for name, (sql, _) in reversed(values.items()))
    project.model("history()", f"select {select}")
    project.run()
    text = "".join(
        f"1:{name}{len(text)}:{text}" for name, (_, text) in values.items() if text is not None
    )
    assert project.rows("checksum") == [(md5(text.encode()).hexdigest(),)]


def test_a_snapshot_is_whole_even_if_its_rows_differ_on_each_read(project):
    project.history(select="*, random() as noise")
    rows = [(n, "a") for n in range(20)]
    snapshots(project, rows, rows)
    assert project.rows(table="m where until_ts is null") == rows


def test_a_changed_type_is_refused_with_no_advice_to_drop_the_history(project):
    project.history(key="id")
    project.source((1, "a", at("10:00")))
    project.run()
    project.history("id, status, id as at_time", key="id")
    result = project.dbt("run")
    assert "alter the table yourself" in result.output and "drop" not in result.output.lower()
