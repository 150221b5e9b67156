"""The rules that keep the macros readable from the top down."""

import re
from collections import Counter
from graphlib import TopologicalSorter

import pytest
import yaml
from harness import ROOT
from hide_private_macros import HIDDEN, hidden_yaml

pytestmark = pytest.mark.quick

MACROS = ROOT / "macros"
LAYERS = yaml.safe_load((MACROS / "dbt_project.yml").read_text())["macro-paths"]
CODE = {
    path.relative_to(MACROS): re.sub(r"(?s){#.*?#}", "", path.read_text())
    for path in MACROS.rglob("*.sql")
}
HOMES = {name: path for path, code in CODE.items() for name in re.findall(r"macro (\w+)\(", code)}


def called_files(path):
    # The hooks are named in text, for dbt to call.
    code = re.sub(r'"{{ highwater.\w+\(\) }}"', "", CODE[path])
    return {HOMES[name] for name in re.findall(r"highwater\.(_\w+|\w+__\w+)", code)} - {path}


def test_calls_go_only_down_the_folders():
    upward = [
        (str(path), str(called))
        for path in CODE
        for called in called_files(path)
        if LAYERS.index(called.parts[0]) < LAYERS.index(path.parts[0])
    ]
    assert upward == []


def test_no_files_call_each_other_in_a_circle():
    order = TopologicalSorter({path: called_files(path) for path in CODE}).static_order()
    assert set(order) == set(CODE)


def test_every_private_macro_is_used():
    mentions = Counter(re.findall(r"\w+", "".join(CODE.values())))
    assert [name for name in HOMES if name[0] == "_" and mentions[name] < 2] == []


def test_only_the_dbt_folder_knows_of_dbt_versions_and_internals():
    internals = r"dbt_version|_on_dbt_2|\bcontext\b|config\.model|config\.set|raw_code|extra_ctes"
    internals += (
        r"|\bflags\.|invocation_args_dict|add_query|cache_(added|dropped)|graph\.(update|pop)"
    )
    found = [str(path) for path, code in CODE.items() if re.search(internals, code)]
    assert [path for path in found if not path.startswith("dbt/")] == []


def test_every_private_macro_is_hidden_from_the_docs():
    assert HIDDEN.read_text() == hidden_yaml(), "run `make format`"
