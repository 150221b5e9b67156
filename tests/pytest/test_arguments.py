import pytest
from harness import SOURCE, at

pytestmark = pytest.mark.engines("duckdb")


@pytest.mark.parametrize(
    ("writer", "inside", "words"),
    [
        pytest.param(
            "upsert()", "", ["`deletes` is missing", "deletes='hard'"], marks=pytest.mark.quick
        ),
        (
            "upsert(deletes='yes', reconcile_every=7, version=3)",
            "",
            ['"yes"', "`reconcile_every` is 7", "`version` is 3"],
        ),
        (
            "upsert(deletes='hard')",
            "since_watermark('at_time', lookback='1 horu')",
            ['"1 horu"', "'1 hour'"],
        ),
        ("upsert(deletes='hard')", "since_watermark('at_time', lookback=-1)", ["`lookback` is -1"]),
        (
            "upsert(deletes='hard')",
            "since_watermark('at_time', timezone='Mars')",
            ['"Mars"', "IANA"],
        ),
        ("upsert(deletes='hard')", "changed_files('*.csv')", ["types declared"]),
        ("upsert(deletes='hard')", "changed_files('*.xlsx')", ["format"]),
        ("upsert(deletes='hard')", "changed_files('*.parquet', records='a')", ["only for JSON"]),
        ("upsert(deletes='hard')", "changed_files('*.json', date_column=true)", ["date_column"]),
        ("upsert(deletes='hard')", "changed_files('*.json', overlap_days='x')", ["overlap_days"]),
        ("apply_changes(deletes='hard')", "", ["`operation` is missing", "`sequence` is missing"]),
        (
            "apply_changes(['a', 'b'], 'seq', 'hard', unchanged=3)",
            "",
            ["one column", "`unchanged` is 3"],
        ),
        ("upsert(deletes='hard', lookback=1)", "", ["belongs in since_watermark"]),
        ("history(key={'a': 1})", "", ["`key` is"]),
    ],
)
def test_wrong_arguments_fail_at_parse_time(project, writer, inside, words):
    window = (
        f"{{% if is_incremental() %}} {{{{ highwater.{inside} }}}} {{% endif %}}" if inside else ""
    )
    project.model(writer, f"select 1 as id {window}", unique_key="id")
    # dbt 2 does not parse the incremental branch.
    result = project.dbt("run" if inside and project.runner.is_dbt_2 else "parse")
    assert not result.success
    for word in ["highwater refused m", *words]:
        assert word in result.output


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"reconcile": "maybe"}, "true or false"),
        ({"backfill": {"from": "2020-01-01"}}, "both ends"),
        ({"backfill": {"from": "2020-01-02", "until": "2020-01-01"}}, "is empty"),
        ({"backfill": {"from": "2020-01-01' or 1=1 --", "until": "2021-01-01"}}, "Give a date"),
        ({"as_of": "2020-02-30"}, "Give a date"),
    ],
)
def test_wrong_vars_fail_at_parse_time(project, variables, words):
    project.upsert()
    assert words in project.dbt("parse", **variables).output


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"window": "'at_time', lookback=3"}, "such as '3 hours'"),
        ({"window": "'id'"}, "number of ids"),
        ({"window": "'status'"}, "cast it"),
        ({"window": "'created'"}, "is not found"),
        ({"version": "nope"}, "`version` names nope"),
        ({"ignore": "id"}, "`ignore` lists id"),
        pytest.param(
            {"config": {"merge_exclude_columns": ["status"]}},
            "in `ignore` too",
            marks=pytest.mark.quick,
        ),
        ({"key": None}, "no unique_key"),
        ({"key": "id, status"}, "Give a list"),
        ({"select": "*, 1 as _deleted_at", "deletes": "soft"}, "is taken"),
        ({"config": {"materialized": "table"}}, "materialized='incremental'"),
        pytest.param(
            {"config": {"incremental_strategy": "append"}}, "Use 'merge'", marks=pytest.mark.quick
        ),
        pytest.param(
            {"config": {"incremental_predicates": ["id > 5"]}},
            "incremental_predicates",
            marks=pytest.mark.quick,
        ),
    ],
)
def test_what_only_the_first_build_can_tell_is_refused_there(project, options, words):
    project.upsert(**options)
    project.source((1, "a", at("10:00")))
    project.refused(words)


def test_a_window_needs_a_writer(project):
    project.write(
        "models/m.sql", f"select * from {SOURCE} where {{{{ highwater.since_watermark('id') }}}}"
    )
    assert "only inside a writer" in project.dbt("compile").output


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "select * from FROM {% if load_relation(this) %} where id > 1 {% endif %}",
            "use is_incremental()",
        ),
        ("{{ config(post_hook='select 1') }} select * from FROM", "would run twice"),
        pytest.param(
            (
                "select * from FROM {% endcall %} union all {% call highwater.upsert('keep') "
                "%} from FROM"
            ),
            "outside its call",
            marks=pytest.mark.quick,
        ),
    ],
)
def test_a_model_that_would_go_wrong_silently_is_refused(project, body, words):
    project.source((1, "a", at("10:00")))
    body = body.replace("FROM", SOURCE)
    project.model("upsert(version='at_time', deletes='hard')", body, unique_key="id")
    project.refused(words)


@pytest.mark.dbt1
def test_another_adapter_is_told_that_it_is_unsupported(project):
    project.model("history()", "{% do target.update({'type': 'snowflake'}) %} select 1 as id")
    assert "the snowflake adapter is not supported" in project.dbt("parse").output


@pytest.mark.engines("duckdb")
def test_motherduck_is_refused(project):
    """The catalog's function is mocked, as MotherDuck is a service."""
    project.sql("""
        create macro duckdb_databases() as table
        select * replace ('motherduck' as type) from system.main.duckdb_databases()
    """)
    project.upsert()
    assert "is on MotherDuck" in project.dbt("run").output
    assert project.tables() == set()


@pytest.mark.engines("trino")
@pytest.mark.parametrize("holds", ["the logs", "the table"])
def test_a_trino_catalog_that_is_not_iceberg_is_refused(project, holds):
    project.source((1, "a", at("10:00")))
    project.upsert(config={"database": "memory"})
    if holds == "the logs":
        project.targets(dev={"database": "memory"})
    assert "the catalog memory uses Trino's memory connector" in project.dbt("run").output


@pytest.mark.dbt2
@pytest.mark.parametrize("setting", ["fail", "sync_all_columns"])
def test_a_setting_that_dbt_2_gets_wrong_is_refused(project, setting):
    project.upsert(config={"on_schema_change": setting})
    project.source((1, "a", at("10:00")))
    project.refused(f"on_schema_change is '{setting}'", "append_new_columns")
