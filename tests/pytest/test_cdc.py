from itertools import permutations

import pytest
from harness import at

FEED = "id integer, op varchar, seq integer, status varchar, arrived timestamp(6)"
PARTIAL = (
    "id integer, was integer, op varchar, seq integer, memo varchar, n integer, "
    "arrived timestamp(6)"
)


def deliver(project, *runs, columns=FEED):
    """Each run's events are alone in the feed: those before have been purged."""
    for day, events in enumerate(runs, 1):
        project.source(*[(*event, at("10:00", day)) for event in events], columns=columns)
        # A run of nothing but late events warns.
        project.run_anyway()


def every_order(events, step=100):
    """Runs of one event for each key, where each key gets the events in another order."""
    orders = list(permutations(events))
    shifted = [[shift(event, n * step) for event in order] for n, order in enumerate(orders)]
    return len(orders), list(zip(*shifted, strict=True))


def shift(event, by):
    keys = event.index(next(value for value in event if isinstance(value, str)))
    return (*[key and key + by for key in event[:keys]], *event[keys:])


@pytest.mark.quick
@pytest.mark.parametrize("deletes", [pytest.param("hard", marks=pytest.mark.core), "soft"])
def test_the_sequence_decides_in_any_order_of_arrival(project, deletes):
    project.cdc(deletes=deletes)
    count, runs = every_order([(8, "I", 98, "tin"), (8, "D", 99, None), (8, "I", 100, "zinc")])
    together = [(9, "c", 100, "zinc"), (9, "d", 99, None), (9, "r", 98, "tin")]
    deliver(project, [*runs[0], *together], *runs[1:])
    assert project.rows("status") == [("zinc",)] * (count + 1)
    assert "op" not in project.columns()


@pytest.mark.parametrize("deletes", [pytest.param("hard", marks=pytest.mark.quick), "soft"])
def test_an_older_event_does_not_revive_a_deleted_key(project, deletes):
    project.cdc(deletes=deletes)
    count, runs = every_order([(9, "I", 50, "first"), (9, "U", 55, "last"), (9, "D", 60, None)])
    deliver(project, *runs)
    project.source((9, "U", 52, "backfilled", at("10:00")))
    project.run(backfill={"from": "2020-01-01", "until": "2020-01-02"})
    project.run("--full-refresh")
    if deletes == "hard":
        assert project.rows() == []
    else:
        assert project.rows("status, _deleted_at is not null") == [("last", True)] * count


def test_a_delete_for_an_unknown_key_leaves_no_row(project):
    project.cdc(deletes="soft")
    deliver(
        project, [(1, "I", 1, "a"), (2, "D", 2, None)], [(1, "D", 3, None), (3, "D", 4, "full")]
    )
    assert project.rows("id, status, _deleted_at is not null") == [(1, "a", True)]
    log = project.log()
    assert (log.counts, log.delete_events, log.rows_skipped) == ((2, 0, 0, 1), 2, 0)


def test_keep_ignores_deletes(project):
    project.cdc(deletes="keep")
    deliver(project, [(1, "I", 1, "a")], [(1, "D", 2, None)])
    assert project.rows() == [(1, "a")]


def test_a_sequence_of_several_columns(project):
    project.cdc(sequence=["seq", "status"])
    deliver(project, [(1, "U", 2, "a"), (1, "U", 1, "z")], [(1, "U", 2, "b")], [(1, "U", 2, "aa")])
    assert project.rows() == [(1, "b")]


@pytest.mark.quick
def test_a_marker_keeps_a_value_and_a_null_clears_it(project):
    project.cdc(unchanged="~")
    columns = PARTIAL.replace("was integer, ", "")
    deliver(project, [(1, "U", 2, "v2", 2), (1, "U", 3, "~", 3)], columns=columns)
    assert project.rows("memo, n") == [("v2", 3)]
    project.add((1, "U", 4, None, 4, at("11:00")), (1, "U", 5, "~", 5, at("11:00")))
    project.run()
    assert project.rows("memo, n") == [(None, 5)]


@pytest.mark.slow
@pytest.mark.core
def test_values_follow_a_row_through_key_changes_in_any_order(project):
    project.cdc(unchanged={"memo": "~", "n": -1}, old_key="was")
    count, runs = every_order(
        [
            (30, None, "I", 1, "v1", 1),
            (31, 30, "U", 2, "~", 2),
            (32, 31, "U", 3, "~", -1),
            (30, None, "I", 4, "reused", 4),
        ]
    )
    deliver(project, *runs, columns=PARTIAL)
    assert (
        project.rows("id % 100, memo, n") == [(30, "reused", 4)] * count + [(32, "v1", 2)] * count
    )


