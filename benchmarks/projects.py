"""How long `dbt build` takes, as a whole process, with one model, many, or very many columns.

Run it from the root of a clone: python -m benchmarks.projects
"""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.goals import IDLE_PROJECT_SPEEDS
from benchmarks.report import against_goal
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


@dataclass(frozen=True)
class Project:
    name: str
    sql: str
    models: int = 1
    columns: int = 7
    has_package: bool = True
    has_plugin: bool = True


MANY_STOCK = Project("100 stock models", CONFIG + STOCK, models=100, has_package=False)
MANY = Project("100 highwater models", CONFIG + UPSERT, models=100)
MANY_ALONE = Project("the same without the plugin", CONFIG + UPSERT, models=100, has_plugin=False)
PROJECTS = [
    Project("1 stock model", CONFIG + STOCK, has_package=False),
    Project("1 stock model, with the package installed", CONFIG + STOCK),
    Project("1 highwater model", CONFIG + UPSERT),
    MANY_STOCK,
    MANY,
    MANY_ALONE,
    Project("a history of 1,500 columns", HISTORY, columns=1500),
]


def prepare(stack: ExitStack, dbt: str, project: Project) -> Callable[[], float]:
    """Make the project over a source of 1,000 rows, and return a function that times a build."""
    texts = "".join(f", (i + {n})::text as c{n}" for n in range(project.columns - 2))
    models = {f"m{n}": project.sql for n in range(project.models)}
    folder = stack.enter_context(scratch_project(models, project.has_package))
    with connect(folder) as db:
        db.execute(f"""
            create table src as
            select i as id, timestamp '2024-01-01' + to_minutes(i) as updated_at {texts}
            from range(1000) as serial (i)
        """)
    execute([dbt, "parse"], folder)

    def build() -> float:
        started = time.perf_counter()
        execute([dbt, "build"], folder, project.has_plugin)
        return time.perf_counter() - started

    return build


def build_seconds(dbt: str, projects: Sequence[Project]) -> dict[Project, tuple[float, float]]:
    """Of each one's first build, and the median of three idle ones. They take turns."""
    with ExitStack() as stack:
        builds = [prepare(stack, dbt, project) for project in projects]
        rounds = [[build() for build in builds] for _ in range(4)]
    return {
        project: (first, median(idle))
        for project, first, *idle in zip(projects, *rounds, strict=True)
    }


def main() -> None:
    print("| project | dbt | first build s | idle build s | goal | beside stock |")
    print("|---|---|---|---|---|---|")
    for version, dbt in enumerate([str(Path(sys.executable).with_name("dbt")), DBT_2], start=1):
        seconds = build_seconds(dbt, [each for each in PROJECTS if each.has_plugin or version == 1])
        goals = {MANY: IDLE_PROJECT_SPEEDS[version], MANY_ALONE: None}
        for project, (first, idle) in seconds.items():
            speed = seconds[MANY_STOCK][1] / idle
            goal, result = against_goal(speed, goals[project]) if project in goals else ("", "")
            print(f"| {project.name} | {version} | {first:.2f} | {idle:.2f} | {goal} | {result} |")


if __name__ == "__main__":
    main()
