"""Merge the orders with dlt: Arrow batches, a cursor on updated_at and an hour's lag."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dlt  # type: ignore[import-not-found]
import duckdb

STATE = Path("../state").resolve()
CURSOR = dlt.sources.incremental("updated_at", lag=3600)


def orders(cursor: Any = CURSOR) -> Iterator[Any]:
    with duckdb.connect("../source/source.duckdb", read_only=True) as source:
        if cursor.start_value is None:
            source.execute("from orders")
        else:
            source.execute("from orders where updated_at >= ?", [cursor.start_value])
        batches: Any = source.to_arrow_reader()
        yield from batches


if __name__ == "__main__":
    pipeline = dlt.pipeline(
        "bench",
        pipelines_dir=str(STATE / "pipelines"),
        destination=dlt.destinations.duckdb(str(STATE / "warehouse.duckdb")),
        dataset_name="main",
    )
    resource = dlt.resource(orders, primary_key="id", write_disposition="merge")
    started = time.perf_counter()
    pipeline.run(resource)  # closes the database, which checkpoints it
    seconds = time.perf_counter() - started
    rows = pipeline.last_trace.last_normalize_info.row_counts["orders"]
    print(json.dumps({"model_seconds": seconds, "rows_written": rows}))
