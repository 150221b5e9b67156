"""The report, from real loads where possible, and drawn by a real browser if there is one."""

import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from harness import at
from highwater.report import DbtProject, ReportError, write_report

pytestmark = pytest.mark.slow

MARKUP = "</script><script>document.title='ran'</script><b id=\"x\">'&amp; %{y} {{ 1 }}</b>"


class Page(HTMLParser):
    """The visible text of a page, and its charts as {title: {series: {load number: value}}}."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.tags, self.models, self.inside = [], [], [], None
        self.feed(html)
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        attributes, self.inside = dict(attributes), tag
        self.tags.append((tag, attributes))
        if tag == "section":
            self.models.append({})
        if figure := attributes.get("data-figure"):
            self.models[-1][self.texts[-1]] = {
                trace["name"]: dict(zip(trace["x"], trace["y"], strict=True))
                for trace in json.loads(figure)["data"]
            }

    def handle_data(self, data):
        if data.strip() and self.inside not in ("script", "style"):
            self.texts.append(" ".join(data.split()))


@pytest.fixture
def output(tmp_path):
    return tmp_path / "new folder" / "report.html"


def report(project, output, target=None):
    dbt = DbtProject(project.folder, project.folder, target, project.runner.executable)
    write_report(dbt, output)
    return Page(output.read_text(encoding="utf-8"))


def load_with_drift(project):
    """A first load, one with a row 20 minutes late, and a reconcile that finds what it missed."""
    project.upsert()
    project.source((1, "a", at("11:00")), (2, "b", at("12:00")))
    project.run()
    project.source((2, "b", at("12:00")), (3, "late", at("11:40")), (4, "too late", at("07:00")))
    project.run()
    project.run(reconcile=True)


@pytest.mark.core
def test_charts_show_the_loads_and_nothing_is_written(project, output):
    load_with_drift(project)
    before = project.everything()

    [charts] = report(project, output).models

    assert charts["Rows read and written"] == {
        "Read": {1: 2, 2: 2, 3: 3},
        "Written": {1: 2, 2: 1, 3: 2},
    }
    assert {name: list(loads) for name, loads in charts["Duration"].items()} == {
        "Full load": [1],
        "Incremental": [2],
        "Reconcile": [3],
    }
    log = project.log()
    assert charts["Duration"]["Reconcile"][3] == (log.finished_at - log.started_at).total_seconds()
    assert charts["Drift found by reconciles"] == {
        "Missed by the lookback": {3: 1},
        "Deleted at the source": {3: 1},
    }
    assert charts["Lateness and lookback"] == {
        "Lookback": {1: 1, 2: 1, 3: 1},
        "Worst lateness, caught": {2: pytest.approx(1 / 3)},
        "Worst lateness, missed": {3: 5},
    }
    assert project.everything() == before


def test_ids_and_models_with_no_watermark(project, output):
    project.upsert("'id', lookback=100", name="by_id", version=None, deletes="keep")
    project.upsert(None, name="hashed", version=None)
    project.source((500, "a", at("11:00")))
    project.run()
    project.add((460, "b", at("11:00")))
    project.run()

    page = report(project, output)

    by_id, hashed = page.models
    assert by_id["Lateness and lookback"]["Worst lateness, caught"] == {2: 40}
    assert "100 ids" in page.texts
    assert hashed["Drift found by reconciles"]["New or changed"] == {2: 1}
    assert "This model has no watermark" in page.text


@pytest.mark.core
def test_a_missing_or_empty_log_says_what_to_do(project, output):
    assert "No loads yet" in report(project, output).texts
    assert project.tables() == set()

    project.write("models/plain.sql", "select 1 as id")
    project.run()
    assert "highwater_load_log" in project.tables()
    page = report(project, output)
    assert "No loads yet" in page.texts
    assert "dbt build" in page.texts


def test_each_target_has_its_own_report(project, output):
    project.targets(other={"schema": f"{project.schema}_other"})
    project.upsert()
    project.source((1, "a", at("11:00")))
    project.run("--target", "other")

    assert "No loads yet" in report(project, output).texts
    assert "Rows read and written" in report(project, output, "other").models[0]


@pytest.mark.engines("duckdb")
def test_a_long_log_is_cut_to_recent_loads_and_reconciles(project, output):
    load_with_drift(project)
    project.sql("""
        insert into highwater_load_log
        select log.* replace (n as load_number)
        from highwater_load_log as log, range(4, 100001) as numbers (n) where load_number = 2
        union all
        select * replace ('elsewhere' as relation) from highwater_load_log where load_number = 1
    """)

    page = report(project, output)

    short, long = sorted(page.models, key=len)
    assert list(short["Rows read and written"]["Read"]) == [1]
    assert list(long["Rows read and written"]["Read"]) == list(range(99801, 100001))
    assert long["Drift found by reconciles"]["Missed by the lookback"] == {3: 1}
    assert "the latest 200 of 100,000 loads" in page.text


@pytest.mark.engines("duckdb")
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_a_browser_draws_the_charts_and_names_stay_text(project, output, tmp_path):
    load_with_drift(project)
    text = "'" + MARKUP.replace("'", "''") + "'"
    project.sql(
        f"update highwater_load_log set model = {text}, relation = {text}, writer = {text}, "
        f"watermark_after = {text}, mode = case when load_number = 2 then {text} else mode end"
    )
    report(project, output)
    hover = "Plotly.Fx.hover(document.querySelector('.plot'), [{curveNumber: 0, pointNumber: 1}])"
    with output.open("a") as file:
        file.write(f"<script>setTimeout(() => {hover}, 500)</script>")

    flags = "--headless --disable-gpu --no-first-run --disable-background-networking "
    flags += "--disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'user'}", output.as_uri()]
    page = Page(subprocess.check_output(command, encoding="utf-8", timeout=120))

    classes = [attributes.get("class") for _, attributes in page.tags]
    assert classes.count("plot js-plotly-plot") == 4
    assert page.texts.count(MARKUP) == 5
    assert f"Load 2: {MARKUP}" in page.text
    assert page.texts[0].endswith("highwater loads")
    assert not [tag for tag, attributes in page.tags if tag == "b" or "src" in attributes]


@pytest.mark.engines("duckdb")
def test_errors_say_what_is_wrong(project, output, tmp_path):
    with pytest.raises(ReportError, match="no dbt_project.yml"):
        write_report(DbtProject(tmp_path), output)
    with pytest.raises(ReportError, match="nowhere"):
        report(project, output, "nowhere")
    with pytest.raises(ReportError, match="Cannot write the report"):
        report(project, tmp_path)
    with pytest.raises(ReportError, match="no command no-such-dbt"):
        write_report(DbtProject(project.folder, command="no-such-dbt"), output)

    shutil.copy(project.folder / "dbt_project.yml", tmp_path)
    with pytest.raises(ReportError, match="does not have the highwater package"):
        write_report(DbtProject(tmp_path, project.folder, None, project.runner.executable), output)
    assert not output.exists()
