"""dbt's own command line, followed by a line of JSON with the model's time and rows written.

dbt-duckdb checkpoints after the last node, so dbt's timings leave out much of the writing.
"""

import json
import sys
import time

from dbt.adapters.duckdb.environments.local import LocalEnvironment
from dbt.cli.main import cli


def main() -> None:
    checkpoints: list[float] = []
    checkpoint = LocalEnvironment.checkpoint

    def timed_checkpoint(environment: LocalEnvironment) -> None:
        started = time.perf_counter()
        checkpoint(environment)  # type: ignore[no-untyped-call]
        checkpoints.append(time.perf_counter() - started)

    LocalEnvironment.checkpoint = timed_checkpoint  # type: ignore[method-assign]
    outcome, success = cli.main(sys.argv[1:], standalone_mode=False)
    if not success:
        sys.exit(1)
    (node,) = (result for result in outcome.results if result.node.resource_type != "operation")
    figures = {
        "model_seconds": node.execution_time + sum(checkpoints),
        "checkpoint_seconds": sum(checkpoints),
        "rows_written": node.adapter_response.get("rows_affected"),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
