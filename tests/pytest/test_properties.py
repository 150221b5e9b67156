"""Seeded random stories against plain Python oracles. `--hypothesis-profile thorough` runs more."""

from datetime import datetime, timedelta
from random import Random

import pytest
from harness import at
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from test_deltas import Link

pytestmark = [pytest.mark.slow, pytest.mark.random]

HOUR = timedelta(hours=1)
FUTURE, ANCIENT = datetime(2099, 1, 1), datetime(1850, 1, 1)
# Hypothesis draws only the seed: left to itself it would spend its few stories on trivial values.
seeds = st.integers(0, 2**32).map(Random)


def age(stamp):
    return stamp or datetime.min


def newest(rows):
    """The newest row of each key, or None if two tie."""
    latest = {row[0]: row for row in sorted(rows, key=lambda row: age(row[2]))}
    has_ties = any(row != latest[row[0]] and row[2] == latest[row[0]][2] for row in rows)
    return None if has_ties else latest


class UpsertOracle:
    """What the documentation promises, with rows as (key, status, stamp)."""

    def __init__(self, deletes):
        self.deletes, self.table, self.gone, self.watermark = deletes, {}, set(), None
        self.absent = set()

    def load(self, source, mode, span=None):
        """Returns the rows read, inserted, updated and deleted, or None for a refusal."""
        returned = [row for row in source if row[0] in self.missed()]
        if any(not self.watermark or not self.in_window(r[2], "window", None) for r in returned):
            mode = "whole"
        rows = [row for row in source if self.in_window(row[2], mode, span)]
        latest = newest(rows)
        if latest is None:
            return None
        live = self.table.keys() - self.gone
        deleted = live - latest.keys() if mode == "whole" and self.deletes != "keep" else set()
        if deleted and not rows:
            return None

        differing = {key for key, row in latest.items() if row != self.table.get(key)}
        is_forced = self.deletes == "hard" and any(
            not self.replaces(latest[key], mode) for key in differing & self.table.keys()
        )
        if is_forced:
            # A mirror that reads an older row takes those keys from the whole source.
            latest = newest([row for row in source if row[0] in differing])
            if latest is None:
                return None

        inserted = latest.keys() - self.table.keys()
        rule = "whole" if is_forced else mode
        updated = {key for key in latest.keys() - inserted if self.replaces(latest[key], rule)}
        self.table |= {key: latest[key] for key in inserted | updated}
        self.gone = (self.gone | deleted) - updated
        if mode == "whole":
            self.absent = (self.absent - inserted - updated) | deleted
        if self.deletes == "hard":
            self.table = {key: row for key, row in self.table.items() if key not in self.gone}
            self.gone = set()
        if mode != "backfill":
            stamps = [row[2] for row in rows] + [self.watermark if mode == "window" else None]
            self.watermark = max((s for s in stamps if s and s != FUTURE), default=None)
        return len(rows), len(inserted), len(updated), len(deleted)

    def missed(self):
        """The keys that a whole read deleted, and that have not come back."""
        return self.absent - (self.table.keys() - self.gone)

    def in_window(self, stamp, mode, span):
        if mode == "backfill":
            return stamp is not None and span[0] <= stamp < span[1]
        return mode == "whole" or None in (stamp, self.watermark) or stamp > self.watermark - HOUR

    def replaces(self, row, mode):
        stored = self.table[row[0]]
        distrusted = mode == "whole" or (stored[2] == FUTURE and mode != "backfill")
        return row[0] in self.gone or (
            row != stored and (distrusted or age(row[2]) >= age(stored[2]))
        )


