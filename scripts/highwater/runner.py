"""Drive dbt in this process, which spares each run its three seconds of start-up."""

from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.artifacts.schemas.run import RunResult
from dbt.cli.main import dbtRunner
from dbt.deprecations import reset_deprecations

from highwater.errors import HighwaterError


@dataclass(frozen=True)
class DbtRun:
    """What one dbt command did."""

    success: bool
    results: list[RunResult]
    messages: list[str]

    @property
    def output(self) -> str:
        """What the command would have printed, errors included."""
        return "\n".join(self.messages)

    def check(self) -> "DbtRun":
        """This run, or an error that carries dbt's output if it failed."""
        if not self.success:
            raise HighwaterError(f"dbt failed:\n{self.output}")
        return self


def run_dbt(
    project_dir: Path,
    args: Sequence[str],
    profiles_dir: Path | None = None,
    on_message: Callable[[str], None] | None = None,
) -> DbtRun:
    """Run `dbt <args>` as if typed in `project_dir`, printing nothing.

    Without `profiles_dir`, dbt looks for profiles.yml where it always does. `on_message` gets
    each line as it is produced. dbt keeps global state, so make one call at a time.
    """
    messages: list[str] = []

    def collect(event: Any) -> None:
        if event.info.level != "debug":
            messages.append(event.info.msg)
            if on_message:
                on_message(event.info.msg)

    flags = ["--log-level", "none", "--no-use-colors"]
    if profiles_dir:
        flags += ["--profiles-dir", str(profiles_dir.resolve())]
    # dbt would report each deprecation only once in a process.
    reset_deprecations()  # type: ignore[no-untyped-call]
    try:
        with chdir(project_dir):
            outcome = dbtRunner(callbacks=[collect]).invoke([*args, *flags])
    finally:
        # dbt-duckdb would keep the file locked.
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if outcome.exception and not any(str(outcome.exception) in line for line in messages):
        messages.append(str(outcome.exception))
    return DbtRun(outcome.success, list(getattr(outcome.result, "results", [])), messages)
