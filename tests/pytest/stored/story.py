"""Every kind of table that highwater stores, over two days. A release plays day one and its
warehouse is kept; today's code must carry on from it."""

import json
import os

from harness import SOURCE, at, from_now

# Logs and manifests name their tables, so the schema is the same each time.
SCHEMAS = {"duckdb": "main", "postgres": "stored"}
# The columns by which stored rows grow old.
CLOCKS = {"started_at", "finished_at", "recorded_at", "loaded_at", "_hw_since"}
FEED = "id integer, was integer, op varchar, seq integer, memo varchar, arrived timestamp(6)"
ROWS = [(1, "é", at("01:00")), (2, "b", at("02:00")), (3, "c", at("10:00"))]
EVENTS = [
    (1, None, "I", 1, "kept", at("01:00")),
    (2, None, "I", 2, "b", at("01:00")),
    (2, None, "D", 9, None, at("01:00")),
    (3, 1, "U", 10, "~", at("10:00")),
]


def write_models(project):
    never = {"reconcile_every": "never"}
    project.upsert(name="hard", **never)
    project.upsert(name="soft", deletes="soft", **never)
    project.upsert(name="renamed", select="id, at_time as seen", version=None, **never)
    project.upsert("'id', lookback=1", name="by_id", version=None, deletes="keep", **never)
    project.upsert(None, name="hashed", version=None)
    project.model("reload('never')", f"select * from {SOURCE}", "reloaded", unique_key="id")
    project.history(name="past", key="id")

    feed = "select * from {{ source('raw', 'other') }}" + project.filter("'arrived'")
    common = "'op', 'seq', 'hard', old_key='was', reconcile_every='never'"
    project.model(f"apply_changes({common})", feed, "feed", unique_key="id")
    project.model(f"apply_changes({common}, unchanged='~')", feed, "partial", unique_key="id")

    if project.engine.name == "duckdb":
        files = "select * from {{ highwater.changed_files('files/dt=*/*.jsonl') }}"
        project.model("upsert('keep', 'dt', 'never')", files, "landed", unique_key="id")
        file = project.write("files/dt=2020-01-01/a.jsonl", '{"status": "a", "id": 1}')
        os.utime(file, (1577872800.25, 1577872800.25))


def write_sources(project):
    project.source(*ROWS)
    project.source(*EVENTS, columns=FEED, table="other")


def play_day_one(project):
    write_models(project)
    write_sources(project)
    project.add((4, "gone", at("03:00")))
    project.run(as_of=at("12:00"))
    write_sources(project)
    project.run(as_of=at("13:00"), reconcile=True)
    for name, args in [
        ("delta_export", {"table": "past", "timestamp_from": at("00:00"), "relation": "delta"}),
        ("delta_load", {"table": "mirror", "relations": ["delta"], "origin": "past"}),
    ]:
        result = project.operation(name, **args)
        assert result.success, result.output


def dump(project):
    """Every table but the sources, as JSON of text."""
    tables = {}
    for name in sorted(project.tables() - {"src", "other"}):
        columns = project.sql(
            "select column_name, data_type from information_schema.columns where table_name = "
            f"'{name}' and table_schema = '{project.schema}' order by ordinal_position"
        )
        texts = ", ".join(f'cast("{column}" as varchar)' for column, _ in columns)
        tables[name] = {
            "columns": ", ".join(f'"{column}" {sql_type}' for column, sql_type in columns),
            "rows": project.rows(texts, f'"{name}"'),
        }
    return "{\n" + ",\n".join(f'"{n}": {json.dumps(t)}' for n, t in tables.items()) + "\n}\n"


def columns(text):
    """Each table and column of a dump, with its type."""
    tables = json.loads(text).items()
    return {(name, column) for name, table in tables for column in table["columns"].split(", ")}


def restore(project, text):
    """Make the dumped tables again, as if their last run had been an hour ago."""
    for name, table in json.loads(text).items():
        project.source(*table["rows"], columns=table["columns"], table=name)
        del project.types[name]

    [(last_run,)] = project.rows("max(finished_at)", "highwater_load_log")
    seconds = int((from_now(hours=-1) - last_run).total_seconds())
    for name in project.tables():
        for clock in CLOCKS & project.columns(name).keys():
            project.sql(f"update {name} set {clock} = {clock} + {seconds} * interval '1' second")
