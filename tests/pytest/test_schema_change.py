from decimal import Decimal

import pytest
from harness import COLUMNS, at


@pytest.mark.parametrize("ignore", [pytest.param(None, marks=pytest.mark.quick), "note"])
def test_a_new_column_is_filled_for_old_rows(project, ignore):
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    project.upsert(ignore=ignore)
    rows = [(1, "a", at("01:00"), "x"), (2, "b", at("10:00"), "y")]
    project.source(*rows, columns=f"{COLUMNS}, note varchar")
    project.run()
    assert project.rows("id, note") == [(1, "x"), (2, "y")]
    project.run()
    assert (project.log().mode, project.log().written) == ("incremental", 0)


@pytest.mark.quick
@pytest.mark.core
def test_types_widen_and_never_narrow(project):
    project.upsert()
    narrow = "id integer, amount decimal(9,2), at_time timestamp(6)"
    project.source((1, "1234567.89", at("01:00")), (2, "1", at("05:00")), columns=narrow)
    project.run()
    wide = "id bigint, amount decimal(9,4), at_time timestamp(6)"
    project.source((2**40, "0.1234", at("10:00")), columns=wide)
    project.run()
    project.source((3, "2.5", at("11:00")), columns=narrow)
    project.run()
    amounts = [(1, "1234567.89"), (2, "1"), (3, "2.5"), (2**40, "0.1234")]
    assert project.rows("id, amount") == [(key, Decimal(text)) for key, text in amounts]
    assert project.columns()["id"] == "bigint"
    assert project.columns()["amount"] in ("decimal(11,4)", "numeric")


@pytest.mark.engines("duckdb")
def test_the_wider_of_two_types(project):
    pairs = {
        ("INTEGER", "UINTEGER"): "bigint",
        ("UTINYINT", "USMALLINT"): "USMALLINT",
        ("UBIGINT", "TINYINT"): "hugeint",
        ("UHUGEINT", "TINYINT"): None,
        ("BIGINT", "DECIMAL(9,2)"): "decimal(21,2)",
        ("DECIMAL(38,0)", "DECIMAL(9,2)"): None,
        ("numeric(9,2)", "numeric"): "numeric",
        ("FLOAT", "DOUBLE"): "DOUBLE",
        ("FLOAT", "INTEGER"): "double precision",
        ("DOUBLE", "BIGINT"): None,
        ("DOUBLE", "DECIMAL(9,2)"): None,
        ("DATE", "TIMESTAMP"): "TIMESTAMP",
        ("TIMESTAMP_MS", "TIMESTAMP_NS"): "TIMESTAMP_NS",
        (
            "timestamp(6) without time zone",
            "timestamp(3) without time zone",
        ): "timestamp(6) without time zone",
        ("TIMESTAMP", "TIMESTAMP WITH TIME ZONE"): None,
        ("character varying(5)", "character varying(9)"): "varchar",
        ("ENUM('a')", "ENUM('a', 'b')"): "varchar",
        ("INTEGER[]", "BIGINT[]"): "BIGINT[]",
        ("INTEGER", "VARCHAR"): None,
    }
    calls = ", ".join(f"highwater._wider({a!r}, {b!r})" for a, b in pairs)
    result = project.dbt("compile", "--inline", f"{{{{ [{calls}] }}}}")
    assert str(list(pairs.values())) in result.output


@pytest.mark.quick
def test_a_renamed_column_stays_with_its_values(project):
    project.upsert()
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.run()
    renamed = "id integer, state varchar, at_time timestamp(6)"
    project.source(
        (1, "a", at("01:00")), (2, "edited", at("11:00")), (3, "c", at("11:00")), columns=renamed
    )
    project.run()
    assert project.rows("id, status, state") == [(1, "a", "a"), (2, None, "edited"), (3, None, "c")]
    assert project.test().status == "pass"


def test_a_column_that_comes_back_is_filled_again(project):
    project.source((1, "a", at("01:00")), (2, "b", at("10:00")))
    project.upsert()
    project.run()
    project.source((1, "a", at("01:00")), (2, "b", at("11:00")), (3, "c", at("20:00")))
    project.upsert(select="id, at_time")
    project.run()
    project.upsert()
    project.run()
    assert project.rows() == [(1, "a"), (2, "b"), (3, "c")]


@pytest.mark.quick
def test_an_incompatible_type_is_refused_unless_the_column_is_empty(project):
    project.upsert(select="*, cast(null as integer) as note")
    project.source((1, "a", at("01:00")))
    project.run()
    project.upsert(select="*, 'text' as note")
    project.run()
    assert project.rows("note") == [("text",)]
    project.upsert(select="*, 1 as note")
    project.refused("the column note", "new name")


@pytest.mark.quick
@pytest.mark.dbt1
def test_on_schema_change_fail_is_honoured(project):
    project.upsert(config={"on_schema_change": "fail"})
    project.source((1, "a", at("01:00")))
    project.run()
    project.upsert(select="*, 1 as extra", config={"on_schema_change": "fail"})
    project.refused("extra", "on_schema_change")


@pytest.mark.engines("duckdb", "postgres")
def test_a_table_with_an_index_and_a_view_on_it_widens(project):
    project.upsert()
    project.write("models/mart.sql", "select * from {{ ref('m') }}")
    project.source((1, "a", at("01:00")))
    project.run()
    project.sql("create index by_status on m (status)")
    project.sql("create view outside_dbt as select id from mart")
    project.source((2**40, "b", at("02:00")), columns=COLUMNS.replace("integer", "bigint"))
    project.run("--select", "m")
    assert project.rows("id", "outside_dbt") == [(1,), (2**40,)]


def test_a_hash_diff_fills_a_new_column_that_it_ignores(project):
    project.upsert(None, version=None)
    project.source((1, "a", None))
    project.run()
    project.upsert(None, select="*, 7 as extra", version=None, ignore="extra")
    project.run()
    assert project.rows("extra") == [(7,)]


def test_a_dropped_column_is_not_tested(project):
    project.upsert()
    project.source((1, "a", at("01:00")))
    project.run()
    project.upsert(select="id, at_time")
    project.add((2, "b", at("02:00")))
    project.run()
    assert project.test().status == "pass"


def test_a_key_that_stored_rows_lack_is_refused(project):
    project.upsert(deletes="keep")
    project.source((1, "a", at("01:00")))
    project.run()
    project.upsert(select="id as number, at_time", key="number", deletes="keep")
    project.refused("its key now has number", "Rename the column")


def test_the_widest_decimal_takes_more_places_if_its_values_fit(project):
    project.upsert(None, version=None)
    project.source((1, "1.25"), columns="id integer, total decimal(38,2)")
    project.run()
    project.source((1, "1.25"), (2, "0.0625"), columns="id integer, total decimal(38,4)")
    project.run()
    assert project.rows("id, total") == [(1, 1.25), (2, 0.0625)]
