"""A dbt-duckdb plugin, named in profiles.yml, that explains a missing or locked database.

No macro or hook can do it: dbt has failed to connect before it runs the first one.
"""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from highwater.errors import HighwaterError
from highwater.shop.databases import DuckDBFile


class Plugin(BasePlugin):
    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        warehouse = Path(creds.path)
        sources = [Path(attached.path) for attached in creds.attach or []]
        for source in sources:
            if not source.exists():
                raise DbtRuntimeError(
                    f"There is no {source} to load from. Run `highwater generate` first, and run "
                    "dbt from the project's folder."
                )
        warehouse.parent.mkdir(parents=True, exist_ok=True)
        try:
            DuckDBFile(warehouse).connect().close()
            for source in sources:
                DuckDBFile(source).connect(read_only=True).close()
        except HighwaterError as error:
            raise DbtRuntimeError(str(error)) from error
