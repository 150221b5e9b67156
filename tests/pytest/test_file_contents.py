"""Files that are cut short, hidden, nested or wrapped, and values that could lose digits."""

import gzip
import json
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from harness import arguments

pytestmark = pytest.mark.engines("duckdb")


def model(project, glob, name="m", deletes="hard", **options):
    window = ", ".join(filter(None, [repr(f"files/{glob}"), arguments(options)]))
    select = f"select * from {{{{ highwater.changed_files({window}) }}}}"
    project.model(f"upsert(deletes='{deletes}')", select, name, unique_key="id")


def load_values(project, cases):
    """A model for each type and JSON value, all in one run. Returns each one's value, or error."""
    for number, (sql_type, value) in enumerate(cases):
        model(project, f"{number}.json", f"m{number}", columns={"id": "int", "v": sql_type})
        project.write(f"files/{number}.json", f'{{"other": {{"v": 1.5}}, "id": 1, "v": {value}}}')
    nodes = project.dbt("run").nodes
    return [
        project.rows("cast(v as varchar)", name)[0][0]
        if nodes[name].status == "success"
        else nodes[name].message
        for name in (f"m{number}" for number in range(len(cases)))
    ]


@pytest.mark.parametrize("extension", ["json", "json.gz"])
def test_json_that_is_cut_short_deletes_nothing(project, extension):
    pack = gzip.compress if extension == "json.gz" else bytes
    whole = b'[{"id": 1},\r\n {"id": 2}\r\n]\r\n \r\n'
    model(project, f"*.{extension}")
    project.write(f"files/a.{extension}", pack(whole))
    project.run()
    for cut in (pack(whole[:11]), pack(whole[:14]), pack(whole[:10]), pack(whole[:7]), b""):
        project.write(f"files/a.{extension}", cut)
        project.refused(f"a.{extension}", "cut short")
    project.write(f"files/a.{extension}", pack(b'[{"id": 2}]'))
    project.run()
    assert project.rows("id") == [(2,)]


@pytest.mark.slow
def test_an_array_on_one_long_line_is_read_only_if_it_is_whole(project):
    model(project, "*.json", columns={"id": "int"})
    text = json.dumps([{"id": n, "memo": "x" * 100_000} for n in range(700)])
    project.write("files/a.json", text[:-1] + ",")
    project.refused("a.json", "cut short")
    project.write("files/a.json", text)
    project.run()
    assert len(project.rows("id")) == 700


@pytest.mark.parametrize(
    "files",
    [
        {"zip=10001/a.json": '{"id": 1}', "zip=02134/a.json": '{"id": 2}'},
        {"a.json": '{"id": 1, "zip": 10001}', "b.json": '{"id": 2, "zip": "02134"}'},
    ],
)
def test_leading_zeros_are_not_lost_to_a_type_that_earlier_files_gave(project, files):
    first, second = files.items()
    model(project, "**/*.json")
    project.write(f"files/{first[0]}", first[1])
    project.run()
    project.write(f"files/{second[0]}", second[1])
    project.refused(second[0], "02134", "Declare it as varchar")

    model(project, "**/*.json", columns={"id": "bigint", "zip": "varchar"})
    project.sql("alter table m alter zip type varchar")
    project.run()
    assert project.rows("id, zip") == [(1, "10001"), (2, "02134")]


def test_a_month_or_a_declared_number_may_have_leading_zeros(project):
    model(project, "**/*.json", columns={"id": "int", "part": "int"})
    for month, part in [("12", "1"), ("01", "007")]:
        project.write(f"files/month={month}/part={part}/a.json", f'{{"id": "0{part}"}}')
        project.run()
    assert project.rows("id, month, part") == [(1, 12, 1), (7, 1, 7)]


def test_hidden_and_unfinished_files_are_skipped(project):
    model(project, "_zone/**/*.csv", "m", columns={"id": "int"})
    model(project, "_z*/_temp*/*/*.csv", "asked", columns={"id": "int"})
    model(project, "_zone//**/*.csv", "doubled_slash", columns={"id": "int"})
    paths = ["a_b.csv", "_x=1/a.csv", "_temporary/0/a.csv", ".ipynb_checkpoints/a.csv", "b/_a.csv"]
    for number, path in enumerate(paths):
        project.write(f"files/_zone/{path}", f"id\n{number}\n")
    project.run()
    assert project.rows("id") == project.rows("id", "doubled_slash") == [(0,), (1,)]
    assert project.rows("id", "asked") == [(2,)]


