"""Where a target keeps the shop: DuckDB files, or schemas on a server."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import duckdb
import yaml

from highwater.errors import HighwaterError
from highwater.shop.sql import Session, literal, quoted

# dbt 2 brings DuckDB 1.5, which cannot open a file in the format that DuckDB 2 writes by default.
READABLE_BY_DBT_2: dict[str, Any] = {"storage_compatibility_version": "v1.5.0"}


@dataclass(frozen=True)
class DuckDBFile:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def connect(self, read_only: bool = False) -> duckdb.DuckDBPyConnection:
        try:
            return duckdb.connect(self.path, read_only=read_only, config=READABLE_BY_DBT_2)
        except duckdb.Error as error:
            if "Could not set lock" in str(error):
                raise HighwaterError(
                    f"{self} is locked by another program. Close the DuckDB shell, notebook or "
                    f"dbt run that has it open, then try again.\n{error}"
                ) from error
            raise HighwaterError(
                f"{self} cannot be opened as a DuckDB database. Move it away, then run "
                f"`highwater generate`.\n{error}"
            ) from error

    @contextmanager
    def session(self) -> Iterator[Session]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.connect() as connection:
            connection.execute("set enable_progress_bar = false")
            connection.begin()
            yield Session(connection, "duckdb")
            connection.commit()

    def relations(self) -> set[str]:
        """The tables and views. Those outside the default schema come with their schema's name."""
        if not self.path.exists():
            return set()
        with self.connect(read_only=True) as connection:
            found = connection.execute(
                "select table_schema, table_name from information_schema.tables"
            ).fetchall()
        return {name if schema == "main" else f"{schema}.{name}" for schema, name in found}

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)
        Path(f"{self.path}.wal").unlink(missing_ok=True)


@dataclass(frozen=True)
class ServerSchema:
    profile: dict[str, Any]
    schema: str

    def __str__(self) -> str:
        return f"schema {self.schema}"

    @contextmanager
    def session(self) -> Iterator[Session]:
        with self._session() as db:
            if not db.run(f"select 1 from information_schema.schemata {self._is('schema_name')}"):
                db.run(f"create schema {quoted(self.schema)}")
            yield db

    def relations(self) -> set[str]:
        with self._session() as db:
            return {name for name, _ in self._views_then_tables(db)}

    def clear(self) -> None:
        """Drop the tables and views, without `cascade`: what depends on them is not the shop's."""
        with self._session() as db:
            for name, kind in self._views_then_tables(db):
                db.run(f"drop {'view' if kind == 'VIEW' else 'table'} {quoted(name)}")

    def _is(self, column: str) -> str:
        return f"where {column} = {literal(self.schema)}"

    def _views_then_tables(self, db: Session) -> list[tuple[Any, ...]]:
        return db.run(f"""
            select table_name, table_type from information_schema.tables {self._is("table_schema")}
            order by table_type desc""")

    @contextmanager
    def _session(self) -> Iterator[Session]:
        engine = self.profile["type"]
        connect = _postgres if engine == "postgres" else _trino
        with connect(self.profile, self.schema) as cursor:
            yield Session(cursor, engine)


Database = DuckDBFile | ServerSchema


@dataclass(frozen=True)
class Target:
    """A dbt target's source and what is built from it. Only DuckDB has a landing zone."""

    source: Database
    warehouses: list[Database]
    landing: Path | None
    generate_command: str


def find_target(project_dir: Path, name: str) -> Target:
    if not (project_dir / "profiles.yml").is_file():
        raise HighwaterError(
            f"{project_dir.resolve()} does not hold the shop's dbt project. Change to the folder "
            "that does, or make one with `highwater init DIR`."
        )
    if name == "dev":
        data = project_dir / "data"
        source, *warehouses = (
            DuckDBFile(data / f"{file}.duckdb") for file in ("source", "warehouse", "mirror")
        )
        return Target(source, [*warehouses], data / "landing", "highwater generate")
    profile = _read_profile(project_dir / "profiles.yml", name)
    source_schema = ServerSchema(profile, f"{profile['schema']}_source")
    warehouse = ServerSchema(profile, profile["schema"])
    return Target(source_schema, [warehouse], None, f"highwater generate --target {name}")


def _read_profile(file: Path, target: str) -> dict[str, Any]:
    """The target's settings, rendered by dbt so that both always reach the same server."""
    from dbt.config.renderer import ProfileRenderer
    from dbt_common.context import set_invocation_context
    from dbt_common.exceptions import DbtBaseException

    if not find_spec(f"dbt.adapters.{target}"):
        raise HighwaterError(f"The {target} target needs its adapter: `pip install dbt-{target}`.")
    set_invocation_context(os.environ)
    try:
        settings = yaml.safe_load(file.read_text(encoding="utf-8"))["highwater"]["outputs"][target]
        return ProfileRenderer({}).render_data(settings)
    except (KeyError, DbtBaseException) as error:
        raise HighwaterError(f"{file} has no usable target '{target}': {error}") from error


@contextmanager
def _postgres(profile: dict[str, Any], schema: str) -> Iterator[Any]:
    import psycopg2

    settings = {key: profile[key] for key in ("host", "port", "user", "password", "dbname")}
    try:
        with closing(psycopg2.connect(**settings)) as connection, connection:
            cursor = connection.cursor()
            cursor.execute(f"set search_path to {quoted(schema)}")
            yield cursor
    except psycopg2.OperationalError as error:
        raise HighwaterError(
            "Cannot use the PostgreSQL server. Check PGHOST, PGPORT, PGUSER, PGPASSWORD and "
            f"PGDATABASE.\n{error}"
        ) from error
    except psycopg2.Error as error:
        raise HighwaterError(f"PostgreSQL refused a statement.\n{error}") from error


@contextmanager
def _trino(profile: dict[str, Any], schema: str) -> Iterator[Any]:
    from trino.auth import BasicAuthentication
    from trino.dbapi import Connection
    from trino.exceptions import Error, HttpError

    user, password = profile["user"], profile["password"]
    settings = {"host": profile["host"], "port": profile["port"], "catalog": profile["database"]}
    if password:
        settings |= {"http_scheme": "https", "auth": BasicAuthentication(user, password)}
    try:
        with Connection(**settings, user=user, schema=schema) as trino:
            yield trino.cursor()
    except (Error, HttpError) as error:
        raise HighwaterError(
            "Cannot use the Trino server. Check TRINO_HOST, TRINO_PORT, TRINO_USER, "
            f"TRINO_PASSWORD and TRINO_CATALOG.\n{error}"
        ) from error
