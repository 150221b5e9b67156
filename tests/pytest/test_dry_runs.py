import shutil

import pytest
import yaml
from harness import ROOT, SOURCE, Project, at

SAMPLE = ["--sample", '{"start": "2020-01-01 11:00:00", "end": "2020-01-02 00:00:00"}']
ROWS = [(1, "a", at("01:00")), (2, "b", at("12:00"))]


def write_models(project):
    """One model for each writer, on a staging view that --sample can filter."""
    project.source(*ROWS)
    project.write(
        "models/staged.sql", f"{{{{ config(event_time='at_time') }}}} select * from {SOURCE}"
    )
    body, window = "select * from {{ ref('staged') }}", project.filter("'at_time'")
    project.model("upsert(version='at_time', deletes='hard')", body + window, unique_key="id")
    project.model("upsert(deletes='soft')", body, "soft", unique_key="id")
    project.model("history()", body, "past")
    feed = body.replace("*", "*, 'I' as op") + window
    project.model("apply_changes('op', 'at_time', 'hard')", feed, "feed", unique_key="id")
    return ["m", "soft", "past", "feed"]


@pytest.fixture
def models(project):
    return write_models(project)


def stored(project):
    return {name: rows for name, rows in project.everything().items() if name != "staged"}


@pytest.mark.parametrize("flags", [["--empty"], SAMPLE])
def test_a_trial_run_leaves_a_loaded_warehouse_alone(project, models, flags):
    project.run()
    project.add((3, "c", at("13:00")))
    before = stored(project)
    project.run(*flags, reconcile=True)
    result = project.dbt("run", *flags, "--full-refresh")
    assert "highwater refused m: a full refresh under --empty or --sample" in result.output
    assert stored(project) == before


@pytest.mark.parametrize("flags", [["--empty"], SAMPLE])
def test_a_trial_run_on_a_new_warehouse_hides_nothing_from_the_next(project, models, flags):
    project.run(*flags)
    assert project.tables() >= set(models)
    assert not project.sql("select 1 from highwater_load_log where watermark_after is not null")
    project.run()
    for name in models:
        assert project.rows("id", name) == [(1,), (2,)]


@pytest.mark.dbt2
def test_a_sample_is_seen_when_the_command_line_is_another_program(runner, tmp_path):
    project = Project(tmp_path, "duckdb", runner)
    project.reset()
    package = shutil.copytree(ROOT / "macros", tmp_path / "copy")
    project.write("packages.yml", {"packages": [{"local": str(package)}]})
    (tmp_path / "dbt_packages/highwater").unlink()
    command, own_line = package / "dbt/command.sql", "invocation_args_dict.invocation_command"
    assert own_line in command.read_text()
    command.write_text(command.read_text().replace(own_line, "'python flow.py --sample-rate 2'"))

    write_models(project)
    project.run()
    assert project.rows("id", "past") == [(1,), (2,)]
    before = stored(project)
    assert "past trial run" in project.run(*SAMPLE)
    assert stored(project) == before


def test_a_view_left_empty_by_a_trial_run_deletes_nothing(project, models):
    project.run()
    project.run("--empty")
    project.refused("gives no rows", "--empty", flags=["--exclude", "staged", "m", "feed"])


def test_compile_docs_and_show_write_nothing(project, models):
    # dbt 2 has no `docs generate`.
    docs = [] if project.runner.is_dbt_2 else [["docs", "generate"]]
    for command in (["compile"], *docs):
        result = project.dbt(*command)
        assert result.success, result.output
    assert project.tables() == {"src"}

    project.run()
    project.add((3, "new", at("13:00")))
    before = project.everything()
    for command in (["compile"], *docs, ["compile", "--no-introspect"]):
        result = project.dbt(*command)
        assert result.success, result.output
    for name in models:
        assert [row["id"] for row in project.show(name)] == [3]
    assert project.everything() == before


def test_the_compiled_model_runs_in_a_console(project):
    project.upsert()
    project.source((1, "old", at("09:00")), (1, "a", at("10:00")))
    assert [row["status"] for row in project.show()] == ["a"]
    project.run()
    project.add((2, "b", at("11:00")))
    assert project.dbt("compile", "--select", "m").success
    assert "at_time > cast('2020-01-01 09:00:00' as timestamp(6))" in project.compiled()
    assert project.sql(project.compiled()) == [(2, "b", at("11:00"))]


UNIT_TEST = """
unit_tests:
  - name: writes_only_what_is_newer
    model: m
    overrides: {macros: {is_incremental: true}}
    given:
      - input: source('raw', 'src')
        rows:
          - {id: 1, status: older, at_time: "2020-01-01 11:30:00"}
          - {id: 2, status: same, at_time: "2020-01-01 12:00:00"}
          - {id: 3, status: late, at_time: "2020-01-01 11:40:00"}
          - {id: 4, status: too late, at_time: "2020-01-01 05:00:00"}
      - input: this
        format: sql
        rows: |
          select 1 as id, 'paid' as status, timestamp '2020-01-01 11:45:00' as at_time
          union all select 2, 'same', timestamp '2020-01-01 12:00:00'
    expect:
      rows:
        - {id: 3, status: late}
"""


def test_a_unit_test_sees_the_merge_rules_and_writes_nothing(project):
    project.upsert()
    project.source(*ROWS)
    project.write("models/unit.yml", yaml.safe_load(UNIT_TEST))
    if project.runner.is_dbt_2:
        # dbt 2 takes the types of `expect` from the model's table.
        project.run()
    result = project.dbt("build", "--warn-error", "--full-refresh")
    assert result.success, result.output
    before = project.everything()
    tested = project.dbt("test")
    assert [test.status for test in tested.nodes.values()] == ["pass"], tested.output
    assert project.everything() == before


def test_compile_works_while_the_select_cannot_run_yet(project):
    project.upsert()
    project.source(*ROWS)
    project.run()
    project.upsert(select="*, not_there_yet", ignore="not_there_yet")
    assert project.dbt("compile").success