@pytest.mark.parametrize("deletes", ["hard", "soft", "keep"])
def test_upsert_follows_the_oracle(project, deletes):
    class Story(RuleBasedStateMachine):
        @initialize(chance=seeds)
        def first_build(self, chance):
            project.reset()
            project.upsert(deletes=deletes)
            self.chance, self.clock, self.source = chance, at("12:00"), []
            self.oracle = UpsertOracle(deletes)
            project.source()
            self.check("whole")

        def change_the_source(self):
            pick = self.chance.choice
            for _ in range(self.chance.randrange(5)):
                self.clock += timedelta(minutes=pick([0, 7, 50]))
                key, status = self.chance.randrange(-3, 5) * 200, pick(["a", "b", "", None])
                late = self.clock - timedelta(minutes=pick([20, 60, 300]))
                row = (key, status, pick([*[self.clock] * 4, late, late, None, FUTURE, ANCIENT]))
                others = [old for old in self.source if old[0] != key]
                doubled = self.source + self.source[-1:]
                self.source = pick(
                    [[*others, row], [*others, row], [*self.source, row], doubled, others]
                )
            project.source(*self.source)

        def check(self, mode, *flags, span=None, **variables):
            counts = self.oracle.load(self.source, mode, span)
            if counts is None:
                project.refused(flags=flags, **variables)
                self.source = list({row[0]: row for row in self.source}.values())
                return False
            project.run(*flags, **variables)
            assert project.rows("id, status, at_time") == sorted(self.oracle.table.values())
            if deletes == "soft":
                assert {
                    key for (key,) in project.rows("id", "m where _deleted_at is not null")
                } == self.oracle.gone
            log = project.log()
            assert log.rows_read == log.rows_inserted + log.rows_updated + log.rows_skipped
            assert log.watermark_after == (self.oracle.watermark and str(self.oracle.watermark))
            assert log.counts == counts or (flags and deletes == "hard")
            return True

        @rule()
        def load(self):
            self.change_the_source()
            action = self.chance.choice(["run", "run", "rerun", "backfill", "reconcile", "refresh"])
            if action == "backfill":
                span = (at("08:00"), at("14:00"))
                self.check("backfill", span=span, backfill={"from": span[0], "until": span[1]})
            elif action == "reconcile":
                self.check("whole", reconcile=True)
            elif action == "refresh":
                self.check("whole", "--full-refresh")
            elif self.check("window") and action == "rerun" and self.check("window"):
                assert project.log().written == 0

    run_state_machine_as_test(Story)


def random_feed(chance, partial):
    """Events (key, old key, code, sequence, memo, n), and the table that making them left."""
    table, last, events = {}, {}, []
    for sequence in range(1, 40):
        key, free = chance.randrange(6), [k for k in range(6) if k not in table]
        memo = chance.choice(["a", "b", "c", None])
        if key not in table:
            table[key] = (memo, sequence)
            events.append((key, None, chance.choice("Icr"), sequence, memo, sequence))
        elif chance.random() < 0.25:
            del table[key]
            events.append((key, None, chance.choice("Dd"), sequence, None, None))
        else:
            new_key = chance.choice(free) if free and chance.random() < 0.3 else key
            unchanged = partial and chance.random() < 0.7
            stored_memo, _ = table.pop(key)
            table[new_key] = (stored_memo if unchanged else memo, sequence)
            events.append((new_key, key, "U", sequence, "~" if unchanged else memo, sequence))
        last |= table
    return events, table, last


def feed_table(project, deletes):
    """Each key's sequence and values, and whether it is flagged as deleted."""
    flagged = "_deleted_at is not null" if deletes == "soft" else "false"
    return {key: row for key, *row in project.rows(f"id, seq, memo, n, {flagged}")}


def written(before, after):
    """The rows inserted, updated and deleted, by comparing two states of that table."""
    kept = before.keys() & after.keys()
    flagged = {key for key in kept if after[key][-1] and not before[key][-1]}
    updated = {key for key in kept - flagged if after[key] != before[key]}
    return len(after) - len(kept), len(updated), len(before) - len(kept) + len(flagged)


