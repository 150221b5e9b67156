"""The docs' examples run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import yaml
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOON = "timestamp '2024-06-30 12:00:00'"
STAGING = {
    "orders": (
        f"1 order_id, 7 customer_id, 'paid' status, 5 amount, {NOON} ordered_at, {NOON} updated_at"
    ),
    "customers": f"7 customer_id, 'Oslo' city, {NOON} updated_at",
    "page_views": f"'home' page, {NOON} viewed_at",
    "payments": "1 payment_id",
    "products": "1 product_id",
    "customer_changes": (
        f"7 customer_id, 6 old_customer_id, 'u' op, 1 lsn, 'Oslo' city, {NOON} arrived_at"
    ),
}


@pytest.mark.quick
@pytest.mark.engines("duckdb")
def test_every_example_model_builds_and_then_idles(project):
    for name, select in STAGING.items():
        project.write(f"models/stg_{name}.sql", f"select {select}")
    project.write(
        "landing/sales/dt=2024-06-30/a.csv", "sale_id,amount,sold_on\n1,2.50,2024-06-30\n"
    )
    tested_apart = ["getting-started.md", "postgres-cdc.md"]
    text = "".join(page.read_text() for page in PAGES if page.name not in tested_apart)
    examples = re.findall(r"```(?:sql|yaml)\n(?:--|#) (models/\S+)\n(.*?)```", text, re.S)

    # dbt 2 cannot run a unit test before its model's first build.
    first = ["run"] if project.runner.is_dbt_2 else ["build"]

    # Backwards first, so that where a page shows a model before and after, both are built.
    for order, command in ((examples[::-1], first), (examples, ["build"]), (examples, ["build"])):
        for path, content in order:
            project.write(path, content)
        result = project.dbt(*command, "--warn-error", as_of="2024-06-30 12:00:00")
        assert result.success, result.output

    models = {Path(path).stem for path, _ in examples if path.endswith(".sql")}
    assert len(models) >= 10
    for name in models:
        assert project.rows("1", name), name
    for (name,) in project.rows("distinct model", "highwater_load_log"):
        assert project.log(name).written == 0


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.slow
def test_getting_started_prints_what_it_shows(tmp_path):
    (tmp_path / "highwater").symlink_to(ROOT)
    folder = tmp_path / "my_project"
    page = (ROOT / "docs/getting-started.md").read_text()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if language == "sh":
            printed = shell(block, folder)
        elif language == "text":
            assert [line for line in block.splitlines() if line not in printed] == [], printed
        else:
            heading, content = block.split("\n", 1)
            file = folder / heading.split()[-1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content)

    with duckdb.connect(folder / "warehouse.duckdb") as db:
        assert db.sql("from customer_totals order by all").fetchall() == [("ana", 20), ("bo", 70)]


@pytest.mark.engines("trino")
def test_the_upkeep_on_iceberg_compacts_the_log(project):
    [upkeep] = re.findall(r"-- upkeep\n(.*?);\n```", (ROOT / "docs/adopting.md").read_text(), re.S)
    project.model("upsert(deletes='hard')", "select 1 as id", unique_key="id")
    project.run()
    project.run()
    for statement in upkeep.split(";"):
        project.sql(statement)
    assert project.rows("count(*)", '"highwater_load_log$files"') == [(1,)]
    assert project.log().load_number == 2


@pytest.mark.slow
def test_the_history_walk_through(tmp_path):
    [script] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/history.md").read_text(), re.S)
    printed = shell("highwater init . && highwater generate --rows 200\n" + script, tmp_path)
    for words in ["exported 5 versions", "exported 4 versions", "has a gap"]:
        assert words in printed
    with duckdb.connect(tmp_path / "data/mirror.duckdb") as mirror:
        assert mirror.sql("select count(*) from cars_history").fetchall() == [(8,)]


@pytest.mark.quick
def test_every_public_macro_and_argument_is_described():
    code = "".join(path.read_text() for path in (ROOT / "macros").rglob("*.sql"))
    public = {
        ("test_" if kind == "test" else "") + name: re.findall(r"(?:^|,)\s*(\w+)", signature)
        for kind, name, signature in re.findall(r"{% (macro|test) ([a-z]\w*)\(([^)]*)\)", code)
        if "__" not in name
    }
    described = yaml.safe_load((ROOT / "macros/public/public.yml").read_text())["macros"]
    assert public == {
        macro["name"]: [argument["name"] for argument in macro.get("arguments", [])]
        for macro in described
    }


@pytest.mark.quick
def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
