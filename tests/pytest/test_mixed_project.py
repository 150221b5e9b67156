"""Stock models beside highwater's behave as they do in a project without the package."""

import shutil

import pytest
from harness import SOURCE, Project, at
from runners import Command

pytestmark = [pytest.mark.slow, pytest.mark.core, pytest.mark.engines("duckdb")]

NEWER = "where id > (select max(id) from {{ this }})"
ANSWERS = (
    "'{{ is_incremental() }} {{ dbt.is_incremental() }} {{ asks_for_us() }} "
    "{{ should_full_refresh() }} {{ dbt.should_full_refresh() }}' as answers"
)
STOCK = {
    "appended": "{{ config(materialized='incremental') }} select * from SRC "
    f"{{% if is_incremental() %}} {NEWER} {{% endif %}}",
    "namespaced": "{{ config(materialized='incremental') }} select * from SRC "
    f"{{% if dbt.is_incremental() %}} {NEWER} {{% endif %}}",
    "protected": "{{ config(materialized='incremental', full_refresh=false) }} select * from SRC "
    f"{{% if is_incremental() %}} {NEWER} {{% endif %}}",
    "asking": f"{{{{ config(materialized='incremental') }}}} select {ANSWERS}",
    "plain": f"{{{{ config(materialized='table') }}}} select {ANSWERS}",
}
# Several of each, so that the threads compile both kinds at once.
COPIES = range(3)
QUESTIONS = ["is_incremental()", "dbt.is_incremental()", "asks_for_us()"]


def stock_project(folder, runner):
    folder.mkdir()
    project = Project(folder, "duckdb", Command(runner.executable, runner.is_dbt_2))
    project.reset()
    asks = "{% macro asks_for_us() %}{{ return(is_incremental()) }}{% endmacro %}"
    project.write("macros/asks.sql", asks)
    for name, sql in STOCK.items():
        for copy in COPIES:
            project.write(f"models/stock/c{copy}_{name}.sql", sql.replace("SRC", SOURCE))
    return project


def add_highwater_models(project):
    for copy, question in zip(COPIES, QUESTIONS, strict=True):
        own_filter = f"{{% if {question} %}} {NEWER} {{% endif %}}"
        body = f"select * from {SOURCE} {own_filter}"
        project.model("upsert(deletes='hard')", body, f"c{copy}_ours", unique_key="id")
        project.upsert(name=f"c{copy}_watermarked", deletes="keep")


def stock_tables(project):
    return {
        name: project.rows("*", name) for name in project.tables() if name.split("_")[-1] in STOCK
    }


def test_stock_models_behave_as_they_do_without_the_package(runner, tmp_path):
    alone = stock_project(tmp_path / "alone", runner)
    (alone.folder / "packages.yml").unlink()
    shutil.rmtree(alone.folder / "dbt_packages")
    mixed = stock_project(tmp_path / "mixed", runner)
    add_highwater_models(mixed)

    def run_both(ids, *flags, **variables):
        for project in (alone, mixed):
            project.source(*[(key, "a", at("10:00")) for key in ids])
            project.run("--threads", "4", *flags, **variables)
        assert len(stock_tables(alone)) == len(STOCK) * len(COPIES)
        assert stock_tables(mixed) == stock_tables(alone)

    def check_ours(ids):
        for copy in COPIES:
            assert mixed.rows("id", f"c{copy}_ours") == [(key,) for key in ids]

    run_both(range(50))
    run_both(range(51), "--no-partial-parse", "--select", "stock")
    run_both(range(52))
    assert [mixed.log(f"c{copy}_ours").counts for copy in COPIES] == [(2, 2, 0, 0)] * len(COPIES)
    run_both(range(5, 53), reconcile=True)
    check_ours(range(5, 53))
    run_both(range(10, 54), "--no-partial-parse", "--full-refresh")
    check_ours(range(10, 54))
    assert len(alone.rows("id", "c0_protected")) == 54
