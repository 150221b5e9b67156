"""Each table's verdict, as `status` and the `healthy` test give it, and the drift in the log."""

import re

import pytest
from harness import at

SECRET = "hunter2"


def verdicts(text):
    return re.findall(r"^(\w+) \(\S+\): (\w+)$", text, re.M)


def health_log(project):
    return project.sql("select outcome, detail from highwater_health_log order by recorded_at")


@pytest.mark.quick
@pytest.mark.core
def test_a_refused_load_is_failing_until_one_succeeds(project, status):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((None, SECRET, at("11:11")))
    project.refused("NULL in the key")

    text = status()
    assert verdicts(text) == [("m", "failing")]
    assert "NULL in the key" in text and "dbt run --select m" in text
    assert project.test("healthy", max_age="1 day").status == "fail"
    [(outcome, detail)] = health_log(project)
    assert outcome == "refused" and "11:11" not in detail
    assert project.rows("load_number", "highwater_load_log") == [(1,)]

    project.source((1, "a", at("10:00")))
    project.run()
    assert project.test("healthy", max_age="1 day").status == "pass"


@pytest.mark.quick
def test_a_failed_first_build_is_logged_without_the_value_that_the_error_quotes(project, status):
    project.upsert(select="id, cast(status as integer) as status, at_time")
    project.source((1, SECRET, at("10:00")))
    assert SECRET in project.dbt("run").output
    assert health_log(project) == [("failed", None)]
    assert verdicts(status()) == [("m", "failing")]


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(("value", "keeps_message"), [("01/02/2024", True), ("nonsense", False)])
def test_a_refused_value_in_a_file_is_not_logged(project, value, keeps_message):
    project.write("landing/a.csv", f"id,day\n1,{value}\n")
    files = "{{ highwater.changed_files('landing/*.csv', {'id': 'int', 'day': 'date'}) }}"
    project.model("upsert(deletes='keep')", f"select * from {files}", unique_key="id")
    project.refused(value)
    [(outcome, detail)] = health_log(project)
    assert outcome == "refused" and value not in str(detail)
    assert ('holds "(not kept)"' in str(detail)) == keeps_message


def test_status_and_the_test_agree_on_what_is_stale(project, status):
    project.upsert()
    project.upsert(name="unwatched")
    project.source((1, "a", at("10:00")))
    project.run()
    project.age_log(days=31)
    project.run(backfill={"from": "2020-01-01", "until": "2020-01-02"})

    stale = project.test("healthy", max_age="30 days")
    assert stale.status == "fail" and "31 days old" in stale.output
    assert verdicts(status()) == [("m", "stale"), ("unwatched", "stale")]
    assert project.test("healthy", max_age="{{ var('limit', '32 days') }}").status == "pass"
    assert verdicts(status()) == [("unwatched", "stale"), ("m", "fine")]


@pytest.mark.quick
def test_of_several_healthy_tests_the_strictest_sets_the_limit(project, status):
    limits = {"first": ["3 days", "9 days"], "last": ["9 days", "3 days"], "lax": ["9 days"]}
    models = []
    for name, periods in limits.items():
        project.upsert(name=name)
        tests = [{"highwater.healthy": {"arguments": {"max_age": period}}} for period in periods]
        models.append({"name": name, "data_tests": tests})
    project.write("models/tests.yml", {"models": models})
    project.source((1, "a", at("10:00")))
    project.run()
    project.age_log(days=5)
    assert dict(verdicts(status())) == {"first": "stale", "last": "stale", "lax": "fine"}


@pytest.mark.quick
def test_a_reload_is_stale_two_days_after_it_was_due(project, status):
    for name, every in {"weekly": "7 days", "once": "never"}.items():
        project.model(f"reload(every='{every}')", "select 1 as id", name, unique_key="id")
    project.run()
    project.age_log(days=8)
    assert dict(verdicts(status())) == {"weekly": "fine", "once": "fine"}
    project.age_log(days=2)
    assert dict(verdicts(status())) == {"weekly": "stale", "once": "fine"}


def test_a_model_that_has_never_run_is_stale(project, status):
    project.upsert()
    project.upsert(name="skipped")
    project.source((1, "a", at("10:00")))
    project.run("--select", "m")
    assert verdicts(status()) == [("skipped", "stale"), ("m", "fine")]


def test_an_emptied_table_is_stale_and_its_command_names_the_target(project):
    project.targets(prod={})
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    assert project.test("healthy", max_age="1 day").status == "pass"
    project.sql("delete from m")
    tested = project.dbt("test", "--target", "prod")
    assert "dropped or emptied" in tested.output
    assert "dbt run --select m --target prod" in tested.output


