"""Every type is compared and ordered rightly, and no message shows more than keys and stamps."""

from random import Random
from uuid import UUID

import pytest
from harness import SOURCE, at, literal

SEED = Random(12)


def halves():
    """Pairs of 64-bit numbers that a hash which folds them together confuses."""
    high, low = SEED.getrandbits(60), SEED.getrandbits(60)
    return [(high, low), (low, high), (high, high), (low, low), (high, high + 1), (high + 1, high)]


def wide_numbers():
    return [0, -1, 1, *[(high << 64) + low for high, low in halves()]]


COMMON = {
    "boolean": [True, False],
    "integer": [0, -1, 1, 2**31 - 1],
    "bigint": [0, -1, 1, 2**32, 2**32 + 1, -(2**32)],
    "decimal(9,2)": [0, "0.01", "-0.01", 1, -1],
    "decimal(38,0)": wide_numbers(),
    "real": [0, 1234567, 1234574, "1e-30", "NaN", "Infinity", "-Infinity"],
    "double precision": [0, 0.1, 0.10000000000000002, "NaN", "Infinity"],
    "varchar": ["", " ", "a", "A", "a ", "NULL", "null", '""', "é", "e\u0301"],
    "date": ["1970-01-01", "1969-12-31", "2020-01-01"],
    "time(6)": ["00:00:00", "00:00:00.000001"],
    "timestamp(6)": ["1970-01-01 00:00:00", "1970-01-01 00:00:00.000001"],
    "timestamp(6) with time zone": ["2020-01-01 00:00:00+00:00", "2020-01-01 00:00:00+01:00"],
    "uuid": [UUID(int=(high << 64) + low) for high, low in halves()],
}
INTERVALS = ["1 day", "1 month", "30 days", "24 hours", "1 microsecond", "1 month 1 day", "0 days"]
OWN = {
    "duckdb": {
        "hugeint": wide_numbers(),
        "interval": INTERVALS,
        "interval[]": ["[1 month]", "[30 days]"],
        "blob": ["", "a", "\\x00"],
        "bit": ["0", "00", "1"],
        "timetz": ["10:00:00+00", "11:00:00+01"],
        "json": ["null", '"null"', "1", '"1"', "{}", "[]"],
        "varchar[]": ["[]", "[NULL]", "['NULL']", "['']", "[a, b]", "['a, b']"],
        "integer[][]": ["[]", "[[]]", "[[1], [2]]", "[[1, 2]]", "[NULL]"],
        "struct(a integer, b integer)": ["{a: 1, b: 2}", "{a: 2, b: 1}", "{a: NULL, b: NULL}"],
        "map(varchar, integer)": ["{}", "{a=1}", "{a=NULL}", "{b=1}"],
    },
    "postgres": {
        "numeric": [0, 1, -1, "1e-30", "NaN"],
        "interval": INTERVALS,
        "bytea": ["", "a", "\\x00"],
        "json": ["null", '"null"', "1", '"1"'],
        "real[]": ["{}", "{NULL}", "{1234567}", "{1234574}"],
        "point": ["(1,2)", "(2,1)", "(0.1,0)", "(0.10000000000000002,0)"],
        "text[]": ["{}", "{NULL}", '{"NULL"}', "{a,b}", '{"a,b"}'],
    },
    "trino": {"varbinary": ["", "a"]},
}
EXPRESSIONS = {
    "duckdb": {
        "union(a integer, b integer)": ["union_value(a := 1)", "union_value(b := 1)"],
        "union(a integer, b integer)[]": ["[union_value(a := 1)]", "[union_value(b := 1)]"],
    },
    "trino": {"array(varchar)": ["array[]", "array[null]", "array['null']", "array['a', 'b']"]},
}


def samples(engine):
    """For each type, SQL for values that all differ."""
    types = {}
    for name, values in (COMMON | OWN[engine]).items():
        name = name.replace("(6)", "") if engine == "duckdb" else name
        types[name] = [literal(value, name) for value in [None, *values]]
    for name, values in EXPRESSIONS.get(engine, {}).items():
        types[name] = [f"cast({value} as {name})" for value in ["null", *values]]
    return types


@pytest.mark.quick
@pytest.mark.core
def test_values_that_differ_hash_differently(project, engine):
    rounding = "{% do run_query('set extra_float_digits = 0') %}" * (engine == "postgres")
    macro = f"{{% macro count_hashes() %}} {rounding}"
    for name, values in samples(engine).items():
        rows = f"select v from (values ({'), ('.join(values)})) as samples (v)"
        macro += f"""
            {{% set rows %}}{{% raw %}}{rows}{{% endraw %}}{{% endset %}}
            {{% set hash = highwater._engine('row_hash', highwater._columns_of(rows)) %}}
            {{% set hashes = 'select distinct ' ~ hash ~ ' from (' ~ rows ~ ') as hashed' %}}
            {{% if highwater._count_rows(hashes) != {len(values)} %}}
                {{% do exceptions.raise_compiler_error('collision in {name}') %}}
            {{% endif %}}"""
    project.write("macros/count_hashes.sql", macro + "{% endmacro %}")
    result = project.dbt("run-operation", "count_hashes")
    assert result.success, result.output


