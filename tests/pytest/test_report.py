"""The report, from real loads where possible, and drawn by a real browser if there is one."""

import json
import shutil
from html.parser import HTMLParser

import pytest
from harness import at
from highwater.cli import main
from highwater.report import DbtProject, ReportError, write_report
from playwright.sync_api import sync_playwright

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

    assert charts["Rows in each load"] == {
        "Read": {1: 2, 2: 2, 3: 3},
        "Inserted": {1: 2, 2: 1, 3: 1},
        "Updated": {1: 0, 2: 0, 3: 0},
        "Deleted": {1: 0, 2: 0, 3: 1},
    }
    assert {name: list(loads) for name, loads in charts["Duration"].items()} == {
        "Full load": [1],
        "Incremental": [2],
        "Reconcile": [3],
    }
    log = project.log()
    assert charts["Duration"]["Reconcile"][3] == (log.finished_at - log.started_at).total_seconds()
    assert charts["Drift"] == {"Rows that only a reconcile found": {3: 2}}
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
    assert list(hashed) == ["Rows in each load", "Duration"]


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
    assert "Rows in each load" in report(project, output, "other").models[0]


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
    assert list(short["Rows in each load"]["Read"]) == [1]
    assert list(long["Rows in each load"]["Read"]) == list(range(99801, 100001))
    assert long["Drift"] == {"Rows that only a reconcile found": {3: 2}}
    assert "The latest 200 of 100,000 loads" in page.text


def test_tables_that_need_attention_come_first_with_their_commands(project, output):
    project.upsert(name="a_fine")
    project.upsert(name="b_failing", key="status")
    follows = "derive(follows=[highwater.changes(ref('a_fine'), 'id')])"
    project.model(follows, "select id from {{ ref('a_fine') }}", "c_mart", unique_key="id")
    project.source((1, None, at("11:00")))
    for id in (2, 3, 4):
        project.add((id, None, at("11:00")))
        project.dbt("run")
    page = report(project, output)
    assert [bool(charts) for charts in page.models] == [False, True, True]
    assert {"1 of 3 needs attention.", "dbt run --select b_failing"} <= set(page.texts)
    assert "1 change in a_fine reached 1 value of id" in page.texts


@pytest.mark.engines("duckdb")
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_on_a_phone_the_page_fits_and_scrolls_and_names_stay_text(project, output):
    load_with_drift(project)
    text = "'" + MARKUP.replace("'", "''") + "'"
    project.sql(
        f"update highwater_load_log set model = {text}, relation = {text}, writer = {text}, "
        f"reading = {text}, mode = case when load_number = 2 then {text} else mode end"
    )
    report(project, output)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 700}, has_touch=True)
        page.goto(output.as_uri())
        assert page.locator(".js-plotly-plot").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("#summary a").last.inner_text() == MARKUP
        assert page.locator("b").count() == 0 and page.title().endswith("highwater loads")

        chart = page.locator(".plot").first
        assert (
            f"{project.rows('started_at', 'highwater_load_log')[0][0]:%b %d}" in chart.inner_text()
        )
        chart.evaluate("plot => Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 1}])")
        hover = chart.locator(".hovertext").text_content()
        assert hover.startswith(f"Read: 2 rowsLoad 2: {MARKUP}")

        chart.scroll_into_view_if_needed()
        box, before = chart.bounding_box(), page.evaluate("scrollY")
        swipe_up(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_function("before => scrollY > before + 30", arg=before, timeout=5000)


def swipe_up(page, x, y):
    touch = page.context.new_cdp_session(page)
    events = [("touchStart", 0), *(("touchMove", step) for step in range(10, 101, 10))]
    for kind, distance in events:
        points = [{"x": x, "y": y - distance}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.engines("duckdb")
def test_the_command_writes_under_the_project(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = ["--project-dir", str(project.folder), "--dbt", project.runner.executable]
    assert main(["report", *arguments]) == 0
    assert "Target dev" in (project.folder / "target/highwater_report.html").read_text()
    assert not list(tmp_path.iterdir())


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
