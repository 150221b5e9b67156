"""Merge the orders with SQLMesh, on the source's clock. Arguments: the step, and midnight."""

import json
import sys
import time
from datetime import datetime, timedelta

from sqlmesh import Context  # type: ignore[import-not-found]

if __name__ == "__main__":
    step, midnight = sys.argv[1], datetime.fromisoformat(sys.argv[2])
    context = Context(paths=".")
    started = time.perf_counter()
    if step == "night-one":
        context.plan(execution_time=midnight, auto_apply=True, no_prompts=True)
    else:
        context.run(execution_time=midnight + timedelta(days=1), skip_janitor=True)
    context.engine_adapter.execute("checkpoint warehouse")
    print(json.dumps({"model_seconds": time.perf_counter() - started}))
