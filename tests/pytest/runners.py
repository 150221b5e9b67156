"""Two ways to run dbt: version 1 in this process, or any version as a command."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from highwater.runner import run_dbt


@dataclass(frozen=True)
class Outcome:
    """What a dbt command printed, and each node's `status` and `message` by its name."""

    success: bool
    output: str
    nodes: dict


class InProcess:
    """Spares each run dbt 1's seconds of start-up."""

    is_dbt_2 = False
    executable = str(Path(sys.executable).with_name("dbt"))

    def run(self, folder, args, target_path="target"):
        flags = ["--log-level-file", "none", "--target-path", target_path]
        if args[0] not in ("docs", "compile") and "--write-json" not in args:
            flags.append("--no-write-json")
        run = self._invoke(folder, [*args, *flags])
        nodes = {
            result.node.name: SimpleNamespace(status=str(result.status), message=result.message)
            for result in run.results
            if hasattr(result, "node") and result.node.resource_type != "operation"
        }
        return Outcome(run.success, run.output, nodes)

    def show(self, folder, model):
        [shown] = self._invoke(folder, ["show", "--select", model]).check().results
        return [row.dict() for row in shown.agate_table]

    @staticmethod
    def _invoke(folder, args):
        # dbt inspects its call stack on every run, which under pytest's takes longer than the run.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(run_dbt, folder, args, folder).result()


def node_name(unique_id):
    """A unit test's id has its model's name before its own. A data test's has a hash after it."""
    parts = unique_id.split(".")
    return parts[-1] if parts[0] == "unit_test" else parts[2]


class Command:
    """Each run is a process of its own, as a user's is."""

    def __init__(self, executable, is_dbt_2):
        self.executable = executable
        self.is_dbt_2 = is_dbt_2

    def run(self, folder, args, target_path="target"):
        results = folder / target_path / "run_results.json"
        if args[0] != "retry":
            results.unlink(missing_ok=True)
        done = subprocess.run(
            [self.executable, *args, "--target-path", target_path],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        nodes = {
            node_name(result["unique_id"]): SimpleNamespace(
                status=result["status"], message=result["message"]
            )
            for result in (json.loads(results.read_text())["results"] if results.exists() else [])
            if result["unique_id"].startswith(("model.", "test.", "unit_test."))
        }
        return Outcome(done.returncode == 0, done.stdout, nodes)

    def show(self, folder, model):
        shown = self.run(folder, ["show", "--select", model, "--output", "json"])
        assert shown.success, shown.output
        [rows] = [line for line in shown.output.splitlines() if line.startswith(("[{", "[]"))]
        return json.loads(rows)
