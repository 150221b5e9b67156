"""A highwater model stays a stock incremental model, so dbt's own features apply to it."""

from uuid import uuid4

import pytest
from harness import SOURCE, at


@pytest.mark.engines("postgres")
def test_grants_hold_through_loads_and_a_full_refresh(project):
    role = f"reader_{uuid4().hex[:8]}"
    project.sql(f"create role {role}")
    project.upsert(config={"grants": {"select": [role]}})
    project.source((1, "a", at("10:00")))
    for flags in ([], [], ["--full-refresh"]):
        project.run(*flags)
        assert project.sql(f"select has_table_privilege('{role}', 'm', 'select')") == [(True,)]
    project.upsert(config={"grants": {"select": []}})
    project.run()
    assert project.sql(f"select has_table_privilege('{role}', 'm', 'select')") == [(False,)]


def test_retry_loads_what_was_refused_with_the_same_vars(project):
    project.upsert()
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "too late", at("01:00")), (None, "bad", at("11:00")))
    assert not project.dbt("run", "--write-json", reconcile=True).success

    project.sql("delete from src where id is null")
    retried = project.dbt("retry", "--state", project.target_path, reconcile=True)
    assert retried.success, retried.output
    assert (project.log().mode, project.rows("id")) == ("reconcile", [(1,), (2,)])


def test_each_version_of_a_model_has_its_own_table_and_watermark(project):
    project.upsert(name="m_v1", select="id, at_time")
    project.upsert(name="m_v2")
    test = {"highwater.matches_source": {"arguments": {"source": SOURCE}}}
    model = {"name": "m", "versions": [{"v": 1}, {"v": 2}], "data_tests": [test]}
    project.write("models/m.yml", {"models": [model]})
    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, "b", at("10:00", day=2)), (3, "c", at("10:00", day=3)))
    project.run("--select", "m.v2")

    assert project.log("m.v1").watermark_after == "2020-01-01 10:00:00"
    assert project.log("m.v2").watermark_after == "2020-01-03 10:00:00"
    assert "dbt run --select m.v1 --vars" in project.dbt("test").output
    result = project.dbt("build")
    assert result.success, result.output
    assert project.rows("id", "m_v1") == project.rows("id", "m_v2") == [(1,), (2,), (3,)]


def test_a_ref_that_only_the_incremental_branch_has_is_a_parent(project):
    project.write("models/wanted.sql", "select 2 as id")
    # dbt 2 does not parse that branch, so there it needs the hint that stock models need.
    hint = "-- depends_on: {{ ref('wanted') }}\n" if project.runner.is_dbt_2 else ""
    own = "{% if is_incremental() %} where id in (select id from {{ ref('wanted') }}) {% endif %}"
    project.model("upsert(deletes='hard')", f"{hint}select * from {SOURCE} {own}", unique_key="id")
    project.source((1, "a", None))
    project.run("--select", "+m")
    project.add((2, "b", None), (3, "c", None))
    project.run("--select", "m")
    assert project.rows("id") == [(1,), (2,)]
