import csv
import gzip
import io
import os
import random
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from harness import arguments, at

pytestmark = pytest.mark.engines("duckdb")

TYPES = {"id": "integer", "name": "varchar", "amount": "decimal(9,2)", "day": "date"}
CLEAN = 'id,name,amount,day\n1,"Ann, B",1.50,2020-01-13\n2,,20.00,2020-02-01\n'
RESULT = [
    (1, "Ann, B", Decimal("1.5"), date(2020, 1, 13)),
    (2, None, Decimal(20), date(2020, 2, 1)),
]


def model(
    project, extension="parquet", writer="upsert(version='dt', deletes='hard')", name="m", **options
):
    window = ", ".join(filter(None, [repr(f"files/{name}/dt=*/*.{extension}"), arguments(options)]))
    project.model(
        writer, f"select * from {{{{ highwater.changed_files({window}) }}}}", name, unique_key="id"
    )


def parquet(project, day, select, name="a"):
    file = project.write(f"files/m/dt=2020-01-{day:02}/{name}.parquet", "")
    duckdb.sql(select).write_parquet(str(file))
    return file


def spoil(file):
    """Make the file unreadable, but keep its size and time."""
    stat = file.stat()
    file.write_bytes(b"x" * stat.st_size)
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))


@pytest.mark.quick
def test_late_and_corrected_files_load_and_the_rest_stay_shut(project):
    model(project)
    untouched = parquet(project, 30, "select 1 id, 'a' status")
    parquet(project, 31, "select 2 id, 'b' status")
    project.run()
    spoil(untouched)
    os.utime(parquet(project, 1, "select 3 id, 'late' status", name="it's [1]"), (0, 0))
    parquet(project, 31, "select 2 id, 'c' status")
    assert "2 of 3 files" in project.run()
    assert project.rows("id, status, dt") == [
        (1, "a", date(2020, 1, 30)),
        (2, "c", date(2020, 1, 31)),
        (3, "late", date(2020, 1, 1)),
    ]
    assert project.rows("_file", "m where id = 1") == [("files/m/dt=2020-01-30/a.parquet",)]
    assert "0 of 3 files" in project.run()
    assert project.rows("partition, row_count", "highwater_file_log where load_number > 1") == [
        ("2020-01-01", 1),
        ("2020-01-31", 1),
    ]


def test_overlap_and_backfill_choose_partitions(project):
    model(project, overlap_days=2)
    for day in range(1, 6):
        parquet(project, day, f"select {day} id")
    project.run()
    project.run()
    assert project.log().counts == (2, 0, 0, 0)
    project.run(backfill={"from": "2020-01-01", "until": "2020-01-04"})
    assert (project.log().mode, project.log().counts) == ("backfill", (3, 0, 0, 0))


def test_a_hash_diff_of_files_deletes_only_at_a_reconcile(project):
    model(project, writer="upsert(deletes='hard')")
    parquet(project, 1, "select 1 id")
    gone = parquet(project, 2, "select 2 id")
    project.run()
    gone.unlink()
    parquet(project, 3, "select 3 id")
    project.run()
    assert project.rows("id") == [(1,), (2,), (3,)]
    project.run(reconcile=True)
    assert project.rows("id") == [(1,), (3,)]
    project.sql("delete from m")
    project.run()
    assert project.rows("id") == [(1,), (3,)]


def test_files_feed_apply_changes(project):
    model(project, writer="apply_changes('op', 'seq', 'hard')")
    parquet(project, 2, "from (values (1, 'D', 3), (2, 'I', 4)) t(id, op, seq)")
    project.run()
    parquet(project, 1, "select 1 id, 'I' op, 1 seq")
    project.run_anyway()
    assert project.rows("id") == [(2,)]


@pytest.mark.quick
def test_a_broken_file_is_named_and_not_marked(project):
    model(project)
    parquet(project, 1, "select 1 id")
    project.run()
    file = parquet(project, 2, "select 2 id", name="cut")
    whole = file.read_bytes()
    file.write_bytes(whole[:-10])
    before = project.everything()
    assert "cut.parquet" in project.dbt("run").output
    assert project.everything() == before
    file.write_bytes(whole)
    project.run()
    assert project.rows("id") == [(1,), (2,)]