@pytest.mark.quick
@pytest.mark.engines("duckdb", "postgres")
def test_every_change_of_value_is_loaded(project, engine):
    """Each row swaps one value for another of its type, in a bucket of its own."""
    types = samples(engine)
    swaps = [
        (place, old, new)
        for place, values in enumerate(types.values())
        for old, new in zip(values, values[1:] + values[:1], strict=True)
    ]
    nulls = [values[0] for values in types.values()]

    def fill(side):
        rows = [
            ", ".join([str(n * 256), *nulls[:place], pair[side], *nulls[place + 1 :]])
            for n, (place, *pair) in enumerate(swaps)
        ]
        project.sql("delete from src")
        project.sql(f"insert into src values ({'), ('.join(rows)})")

    columns = ", ".join(f"c{place} {name}" for place, name in enumerate(types))
    project.source(columns=f"id integer, {columns}")
    rounding = {"pre_hook": "set extra_float_digits = 0"} if engine == "postgres" else {}
    project.upsert(None, version=None, config=rounding)
    fill(0)
    project.run()
    fill(1)
    project.run()
    assert project.log().counts == (len(swaps), 0, len(swaps), 0)
    project.run()
    assert project.log().written == 0


@pytest.mark.dbt1
@pytest.mark.engines("duckdb")
def test_a_zoned_stamp_in_nanoseconds_is_followed_in_any_session(project):
    rows = "select id, cast(stamp as timestamptz_ns) as at_time from " + SOURCE
    body = f"select * from ({rows})" + project.filter("'at_time', lookback=0")
    project.model(
        "upsert(version='at_time', deletes='hard')",
        body,
        unique_key="id",
        pre_hook="set timezone = 'Asia/Tokyo'",
    )
    project.sql("create table src (id integer, stamp varchar)")
    project.types["src"] = ["integer", "varchar"]
    project.add((1, "2020-01-01 10:00:00.000000901+00"))
    project.run()
    project.add((2, "2020-01-01 10:00:00.000000902+00"))
    project.run()
    log = project.log()
    assert (log.counts, log.watermark_after) == ((1, 1, 0, 0), "2020-01-01 10:00:00.000000902")


MISSORTED = [
    ("9", "10"),
    ("0/FFFFFF0", "0/10000000"),
    ("v9", "v10"),
    ("0a", "0B"),
    ("2020-01-01T10:00:00+02:00", "2020-01-01T09:00:00+00:00"),
    ("2020-01-01T10:00:00Z", "2020-01-01T10:00:00.5Z"),
    ("31/01/2020", "01/02/2020"),
]
SORTED = [
    ("00000009", "0000000A", "00000010"),
    ("2020-01-01T10:00:00", "2020-01-01T10:00:00.25", "2020-01-01T10:00:00.5"),
    ("dt=2020-01-01/long_name.csv", "dt=2020-01-02/a.csv"),
    ("01H9ZZZZ", "01HA0000"),
]
TEXT_FEED = "id integer, op varchar, seq varchar, arrived timestamp(6)"


def text_model(project, writer):
    if writer == "upsert":
        project.upsert("'arrived'", version="seq")
    else:
        project.cdc()


@pytest.mark.slow
@pytest.mark.parametrize(
    "writer", ["upsert", pytest.param("cdc", marks=[pytest.mark.core, pytest.mark.quick])]
)
def test_text_that_sorts_rightly_orders_rows_and_other_text_is_refused(project, writer):
    text_model(project, writer)
    events = [(key, "U", seq, at("10:00")) for key, seqs in enumerate(SORTED) for seq in seqs]
    project.source(*events, (99, "U", "9", at("10:00")), columns=TEXT_FEED)
    project.run()
    assert project.rows("seq", "m where id < 99") == sorted((seqs[-1],) for seqs in SORTED)
    project.source((99, "U", "10", at("11:00")))
    project.refused("text column seq", "id=99, seq=10, seq=9")


@pytest.mark.parametrize("pair", MISSORTED[1:])
def test_each_kind_of_missorted_text_is_refused(project, pair):
    text_model(project, "upsert")
    project.source(*[(1, "U", seq, at("10:00")) for seq in pair], columns=TEXT_FEED)
    project.refused("text column seq")


@pytest.mark.quick
def test_messages_show_no_values_but_keys_and_stamps(project):
    card = "4111-1111"
    project.upsert(name="keyed")
    project.history()
    project.source((None, card, at("10:00")), (None, card, at("10:00")))
    output = project.dbt("run").output
    assert "NULL in the key" in output and "identical rows" in output and card not in output

    project.source((1, "a", at("10:00")))
    project.run()
    project.add((2, card, at("10:00")))
    result = project.test()
    assert "1 missing" in result.output and card not in result.output
