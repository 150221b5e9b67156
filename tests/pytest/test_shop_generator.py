"""`highwater generate` and `next-day`: exact, repeatable, and careful with what is not theirs."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from highwater.cli import main
from highwater.runner import run_dbt
from highwater.shop.ownership import SOURCE_TABLES
from highwater.template import copy_project

SOURCE, WAREHOUSE = "data/source.duckdb", "data/warehouse.duckdb"
SMALL = ["--rows", "1000"]


@pytest.fixture(autouse=True)
def in_a_new_shop(tmp_path, monkeypatch):
    copy_project(tmp_path / "Jo's shop")
    monkeypatch.chdir(tmp_path / "Jo's shop")


def highwater(*args):
    assert main(args) == 0


def query(database, sql):
    Path(database).parent.mkdir(exist_ok=True)
    with duckdb.connect(database) as db:
        return db.execute(sql).fetchall()


def count(rows):
    return query(SOURCE, f"select count(*) from {rows}")[0][0]


def files():
    return {path: path.read_bytes() for path in Path("data").rglob("*") if path.is_file()}


@contextmanager
def held_by_another_process(database):
    code = (
        "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", code, database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield


@pytest.mark.parametrize("seed", [0, -7, 10**30])
def test_day_two_has_the_same_counts_for_any_seed(seed):
    last_hour, day_two = "updated_at > '2024-06-30 23:00'", "updated_at > '2024-07-01'"
    highwater("generate", f"--seed={seed}")
    assert count("orders") == 1_000_000
    assert count(f"orders where {last_hour}") == 1_389
    assert count(f"orders where {day_two}") == 0

    highwater("next-day")
    assert count("orders") == 1_000_050
    assert count(f"orders where {last_hour}") == 1_588
    assert count(f"orders where {day_two}") == 199
    assert count(f"orders where {day_two} and order_id <= 1000000") == 150
    assert count("orders where updated_at = '2024-06-30 23:40' and order_id > 1000000") == 1


def test_a_seed_always_gives_the_same_shop_and_another_seed_another():
    def shop(seed):
        highwater("generate", *SMALL, "--seed", seed)
        highwater("next-day")
        highwater("next-day")
        tables = [*sorted(SOURCE_TABLES), "'data/landing/sales/*/*.parquet'"]
        return [query(SOURCE, f"from {table} order by all") for table in tables]

    first, other, again = shop("1"), shop("2"), shop("1")
    assert first == again
    assert all(table != other_table for table, other_table in zip(first, other, strict=True))


def test_the_smallest_shop_runs_on_and_its_feed_adds_up_to_its_customers():
    highwater("generate", "--rows", "200")
    for _ in range(8):
        highwater("next-day")
    assert count("orders") == 200 + 8 * 50 - 7 * 10
    assert count("customer_changes") > count("(select distinct change_seq from customer_changes)")

    def replay(order):
        latest = f"row_number() over (partition by customer_id order by {order} desc) = 1"
        columns = "customer_id, customer_name, email, city, tier"
        events = f"(from customer_changes qualify {latest})"
        return query(SOURCE, f"select {columns} from {events} where op <> 'D' order by all")

    assert replay("change_seq") == query(SOURCE, "from customers order by all")
    assert replay("arrived_at") != replay("change_seq")


def test_a_sales_file_and_a_payment_come_a_day_late():
    gap = "payments where order_id = 997"
    late_file = Path("data/landing/sales/dt=2024-06-26/till_harbour.parquet")
    highwater("generate", *SMALL)
    assert (count(gap), late_file.exists()) == (0, False)
    highwater("next-day")
    assert (count(gap), late_file.exists()) == (1, True)


@pytest.mark.parametrize(
    ("generated", "database", "tables"),
    [
        (False, SOURCE, ["orders"]),
        (False, WAREHOUSE, ["orders", "highwater_load_log"]),
        (True, SOURCE, ["invoices"]),
        (True, WAREHOUSE, ["orders"]),
        (True, WAREHOUSE, ["stg_shop__orders", "highwater_load_log", "invoices"]),
        (True, "data/mirror.duckdb", ["highwater_load_log", "invoices"]),
    ],
)
def test_generate_leaves_a_database_that_it_cannot_tell_is_its_own(
    generated, database, tables, capsys
):
    if generated:
        highwater("generate", *SMALL)
    for table in tables:
        query(database, f"create table {table} as select 1 as id")
    before = files()
    assert main(["generate", *SMALL]) == 1
    assert f"Nothing was changed: {database}" in capsys.readouterr().err
    assert files() == before


def test_generate_leaves_a_file_that_is_no_database(capsys):
    Path("data").mkdir()
    Path(WAREHOUSE).write_text("notes")
    assert main(["generate", *SMALL]) == 1
    assert "cannot be opened" in capsys.readouterr().err
    assert files() == {Path(WAREHOUSE): b"notes"}


def test_generate_removes_only_its_own_sales_files():
    highwater("generate", *SMALL)
    highwater("next-day")
    mine = Path("data/landing/sales/dt=2024-07-01/mine.parquet")
    mine.touch()
    highwater("generate", *SMALL)
    assert list(mine.parent.iterdir()) == [mine]


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["next-day"], "Run `highwater generate` first"),
        (["generate", "--rows", "-1"], "--rows must be from 200"),
        (["generate", "--project-dir", "models"], "highwater init DIR"),
        (["init", "."], "Nothing was copied"),
        (["init", "profiles.yml"], "Nothing was copied"),
    ],
)
def test_a_mistake_gets_advice_and_writes_nothing(args, advice, capsys):
    before = set(Path().rglob("*"))
    assert main(args) == 1
    assert advice in capsys.readouterr().err
    assert set(Path().rglob("*")) == before


@pytest.mark.slow
def test_dbt_explains_a_missing_source_and_a_locked_warehouse():
    assert "Run `highwater generate` first" in run_dbt(Path(), ["build"]).output
    highwater("generate", *SMALL)
    with held_by_another_process(WAREHOUSE):
        assert "locked by another program" in run_dbt(Path(), ["build"]).output


@pytest.mark.parametrize(("command", "database"), [("generate", WAREHOUSE), ("next-day", SOURCE)])
def test_a_locked_database_is_explained_and_kept(command, database, capsys):
    highwater("generate", *SMALL)
    with held_by_another_process(database):
        before = files()
        assert main([command]) == 1
        assert files() == before
    assert f"{database} is locked by another program" in capsys.readouterr().err