def test_columns_match_by_name_and_may_come_and_go(project):
    model(project)
    parquet(project, 1, "select 1 id, 1.5 amount")
    project.run()
    parquet(project, 2, "select 0.125 amount, 'x' note, 2 \"ID\"")
    project.run()
    parquet(project, 3, "select 3 id")
    project.run()
    assert project.rows("id, amount, note") == [
        (1, Decimal("1.5"), None),
        (2, Decimal("0.125"), "x"),
        (3, None, None),
    ]
    assert project.log().mode == "incremental"


@pytest.mark.parametrize("first_run", [False, True])
def test_parquet_types_that_clash_are_refused(project, first_run):
    model(project)
    parquet(project, 1, "select 1 id, 0.1::decimal(30,20) amount")
    if first_run:
        project.run()
    parquet(project, 2, "select 2 id, 0.1::double amount")
    project.refused("amount", "dt=2020-01-0")


@pytest.mark.parametrize("extension", ["parquet", "csv", "jsonl"])
def test_no_file_yet_is_no_error(project, extension):
    model(project, extension, columns={"id": "bigint"} if extension == "csv" else None)
    for _ in range(2):
        assert "No file matched" in project.run()
    assert project.rows("id") == []
    file = project.write(f"files/m/dt=2020-01-01/a.{extension}", "")
    duckdb.sql(f"copy (select 7::bigint id) to '{file}'")
    project.run()
    assert project.rows("id, dt") == [(7, date(2020, 1, 1))]


def load_each(project, extension, contents, **options):
    """One model for each file, all in one run. Returns each one's rows, or its error."""
    for name, content in contents.items():
        model(project, extension, name=name, **options)
        project.write(f"files/{name}/dt=2020-01-01/{name}.{extension}", content)
    return {
        name: project.rows(", ".join(options.get("columns", TYPES)), name)
        if node.status == "success"
        else node.message
        for name, node in project.dbt("run").nodes.items()
    }


@pytest.mark.quick
def test_a_csv_as_people_save_it_gives_the_clean_result(project):
    variants = {
        "clean": CLEAN,
        "bom": "\ufeff" + CLEAN,
        "crlf": CLEAN.replace("\n", "\r\n"),
        "semicolons": CLEAN.replace(",", ";").replace("Ann; B", "Ann, B"),
        "tabs": CLEAN.replace(",", "\t").replace("Ann\t B", "Ann, B"),
        "capitals": CLEAN.replace("id,name,amount", 'ID," Name ",AMOUNT'),
        "blank_lines": "\n" + CLEAN.replace("\n", "\n\n") + ",,,\n",
        "title": "Sales, by day\n\n" + CLEAN,
        "wrapped_title": '"Sales\nJanuary",\r\n' + CLEAN.replace("\n", "\r\n"),
        "wrapped_unix_title": '"Sales\nJanuary",\n' + CLEAN,
        "wrapped_heading": CLEAN.replace("\n", ",x\r\n").replace("day,x", 'day,"note\n(free)"'),
        "padded": CLEAN.replace(",", ", ").replace("Ann,  B", "Ann, B"),
        "separator_line": "sep=,\n" + CLEAN,
        "exponent": CLEAN.replace("1.50", "15e-1"),
        "wide_title": "Sales,,,,,,\n,,,\n" + CLEAN + ",,,\n,,,,,,,,\n",
        "spreadsheet_exponent": CLEAN.replace("20.00", "2.000E+01"),
        "old_mac": CLEAN.replace("\n", "\r"),
        "mixed_line_ends": "Report\r\n" + CLEAN,
        "bom_and_wrapped_title": '\ufeff"Sales\nJanuary",\n' + CLEAN,
        "spaces": CLEAN + "   \n",
        "german": "id;name;amount;day\n1;Ann, B;1,5;13.01.2020\n2;;20;01.02.2020\n",
        "american": CLEAN.replace("2020-01-13", "1/13/2020").replace("2020-02-01", "2/1/2020"),
        "named": CLEAN.replace("2020-01-13", "13 Jan 2020").replace("2020-02-01", '"Feb 1, 2020"'),
        "compact": CLEAN.replace("-", ""),
        "no_last_newline": CLEAN.strip(),
        "reordered": (
            'day,extra,amount,name,id\n2020-01-13,x,1.5,"Ann, B",1\n2020/02/01,y,20,"",2\n'
        ),
    }
    assert load_each(project, "csv", variants, columns=TYPES) == dict.fromkeys(variants, RESULT)


