"""Run a contender's tool in a scratch copy of its project."""

import json
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from highwater.runner import run_dbt

from benchmarks.cache import cached, contents
from benchmarks.data import MIDNIGHT
from benchmarks.plan import DBT_TOOLS, TOOLS, Contender

HERE = Path(__file__).parent
CONTENDERS = HERE / "contenders"
DBT_2 = str(Path(sys.executable).with_name("dbt2"))
NO_TELEMETRY = {"RUNTIME__DLTHUB_TELEMETRY": "false", "SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "1"}


class Failed(Exception):
    """A tool stopped with an error, or a run cannot be counted."""


def execute(command: Sequence[str | Path], folder: Path, has_plugin: bool = True) -> str:
    environment = {**os.environ, **NO_TELEMETRY, "HIGHWATER_PLUGIN": "on" if has_plugin else "off"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise Failed(done.stdout[-2000:] + done.stderr[-2000:])
    return done.stdout


class Tools:
    """Every project reads ../source and writes ../state, so that nothing stored names a run."""

    def __init__(self, scratch: Path, cache: Path, package: Path) -> None:
        self.scratch = scratch
        self.cache = cache
        self.warmed: set[tuple[str, int, str, str]] = set()
        shutil.copytree(CONTENDERS, scratch, dirs_exist_ok=True)
        shutil.copytree(package, scratch / "highwater/dbt_packages/highwater")
        (scratch / "highwater/packages.yml").write_text(f"packages: [local: '{package.resolve()}']")
        shared = contents(scratch / "shared") + version("dbt-core") + version("dbt-duckdb")
        self.inputs = {tool: shared + contents(scratch / tool) for tool in TOOLS}

    def load_night_one(self, contender: Contender, target: str) -> None:
        if contender.tool not in DBT_TOOLS:
            execute(self._peer(contender.tool, "night-one"), self.scratch / contender.tool)
            return
        command = "snapshot" if contender.command == "snapshot" else "run"
        models = f"{contender.parents} {contender.model}"
        self.dbt(replace(contender, model=models, command=command, vars="{}"), target)

    def load_parents(self, contender: Contender, target: str) -> None:
        if contender.parents:
            self.dbt(replace(contender, model=contender.parents), target)

    def warm(self, contender: Contender, target: str) -> None:
        """Fill the tool's caches, once; for a peer that takes a run, which changes the state."""
        key = (contender.tool, contender.dbt, contender.vars, target)
        if key in self.warmed:
            return
        if contender.tool in DBT_TOOLS:
            self._invoke(contender, ["parse", *self._flags(contender, target)])
        else:
            self.time(contender, target)
        self.warmed.add(key)

    def time(self, contender: Contender, target: str) -> dict[str, Any]:
        """Run the contender in a fresh process, and return what it and the stopwatch printed."""
        if contender.dbt == 2:
            command = [DBT_2, *self._arguments(contender, target)]
        elif contender.tool in DBT_TOOLS:
            program = [sys.executable, "-P", str(HERE / "timed_dbt.py")]
            command = program + self._arguments(contender, target)
        else:
            command = self._peer(contender.tool, "day-two")
        stopwatch = [sys.executable, "-P", str(HERE / "stopwatch.py")]
        output = execute(stopwatch + command, self.scratch / contender.tool, contender.has_plugin)
        if "Unable to do partial parsing" in output:
            raise Failed(f"dbt's parse cache was cold:\n{output}")
        from_tool, from_stopwatch = output.splitlines()[-2:]
        figures: dict[str, Any] = json.loads(from_stopwatch)
        if contender.dbt == 2:
            # Its own timings leave out the queries that a model makes while it compiles.
            return figures | {"model_seconds": figures["process_seconds"]}
        return figures | dict(json.loads(from_tool))

    def dbt(self, contender: Contender, target: str) -> None:
        """Run a dbt contender untimed."""
        self._invoke(contender, self._arguments(contender, target))

    def _invoke(self, contender: Contender, arguments: list[str]) -> None:
        project = self.scratch / contender.tool
        if contender.dbt == 2:
            execute([DBT_2, *arguments], project)
        elif not (run := run_dbt(project, arguments)).success:
            raise Failed(run.output)

    def _arguments(self, contender: Contender, target: str) -> list[str]:
        select = ["--select", *contender.model.split()]
        return contender.command.split() + select + self._flags(contender, target)

    def _flags(self, contender: Contender, target: str) -> list[str]:
        # Other vars or another target would discard the parse cache, so each pair has its own.
        parse_cache = f"target/{contender.dbt}-{target}-{zlib.crc32(contender.vars.encode())}"
        return [
            *("--profiles-dir", str(self.scratch / "shared")),
            *("--target", target),
            *("--target-path", parse_cache),
            *("--vars", contender.vars),
        ]

    def _peer(self, tool: str, step: str) -> list[str]:
        requirements = self.scratch / tool / "requirements.txt"

        def install(folder: Path) -> None:
            uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
            if not uv:
                raise Failed(f"{tool} is installed with uv, which is missing: run `make setup`")
            execute([uv, "venv", "--python", sys.executable, folder], self.scratch)
            install = ["install", "--compile-bytecode", "--python", str(folder)]
            execute([uv, "pip", *install, "--requirements", requirements], self.scratch)

        inputs = requirements.read_text() + sys.version
        environment = cached(self.cache / "environments" / tool, inputs, install)
        return [str(environment / "bin/python"), f"load_with_{tool}.py", step, str(MIDNIGHT)]
