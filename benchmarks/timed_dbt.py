"""dbt's own command line, followed by a line of JSON with the models' time and rows written.

dbt-duckdb checkpoints after the last node, so dbt's timings leave out much of the writing. They
include the compiling of macros: dbt's own, and highwater's too if its plugin is off.
"""

import json
import sys
import time
from typing import Any

from dbt.adapters.duckdb.environments.local import LocalEnvironment
from dbt.cli.main import cli
from dbt.task.base import BaseRunner
from dbt_common.clients.jinja import TemplateCache

Spans = list[tuple[float, float]]


def record(owner: type, name: str) -> Spans:
    """When each later call of a method starts and ends."""
    spans: Spans = []
    method = getattr(owner, name)

    def timed(*args: Any) -> Any:
        started = time.perf_counter()
        result = method(*args)
        spans.append((started, time.perf_counter()))
        return result

    setattr(owner, name, timed)
    return spans


def seconds(spans: Spans) -> float:
    return sum(end - start for start, end in spans)


def main() -> None:
    checkpoints = record(LocalEnvironment, "checkpoint")
    compiles = record(TemplateCache, "get_node_template")
    nodes = record(BaseRunner, "safe_run")
    outcome, success = cli.main(sys.argv[1:], standalone_mode=False)
    if not success:
        sys.exit(1)
    results = [result for result in outcome.results if result.node.resource_type != "operation"]
    start, end = nodes[0][0], nodes[-1][1]
    figures = {
        "model_seconds": sum(node.execution_time for node in results) + seconds(checkpoints),
        "checkpoint_seconds": seconds(checkpoints),
        "macro_seconds": seconds([span for span in compiles if start <= span[0] <= end]),
        "rows_written": results[0].adapter_response.get("rows_affected"),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