def test_a_csv_with_no_rows_is_marked_as_loaded(project):
    assert load_each(
        project, "csv", {"bare": "id,name,amount,day\n", "void": ""}, columns=TYPES
    ) == {"bare": [], "void": []}
    assert project.rows("row_count", "highwater_file_log") == [(0,), (0,)]


def test_a_csv_that_could_be_misread_is_refused_with_the_cause(project):
    header = "id,name,amount,day\n"
    filler = "".join(f"{n},a,1,2020-01-01\n" for n in range(10, 30000))
    cases = {
        "short_row": (header + "1,a,1\n" + filler, "line 2 of"),
        "long_row": (header + filler + "1,a,1,2020-01-01,x,y,z\n", "line 29992 of"),
        "footer": (CLEAN + "\nTotal: 2\n", "line 5 of"),
        "fraction": (header + filler + "1.5,a,1,2020-01-01\n", "a whole number"),
        "rounding": (header + "1,a,1.0055,2020-01-01\n", "at most 2 places"),
        "overflow": (header + "99999999999,a,1,2020-01-01\n", "does not fit INTEGER"),
        "both_marks": ("id;name;amount;day\n1;a;1,50;\n2;a;1.50;\n", "both decimal"),
        "comma_thousands": (header + '1,a,"1,200",\n', "decimal='.'"),
        "both_orders": (header + "1,a,1,13/01/2020\n2,a,1,01/13/2020\n", "both day-first"),
        "either_order": (header + "1,a,1,01/02/2020\n", "date_format="),
        "dropped_digits": (header + "1.2E+05,a,1,\n", "does not fit INTEGER"),
        "not_available": (header + "1,a,NA,\n", "`null_values`"),
        "after_quote": (header + '1,"a"b,1,\n', "quote"),
        "unclosed_last": ('id,amount,day,name\n1,1,,"a\n2,1,,b\n', "quote"),
        "two_headers": (CLEAN + CLEAN, "repeats its header"),
        "long_line": (header + f"1,{'x' * 3_000_000},1,\n", "over 2 MB"),
        "thousands": ("id;name;amount;day\n1;a;1.200;2020-01-01\n", "thousands"),
        "day_first": (header + "1,a,1,01-02-03\n", "`date_format`"),
        "time_in_date": (header + "1,a,1,2020-01-01 10:00\n", "does not fit DATE"),
        "misspelled": (CLEAN.replace("amount", "ammount"), "lacks amount but has ammount"),
        "headless": ("1,a,1,2020-01-01\n", "names none of the declared"),
        "titled_long_row": (
            f"Report\n{header}1,a,1,2020-01-01,x\n".replace("\n", "\r\n"),
            "line 3 of",
        ),
        "unclosed": (header + '1,"a,1,2020-01-01\n2,b,1,2020-01-01\n', "quote"),
        "open_quote": ('"Report\n' + header + "1,a,1,2020-01-01\n", "quote"),
        "whole_thousands": (header + "12.000,a,1,2020-01-01\n", "thousands"),
        "utf_16": (CLEAN.encode("utf-16"), "encoding="),
        "utf_16_unmarked": (CLEAN.encode("utf-16-le"), "`encoding`"),
        "twice": ("id,name,amount,day,ID\n", "twice"),
        "latin_1": ((header + "1,é,1,2020-01-01\n").encode("latin-1"), "encoding="),
    }
    results = load_each(
        project, "csv", {name: case[0] for name, case in cases.items()}, columns=TYPES
    )
    for name, (_, cause) in cases.items():
        assert f"{name}.csv" in results[name] and cause in results[name], results[name]
    assert project.rows("path", "highwater_file_log") == []


