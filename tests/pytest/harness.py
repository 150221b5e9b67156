"""A scratch dbt project with the package installed.

A scenario is: these rows, this run, this table. By default the source is the table `src`, and
the model is `m`.
"""

import json
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import yaml
from engines import ENGINES

ROOT = Path(__file__).parents[2]
COLUMNS = "id integer, status varchar, at_time timestamp(6)"
SOURCE = "{{ source('raw', 'src') }}"


def at(clock, day=1):
    """A time in January 2020."""
    return datetime.fromisoformat(f"2020-01-{day:02} {clock:0>5}")


def from_now(**offset):
    return datetime.now(UTC).replace(tzinfo=None) + timedelta(**offset)


def literal(value, sql_type):
    text = "null" if value is None else "'" + str(value).replace("'", "''") + "'"
    return f"cast({text} as {sql_type})"


def arguments(values):
    return ", ".join(f"{name}={value!r}" for name, value in values.items() if value is not None)


class Project:
    def __init__(self, folder, engine, runner):
        self.folder = folder
        self.runner = runner
        self.engine = ENGINES[engine](folder)
        self.sql = self.engine.sql
        self.schema = self.engine.schema
        self.write("packages.yml", {"packages": [{"local": str(ROOT / "macros")}]})
        (folder / "dbt_packages").mkdir()
        (folder / "dbt_packages" / "highwater").symlink_to(ROOT / "macros")

    def reset(self):
        self.engine.clear()
        self.sql(f"create schema if not exists {self.schema}")
        self.types = {}
        for name in ("models", "macros", "files", "landing", "snapshots"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        if self.runner.is_dbt_2:
            # It remembers each table's columns there, and would take them for the next test's.
            shutil.rmtree(self.folder / "target", ignore_errors=True)
        flags = {"send_anonymous_usage_stats": False}
        self.write("dbt_project.yml", {"name": "scratch", "profile": "scratch", "flags": flags})
        self.targets()
        tables = [{"name": "src"}, {"name": "other"}]
        source = {"name": "raw", "schema": self.schema, "tables": tables}
        self.write("models/sources.yml", {"sources": [source]})

    def targets(self, **others):
        """Write the profile. Each keyword is one more target, as its differences from `dev`."""
        outputs = {name: self.engine.profile() | own for name, own in {"dev": {}, **others}.items()}
        self.write("profiles.yml", {"scratch": {"target": "dev", "outputs": outputs}})

    def write(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        content = yaml.safe_dump(content) if isinstance(content, dict) else content
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    # These rows

    def source(self, *rows, columns=None, table="src"):
        """The source now holds exactly these rows."""
        if columns or table not in self.types:
            columns = columns or COLUMNS
            cascade = "cascade" if self.engine.name == "postgres" else ""
            self.sql(f"drop table if exists {table} {cascade}")
            self.sql(f"create table {table} ({columns})")
            definitions = re.split(r",\s(?![^()]*\))", columns)
            self.types[table] = [re.sub(r'^("([^"]|"")+"|\w+) ', "", d) for d in definitions]
        else:
            self.sql(f"delete from {table}")
        self.add(*rows, table=table)

    def add(self, *rows, table="src"):
        typed = [zip(row, self.types[table], strict=True) for row in rows]
        values = ["(" + ", ".join(literal(*cell) for cell in row) + ")" for row in typed]
        if values:
            self.sql(f"insert into {table} values {', '.join(values)}")

    # This model

    def model(self, writer, body, name="m", **config):
        config = {"materialized": "incremental", "incremental_strategy": "merge"} | config
        self.write(
            f"models/{name}.sql",
            f"{{{{ config({arguments(config)}) }}}}\n"
            f"{{% call highwater.{writer} %}}\n{body}\n{{% endcall %}}\n",
        )

    def upsert(self, window="'at_time'", select="*", key="id", name="m", config=None, **options):
        """The usual model. `window` is since_watermark's arguments, or None for no window."""
        options = {"version": "at_time", "deletes": "hard"} | options
        body = f"select {select} from {SOURCE}" + self.filter(window)
        self.model(f"upsert({arguments(options)})", body, name, unique_key=key, **(config or {}))

    def cdc(self, window="'arrived'", key="id", **options):
        options = {"operation": "op", "sequence": "seq", "deletes": "hard"} | options
        body = f"select * from {SOURCE}" + self.filter(window)
        self.model(f"apply_changes({arguments(options)})", body, unique_key=key)

    def history(self, select="*", name="m", **options):
        self.model(f"history({arguments(options)})", f"select {select} from {SOURCE}", name)

    @staticmethod
    def filter(window):
        predicate = f"{{{{ highwater.since_watermark({window}) }}}}"
        return f"\n{{% if is_incremental() %}} where {predicate} {{% endif %}}" if window else ""

    # This run

    def dbt(self, *args, **variables):
        variables = {f"highwater_{name}": value for name, value in variables.items()}
        flags = ["--vars", json.dumps(variables, default=str)] if variables else []
        # dbt's parse cache holds for one set of vars, so each set has its own.
        self.target_path = "-".join(["target", *variables])
        return self.runner.run(self.folder, [*args, *flags], self.target_path)

    def show(self, name="m"):
        return self.runner.show(self.folder, name)

    def compiled(self, name="m"):
        """The model's compiled file, as the last command left it."""
        return (self.folder / self.target_path / f"compiled/scratch/models/{name}.sql").read_text()

    def run(self, *flags, **variables):
        result = self.dbt("run", "--warn-error", *flags, **variables)
        assert result.success, result.output
        return result.output

    def run_anyway(self, *flags, **variables):
        """Run, letting warnings pass."""
        result = self.dbt("run", *flags, **variables)
        assert result.success, result.output
        return result.output

    def refused(self, *words, flags=(), **variables):
        """Run, expecting a refusal that says all these words and changes nothing."""
        before = self.everything()
        result = self.dbt("run", *flags, **variables)
        assert not result.success, result.output
        for word in ("highwater refused", *words):
            assert word in result.output, result.output
        assert self.everything() == before

    def operation(self, name, *flags, **args):
        args = json.dumps(args, default=str, ensure_ascii=False)
        return self.dbt("run-operation", f"highwater.{name}", "--args", args, *flags)

    def test(self, test="matches_source", name="m", **arguments):
        """Run one of the package's data tests. Returns its status and what it printed."""
        if test == "matches_source":
            arguments = {"source": "source('raw', 'src')"} | arguments
        entry = {f"highwater.{test}": {"arguments": arguments}}
        self.write("models/tests.yml", {"models": [{"name": name, "data_tests": [entry]}]})
        result = self.dbt("test")
        assert result.nodes, result.output
        verdict = list(result.nodes.values())[-1]
        return SimpleNamespace(status=verdict.status, output=result.output)

    # This table

    def rows(self, columns="id, status", table="m"):
        rows = self.sql(f"select {columns} from {table}")
        return sorted(rows, key=lambda row: [(value is None, value) for value in row])

    def columns(self, table="m"):
        query = (
            "select column_name, data_type from information_schema.columns "
            f"where table_schema = '{self.schema}' and table_name = '{table}'"
        )
        return {name: data_type.lower() for name, data_type in self.sql(query)}

    def tables(self):
        query = "select table_name from information_schema.tables"
        return {name for (name,) in self.sql(f"{query} where table_schema = '{self.schema}'")}

    def everything(self):
        """The rows of every table but the sources and the health log. Empty ones count as none."""
        names = self.tables() - {*self.types, "highwater_health_log"}
        tables = {name: self.sql(f'select * from "{name}"') for name in names}
        return {name: sorted(map(repr, rows)) for name, rows in tables.items() if rows}

    def log(self, model="m"):
        """The model's latest load."""
        names = list(self.columns("highwater_load_log"))
        query = f"select {', '.join(names)} from highwater_load_log where model = '{model}'"
        row = dict(zip(names, self.sql(f"{query} order by finished_at desc")[0], strict=True))
        counts = tuple(row[f"rows_{n}"] for n in ("read", "inserted", "updated", "deleted"))
        return SimpleNamespace(**row, counts=counts, written=sum(counts[1:]))

    def age_log(self, days):
        older = f"- interval '{days}' day"
        self.sql(
            "update highwater_load_log "
            f"set started_at = started_at {older}, finished_at = finished_at {older}"
        )
