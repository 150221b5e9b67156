"""Medians as Markdown tables, the goals, and the chart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.goals import GOALS, Goal
from benchmarks.measure import Run
from benchmarks.plan import WORKS, Contender

ENGINE_NAMES = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "trino": "Trino"}


class Case(NamedTuple):
    work: str
    engine: str
    shape: str
    batch: str
    rows: int
    contender: str


Results = dict[Case, list[Run]]


def group(runs: Iterable[Run]) -> Results:
    results: Results = defaultdict(list)
    for run in runs:
        results[Case(*(getattr(run, field) for field in Case._fields))].append(run)
    return dict(results)


def figure(runs: Sequence[Run], name: str = "model_seconds") -> float | None:
    """The median, unless one of the runs lacks the figure, as a wrong run does."""
    values = [getattr(run, name) for run in runs]
    return median(values) if values and None not in values else None


def size(rows: int) -> str:
    for unit, name in ((1_000_000, "million"), (1_000, "thousand")):
        if rows % unit == 0:
            return f"{rows // unit} {name}"
    return f"{rows:,}"


def markdown(results: Results) -> str:
    sections = [_goals(results)]
    for engine, engine_name in ENGINE_NAMES.items():
        for name, work in WORKS.items():
            order = [contender.name for contender in work.contenders]
            cases = [case for case in results if (case.work, case.engine) == (name, engine)]
            cases.sort(
                key=lambda c: (c.shape, "%" in c.batch, c.batch, c.rows, order.index(c.contender))
            )
            header = "rows|shape|batch|contender|model s|of which checkpoint|of which compiling"
            header += "|process s|rows written|peak MB|runs"
            lines = [_line(case, results[case]) for case in cases]
            sections.append(_table(f"{work.title} ({engine_name})", header, lines))
    return "\n".join(filter(None, sections))


def _table(title: str, header: str, lines: list[list[str]]) -> str:
    if not lines:
        return ""
    names = header.split("|")
    table = [names, ["---"] * len(names), *lines]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in table)


def _line(case: Case, runs: list[Run]) -> list[str]:
    def cell(name: str, style: str, unit: int = 1) -> str:
        value = figure(runs, name)
        return "" if value is None else format(value / unit, style)

    in_process = case.engine == "duckdb"  # a server's memory is not the timed process's
    return [
        size(case.rows),
        case.shape,
        case.batch,
        case.contender,
        cell("model_seconds", ".2f") or f"**{runs[-1].verdict}**",
        cell("checkpoint_seconds", ".2f") if in_process else "",
        cell("macro_seconds", ".2f"),
        cell("process_seconds", ".1f"),
        cell("rows_written", ",.0f"),
        cell("peak_bytes", ",.0f", 1_000_000) if in_process else "",
        str(len(runs)),
    ]


def _standard(work: str, rows: int, contender: Contender) -> Case:
    return Case(work, "duckdb", "narrow", WORKS[work].batch, rows, contender.name)


def _goals(results: Results) -> str:
    lines = [line for goal in GOALS if (line := _goal_line(goal, results))]
    header = "work|engine|data|highwater|beside|time|goal|measured"
    return _table("Goals: how many times as fast highwater is", header, lines)


def _goal_line(goal: Goal, results: Results) -> list[str] | None:
    data = goal.race.data
    case = Case(goal.work, goal.engine, goal.shape, data.batch, goal.rows, goal.ours.name)
    rivals = [case._replace(contender=each.name) for each in goal.theirs]
    if not all(each in results for each in [case, *rivals]):
        return None

    ours = figure(results[case], goal.figure)
    theirs = min(figure(results[rival], goal.figure) or 0 for rival in rivals)
    return [
        goal.work,
        ENGINE_NAMES[goal.engine],
        ", ".join(filter(None, [size(goal.rows), goal.shape, data.batch])),
        goal.ours.name,
        " or ".join(each.name for each in goal.theirs),
        goal.figure.removesuffix("_seconds"),
        *against_goal(theirs / ours if ours else 0, goal.speed),
    ]


def against_goal(measured: float, goal: float | None) -> tuple[str, str]:
    """The cells for a goal and its result. Nothing was measured if that is 0."""
    missed = " **missed**" if goal and measured < goal else ""
    return f"{goal:g}×" if goal else "", f"{measured:.2f}×{missed}" if measured else "no result"


def draw_chart(results: Results, path: Path) -> bool:
    """Draw the day-two load against table size, if it was measured at three or more."""
    sizes = sorted({case.rows for case in results})
    lines = {}
    for contender in WORKS["day-two"].contenders:
        runs = {rows: results.get(_standard("day-two", rows, contender), []) for rows in sizes}
        timed = {rows: each for rows, each in runs.items() if figure(each)}
        if len(timed) > 2:
            lines[contender.name] = timed
    if not lines:
        return False

    from matplotlib.figure import Figure  # slow to import, and most partial runs draw nothing

    chart = Figure(figsize=(10, 4.4), dpi=130, layout="constrained")
    chart.suptitle(f"Day-two load of {WORKS['day-two'].batch} changes on DuckDB")
    panels = {
        "model_seconds": "Model time, with the checkpoint",
        "process_seconds": "Whole process",
    }
    ticks = sorted({rows for timed in lines.values() for rows in timed})
    for axes, (name, title) in zip(chart.subplots(1, 2), panels.items(), strict=True):
        for label, timed in lines.items():
            seconds = [figure(each, name) for each in timed.values()]
            width = 3 if label.startswith("highwater") else 1.3
            axes.plot(list(timed), seconds, marker="o", label=label, linewidth=width)
        axes.set(title=title, xscale="log", xlabel="rows in the table", ylabel="seconds")
        axes.set_xticks(ticks, map(size, ticks))
        axes.set_ylim(bottom=0)
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    handles = chart.axes[0].lines
    chart.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    chart.savefig(path)
    return True