def test_times_in_files_keep_their_instant(project):
    header = "id,plain,zoned\n"
    files = {
        "fine": header
        + "1,2020-01-01T10:00:00Z,2020-01-01 12:00:00+02:00\n2,2020-01-01 10:00,2020-01-01 10:00\n",
        "offset_lost": header + "1,2020-01-01 12:00:00+02:00,\n",
        "too_fine": header + "1,2020-01-01 10:00:00.0000001,\n",
    }
    project.targets(dev={"settings": {"TimeZone": "Asia/Tokyo"}})
    results = load_each(
        project, "csv", files, columns={"id": "int", "plain": "timestamp", "zoned": "timestamptz"}
    )
    assert [(plain, zoned.replace(tzinfo=None)) for _, plain, zoned in results["fine"]] == [
        (at("10:00"),) * 2
    ] * 2
    assert "needs timestamptz" in results["offset_lost"]
    assert "does not fit" in results["too_fine"]


LINES = (
    '{"id": 1, "name": "Ann, B", "amount": 1.50, "day": "2020-01-13"}\n{"day": '
    '"2020-02-01", "amount": 20, "id": 2}\n'
)


@pytest.mark.parametrize("declared", [{"columns": TYPES}, {}])
def test_json_lines_as_people_save_them_give_the_clean_result(project, declared):
    variants = {
        "clean": LINES,
        "crlf": LINES.replace("\n", "\r\n\r\n"),
        "bom": "\ufeff" + LINES,
        "listed": "[" + LINES.strip().replace("\n", ",") + "]",
        "indented": "[\n  " + LINES.strip().replace("\n", ",\n  ").replace(', "', ',\n"') + "\n]",
        "capitals": LINES.replace('"amount": 20', '"Amount": 20'),
    }
    if project.runner.is_dbt_2:
        # DuckDB 1.5 refuses a byte-order mark in JSON.
        del variants["bom"]
    assert load_each(project, "jsonl", variants, **declared) == dict.fromkeys(variants, RESULT)


@pytest.mark.quick
def test_json_values_are_exact_or_refused(project):
    files = {
        "exact": '{"id": 1, "amount": 0.12345678901234567891}\n',
        "fraction": '{"id": 1.5}\n',
        "nested": '{"id": 1, "parts": [1.7]}\n',
        "broken": '{"id": 1}\n{"id": \n',
        "numbers": "[1, 2]",
    }
    results = load_each(
        project, "jsonl", files, columns={"id": "int", "amount": "decimal(38,20)", "parts": "int[]"}
    )
    assert results.pop("exact") == [(1, Decimal("0.12345678901234567891"), None)]
    for name, message in results.items():
        assert f"{name}.jsonl" in message


def test_inferred_json_types_widen_and_never_round(project):
    model(project, "jsonl")
    lines = [
        '{"id": 1, "n": 1, "t": "2020-01-01T10:00:00Z"}',
        '{"id": 2, "n": 1.5, "t": "2020-01-01T12:00:00+02:00"}',
    ]
    for day, line in enumerate(lines, 1):
        project.write(f"files/m/dt=2020-01-0{day}/a.jsonl", line)
        project.run()
    assert project.rows("n, t::timestamp") == [(1, at("10:00")), (1.5, at("10:00"))]
    project.write("files/m/dt=2020-01-03/a.jsonl", '{"id": 3, "n": 89014103211118510721}')
    project.refused("89014103211118510721", "does not fit DOUBLE")


