"""Query a project's warehouse through its own dbt, whatever its version and adapter."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from highwater.errors import HighwaterError

ROW_MARK = "highwater row "
NO_PACKAGE_MARK = "highwater is not installed"

# Each version of dbt shows a result in its own way, so the rows are printed, as JSON of text.
PRINT_ROWS = """
{%% if execute and highwater is not defined %%}
    {{ print("%(no_package)s") }}
{%% elif execute %%}
    {%% set query %%}%(query)s{%% endset %%}
    {%% set table = run_query(query) %%}
    {%% for row in table.rows %%}
        {%% set texts = {} %%}
        {%% for name, value in zip(table.column_names, row) %%}
            {%% do texts.update({name: none if value is none else value | string}) %%}
        {%% endfor %%}
        {{ print("%(row)s" ~ tojson(texts)) }}
    {%% endfor %%}
{%% endif %%}
select 1 as done
"""


class ReportError(HighwaterError):
    """The log cannot be read or the page cannot be written; the message says what to do."""


@dataclass(frozen=True)
class DbtProject:
    folder: Path
    profiles_dir: Path | None = None
    target: str | None = None
    command: str | None = None

    def query(self, sql: str) -> list[dict[str, str | None]]:
        """The rows of a query, which may use Jinja, with every value as text."""
        if not (self.folder / "dbt_project.yml").is_file():
            raise ReportError(f"{self.folder} is not a dbt project: it has no dbt_project.yml.")
        inline = PRINT_ROWS % {"query": sql, "row": ROW_MARK, "no_package": NO_PACKAGE_MARK}
        # `dbt show` runs no hooks. Its JSON artifacts would replace those that `dbt retry` needs.
        arguments = [self._executable(), "show", "--inline", inline, "--no-write-json"]
        if self.profiles_dir:
            arguments += ["--profiles-dir", str(self.profiles_dir.resolve())]
        if self.target:
            arguments += ["--target", self.target]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, encoding="utf-8")

        lines = done.stdout.split("\n")
        if NO_PACKAGE_MARK in lines:
            raise ReportError(
                f"The project in {self.folder} does not have the highwater package. "
                "Add it to packages.yml and run `dbt deps`."
            )
        if done.returncode:
            raise ReportError(f"dbt could not read the load log:\n{done.stdout}{done.stderr}")
        rows = [line.removeprefix(ROW_MARK) for line in lines if line.startswith(ROW_MARK)]
        return [json.loads(row) for row in rows]

    def _executable(self) -> str:
        """The dbt that the user would get by typing it or, failing that, the one beside this."""
        command = self.command or "dbt"
        path = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])
        found = shutil.which(command, path=path)
        if not found:
            raise ReportError(f"There is no command {command}. Name the project's dbt with --dbt.")
        return os.path.abspath(found)