@pytest.mark.quick
def test_a_key_change_moves_the_row(project):
    project.cdc(old_key="was")
    runs = [(30, None, "I", 1, "a", 1)], [(31, 30, "U", 3, "a", 1)], [(30, 30, "U", 2, "late", 1)]
    deliver(project, *runs, columns=PARTIAL)
    assert project.rows("id, memo") == [(31, "a")]


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ((2, "X", 2, "b"), ["means nothing", "operation=X"]),
        ((2, None, 2, "b"), ["means nothing", "operation=NULL"]),
        ((2, "U", None, "b"), ["NULL sequence", "id=2"]),
        ((1, "U", 1, "other"), ["same id and seq", "id=1"]),
        ((1, "D", 1, None), ["same id and seq"]),
    ],
)
def test_a_bad_event_is_refused(project, event, words):
    project.cdc()
    deliver(project, [(1, "I", 1, "a")])
    project.add((*event, at("11:00")))
    project.refused(*words)


@pytest.mark.parametrize("unchanged", [None, "~"])
def test_an_event_delivered_again_is_harmless(project, unchanged):
    project.cdc(unchanged=unchanged)
    deliver(project, [(1, "I", 1, "a"), (2, "D", 2, None)])
    before = project.everything()
    project.add((1, "i", 1, "a", at("10:30")), (2, "D", 2, None, at("10:30")))
    project.run()
    after = project.everything()
    assert [name for name in after if after[name] != before[name]] == ["highwater_load_log"]


def test_rows_outlive_a_purged_feed_and_follow_new_columns(project):
    project.cdc(unchanged="~")
    deliver(project, [(1, "I", 1, "purged"), (2, "I", 2, "a")])
    project.source((2, "U", 3, "~", at("11:00"), "x"), columns=f"{FEED}, note varchar")
    project.run("--full-refresh")
    assert project.rows("id, status, note") == [(1, "purged", None), (2, "a", "x")]


def test_the_table_is_tested_against_the_feed_or_the_source_table(project):
    project.cdc()
    deliver(project, [(1, "I", 1, "a"), (1, "U", 2, "b"), (2, "I", 3, "c"), (2, "D", 4, None)])
    project.source((1, "b"), columns="id integer, status varchar", table="other")
    assert project.test().status == "pass"
    assert project.test(source="source('raw', 'other')").status == "pass"
    project.add((1, "U", 5, "c", at("11:00")))
    assert project.test().status == "fail"


@pytest.mark.parametrize("first", [(1, "I", 5, "a"), (1, "D", 5, None)])
def test_two_events_at_one_place_are_refused_across_runs_too(project, first):
    project.cdc()
    deliver(project, [first])
    project.source((1, "U", 5, "b", at("10:00", day=2)))
    project.refused("applied before", "id=1, seq=5")


def test_a_new_sequence_column_cannot_order_the_deletes_already_kept(project):
    project.cdc()
    deliver(project, [(1, "D", 5, "a")])
    project.cdc(sequence=["status", "seq"])
    project.refused("now has status", "ledger")


@pytest.mark.engines("duckdb", "postgres")
def test_the_marker_is_known_in_json_list_and_binary_columns(project, engine):
    project.cdc(unchanged="~")
    columns = "id integer, op varchar, seq integer, j json, l varchar[], b bytea, arrived timestamp"
    listed = "[{}]" if engine == "duckdb" else "{{{}}}"
    runs = (
        [(1, "c", 1, "[1]", listed.format("x"), "x")],
        [(1, "u", 2, '"~"', listed.format("~"), "~")],
    )
    deliver(project, *runs, columns=columns)
    assert project.rows("seq, j::text, l, b = 'x'") == [(2, "[1]", ["x"], True)]


def test_a_value_survives_a_long_chain_of_key_changes(project):
    project.cdc(unchanged="~", old_key="was")
    moves = [(n + 1, n, "U", n + 1, "~", n) for n in range(1, 40)]
    deliver(project, moves, [(1, None, "I", 1, "first", 0)], columns=PARTIAL)
    assert project.rows("id, memo") == [(40, "first")]


def test_the_ledger_of_a_dropped_table_is_not_trusted(project):
    project.cdc()
    deliver(project, [(1, "D", 9, None), (2, "D", 9, None)])
    project.sql("drop table m")
    # A new feed, whose sequence starts again.
    deliver(project, [(1, "I", 1, "a")], [(2, "I", 2, "b")])
    assert project.rows() == [(1, "a"), (2, "b")]


