"""What is timed: the works and their contenders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from benchmarks.data import MIDNIGHT, ONE_FILE, Dataset

SMALL, MEDIUM, LARGE, HUGE = 10_000, 1_000_000, 10_000_000, 100_000_000
DBT_TOOLS = ("highwater", "stock")
TOOLS = (*DBT_TOOLS, "dlt", "sqlmesh")
ENGINES = ("duckdb", "postgres", "trino")


@dataclass(frozen=True)
class Contender:
    """One way to do a work, with the project in contenders/<tool>."""

    name: str
    tool: str
    model: str = "orders"
    command: str = "run"
    vars: str = "{}"
    closed_by: str = ""  # in a history table, the column that is NULL while a version is current
    written: str = ""  # a query for the rows written, where the tool does not report them
    parents: str = ""  # models that are loaded first, untimed
    dbt: int = 1
    has_plugin: bool = True


def on_dbt_2(*contenders: Contender) -> tuple[Contender, ...]:
    return tuple(replace(each, name=f"{each.name}, dbt 2", dbt=2) for each in contenders)


def on_both(*contenders: Contender) -> tuple[Contender, ...]:
    return contenders + on_dbt_2(*contenders)


LOGGED = """
    select cast(sum(rows_inserted + rows_updated + rows_deleted) as bigint) from highwater_load_log
    group by invocation_id order by max(finished_at) desc limit 1
"""
# SQLMesh merges every row of the intervals that it processes.
LAST_INTERVALS = f"""
    select count(*) from source.orders where updated_at >= timestamp '{MIDNIGHT}' - interval 1 hour
"""
THREE_DAYS = "{lookback: 3 days}"

HIGHWATER = Contender("highwater", "highwater", written=LOGGED)
HIGHWATER_ALONE = replace(HIGHWATER, name="highwater without the plugin", has_plugin=False)
HIGHWATER_3_DAYS = replace(HIGHWATER, name="highwater, 3-day lookback", vars=THREE_DAYS)
HIGHWATER_REFRESH = replace(HIGHWATER, command="run --full-refresh")
HIGHWATER_RECONCILE = replace(HIGHWATER, vars="{highwater_reconcile: true}")
HIGHWATER_EVENTS = replace(HIGHWATER, model="orders_from_events")
HIGHWATER_FILES = replace(HIGHWATER, model="orders_from_files")
HIGHWATER_HISTORY = Contender("highwater", "highwater", "orders_history", closed_by="until_ts")
HIGHWATER_BUILD = replace(HIGHWATER, name="highwater with matches_source", command="build")
HIGHWATER_MARTS = replace(HIGHWATER, model="marts", parents="orders customers products")
HIGHWATER_COSTLY = replace(HIGHWATER, model="orders_costly")
HIGHWATER_TEST = Contender("highwater", "highwater", command="test")

STOCK = Contender("stock", "stock")
STOCK_COSTLY = replace(STOCK, model="orders_costly")
MERGE = Contender("stock merge", "stock")
MERGE_3_DAYS = Contender("stock merge, 3-day lookback", "stock", vars=THREE_DAYS)
DELETE_INSERT = Contender("stock delete+insert", "stock", vars="{strategy: delete+insert}")
REFRESH = Contender("stock full refresh", "stock", command="run --full-refresh")
REBUILD = Contender("stock tables", "stock", "marts", parents=HIGHWATER_MARTS.parents)
DEDUPE = Contender("stock dedupe and merge", "stock", "orders_from_events")
REREAD = Contender("stock 3-day re-read", "stock", "orders_from_files")
EXCEPT = Contender("two-way EXCEPT", "stock", command="test")
SNAPSHOT_CHECK, SNAPSHOT_TIMESTAMP = (
    Contender(
        f"dbt snapshot, {by}", "stock", f"orders_by_{by}", "snapshot", closed_by="dbt_valid_to"
    )
    for by in ("check", "timestamp")
)
DLT = Contender("dlt", "dlt")
SQLMESH = Contender("SQLMesh", "sqlmesh", written=LAST_INTERVALS)


@dataclass(frozen=True)
class Work:
    title: str
    contenders: tuple[Contender, ...]
    batch: str = "200"
    deletes: bool = False
    events: bool = False
    files: int = 0
    marts: bool = False
    starts_empty: bool = False


WORKS = {
    "day-two": Work(
        "Day-two load, with a 1-hour lookback unless it says otherwise",
        (
            *on_both(HIGHWATER, MERGE, DELETE_INSERT, REFRESH),
            *on_dbt_2(HIGHWATER_BUILD, HIGHWATER_3_DAYS, MERGE_3_DAYS),
            HIGHWATER_ALONE,
            DLT,
            SQLMESH,
        ),
    ),
    "marts": Work(
        "Four marts: a join, daily totals, totals by customer and window functions",
        on_both(HIGHWATER_MARTS, REBUILD),
        marts=True,
    ),
    "first-load": Work("First load", on_both(HIGHWATER, STOCK), batch="", starts_empty=True),
    "costly": Work(
        "First load of a costly SELECT",
        on_both(HIGHWATER_COSTLY, STOCK_COSTLY),
        batch="",
        starts_empty=True,
    ),
    "full-refresh": Work("Full refresh", on_both(HIGHWATER_REFRESH, REFRESH), deletes=True),
    "reconcile": Work("Reconcile", on_both(HIGHWATER_RECONCILE, REFRESH), deletes=True),
    "test": Work(
        "Testing that the target equals the source", on_both(HIGHWATER_TEST, EXCEPT), batch=""
    ),
    "history": Work(
        "History, with hard deletes",
        on_both(HIGHWATER_HISTORY, SNAPSHOT_CHECK, SNAPSHOT_TIMESTAMP),
        deletes=True,
    ),
    "cdc": Work(
        "CDC batch", on_both(HIGHWATER_EVENTS, DEDUPE), batch="1%", deletes=True, events=True
    ),
    "files": Work(
        "One new file among 1,000", on_both(HIGHWATER_FILES, REREAD), ONE_FILE, files=1_000
    ),
    "many-files": Work(
        "One new file among 10,000", on_both(HIGHWATER_FILES, REREAD), ONE_FILE, files=10_000
    ),
}
SERVER_WORKS = {"postgres": ("day-two", "test", "marts"), "trino": ("day-two",)}
HUGE_WORKS = ("first-load", "day-two", "reconcile", "test", "marts")


@dataclass(frozen=True)
class Race:
    """Contenders that take turns at one work on one dataset."""

    work: str
    data: Dataset
    contenders: tuple[Contender, ...]
    repeats: int
    engine: str

    @property
    def target(self) -> str:
        """The target in contenders/shared/profiles.yml."""
        capped = self.engine == "duckdb" and self.data.rows >= HUGE
        return "duckdb_4gb" if capped else self.engine


def race(
    name: str,
    rows: int = LARGE,
    shape: str = "narrow",
    batch: str = "",
    only: Sequence[Contender] = (),
    engine: str = "duckdb",
) -> Race:
    work = WORKS[name]
    if not batch or work.batch in ("", ONE_FILE):
        batch = work.batch
    contenders = tuple(only or work.contenders)
    if engine != "duckdb":
        contenders = tuple(each for each in contenders if each.tool in DBT_TOOLS and each.dbt == 1)
    repeats = 3
    if rows >= HUGE:
        contenders, repeats = on_both(contenders[0]), 1
    data = Dataset(rows, shape, batch, work.deletes, work.events, work.files, work.marts)
    return Race(name, data, contenders, repeats, engine)
