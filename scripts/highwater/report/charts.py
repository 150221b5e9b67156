"""The charts of a table, as figures for plotly.js."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, log10
from typing import Any

from highwater.report.log import Load, Table

Json = dict[str, Any]

GREY, BLUE, GREEN, ORANGE, RED = "#a9b6c4", "#1f66b0", "#2e8b57", "#e39a2d", "#c2362f"
SECONDS_IN = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
DATES_ON_AN_AXIS = 4


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Json


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    loads: Sequence[Load]
    value: Callable[[Load], float]
    style: str = "bars"


def charts_of(table: Table) -> list[Chart]:
    """Those that have something to show."""
    if not table.loads:
        return []
    charts = [_rows(table), _durations(table), _drift(table), _lateness(table)]
    return [chart for chart in charts if chart]


def _rows(table: Table) -> Chart:
    series = [
        Series("Read", GREY, table.recent, lambda load: load.rows_read),
        Series("Inserted", GREEN, table.recent, lambda load: load.rows_inserted),
        Series("Updated", BLUE, table.recent, lambda load: load.rows_updated),
        Series("Deleted", RED, table.recent, lambda load: load.rows_deleted),
    ]
    return Chart("Rows in each load", _figure(series, table.recent, "rows"))


def _durations(table: Table) -> Chart:
    modes_of = {
        ("Incremental", BLUE): ["incremental"],
        ("Reconcile", ORANGE): ["reconcile"],
        ("Backfill", RED): ["backfill"],
        ("Full load", GREY): ["initial", "full_refresh"],
    }
    series = [
        Series(name, colour, loads, lambda load: load.seconds)
        for (name, colour), modes in modes_of.items()
        if (loads := [load for load in table.recent if load.mode in modes])
    ]
    return Chart("Duration", _figure(series, table.recent, "seconds", barmode="stack"))


def _drift(table: Table) -> Chart | None:
    loads = [load for load in table.loads if load.rows_drifted is not None]
    if not any(load.rows_drifted for load in loads):
        return None
    name = "Rows that only a reconcile found"
    series = [Series(name, ORANGE, loads, lambda load: load.rows_drifted or 0)]
    return Chart("Drift", _figure(series, loads, "rows"))


def _lateness(table: Table) -> Chart | None:
    last = table.last
    loads = [
        load
        for load in table.loads
        if load.lookback is not None and load.counts_ids == last.counts_ids
    ]
    late = [load for load in loads if load.max_lateness is not None]
    if last.lookback is None or not late:
        return None

    scale = last.lookback or max(load.max_lateness or 0 for load in late)
    unit, size = ("ids", 1) if last.counts_ids else _time_unit(scale)

    def lateness(load: Load) -> float:
        return (load.max_lateness or 0) / size

    caught = [load for load in late if not load.rows_missed]
    missed = [load for load in late if load.rows_missed]
    series = [
        Series("Lookback", GREY, loads, lambda load: (load.lookback or 0) / size, "line"),
        Series("Worst lateness, caught", BLUE, caught, lateness, "dots"),
        Series("Worst lateness, missed", RED, missed, lateness, "dots"),
    ]
    return Chart("Lateness and lookback", _figure(series, loads, unit))


def _time_unit(seconds: int) -> tuple[str, int]:
    return next((unit for unit in SECONDS_IN.items() if seconds >= unit[1]), ("seconds", 1))


def _figure(series: list[Series], loads: Sequence[Load], unit: str, barmode: str = "group") -> Json:
    traces = [_trace(each, unit) for each in series]
    y_axis = _y_axis([y for trace in traces for y in trace["y"]], unit)
    layout = {"barmode": barmode, "xaxis": _x_axis(loads), "yaxis": y_axis}
    return {"data": traces, "layout": layout}


def _trace(series: Series, unit: str) -> Json:
    styles: dict[str, Json] = {
        "bars": {"type": "bar", "marker": {"color": series.colour}},
        "dots": {"mode": "markers", "marker": {"color": series.colour}, "cliponaxis": False},
        "line": {"mode": "lines", "line": {"color": series.colour, "shape": "hvh"}},
    }
    return styles[series.style] | {
        "name": series.name,
        "x": [load.load_number for load in series.loads],
        "y": [series.value(load) for load in series.loads],
        # Plotly reads tags and entities in a label, though not quotes.
        "customdata": [
            f"Load {load.load_number}: {escape(load.mode, quote=False)}<br>"
            f"{load.started_at:%Y-%m-%d %H:%M} UTC"
            for load in series.loads
        ],
        "hovertemplate": f"{series.name}: %{{y:,.2~f}} {unit}<br>%{{customdata}}<extra></extra>",
    }


def _x_axis(loads: Sequence[Load]) -> Json:
    """Loads are evenly spaced, as two may be a second or a month apart. Some show their dates."""
    dated = loads[:: -ceil(len(loads) / DATES_ON_AN_AXIS)][::-1]
    return {
        "type": "category",
        "categoryarray": [load.load_number for load in loads],
        "tickvals": [str(load.load_number) for load in dated],
        "ticktext": [f"{load.started_at:%b %d<br>%H:%M}" for load in dated],
    }


def _y_axis(values: list[float], unit: str) -> Json:
    """A log scale where one value, such as a first load's, would flatten the others."""
    positive = sorted(value for value in values if value > 0)
    if positive and positive[-1] > 30 * positive[len(positive) // 4]:
        return {
            "title": {"text": f"{unit}, log scale"},
            "type": "log",
            "dtick": 1,
            "range": [log10(min(positive[0], 1) / 2), log10(positive[-1] * 1.5)],
        }
    axis: Json = {"title": {"text": unit}, "rangemode": "tozero"}
    if unit == "rows" and max(values) < 5:
        axis["dtick"] = 1  # or plotly would tick at half a row
    return axis