def test_declared_types_settle_parquet_files_that_differ(project):
    model(project, columns={"id": "int", "unit_price": "decimal(20,5)"})
    parquet(project, 1, 'select 1 id, 2::bigint "Unit Price"')
    parquet(project, 2, "select 2 id, 0.00001::double unit_price")
    project.run()
    assert project.rows("unit_price") == [(Decimal("0.00001"),), (2,)]
    parquet(project, 3, "select 3 id, 1 price")
    project.refused("lacks unit_price but has price")


def test_folders_have_types_that_sort_rightly(project):
    files = "select * from {{ highwater.changed_files('files/**/*.jsonl') }}"
    project.model("upsert(version=['dt', 'hour'], deletes='keep')", files, unique_key="id")
    project.write(
        "files/dt=2020-1-9/hour=11/a.jsonl", '{"id": 1, "status": "old", "dt": "2020-01-09"}'
    )
    project.write("files/dt=2020-1-10/hour=9/a.jsonl", '{"id": 1, "status": "older"}')
    project.write("files/dt=2020-1-10/hour=10/a.jsonl", '{"id": 1, "status": "new"}')
    project.write("files/dt=__HIVE_DEFAULT_PARTITION__/hour=1/a.jsonl", '{"id": 2}')
    project.run()
    assert project.rows("status, dt, hour") == [("new", date(2020, 1, 10), 10), (None, None, 1)]
    project.write("files/dt=31-01-20/hour=1/a.jsonl", '{"id": 3}')
    project.refused("31-01-20", "date_format")


@pytest.mark.parametrize("newer", ["2020-01-02", "2099-01-01"])
def test_an_old_file_sent_again_does_not_undo_a_newer_one(project, newer):
    model(project, "jsonl", "upsert(version='dt', deletes='keep')")
    project.write("files/m/dt=2020-01-01/a.jsonl", '{"id": 1, "status": "old"}')
    cleared = project.write(f"files/m/dt={newer}/a.jsonl", '{"id": 1, "status": "new"}')
    project.run()
    cleared.unlink()
    project.write("files/m/dt=2020-01-01/a.jsonl", '{"id": 1, "status": "again"}')
    project.run()
    project.run(reconcile=True)
    assert project.rows() == [(1, "new")]


def test_a_corrected_file_may_move_its_own_version_back(project):
    model(project, writer="upsert(version='n', deletes='keep')")
    for version in (9, 1):
        parquet(project, 1, f"select 1 id, {version} n")
        project.run()
    assert project.rows("n") == [(1,)]


@pytest.mark.parametrize(
    ("writer", "day"),
    [("upsert(version='dt', deletes='keep')", 1), ("apply_changes('op', 'seq', 'hard')", 2)],
)
def test_the_same_row_in_two_files_is_one_row(project, writer, day):
    model(project, writer=writer)
    parquet(project, 1, "select 1 id, 'I' op, 1 seq")
    project.run()
    parquet(project, day, "select 1 id, 'I' op, 1 seq", name="b")
    for variables in ({}, {"reconcile": True}):
        project.run(**variables)
        assert project.log().written == 0


def test_any_mix_of_csv_dialects_reads_as_it_was_written(project):
    chance, expected = random.Random(7), []
    texts = [
        "plain",
        "a,b",
        "a;b",
        'say "hi"',
        "two\nlines",
        "two\r\nlines",
        "tab\there",
        "é|ü",
        None,
    ]
    for number in range(150):
        rows = [(number * 10 + n, chance.choice(texts)) for n in range(chance.randrange(4))]
        text = io.StringIO(newline="")
        writer = csv.writer(
            text,
            delimiter=chance.choice(",;\t|"),
            lineterminator=chance.choice(["\n", "\r\n"]),
            quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        )
        writer.writerows(chance.choice([[], [], [[]], [["Sales"], []], [["Sales\nJanuary", ""]]]))
        writer.writerow(["ID", "Name", chance.choice(["note", "wrapped\nnote"])])
        writer.writerows([(*row, "x") for row in rows])
        bom = chance.choice(["", "\ufeff"])
        project.write(f"files/m/dt=2020-01-01/{number}.csv", bom + text.getvalue())
        expected += rows
    model(project, "csv", columns={"id": "int", "name": "varchar"})
    project.run()
    assert project.rows("id, name") == expected


