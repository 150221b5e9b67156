"""How long `dbt build` takes, as a whole process, with many models or very many columns.

Run it from the root of a clone: python -m benchmarks.projects
"""

import sys
import time
from pathlib import Path

from benchmarks.scratch_project import connect, scratch_project
from benchmarks.tools import DBT_2, execute

CONFIG = "{{ config(materialized='incremental', unique_key='id') }}"
UPSERT = """
{% call highwater.upsert(version='updated_at', deletes='hard') %}
    select * from src
    {% if is_incremental() %} where {{ highwater.since_watermark('updated_at') }} {% endif %}
{% endcall %}
"""
STOCK = """
select * from src
{% if is_incremental() %} where updated_at > (select max(updated_at) from {{ this }}) {% endif %}
"""
HISTORY = """
{{ config(materialized='incremental') }}
{% call highwater.history(key='id') %} select * from src {% endcall %}
"""


def build_seconds(dbt: str, sql: str, models: int, columns: int) -> list[float]:
    """Of the first build and of an idle one, over a source of 1,000 rows."""
    texts = "".join(f", (i + {n})::text as c{n}" for n in range(columns - 2))
    with scratch_project({f"m{n}": sql for n in range(models)}) as folder:
        with connect(folder) as db:
            db.execute(f"""
                create table src as
                select i as id, timestamp '2024-01-01' + to_minutes(i) as updated_at {texts}
                from range(1000) as serial (i)
            """)
        execute([dbt, "parse"], folder)
        seconds = []
        for _ in range(2):
            started = time.perf_counter()
            execute([dbt, "build"], folder)
            seconds.append(time.perf_counter() - started)
        return seconds


def main() -> None:
    projects = {
        "100 highwater models": (CONFIG + UPSERT, 100, 7),
        "100 stock models": (CONFIG + STOCK, 100, 7),
        "history with 1,500 columns": (HISTORY, 1, 1500),
    }
    print("| project | dbt | first build s | idle build s |\n|---|---|---|---|")
    for version, dbt in enumerate([str(Path(sys.executable).with_name("dbt")), DBT_2], start=1):
        for name, project in projects.items():
            first, idle = build_seconds(dbt, *project)
            print(f"| {name} | {version} | {first:.1f} | {idle:.1f} |")


if __name__ == "__main__":
    main()
