"""Run Jinja in a project through its own dbt, whatever its version and adapter."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from highwater.errors import HighwaterError


class ReportError(HighwaterError):
    """The log cannot be read or the page cannot be written; the message says what to do."""


@dataclass(frozen=True)
class DbtProject:
    folder: Path
    profiles_dir: Path | None = None
    target: str | None = None
    command: str | None = None

    def show(self, sql: str) -> str:
        """What dbt prints when it runs a query, which may use Jinja."""
        if not (self.folder / "dbt_project.yml").is_file():
            raise ReportError(f"{self.folder} is not a dbt project: it has no dbt_project.yml.")

        # `dbt show` runs no hooks. Its JSON artifacts would replace those that `dbt retry` needs.
        arguments = [self._executable(), "show", "--inline", sql, "--no-write-json"]
        if self.profiles_dir:
            arguments += ["--profiles-dir", str(self.profiles_dir.resolve())]
        if self.target:
            arguments += ["--target", self.target]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise ReportError(f"dbt could not read the load log:\n{done.stdout}{done.stderr}")
        return done.stdout

    def _executable(self) -> str:
        """The dbt that the user would get by typing it or, failing that, the one beside this."""
        command = self.command or "dbt"
        path = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])
        found = shutil.which(command, path=path)
        if not found:
            raise ReportError(f"There is no command {command}. Name the project's dbt with --dbt.")
        return os.path.abspath(found)