def test_a_space_after_each_separator_is_not_part_of_the_text(project):
    files = {"padded": "id, name\n1, Ann\n", "plain": "id,name\n1, Ann\n"}
    results = load_each(project, "csv", files, columns={"id": "int", "name": "varchar"})
    assert results == {"padded": [(1, "Ann")], "plain": [(1, " Ann")]}


@pytest.mark.parametrize(("extension", "text"), [("csv.gz", CLEAN), ("jsonl.gz", LINES)])
def test_gzipped_files_are_read(project, extension, text):
    files = {"zipped": gzip.compress(text.encode())}
    assert load_each(project, extension, files, columns=TYPES) == {"zipped": RESULT}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_arguments_settle_what_a_file_cannot_tell(project, encoding):
    header = "id;name;amount;day\n"
    files = {
        "settled": f"{header}1.000;é;1.200;01/02/20\n2;NA;-;2020-03-04\n".encode(encoding),
        "other_mark": f"{header}1;a;1.5;\n".encode(encoding),
    }
    options = {"decimal": ",", "date_format": ["%d/%m/%Y", "%d/%m/%y"], "null_values": ["NA", "-"]}
    results = load_each(project, "csv", files, columns=TYPES, encoding=encoding, **options)
    assert results["settled"] == [
        (2, None, None, date(2020, 3, 4)),
        (1000, "é", 1200, date(2020, 2, 1)),
    ]
    assert "1.5 (with a decimal comma)" in results["other_mark"]


def test_each_file_is_read_in_its_own_spelling(project):
    columns = {"id": "int", "amount": "decimal(9,2)", "sold": "timestamp"}
    model(project, "csv", columns=columns)
    rows = [
        "1;1.204,50;31.01.2020 10:00",
        "2;1,204.50;1/31/2020 10:00 AM",
        "3;1 204,5;2020-01-31 10:00",
    ]
    for number, row in enumerate(rows):
        project.write(f"files/m/dt=2020-01-01/{number}.csv", f"id;amount;sold\n{row}\n")
    project.run()
    assert project.rows("amount, sold") == [(Decimal("1204.5"), at("10:00", day=31))] * 3


def test_a_column_that_was_added_later_is_null_before(project):
    model(project, "csv", columns={"id": "int", "province_state": "varchar", "tier": "int"})
    project.write("files/m/dt=2020-01-01/a.csv", "id,Province/State,memo,Latitude\n1,a,x,0\n")
    project.refused("lacks tier but has memo")
    project.write("files/m/dt=2020-01-02/a.csv", "id,Province_State,memo,tier\n2,b,x,7\n")
    project.run()
    project.write("files/m/dt=2020-01-03/a.csv", "id,province_state,memo\n3,c,x\n")
    project.run()
    assert project.rows("province_state, tier") == [("a", None), ("b", 7), ("c", None)]

    for day, heading in [("2020-01-04", "level"), ("2019-01-01", "tiers")]:
        renamed = project.write(f"files/m/dt={day}/a.csv", f"id,province_state,{heading}\n4,d,1\n")
        project.refused(f"lacks tier but has {heading}")
        renamed.unlink()


@pytest.mark.parametrize("name", ["sales-20200131", "sales_2020_01_31"])
def test_a_date_in_a_files_name_is_its_partition(project, name):
    files = "{{ highwater.changed_files('files/*.jsonl', overlap_days=1) }}"
    project.model("upsert(deletes='keep')", f"select * from {files}", unique_key="id")
    project.write(f"files/{name}.jsonl", '{"id": 1}')
    project.run()
    assert project.rows("partition", "highwater_file_log") == [("2020-01-31",)]


