"""The benchmark runs, and times only what is right."""

import json
import shutil
from pathlib import Path

import pytest

from benchmarks import tools
from benchmarks.__main__ import main

pytestmark = pytest.mark.slow


def test_a_right_load_is_timed_and_a_wrong_one_is_not(tmp_path, monkeypatch, capsys):
    contenders = shutil.copytree(tools.CONTENDERS, tmp_path / "contenders")
    stock = contenders / "stock/models/orders.sql"
    stock.write_text(stock.read_text().replace("select *", "select * replace (0 as amount)"))
    monkeypatch.setattr(tools, "CONTENDERS", contenders)
    monkeypatch.chdir(Path(__file__).parents[2])

    options = "--works reconcile --sizes 2k --repeats 1 --engines duckdb --dbts 1"
    status = main([*options.split(), "--data-dir", str(tmp_path)])

    (results,) = tmp_path.glob("results/*.json")
    ours, theirs = json.loads(results.read_text())["runs"]
    assert (ours["contender"], ours["verdict"], ours["rows_written"]) == ("highwater", "right", 200)
    assert 0 < ours["checkpoint_seconds"] < ours["model_seconds"] < ours["process_seconds"]
    assert (theirs["verdict"], theirs["model_seconds"]) == ("wrong", None)
    assert "| stock full refresh | **wrong** |" in capsys.readouterr().out
    assert status == 1
