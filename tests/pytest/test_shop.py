"""The reference project, as its README and manual tell it."""

import json
import re
from pathlib import Path
from uuid import uuid4

import pytest
from highwater.cli import main
from highwater.shop.databases import find_target
from highwater.template import copy_project

ROWS = 7_200  # Ten orders an hour, so day two's window holds 10 - 1 + 200 rows.


class Shop:
    def __init__(self, folder, target, runner):
        self.folder, self.target, self.runner = folder, target, runner

    def highwater(self, *args):
        assert main([*args, "--target", self.target]) == 0

    def dbt(self, *args, target=None):
        run = self.runner.run(self.folder, [*args, "--target", target or self.target])
        assert run.success, run.output
        assert "deprecat" not in run.output.lower()
        return run

    def query(self, sql, warehouse=0):
        with find_target(self.folder, self.target).warehouses[warehouse].session() as db:
            return db.run(sql)

    def last_loads(self):
        """Read, inserted, updated and deleted, in the latest load of each model."""
        log = self.query("""
            select model, rows_read, rows_inserted, rows_updated, rows_deleted
            from highwater_load_log order by load_number""")
        return {model: tuple(counts) for model, *counts in log}


@pytest.fixture
def shop(engine, runner, tmp_path, monkeypatch):
    copy_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HIGHWATER_SCHEMA", f"shop_{uuid4().hex[:8]}")
    yield Shop(tmp_path, "dev" if engine == "duckdb" else engine, runner)
    if engine != "duckdb":
        target = find_target(tmp_path, engine)
        for database in [*target.warehouses, target.source]:
            database.clear()
            with database.session() as db:
                db.run(f"drop schema {database.schema}")


def warnings(run):
    return {name for name, node in run.nodes.items() if node.status == "warn"}


@pytest.mark.slow
@pytest.mark.core
@pytest.mark.engines("duckdb", "postgres")
def test_the_story(shop):
    shop.highwater("generate", "--rows", str(ROWS))
    assert not warnings(shop.dbt("build"))

    shop.highwater("next-day")
    assert not warnings(shop.dbt("build"))
    loads = shop.last_loads()
    assert loads["orders"] == (209, 50, 150, 0)
    assert loads["payments"][1:] == (50, 0, 0)
    assert loads["products"] == (201, 1, 5, 0)
    assert shop.query("select count(*) from orders_full_refresh") == [(ROWS,)]

    shop.dbt("build")
    assert {counts[1:] for counts in shop.last_loads().values()} == {(0, 0, 0)}

    shop.highwater("next-day")
    assert warnings(shop.dbt("build")) == {"orders_matches_source", "revenue_matches_source"}
    shop.dbt("run", "--full-refresh")
    tested = shop.dbt("test", "--warn-error", "--vars", "{unit_tests: true}")
    assert "orders_skips_an_older_version" in tested.nodes
    if not shop.runner.is_dbt_2:
        shop.dbt("source", "freshness", "--warn-error")

    shop.highwater("generate", "--rows", str(ROWS))
    assert not find_target(shop.folder, shop.target).warehouses[0].relations()


@pytest.mark.engines("trino")
def test_the_story_of_the_orders(shop):
    """A whole build takes Trino most of a minute, so this follows one model and its test."""
    orders = ["build", "--select", "orders", "orders_matches_source", "--indirect-selection=empty"]
    shop.highwater("generate", "--rows", str(ROWS))
    shop.dbt("run", "--select", "+orders")
    shop.highwater("next-day")
    assert not warnings(shop.dbt(*orders))
    assert shop.last_loads()["orders"] == (209, 50, 150, 0)

    shop.highwater("next-day")
    assert warnings(shop.dbt(*orders)) == {"orders_matches_source"}
    shop.dbt(*orders, "--full-refresh", "--warn-error")


@pytest.mark.engines("postgres", "trino")
def test_generate_leaves_a_schema_that_it_cannot_tell_is_its_own(shop, capsys):
    shop.query("create table orders as select 7 as id")
    assert main(["generate", "--target", shop.target]) == 1
    assert "Nothing was changed" in capsys.readouterr().err
    assert shop.query("select id from orders") == [(7,)]


@pytest.mark.slow
@pytest.mark.dbt1
def test_the_demo_compares_three_loads_and_mirrors_the_history(shop, capsys):
    assert main(["demo", "--rows", str(ROWS), "--seed", "5"]) == 0
    table = [re.split(r"\s*[│|]\s*", line)[1:5] for line in capsys.readouterr().out.splitlines()]
    assert ["stock full refresh", "7,250", "7,250", "yes"] in table
    assert ["watermark only", "199", "199", "no: the late order"] in table
    assert ["1-hour lookback", "209", "200", "yes"] in table
    history = "select * from customers_history order by all"
    assert shop.query(history, warehouse=1) == shop.query(history)


@pytest.mark.slow
@pytest.mark.dbt1
def test_the_docs_describe_every_model_and_column(shop):
    shop.highwater("generate", "--rows", "200")
    shop.dbt("build", "--exclude-resource-type", "test", "--exclude-resource-type", "unit_test")
    shop.dbt("docs", "generate")
    manifest, catalog = (
        json.loads(Path(f"target/{name}.json").read_text()) for name in ("manifest", "catalog")
    )
    nodes = manifest["nodes"] | manifest["sources"]
    tables = catalog["nodes"] | catalog["sources"]
    assert {"model.highwater.orders", "source.highwater.shop.orders"} <= set(tables)
    for id, table in tables.items():
        described = {name for name, column in nodes[id]["columns"].items() if column["description"]}
        assert described == set(table["columns"]), id
    for id, node in nodes.items():
        assert node["description"] or node["resource_type"] == "operation", id

    assert nodes["model.highwater.orders"]["config"]["meta"] == {"highwater": "upsert"}
    for id, macro in manifest["macros"].items():
        if id.startswith("macro.highwater.") and macro["docs"]["show"]:
            assert macro["description"], id
