import pytest
from harness import SOURCE, at

PLAIN = "id integer, status varchar"


def plain_table(project, *rows, columns=PLAIN, key="id"):
    """A model that highwater does not load, holding exactly these rows."""
    project.source(*rows, columns=columns, table="other")
    config = f"{{{{ config(materialized='table', unique_key={key!r}) }}}}".replace("None", "none")
    project.write("models/m.sql", f"{config} select * from {{{{ source('raw', 'other') }}}}")
    project.run()


@pytest.mark.quick
@pytest.mark.core
def test_each_key_gets_its_status(project):
    project.source((1, None), (2, "m"), (3, "z"), columns=PLAIN)
    plain_table(project, (2, None), (3, "z"), (3, "z"), (4, "gone"))
    result = project.test()
    assert result.status == "fail"
    for line in ["1 missing: (id=1)", "1 different in status: (id=2)", "1 doubled: (id=3)"]:
        assert line in result.output


def test_values_do_not_run_together(project):
    pairs = [(("ab-c", "d"), ("ab", "c-d")), ((None, "a"), ("", "a")), (("a", None), (None, "a"))]
    pairs += [
        (("a1:y1:b", None), ("a", "b")),
        (("a,b", "c"), ("a", "b,c")),
        (("a", "b"), ("b", "a")),
    ]
    columns = "id integer, x varchar, y varchar"
    project.source(*[(n * 1000, *pair[0]) for n, pair in enumerate(pairs)], columns=columns)
    plain_table(project, *[(n * 1000, *pair[1]) for n, pair in enumerate(pairs)], columns=columns)
    assert "6 different" in project.test().output


def test_values_swapped_between_rows_differ(project):
    project.source((1, "a"), (2, "b"), columns=PLAIN)
    plain_table(project, (1, "b"), (2, "a"))
    assert "2 different" in project.test().output


def test_a_key_doubled_on_both_sides_fails(project):
    project.source((3, "z"), (3, "z"), columns=PLAIN)
    plain_table(project, (3, "z"), (3, "z"))
    assert "1 doubled" in project.test().output


def test_column_order_and_wider_types_make_no_difference(project):
    project.source((-1, "1.50", "a"), columns="id integer, amount decimal(9,2), status varchar")
    plain_table(
        project, ("a", "1.5", -1), columns="status varchar, amount decimal(20,4), id bigint"
    )
    assert project.test().status == "pass"


def test_a_table_with_no_key_is_compared_row_for_row(project):
    project.source((1, "a"), (1, "a"), (2, None), columns=PLAIN)
    plain_table(project, (1, "a"), (1, "a"), (2, None), key=None)
    assert project.test().status == "pass"
    project.add((1, "a"))
    assert "1 missing" in project.test().output


def test_live_forgives_only_what_the_next_run_reads(project):
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.source((1, "a", at("01:00")), (2, "edited", at("11:00")), (3, "new", at("09:30")))
    assert project.test().status == "fail"
    assert project.test(live=True).status == "pass"
    project.add((4, "too late", at("02:00")))
    assert "1 missing: (id=4)" in project.test(live=True).output


def test_old_versions_and_kept_rows_are_no_difference(project):
    project.upsert(deletes="keep")
    project.source((1, "purged", at("01:00")), (2, "old", at("02:00")), (2, "new", at("03:00")))
    project.run()
    project.sql("delete from src where id = 1")
    assert project.test().status == "pass"


def test_columns_that_cannot_be_compared_are_named(project):
    project.upsert(select="id, at_time, upper(status) as shouted")
    project.source((1, "a", at("01:00")))
    project.run()
    result = project.test()
    assert result.status == "pass"
    assert "not compared: shouted" in result.output


def test_a_reconcile_repairs_a_tampered_table(project):
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("02:00")), (3, "c", at("10:00")))
    project.run()
    project.sql("update m set status = 'tampered' where id = 1")
    project.sql("insert into m select * from m where id = 2")
    assert project.test().status == "fail"
    project.run(reconcile=True)
    assert project.rows("*") == project.rows("*", "src")


def test_where_and_store_failures_work(project):
    project.upsert()
    project.source((1, "a", at("01:00")))
    project.run()
    project.add((2, "b", at("01:00")), (3, "c", at("01:00")))
    config = {"where": "id < 3", "store_failures": True, "alias": "failures"}
    test = {"highwater.matches_source": {"arguments": {"source": SOURCE}, "config": config}}
    project.write("models/tests.yml", {"models": [{"name": "m", "data_tests": [test]}]})
    assert [test.status for test in project.dbt("test").nodes.values()] == ["fail"]
    assert project.rows("*", f"{project.schema}_dbt_test__audit.failures") == [(2, "missing")]


def test_a_limit_on_the_test_does_not_hide_a_failure_behind_warnings(project):
    project.source((25, "edited"), columns=PLAIN)
    plain_table(project, *[(n, "a") for n in range(50)])
    test = {"highwater.matches_source": {"arguments": {"source": SOURCE}, "config": {"limit": 2}}}
    project.write("models/tests.yml", {"models": [{"name": "m", "data_tests": [test]}]})
    assert [test.status for test in project.dbt("test").nodes.values()] == ["fail"]