def test_an_idle_run_does_not_make_a_reload_fresh(project):
    project.model("reload(every='7 days')", "select 1 as id", unique_key="id")
    project.run()
    project.age_log(days=5)
    project.run()
    stale = project.test("healthy", max_age="4 days")
    assert stale.status == "fail" and "--full-refresh" in stale.output


@pytest.mark.slow
@pytest.mark.core
def test_a_table_differs_from_the_test_until_it_is_repaired(project, status):
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.source((1, SECRET, at("01:00")), (2, "b", at("10:00")))
    assert project.test().status == "fail"
    project.run()

    text = status()
    assert verdicts(text) == [("m", "differing")]
    assert "highwater_reconcile: true" in text
    assert health_log(project) == [("differs", "1 different in status")]
    project.run(reconcile=True)
    assert verdicts(status()) == [("m", "fine")]


def test_a_test_that_passes_again_clears_its_finding(project, status):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("11:00")))
    project.test()
    project.run()
    project.test()
    assert [outcome for outcome, _ in health_log(project)] == ["differs", "matches"]
    assert verdicts(status()) == [("m", "fine")]


def test_healthy_needs_a_period_and_a_highwater_model(project):
    project.write("models/m.sql", "select 1 as id")
    project.run()
    assert "calls a highwater writer" in project.test("healthy", max_age="1 day").output
    project.write("models/tests.yml", "models: [{name: m, data_tests: [highwater.healthy]}]")
    assert "Give healthy a period" in project.dbt("test").output


@pytest.mark.dbt1
@pytest.mark.engines("duckdb")
def test_tests_run_on_a_database_that_may_only_be_read(project):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.test()
    attach = [{"path": str(project.engine.path), "alias": "warehouse", "read_only": True}]
    project.targets(reader={"path": ":memory:", "database": "warehouse", "attach": attach})
    tested = project.dbt("test", "--target", "reader")
    assert tested.success and tested.nodes, tested.output
    assert len(health_log(project)) == 1


@pytest.mark.core
def test_drift_is_what_the_window_would_not_have_written(project):
    project.upsert()
    old = [(id, "old", at("01:00")) for id in range(1, 6)]
    project.source(*old, (9, "a", at("12:00")))
    project.run()
    edited = [(id, "edited", at("01:00")) for id in (1, 2)]
    routine = [(3, "routine", at("13:00")), (9, "in the lookback", at("12:00"))]
    project.source(*edited, *routine, old[3], (10, "new", at("13:00")))
    project.run(reconcile=True)
    assert (project.log().written, project.log().rows_drifted) == (6, 3)


def test_a_feeds_own_deletes_are_no_drift(project):
    project.cdc(old_key="was")
    columns = "id integer, was integer, op varchar, seq integer, arrived timestamp(6)"
    project.source(*[(id, None, "I", id, at("10:00")) for id in (1, 2, 3)], columns=columns)
    project.run()
    project.add((1, None, "D", 4, at("11:00")), (7, 2, "U", 5, at("11:00")))
    project.run(reconcile=True)
    assert (project.log().written, project.log().rows_drifted) == (3, 0)
    project.add((8, None, "I", 6, at("01:00")))
    project.run(reconcile=True)
    assert project.log().rows_drifted == 1


@pytest.mark.engines("duckdb")
def test_a_new_file_is_no_drift(project):
    files = "{{ highwater.changed_files('landing/*.csv', {'id': 'int'}) }}"
    project.model("upsert(deletes='hard')", f"select * from {files}", unique_key="id")
    gone = project.write("landing/a.csv", "id\n1\n")
    project.write("landing/b.csv", "id\n2\n")
    project.run()
    gone.unlink()
    project.write("landing/c.csv", "id\n3\n4\n")
    project.run(reconcile=True)
    assert (project.log().written, project.log().rows_drifted) == (3, 1)


def test_a_whole_read_that_any_run_would_have_made_has_no_drift(project):
    project.upsert(None, version=None)
    project.upsert(name="edited")
    project.source((1, "a", at("01:00")), (2, "b", at("12:00")))
    project.run()
    project.source((1, "c", at("01:00")), (2, "b", at("12:00")))
    project.upsert(name="edited", select="id, upper(status) as status, at_time")
    project.run(reconcile=True)
    assert project.log().written and project.log("edited").written
    assert project.log().rows_drifted is None and project.log("edited").rows_drifted is None
