"""How a CDC load's time and ledger grow with columns, past key changes and past events.

Run it from the root of a clone: python -m benchmarks.growth
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from highwater.runner import run_dbt

from benchmarks.scratch_project import connect, scratch_project

MODEL = """
{{ config(materialized='incremental', unique_key='id') }}
{% call highwater.apply_changes('op', 'seq', 'hard', OPTIONS) %}
    select * from feed
    {% if is_incremental() %} where {{ highwater.since_watermark('seq', lookback=0) }} {% endif %}
{% endcall %}
"""


class Feed:
    """A project with one CDC model, over the table `feed`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, events: str) -> float:
        """Deliver these events alone, and return the seconds that the model took."""
        with connect(self.folder) as db:
            db.execute(f"create or replace table feed as {events}")
        started = time.perf_counter()
        run_dbt(self.folder, ["run"], self.folder).check()
        return time.perf_counter() - started

    def ledger_rows(self) -> int:
        with connect(self.folder) as db:
            return len(db.table("m__highwater_ledger"))


@contextmanager
def feed(options: str) -> Iterator[Feed]:
    with scratch_project({"m": MODEL.replace("OPTIONS", options)}) as folder:
        yield Feed(folder)


def update_seconds(columns: int, options: str) -> float:
    """200 rows of text columns get an update that leaves every other column alone."""

    def events(start: int, odd_value: str) -> str:
        texts = ", ".join(f"{odd_value if n % 2 else 'i::text'} as c{n}" for n in range(columns))
        return f"select i % 200 id, 'U' op, i seq, {texts} from range({start}, {start + 200}) t(i)"

    with feed(options) as project:
        project.load(events(0, "'first'"))
        project.load(events(200, "'~'"))
        return project.load(events(400, "'~'"))


def unrelated_event_seconds(key_changes: int) -> float:
    with feed("unchanged='~', old_key='was'") as project:
        project.load(f"""
            select i + 1 as id, null::bigint as was, 'I' as op, i as seq, 'a' as memo
            from range({key_changes}) t(i)
            union all
            select -i - 1, i + 1, 'U', {key_changes} + i, '~' from range({key_changes}) t(i)
        """)
        one = "select 0::bigint id, null::bigint was, 'U' op, {}::bigint seq, 'b' memo"
        project.load(one.format(3 * key_changes))
        return project.load(one.format(4 * key_changes))


def ledger_rows(events: int) -> int:
    with feed("unchanged='~'") as project:
        project.load(f"""
            select i % 1000 as id, 'U' as op, i as seq, if(i // 1000 % 2 = 0, 'a', '~') as memo
            from range({events}) t(i)
        """)
        return project.ledger_rows()


def main() -> None:
    print("| text columns | seconds with `unchanged` | without |\n|---|---|---|")
    for columns in (50, 100, 200, 400):
        partial, plain = (update_seconds(columns, each) for each in ("unchanged='~'", ""))
        print(f"| {columns} | {partial:.2f} | {plain:.2f} |")

    print("\n| past key changes | seconds for one unrelated event |\n|---|---|")
    for key_changes in (1_000, 1_000_000):
        print(f"| {key_changes:,} | {unrelated_event_seconds(key_changes):.2f} |")

    print("\n| events for 1,000 keys | rows in the ledger |\n|---|---|")
    for events in (10_000, 1_000_000):
        print(f"| {events:,} | {ledger_rows(events):,} |")


if __name__ == "__main__":
    main()
