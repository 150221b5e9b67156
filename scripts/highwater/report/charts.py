"""The four charts of a model, as figures for plotly.js."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from math import log10
from typing import Any

from highwater.report.log import Load, ModelLog

Json = dict[str, Any]
Number = float | Decimal

GREY, BLUE, ORANGE, RED = "#a9b6c4", "#1f66b0", "#e39a2d", "#c2362f"
SECONDS_IN = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


@dataclass(frozen=True)
class Chart:
    """A figure, or a note that says why there is none."""

    title: str
    figure: Json | None = None
    note: str = ""


def charts_of(model: ModelLog) -> list[Chart]:
    return [_rows(model), _durations(model), _drift(model), _lateness(model)]


def format_lookback(load: Load) -> str:
    if load.lookback is None:
        return "none"
    unit, size = _unit_for(load.lookback, load.counts_ids)
    amount = f"{load.lookback / size:,.1f}".removesuffix(".0")
    return f"{amount} {unit}{'' if amount == '1' else 's'}"


def _rows(model: ModelLog) -> Chart:
    traces = [
        _bars("Read", GREY, model.recent, lambda load: load.rows_read),
        _bars("Written", BLUE, model.recent, lambda load: load.rows_written),
    ]
    return Chart("Rows read and written", _figure(traces, model.recent, "rows"))


def _durations(model: ModelLog) -> Chart:
    loads_of = {
        ("Incremental", BLUE): ["incremental"],
        ("Reconcile", ORANGE): ["reconcile"],
        ("Backfill", RED): ["backfill"],
        ("Full load", GREY): ["initial", "full_refresh"],
    }
    traces = [
        _bars(name, colour, loads, lambda load: load.seconds)
        for (name, colour), modes in loads_of.items()
        if (loads := [load for load in model.recent if load.mode in modes])
    ]
    return Chart("Duration", _figure(traces, model.recent, "seconds", barmode="stack"))


def _drift(model: ModelLog) -> Chart:
    title, loads = "Drift found by reconciles", model.reconciles
    if not loads:
        return Chart(title, note="No reconcile has run yet.")

    # Where there is a watermark, the changes within its reach are the day's work and not drift.
    def changed(load: Load) -> int:
        return load.rows_missed if load.watermark_type else load.rows_inserted + load.rows_updated

    if not any(changed(load) or load.rows_deleted for load in loads):
        return Chart(title, note=f"None: the last reconcile was load {loads[-1].load_number:,}.")
    name = "Missed by the lookback" if model.last.watermark_type else "New or changed"
    traces = [
        _bars(name, RED if model.last.watermark_type else BLUE, loads, changed),
        _bars("Deleted at the source", ORANGE, loads, lambda load: load.rows_deleted),
    ]
    return Chart(title, _figure(traces, loads, "rows", evenly_spaced=True))


def _lateness(model: ModelLog) -> Chart:
    title, last = "Lateness and lookback", model.last
    if last.lookback is None:
        return Chart(title, note="This model has no watermark, so no row can be late.")
    loads = [
        load
        for load in model.loads
        if load.lookback is not None and load.counts_ids == last.counts_ids
    ]
    late = [load for load in loads if load.max_lateness is not None]
    if not late:
        return Chart(title, note=f"No late rows seen. The lookback is {format_lookback(last)}.")
    scale = last.lookback or max(load.max_lateness or 0 for load in late)
    unit, size = _unit_for(scale, last.counts_ids)

    def dots(name: str, colour: str, missed: bool) -> Json:
        chosen = [load for load in late if bool(load.rows_missed) == missed]
        trace = _trace(name, chosen, lambda load: (load.max_lateness or 0) / size)
        return trace | {"mode": "markers", "marker": {"color": colour}, "cliponaxis": False}

    lookback = _trace("Lookback", loads, lambda load: (load.lookback or 0) / size)
    traces = [
        lookback | {"mode": "lines", "line": {"color": GREY, "shape": "hvh"}},
        dots("Worst lateness, caught", BLUE, missed=False),
        dots("Worst lateness, missed", RED, missed=True),
    ]
    return Chart(title, _figure(traces, loads, f"{unit}s"))


def _unit_for(amount: Number, counts_ids: bool) -> tuple[str, int]:
    if counts_ids:
        return "id", 1
    return next((unit for unit in SECONDS_IN.items() if amount >= unit[1]), ("second", 1))


def _trace(name: str, loads: Sequence[Load], value: Callable[[Load], Number]) -> Json:
    return {
        "name": name,
        "x": [load.load_number for load in loads],
        "y": [float(value(load)) for load in loads],
        # Plotly reads tags and entities in a label, though not quotes.
        "customdata": [
            f"{escape(load.mode, quote=False)}, {load.started_at:%Y-%m-%d %H:%M} UTC"
            for load in loads
        ],
        "hovertemplate": f"{name}: %{{y:,.2~f}}<br>Load %{{x}}: %{{customdata}}<extra></extra>",
    }


def _bars(name: str, colour: str, loads: Sequence[Load], value: Callable[[Load], Number]) -> Json:
    return _trace(name, loads, value) | {"type": "bar", "marker": {"color": colour}}


def _figure(
    traces: list[Json],
    loads: Sequence[Load],
    unit: str,
    barmode: str = "group",
    evenly_spaced: bool = False,
) -> Json:
    span = loads[-1].load_number - loads[0].load_number
    x_axis: Json = {"type": "category"} if evenly_spaced else {"tickformat": ",d"}
    if span < 10:
        x_axis["dtick"] = 1  # or plotly would tick between two loads
    y_axis = _y_axis([y for trace in traces for y in trace["y"]], unit)
    return {"data": traces, "layout": {"barmode": barmode, "xaxis": x_axis, "yaxis": y_axis}}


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
    return {"title": {"text": unit}, "rangemode": "tozero"}