def test_an_empty_parquet_file_waits_until_it_is_written(project):
    model(project, "*.parquet")
    project.write("files/._a.parquet", "\0\5\26\7")
    file = project.write("files/a.parquet", "")
    assert "No file matched" in project.run()
    duckdb.sql("select 1 id").write_parquet(str(file))
    project.write("files/b.parquet", "")
    project.run()
    assert project.rows("id") == [(1,)]
    file.write_bytes(b"")
    project.refused("a.parquet", "cut short", reconcile=True)


def test_nested_values_are_read_as_columns_are(project):
    cases = {
        ("struct(a int)", '{"a": 5, "b": "x"}'): "{'a': 5}",
        ("struct(a int, b text)", '{"a": 5}'): "{'a': 5, 'b': NULL}",
        ("struct(a struct(b int)[])", '{"a": [{"b": 1, "c": 2}, null]}'): "{'a': [{'b': 1}, NULL]}",
        ('struct("it\'s/~" int)', '{"it\'s/~": 5}'): "{'it\\'s/~': 5}",
        ("struct(a json)", '{"a": "x"}'): "{'a': '\"x\"'}",
        ("map(int, struct(a date))", '{"1": {"a": "2020-01-02", "b": 1}}'): "{1={'a': 2020-01-02}}",
        ("double[][][][]", "[[[[1.5, 2], [3, 4]]], []]"): "[[[[1.5, 2.0], [3.0, 4.0]]], []]",
        ("struct(a int)", "null"): None,
    }
    assert load_values(project, cases) == list(cases.values())


def test_a_nested_value_that_does_not_fit_is_named_briefly(project):
    long = json.dumps("x" * 170_000)
    cases = {
        ("struct(a int)", f'{{"b": {long}, "a": 1.5}}'): 'v.a holds "1.5"',
        ("struct(a struct(b int)[])", f'{{"a": [{{"b": {long}}}]}}'): 'v.a[].b holds "xxx',
        ("struct(a int)", f"[{long}]"): "does not fit STRUCT",
        ("struct(a int)", '{"A": 1}'): "v lacks the key a but has A",
        ("int[2]", "[1, 2, 3]"): "does not fit INTEGER[2]",
        ("int[]", '"many"'): "does not fit INTEGER[]",
        ("timestamp[]", '["2020-01-01 10:00+02"]'): "needs timestamptz",
    }
    for message, cause in zip(load_values(project, cases), cases.values(), strict=True):
        assert cause in message and "x" * 100 not in message, message[:1000]


@pytest.mark.parametrize("first_run", [True, False])
def test_a_renamed_json_key_is_refused(project, first_run):
    columns = {"id": "int", "amount": "int", "memo": "text"}
    model(project, "*.json", columns=columns)
    project.write("files/1.json", '{"id": 1, "amount": 1, "old": 1}\n{"id": 2, "memo": "a"}')
    project.write("files/2.json", '{"id": 3, "Amount": 3}')
    if first_run:
        project.run()
    project.write("files/3.json", '{"id": 4, "total": 4}')
    project.refused("3.json lacks amount but has total")

    # A key that some file lacked may be left out, and so may any key if no new one comes.
    project.write("files/3.json", '{"id": 4, "amount": 4, "new": 1}')
    project.write("files/4.json", '{"id": 5, "old": 1}')
    project.run()
    project.run(reconcile=True)
    assert project.rows("id, amount") == [(1, 1), (2, None), (3, 3), (4, 4), (5, None)]


def test_a_late_json_file_may_be_from_before_a_key_was_added(project):
    model(project, "*.json", columns={"id": "int", "amount": "int"})
    for name, text in [("2", '{"id": 2, "amount": 2}'), ("1", '{"id": 1, "retired": 1}')]:
        project.write(f"files/{name}.json", text)
        project.run()
    assert project.rows("id, amount") == [(1, None), (2, 2)]


