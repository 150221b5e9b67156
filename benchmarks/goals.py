"""The goals, and the default run, which measures each of them."""

from dataclasses import dataclass

from benchmarks import plan
from benchmarks.plan import LARGE, MEDIUM, SMALL, Contender, Race


@dataclass(frozen=True)
class Goal:
    """How many times as fast as the fastest of `theirs` `ours` should be.

    A ratio with no `speed` is only published. On dbt 2, that is where a worthwhile goal would need
    less time than a process takes to load the package.
    """

    work: str
    ours: Contender
    theirs: tuple[Contender, ...]
    speed: float | None
    figure: str = "model_seconds"
    rows: int = LARGE
    shape: str = "narrow"
    batch: str = ""
    engine: str = "duckdb"

    @property
    def race(self) -> Race:
        contenders = (self.ours, *self.theirs)
        return plan.race(self.work, self.rows, self.shape, self.batch, contenders, self.engine)


def _day_two_goals() -> list[Goal]:
    load, build = plan.on_dbt_2(plan.HIGHWATER, plan.HIGHWATER_BUILD)
    refresh, peers = plan.on_dbt_2(plan.REFRESH), (plan.DLT, plan.SQLMESH)
    return [
        Goal("day-two", plan.HIGHWATER, (plan.REFRESH,), 1.5, rows=MEDIUM),
        Goal("day-two", plan.HIGHWATER, (plan.REFRESH,), 5),
        Goal("day-two", plan.HIGHWATER, (plan.MERGE,), 2),
        Goal("day-two", plan.HIGHWATER, peers, None, "process_seconds"),
        Goal("day-two", plan.HIGHWATER_ALONE, (plan.REFRESH,), None, rows=MEDIUM),
        Goal("day-two", plan.HIGHWATER_ALONE, (plan.REFRESH,), None),
        Goal("day-two", load, peers, 2.5, "process_seconds", MEDIUM),
        Goal("day-two", load, peers, 2.5, "process_seconds"),
        Goal("day-two", build, peers, 1.5, "process_seconds", MEDIUM),
        Goal("day-two", build, peers, 1.5, "process_seconds"),
        Goal("day-two", load, refresh, None, rows=MEDIUM),
        Goal("day-two", load, refresh, None),
        Goal("day-two", load, refresh, 15, shape="wide"),
        Goal("day-two", load, plan.on_dbt_2(plan.MERGE), None),
        Goal("day-two", load, plan.on_dbt_2(plan.DELETE_INSERT), None),
        Goal("day-two", load, refresh, 1, batch="10%"),
        Goal("day-two", plan.HIGHWATER, (plan.REFRESH,), 4, rows=MEDIUM, engine="postgres"),
        Goal("day-two", plan.HIGHWATER, (plan.MERGE,), 0.4, rows=MEDIUM, engine="trino"),
    ]


def _on_each_dbt(
    work: str, ours: Contender, theirs: Contender, speeds: tuple[float, float | None]
) -> list[Goal]:
    first, second = plan.on_both(ours)
    return [
        Goal(work, first, (theirs,), speeds[0]),
        Goal(work, second, plan.on_dbt_2(theirs), speeds[1]),
    ]


def _on_dbt_2(
    work: str, ours: Contender, theirs: Contender, speed: float | None, shape: str
) -> Goal:
    return Goal(work, plan.on_dbt_2(ours)[0], plan.on_dbt_2(theirs), speed, shape=shape)


GOALS = [
    *_day_two_goals(),
    *_on_each_dbt("marts", plan.HIGHWATER_MARTS, plan.REBUILD, (10, None)),
    *_on_each_dbt("first-load", plan.HIGHWATER, plan.STOCK, (0.85, 0.9)),
    *_on_each_dbt("full-refresh", plan.HIGHWATER_REFRESH, plan.REFRESH, (0.9, 0.9)),
    *_on_each_dbt("costly", plan.HIGHWATER_COSTLY, plan.STOCK_COSTLY, (0.9, 0.9)),
    *_on_each_dbt("history", plan.HIGHWATER_HISTORY, plan.SNAPSHOT_CHECK, (5.5, 6)),
    *_on_each_dbt("test", plan.HIGHWATER_TEST, plan.EXCEPT, (9, None)),
    *_on_each_dbt("cdc", plan.HIGHWATER_EVENTS, plan.DEDUPE, (1.5, 2)),
    _on_dbt_2("history", plan.HIGHWATER_HISTORY, plan.SNAPSHOT_CHECK, 6, "hashed"),
    _on_dbt_2("test", plan.HIGHWATER_TEST, plan.EXCEPT, 8, "hashed"),
    _on_dbt_2("reconcile", plan.HIGHWATER_RECONCILE, plan.REFRESH, 2.5, "narrow"),
    _on_dbt_2("files", plan.HIGHWATER_FILES, plan.REREAD, None, "narrow"),
    Goal("test", plan.HIGHWATER_TEST, (plan.EXCEPT,), 2, rows=MEDIUM, engine="postgres"),
]

# An idle project of 100 models beside one of stock models, by dbt's version; see projects.py.
IDLE_PROJECT_SPEEDS = {1: 0.7, 2: 0.35}


def default_races() -> list[Race]:
    """The chart's, the goals', and those that show how marts do with more changes."""
    charted = (*plan.on_both(plan.HIGHWATER), *plan.on_dbt_2(plan.MERGE, plan.REFRESH))
    charted += (plan.DLT, plan.SQLMESH)
    marts = plan.on_dbt_2(plan.HIGHWATER_MARTS, plan.REBUILD)
    on_postgres = (plan.HIGHWATER, plan.MERGE, plan.REFRESH)
    return [
        *(plan.race("day-two", rows, only=charted) for rows in (SMALL, MEDIUM, LARGE)),
        *(goal.race for goal in GOALS),
        *(plan.race("marts", batch=batch, only=marts) for batch in ("2000", "20000", "10%")),
        plan.race("day-two", MEDIUM, only=on_postgres, engine="postgres"),
        plan.race("marts", MEDIUM, engine="postgres"),
    ]