@pytest.mark.parametrize(("deletes", "partial"), [("hard", False), ("hard", True), ("soft", True)])
def test_a_feed_in_any_order_split_and_replay_ends_in_one_table(project, deletes, partial):
    @given(seeds)
    def story(chance):
        project.reset()
        project.cdc(deletes=deletes, old_key="was", unchanged="~" if partial else None)
        events, table, last = random_feed(chance, partial)
        delivered = events + chance.sample(events, 10)
        chance.shuffle(delivered)
        cuts = [0, *sorted(chance.sample(range(len(delivered)), 3)), len(delivered)]
        columns = (
            "id integer, was integer, op varchar, seq integer, memo varchar, n integer, "
            "arrived timestamp(6)"
        )
        before = {}
        for day, (start, end) in enumerate(zip(cuts, cuts[1:], strict=False), 1):
            project.source(
                *[(*event, at("10:00", day)) for event in delivered[start:end]], columns=columns
            )
            project.run_anyway()
            after = feed_table(project, deletes)
            log = project.log()
            assert log.counts == (end - start, *written(before, after))
            assert log.delete_events == sum(event[2] in "Dd" for event in delivered[start:end])
            before = after
        expected = last if deletes == "soft" else table
        assert project.rows("id, memo, n") == sorted((key, *row) for key, row in expected.items())
        if deletes == "soft":
            assert project.rows("id", "m where _deleted_at is null") == [
                (key,) for key in sorted(table)
            ]

    story()


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_files_in_any_order_and_resent_end_in_one_table(project, extension):
    @given(seeds)
    def story(chance):
        project.reset()
        files = (
            f"highwater.changed_files('files/dt=*/*.{extension}', "
            f"columns={{'id': 'int', 'n': 'int'}})"
        )
        project.model(
            "upsert(version='dt', deletes='keep')",
            f"select * from {{{{ {files} }}}}",
            unique_key="id",
        )
        landed = {}
        for _ in range(5):
            sent = {chance.randrange(1, 7) for _ in range(chance.randrange(3))}
            for day in sent:
                keys = {*landed.get(day, {}), *chance.sample(range(8), 2)}
                landed[day] = {key: chance.randrange(100) for key in keys}
                line = "{},{}\n" if extension == "csv" else '{{"id": {}, "n": {}}}\n'
                text = "id,n\n" * (extension == "csv") + "".join(
                    line.format(*row) for row in landed[day].items()
                )
                project.write(f"files/dt=2020-01-0{day}/sales.{extension}", text)
            project.run()
            assert project.log().rows_read == sum(len(landed[day]) for day in sent)
            expected = {key: n for day in sorted(landed) for key, n in landed[day].items()}
            assert project.rows("id, n") == sorted(expected.items())

    story()


def test_history_and_its_mirror_give_back_every_snapshot(project):
    @given(seeds)
    def story(chance):
        project.reset()
        link = Link(project)
        project.history(key=chance.choice(["id", None]))
        times, snapshots = [at("12:00", day) for day in range(1, 6)], []
        for time in times:
            keys = sorted(chance.sample(range(5), chance.randrange(1, 5)))
            snapshots.append([(key, chance.choice(["a", "b", None])) for key in keys])
            project.source(*snapshots[-1], columns="id integer, status varchar")
            project.run(as_of=time)

        cuts = [times[0], *sorted(chance.sample(times[1:] + [t + HOUR for t in times], 2)), None]
        spans = [*zip(cuts, cuts[1:], strict=False), (chance.choice(times), None)]
        for number, span in enumerate(spans):
            link.export(f"delta{number}", *span)
        order = [f"delta{number}" for number in [*range(len(spans)), chance.randrange(len(spans))]]
        chance.shuffle(order)
        for names in (order[:1], order[1:3], order[3:]):
            output = link.load(*names)
        assert link.is_equal() and "gap" not in output
        for time, snapshot in zip(times, snapshots, strict=True):
            valid = (
                f"from_ts <= timestamp '{time}' and coalesce(until_ts > timestamp '{time}', true)"
            )
            assert project.rows("id, status", f"{link.mirror} where {valid}") == snapshot

    story()