def test_a_lost_ledger_is_refused_until_it_is_made_again(project):
    project.cdc()
    deliver(project, [(1, "I", 1, "a"), (2, "D", 9, None)])
    project.sql("drop table m__highwater_ledger")
    project.add((2, "U", 5, "revived", at("11:00")))
    project.refused("ledger", "is gone", "(_hw_kind integer)")
    project.sql("create table m__highwater_ledger (_hw_kind integer)")
    project.run(reconcile=True)
    assert project.rows() == [(1, "a")]


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("stored_name", [None, "ü" * 28 + "__highw"])
def test_the_ledger_of_a_table_with_a_long_name_is_found(project, stored_name):
    name = "ü" * 28
    body = "select * from {{ source('raw', 'src') }}" + project.filter("'arrived'")
    writer = "apply_changes('op', 'seq', 'hard')"
    project.model(writer, body, unique_key="id", alias=name, incremental_strategy=None)
    deliver(project, [(2, "D", 9, None)])
    if stored_name:
        [ledger] = [table for table in project.tables() if table.endswith("_ledger")]
        project.sql(f'alter table "{ledger}" rename to "{stored_name}"')
    deliver(project, [(1, "I", 1, "a"), (2, "U", 5, "revived")])
    assert project.rows(table=name) == [(1, "a")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deletes", "unchanged"), [pytest.param("hard", None, marks=pytest.mark.core), ("soft", "~")]
)
def test_a_truncate_deletes_every_earlier_row_whenever_it_arrives(project, deletes, unchanged):
    project.cdc(deletes=deletes, unchanged=unchanged)
    current = "m where _deleted_at is null" if deletes == "soft" else "m"
    before = [(1, "I", 1, "old"), (2, "I", 2, "old"), (3, "I", 11, "after")]
    deliver(project, before, [(None, "T", 10, None), (2, "I", 12, "again")])
    assert project.rows(table=current) == [(2, "again"), (3, "after")]
    assert project.log().counts == (2, 0, 1, 1)

    late = [(4, "I", 3, "late"), (5, "I", 13, "new"), (None, "truncate", 2, None)]
    project.source(*[(*event, at("10:00", 3)) for event in late])
    project.run()
    assert project.rows("id", current) == [(2,), (3,), (5,)]


def test_the_test_against_a_feed_knows_of_truncates(project):
    project.cdc()
    deliver(project, [(1, "I", 1, "old"), (None, "t", 2, None), (2, "I", 3, "new")])
    assert (project.rows(), project.test().status) == ([(2, "new")], "pass")


def test_a_sequence_that_starts_again_is_told_from_repeats(project):
    project.cdc()
    deliver(project, [(1, "I", 100, "a"), (1, "U", 101, "b")])
    assert "older than" not in project.run()
    project.add((1, "U", 101, "b", at("10:10")), (1, "U", 1, "after failover", at("10:20")))
    result = project.dbt("run", "--warn-error")
    assert not result.success and "started again" in result.output
    assert "skipped 1 new event older than the stored row" in result.output
    assert project.log().watermark_after == "2020-01-01 10:20:00"


@pytest.mark.engines("duckdb", "postgres")
def test_debeziums_marker_is_never_stored_as_data(project, engine):
    marker = "__debezium_unavailable_value"
    codes = ", ".join(map(str, marker.encode()))
    if engine == "duckdb":
        kinds, real = "integer[], map(varchar, varchar)", ("[1]", "{a=b}")
        marked = (f"[{codes}]", f"{{{marker}={marker}}}")
    else:
        kinds, real = "integer[], jsonb", ("{1}", '{"a": "b"}')
        marked = (f"{{{codes}}}", f'{{"{marker}": "{marker}"}}')
    listed, mapped = kinds.split(", ", 1)
    columns = f"id integer, op varchar, seq integer, l {listed}, p {mapped}, arrived timestamp"

    project.cdc()
    deliver(project, [(1, "c", 1, *real)], columns=columns)
    project.add((1, "u", 2, marked[0], real[1], at("11:00")), (1, "u", 3, *marked, at("11:00")))
    project.refused("Debezium", f"unchanged='{marker}'", "id=1, seq=2")
    project.cdc(unchanged=marker)
    project.run()
    assert project.rows("seq, l, p") == [(3, [1], {"a": "b"})]


def test_the_ledger_keeps_only_the_events_that_a_row_takes_values_from(project):
    project.cdc(unchanged="~")
    updates = [(1, "U", seq, "~" if seq > 20 else f"v{seq}") for seq in range(2, 40)]
    deliver(project, [(1, "I", 1, "a"), (2, "I", 1, "secret")], updates, [(2, "D", 50, None)])
    assert project.rows("id, seq", "m__highwater_ledger") == [(1, 20), (1, 39), (2, 50)]
    project.add((1, "U", 19, "too old", at("11:00", 3)), (1, "U", 40, "~", at("11:00", 3)))
    project.run()
    assert project.rows() == [(1, "v20")]


def test_with_old_key_the_ledger_keeps_spent_events_for_30_days(project):
    project.cdc(unchanged="~", old_key="was")
    deliver(project, [(1, None, "U", seq, f"v{seq}", 0) for seq in (1, 3, 5)], columns=PARTIAL)
    project.source((2, 1, "U", 2, "~", 0, at("11:00")))
    project.run()
    assert project.rows("id, memo") == [(1, "v5"), (2, "v1")]
    project.age_log(days=31)
    project.run()
    assert project.rows("id, seq", "m__highwater_ledger") == [(1, 1), (1, 2), (1, 5), (2, 2)]


def test_a_late_truncate_also_clears_the_values_from_before_it(project):
    project.cdc(unchanged="~")
    deliver(project, [(1, "I", 1, "x"), (1, "U", 3, "~")], [(None, "T", 2, None)])
    assert project.rows() == [(1, None)]


def test_two_events_at_one_place_are_refused_where_values_may_be_marked(project):
    project.cdc(unchanged="~")
    deliver(project, [(1, "I", 1, "x")])
    project.source((1, "I", 1, "y", at("10:00", day=2)))
    project.refused("applied before")
