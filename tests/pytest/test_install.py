"""The three ways to install highwater, each used outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from highwater.runner import run_dbt
from highwater.template import copy_project

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
UV = shutil.which("uv", path=Path(sys.executable).parent) or "uv"


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """A new git repository of the checkout's files as they are now, committed or not."""
    folder = tmp_path / "repository"
    listing = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listing.splitlines():
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", *author, "commit", "--no-gpg-sign", "--message=Copy", cwd=folder)
    run("git", "tag", "--no-sign", "v0", cwd=folder)
    return folder


def install(requirement, repository, folder):
    """Install it, and make the shop with it. Returns the folders of the commands and the shop."""
    venv, shop = folder / "venv", folder / "shop"
    run(UV, "venv", "--python", sys.executable, venv, cwd=folder)
    run(UV, "pip", "install", "--python", venv, requirement, cwd=folder)
    shutil.rmtree(repository)
    run(venv / "bin/highwater", "init", shop, cwd=folder)
    return venv / "bin", shop


def test_a_git_url_installs_the_whole_project(repository, tmp_path):
    _, shop = install(f"git+{repository.as_uri()}", repository, tmp_path)
    copied = [path for path in shop.rglob("*") if path.is_file()]
    assert len(copied) == copy_project(tmp_path / "from_the_checkout")


def test_an_installed_wheel_runs_the_shop(repository, tmp_path):
    run(UV, "build", "--python", sys.executable, cwd=repository)
    commands, shop = install(str(next(repository.glob("dist/*.whl"))), repository, tmp_path)
    highwater, dbt = commands / "highwater", commands / "dbt"
    run(commands / "python", "-I", "-c", "import dbt_highwater.macros", cwd=shop)
    run(highwater, "generate", "--rows", "720", cwd=shop)
    run(dbt, "build", cwd=shop)
    run(highwater, "next-day", cwd=shop)
    run(dbt, "build", "--warn-error", cwd=shop)
    run(highwater, "report", "--output", "report.html", cwd=shop)

    with duckdb.connect(shop / "data/warehouse.duckdb") as db:
        assert db.sql("select count(*) from orders").fetchall() == [(770,)]
    assert "customers_history" in (shop / "report.html").read_text(encoding="utf-8")


def test_dbt_deps_gives_the_package_alone(repository, tmp_path):
    project = tmp_path / "theirs"
    files = {
        "dbt_project.yml": "name: theirs\nprofile: db\nflags: {send_anonymous_usage_stats: false}",
        "profiles.yml": "db: {target: dev, outputs: {dev: {type: duckdb, path: db.duckdb}}}",
        "packages.yml": f"""packages:
            - {{git: "{repository.as_uri()}", revision: v0, subdirectory: macros}}""",
        "models/orders.sql": """
            {{ config(materialized='incremental', unique_key='id') }}
            {% call highwater.upsert(version='changed_at', deletes='hard') %}
                select * from raw_orders
                {% if is_incremental() %}
                    where {{ highwater.since_watermark('changed_at') }}
                {% endif %}
            {% endcall %}""",
    }
    (project / "models").mkdir(parents=True)
    for name, text in files.items():
        (project / name).write_text(text)

    def sql(statement):
        with duckdb.connect(project / "db.duckdb") as db:
            return db.execute(statement).fetchall()

    run_dbt(project, ["deps", "--warn-error"]).check()
    sql("create table raw_orders as select 1 as id, timestamp '2024-01-01 12:00' as changed_at")
    run_dbt(project, ["build", "--warn-error"]).check()
    sql("insert into raw_orders values (2, '2024-01-01 11:40')")
    built = run_dbt(project, ["build", "--warn-error"]).check()

    assert sql("select id from orders order by id") == [(1,), (2,)]
    nodes = [result.node for result in built.results if result.node.resource_type != "operation"]
    assert [node.unique_id for node in nodes] == ["model.theirs.orders"]
    assert not list((project / "dbt_packages").rglob("*.py"))
