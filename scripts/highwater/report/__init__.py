"""The health and loads of a project, as one HTML page that needs no network."""

from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

from highwater.report.charts import charts_of
from highwater.report.log import read_logs
from highwater.report.project import DbtProject, ReportError

__all__ = ["DbtProject", "ReportError", "write_report"]


def write_report(project: DbtProject, output: Path) -> None:
    """Draw the logs of a dbt project's target. Raises ReportError if that cannot be done."""
    logs = read_logs(project)
    templates = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["thousands"] = "{:,}".format
    templates.filters["minute"] = "{:%Y-%m-%d %H:%M}".format
    page = templates.get_template("page.html.jinja").render(
        project=project.folder.resolve().name,
        target=logs.target,
        now=datetime.now(UTC),
        tables=logs.tables,
        charts_of=charts_of,
        plotly=get_plotlyjs,
    )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise ReportError(f"Cannot write the report to {output}: {error.strerror}.") from error