def test_a_struct_in_parquet_may_have_more_keys_than_are_declared(project):
    model(project, "*.parquet", columns={"id": "int", "v": "struct(a decimal(9,2))"})
    file = project.write("files/a.parquet", "")
    duckdb.sql("select 1 id, {b: 'x', a: 1.5} v").write_parquet(str(file))
    project.run()
    assert project.rows("v.a") == [(Decimal("1.5"),)]


def test_json_numbers_keep_their_digits(project):
    fraction = "0.12345678901234567891"
    cases = {
        ("decimal(38,0)", "1.23456789012345678901e20"): "123456789012345678901",
        ("decimal(38,20)", "-1.2345678901234567891E-1"): f"-{fraction}",
        ("decimal(38,20)", "1.50000000000000000001"): "1.50000000000000000001",
        ("decimal(38,20)[]", f"[{fraction}]"): f"[{fraction}]",
        ("struct(a decimal(38,20))", f'{{"a": {fraction}}}'): f"{{'a': {fraction}}}",
        ("json", f'["\\\\", "\\" 1.50, ", {fraction}]'): f'["\\\\","\\" 1.50, ",{fraction}]',
        ("json", "[1.50]"): "[1.5]",
        ("varchar", "1.10"): "1.10",
        ("int", "1.5e3"): "1500",
    }
    *exact, rounded = load_values(
        project, [*cases, ("decimal(38,0)", "1.234567890123456789015e20")]
    )
    assert exact == list(cases.values())
    assert "does not fit DECIMAL(38,0)" in rounded


@pytest.mark.parametrize("declared", [None, {"id": "int", "n": "decimal(38,20)"}])
def test_records_names_the_list_in_a_wrapper(project, declared):
    n = "0.12345678901234567891"
    model(project, "*.json", columns=declared, records="it's.features")
    wrapped = '{"id": 9,\n"it\'s": {"features": [%s]}\n}'
    project.write("files/a.json", wrapped % f'{{"id": 1, "n": {n}}}, {{"id": 2}}')
    project.write("files/b.json", wrapped % "")
    project.run()
    assert project.rows("id, n") == [(1, Decimal(n) if declared else float(n)), (2, None)]

    for text, cause in [
        ('{"error": "try later"}', "no list at it's.features"),
        (wrapped % '"text"', "not a JSON object"),
        (wrapped[:33], "cut short"),
    ]:
        project.write("files/a.json", text)
        project.refused("a.json", cause)


@pytest.mark.slow
def test_a_wrapper_may_be_larger_than_one_object_but_has_a_limit(project):
    model(project, "*.json", columns={"id": "int"}, records="rows")
    rows = [{"id": n, "memo": "x" * 100_000} for n in range(1300)]
    project.write("files/a.json", json.dumps({"rows": rows[:500]}, indent=1))
    project.run()
    assert len(project.rows("id")) == 500
    project.write("files/a.json", json.dumps({"rows": rows}, indent=1))
    project.refused("a.json is over 128 MB")


def test_the_date_in_a_path_is_a_column_only_when_asked_for(project):
    paths = ["sales-20200101.json", "year=2020/month=1/day=2/a.json", "01-03-2020.json"]
    for number, path in enumerate(paths, 1):
        project.write(f"files/{path}", f'{{"id": {number}}}')
    model(project, "**/*.json")
    project.run()
    assert set(project.columns()) == {"id", "year", "month", "day", "_file"}

    model(project, "**/*.json", date_column="Sent on")
    project.refused("01-03-2020.json has no date", "`date_format`")
    model(project, "**/*.json", date_column="Sent on", date_format="%m-%d-%Y")
    project.run()
    assert "0 of 3 files" in project.run()
    assert project.rows('id, "Sent on"') == [(day, date(2020, 1, day)) for day in (1, 2, 3)]


def test_a_change_of_records_reads_every_file_again(project):
    project.write("files/a.json", '{"old": [{"id": 1}], "new": [{"id": 2}]}')
    for records in ("old", "new"):
        model(project, "*.json", records=records)
        project.run()
    assert project.rows("id") == [(2,)]