@pytest.mark.quick
@pytest.mark.parametrize("select", ["*", "id, dt"])
def test_a_row_that_a_file_loses_is_deleted_unless_another_file_has_it(project, select):
    files = "{{ highwater.changed_files('files/m/dt=*/*.parquet') }}"
    project.model("upsert('hard', 'dt')", f"select {select} from {files}", unique_key="id")
    parquet(project, 1, "select 3 id")
    parquet(project, 2, "select unnest([1, 2, 3]) id")
    project.run()
    parquet(project, 2, "select 1 id")
    assert "sent again" in project.run()
    assert project.rows("id, day(dt)") == [(1, 2), (3, 1)]

    parquet(project, 2, "select unnest([1, 4]) id")
    project.run()
    assert project.log().mode == ("incremental" if select == "*" else "reconcile")


def test_with_no_version_a_late_file_does_not_overwrite_a_newer_one(project):
    model(project, writer="upsert(deletes='keep')")
    parquet(project, 2, "select 1 id, 'new' status")
    project.run()
    parquet(project, 1, "select 1 id, 'old' status")
    project.refused("same id but different values", "`version`")


@pytest.mark.slow
def test_a_csv_larger_than_the_memory_limit(project):
    project.targets(dev={"settings": {"memory_limit": "200MB", "threads": 2}})
    files = "highwater.changed_files('files/*.csv', columns={'id': 'int', 'name': 'varchar'})"
    project.model("upsert(deletes='keep')", f"select id from {{{{ {files} }}}}", unique_key="id")
    file = project.write("files/large.csv", "")
    duckdb.sql(f"copy (select i id, repeat('x', 1000) as name from range(300000) t(i)) to '{file}'")
    project.run()
    assert project.log().counts == (300000, 300000, 0, 0)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.csv", "id,memo\n1,a\nid,memo,tier\n2,b,3\n", "is a header too"),
        ("a.csv", "1,a,3\nid,memo,tier\n", "as a row does"),
        ("a.jsonl", '{"id": 1, "memo": "a", "MEMO": "b"}', "memo and MEMO"),
        ("a.jsonl", '{"id": 1, "tiers": 2}', "lacks tier but has tiers"),
    ],
)
def test_no_row_or_value_is_dropped_unseen(project, name, text, words):
    columns = {"id": "int", "memo": "text", "tier": "int"}
    files = f"{{{{ highwater.changed_files('files/{name}', {columns}) }}}}"
    project.model("upsert(deletes='keep')", f"select * from {files}", unique_key="id")
    project.write(f"files/{name}", text)
    project.refused(words)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_gzip_file_that_was_cut_short_loads_nothing(project, line_end):
    files = "{{ highwater.changed_files('files/*.csv.gz', {'n': 'bigint'}) }}"
    project.model("upsert(deletes='hard')", f"select * from {files}", unique_key="n")
    numbers = [n * 7919 for n in range(300)]
    whole = gzip.compress(line_end.join(map(str, ["n", "", *numbers])).encode())
    project.write("files/a.csv.gz", whole)
    project.run()
    project.write("files/a.csv.gz", whole[:-60])
    assert not project.dbt("run").success
    assert project.rows("n") == [(n,) for n in numbers]


def test_a_title_may_fill_the_columns_but_thousands_are_not_taken_for_decimals(project):
    files = "{{ highwater.changed_files('files/*.csv', {'id': 'int', 'amount': 'decimal(9,2)'}) }}"
    project.model("upsert(deletes='keep')", f"select * from {files}", unique_key="id")
    project.write("files/a.csv", 'Report date:,2024-02-01\nid,amount\n1,"7,05"\n')
    project.run()
    assert project.rows("id, cast(amount as varchar)") == [(1, "7.05")]
    project.write("files/b.csv", "id,amount\n2,1.200\n3,950\n")
    project.refused("decimals or thousands")


def test_negative_numbers_as_accountants_write_them(project):
    model(project, "csv", columns={"id": "int", "amount": "decimal(9,2)"})
    project.write("files/m/dt=2020-01-01/a.csv", "id;amount\n1;(1.204,50)\n2;3,25-\n3;\u22127\n")
    project.run()
    assert project.rows("id, cast(amount as double)") == [(1, -1204.5), (2, -3.25), (3, -7)]
