"""The whole story, on a newly generated shop: `highwater demo`."""

import gc
import json
import re
import shlex
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.text import Text

from highwater.compare import measure_loads, show_comparison
from highwater.runner import run_dbt
from highwater.shop.generator import generate, next_day

WORTH_SHOWING = re.compile(r"highwater: |Done\. ")


def tell_story(project: Path, rows: int, seed: int) -> None:
    gc.set_threshold(100_000)  # or a fifth of dbt's time goes to the collector
    story = _Story(project, Console(highlight=False, markup=False, emoji=False, soft_wrap=True))

    story.chapter("Night one: load everything")
    story.command(["highwater", "generate"])
    story.say(generate(project, rows, seed))
    # The comparison has a project of its own, so another core can work on it meanwhile.
    other_core = ProcessPoolExecutor(1, get_context("spawn"))
    comparison = other_core.submit(measure_loads, rows, seed)
    other_core.shutdown(wait=False)
    story.dbt("build")

    story.chapter("Day two: read little, and write only what changed")
    story.next_day()
    story.dbt("build")

    story.chapter("Nothing has changed, so nothing is written")
    story.dbt("run", "--select", "orders")

    story.chapter("Why the lookback: day two, loaded in three ways")
    story.command(["highwater", "compare"])
    show_comparison(rows, seed, comparison.result())

    story.chapter("Day three: a watermark cannot see deletes, but the test can")
    story.next_day()
    story.dbt("build")

    story.chapter("A reconcile settles them, and they leave every mart")
    story.dbt("run", "--select", "orders", "--vars", "{highwater_reconcile: true}")
    story.dbt("run", "--select", "marts")
    story.dbt("test", "--warn-error")

    story.chapter("Carry the customers' history to another database")
    story.mirror("customers_history")

    story.chapter("Next")
    story.say("`highwater report` draws the load log.")
    story.say("`dbt docs generate && dbt docs serve`, or `make docs`, shows the lineage.")


class _Story:
    def __init__(self, project: Path, console: Console) -> None:
        self.project = project
        self.console = console

    def chapter(self, title: str) -> None:
        self.console.print()
        self.console.rule(Text(title, style="bold"), align="left")

    def command(self, words: list[str]) -> None:
        self.console.print(f"$ {shlex.join(words)}", style="cyan")

    def say(self, text: str) -> None:
        self.console.print(text)

    def next_day(self) -> None:
        self.command(["highwater", "next-day"])
        self.say(next_day(self.project))

    def dbt(self, *args: str) -> None:
        """Run dbt, showing each load's own line and the totals."""
        self.command(["dbt", *args])
        if "--vars" in args:
            # Other vars would discard dbt's parse cache, which the next command needs.
            args += ("--target-path", "target/with_vars")
        with self.console.status("dbt is running"):
            run_dbt(self.project, args, self.project, self._show).check()

    def mirror(self, table: str) -> None:
        with TemporaryDirectory() as folder:
            delta = str(Path(folder, "delta.parquet"))
            export = {"table": table, "timestamp_from": "2000-01-01", "path": delta}
            self.dbt("run-operation", "highwater.delta_export", "--args", json.dumps(export))
            load = json.dumps({"table": table, "paths": [delta]})
            self.dbt("run-operation", "highwater.delta_load", "--args", load, "--target", "mirror")
        self.dbt("test", "--select", f"{table}_is_valid", "--target", "mirror")

    def _show(self, message: str) -> None:
        if WORTH_SHOWING.search(message):
            self.say(message)
