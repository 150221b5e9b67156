"""Direct access to each database, apart from dbt, to set up sources and check results."""

import os
from contextlib import closing
from uuid import uuid4

import duckdb
from highwater.shop.databases import READABLE_BY_DBT_2


class DuckDB:
    name = "duckdb"
    schema = "main"

    def __init__(self, folder):
        self.path = folder / "warehouse.duckdb"

    def profile(self):
        return {"type": "duckdb", "path": str(self.path)}

    def sql(self, query):
        with duckdb.connect(self.path, config=READABLE_BY_DBT_2) as connection:
            connection.execute("set timezone = 'UTC'")
            return connection.execute(query).fetchall()

    def clear(self):
        for file in self.path.parent.glob("*.duckdb*"):
            file.unlink()


class Server:
    def __init__(self, folder):
        self.schema = f"test_{uuid4().hex[:8]}"

    def sql(self, query):
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(query)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def clear(self):
        for (schema,) in self.sql("select schema_name from information_schema.schemata"):
            if schema.startswith(self.schema):
                self.sql(f"drop schema {schema} cascade")


class Postgres(Server):
    name = "postgres"

    def profile(self):
        return {
            "type": "postgres",
            "host": os.environ["PGHOST"],
            "port": int(os.environ["PGPORT"]),
            "user": os.environ["PGUSER"],
            "password": os.environ["PGPASSWORD"],
            "dbname": os.environ["PGDATABASE"],
            "schema": self.schema,
        }

    def connect(self):
        import psycopg2

        connection = psycopg2.connect(options=f"-c search_path={self.schema} -c timezone=UTC")
        connection.autocommit = True
        return connection


class Trino(Server):
    name = "trino"

    def profile(self):
        return {
            "type": "trino",
            "host": os.environ["TRINO_HOST"],
            "port": int(os.environ["TRINO_PORT"]),
            "user": os.environ["TRINO_USER"],
            "cert": True,
            "database": os.environ["TRINO_CATALOG"],
            "schema": self.schema,
        }

    def connect(self):
        import trino

        profile = self.profile()
        return trino.dbapi.connect(
            profile["host"],
            profile["port"],
            profile["user"],
            catalog=profile["database"],
            schema=self.schema,
            timezone="UTC",
        )


ENGINES = {engine.name: engine for engine in (DuckDB, Postgres, Trino)}
