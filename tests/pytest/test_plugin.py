"""The plugin keeps compiled macros. Whatever befalls its cache costs time and nothing else."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from dbt_common.clients import jinja
from dbt_highwater import macros
from dbt_highwater.code_store import CodeStore
from harness import ROOT, at

pytestmark = [pytest.mark.dbt1, pytest.mark.engines("duckdb")]

DOUBLE = "{% macro double(n) %}{{ n * 2 }}{% endmacro %}"
TRIPLE = DOUBLE.replace("2", "3")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The cache's folder, empty, for this process and those that it starts."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.delenv("HIGHWATER_PLUGIN", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    # It is put back when the test ends.
    monkeypatch.setattr(
        jinja.TemplateCache, "get_node_template", jinja.TemplateCache.get_node_template
    )
    return CodeStore().folder


def call(source=DOUBLE, package="highwater"):
    """What the macro gives for 7, in a process that has not compiled it."""
    macros.install()
    node = SimpleNamespace(name="double", macro_sql=source, package_name=package)
    return jinja.CallableMacroGenerator(node, {})(7)


@pytest.mark.quick
@pytest.mark.core
def test_a_macro_is_compiled_once_for_each_text(folder, monkeypatch):
    assert (call(), call(TRIPLE)) == ("14", "21")
    jinja.template_cache.clear()
    monkeypatch.delattr(jinja.MacroFuzzParser, "parse_macro")
    assert (call(), call(TRIPLE)) == ("14", "21")


def test_other_macros_and_debugged_ones_are_left_to_dbt(folder, monkeypatch):
    assert call(package="dbt_utils") == "14"
    monkeypatch.setattr(jinja, "MACRO_DEBUGGING", True)
    assert call() == "14"
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("damage", ["emptied", "cut", "one constant", "swapped", "a folder"])
def test_a_damaged_file_is_not_run(folder, damage):
    call(TRIPLE)
    [other] = folder.iterdir()
    call()
    [file] = set(folder.iterdir()) - {other}
    content = file.read_bytes()
    file.unlink()
    if damage == "a folder":
        file.mkdir()
    else:
        changed = content.replace(b"\x02\x00\x00\x00", b"\x05\x00\x00\x00")
        forms = {"emptied": b"", "cut": content[:-9], "one constant": changed}
        file.write_bytes(forms.get(damage, other.read_bytes()))
    assert call() == "14"


def test_another_version_of_dbt_compiles_for_itself(folder, monkeypatch):
    call()
    monkeypatch.setattr("dbt_highwater.code_store.version", lambda name: "99")
    call()
    assert len(list(folder.iterdir())) == 2


def test_a_folder_that_cannot_be_written_is_no_error(folder, monkeypatch):
    def refuse(*args, **kwargs):
        raise PermissionError

    # Permissions do not stop root, which CI runs as.
    monkeypatch.setattr("dbt_highwater.code_store.NamedTemporaryFile", refuse)
    assert call() == "14"


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


IS_INSTALLED = (
    "import dbt_highwater; from dbt_common.clients import jinja;"
    "print(jinja.TemplateCache.get_node_template.__module__.startswith('dbt_highwater'))"
)


def test_it_stays_out_if_it_is_off_or_dbt_or_its_folder_is_not_as_expected(folder, monkeypatch):
    assert python(IS_INSTALLED) == "True"
    assert python(f"import os; os.environ['HIGHWATER_PLUGIN'] = 'off'; {IS_INSTALLED}") == "False"
    unknown_dbt = "from dbt_common.clients import jinja; del jinja.get_environment"
    assert python(f"{unknown_dbt}; {IS_INSTALLED}") == "False"
    # Someone else could have put this link here.
    folder.rmdir()
    folder.symlink_to(folder.parent)
    assert python(IS_INSTALLED) == "False"


@pytest.mark.slow
@pytest.mark.core
def test_dbt_finds_it_and_two_processes_fill_one_cache(project, folder):
    project.source((1, "a", at("10:00")))
    project.upsert()
    command = [project.runner.executable, "parse", "--no-partial-parse", "--target-path"]
    processes = [subprocess.Popen([*command, name], cwd=project.folder) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert list(folder.glob("highwater-*"))
    subprocess.run([project.runner.executable, "run"], cwd=project.folder, check=True)
    assert project.rows() == [(1, "a")]


@pytest.mark.slow
def test_it_installs_alone_and_can_be_imported_with_no_dbt_1(tmp_path):
    uv = ROOT / ".venv/bin/uv"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, tmp_path], check=True)
    environment = os.environ | {"VIRTUAL_ENV": str(tmp_path)}
    subprocess.run([uv, "pip", "install", ROOT / "plugin"], env=environment, check=True)
    installed = [path.name.split("-")[0] for path in tmp_path.glob("lib/*/*/*.dist-info")]
    assert installed == ["dbt_highwater_plugin"]
    subprocess.run([Path(tmp_path, "bin/python"), "-I", "-c", "import dbt_highwater"], check=True)
