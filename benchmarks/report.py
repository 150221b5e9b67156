"""Medians as Markdown tables, the goals, and the chart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.measure import Run
from benchmarks.plan import GOALS, HIGHWATER, HUGE, LARGE, WORKS, Contender

ENGINE_NAMES = {"duckdb": "DuckDB", "postgres": "PostgreSQL"}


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
            header = "rows|shape|batch|contender|model s|of which checkpoint|of which macros"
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
    lines = []
    for goal in GOALS:
        ours = results.get(_standard(goal.work, LARGE, goal.ours))
        theirs = results.get(_standard(goal.work, goal.their_rows, goal.theirs))
        if not ours or not theirs:
            continue
        beside = goal.theirs.name
        if goal.their_rows != LARGE:
            beside = f"itself at {size(goal.their_rows)} rows"
        cells = []
        for name in ("model_seconds", "warm_seconds"):
            our_seconds, their_seconds = figure(ours, name), figure(theirs, name)
            if our_seconds and their_seconds:
                speed = their_seconds / our_seconds
                cells.append(f"{speed:.2f}×" + ("" if speed >= goal.speed else " **missed**"))
            else:
                cells.append("no right result")
        lines.append([goal.label, beside, f"{goal.speed:g}×", *cells])
    for case, runs in results.items():
        if (case.engine, case.contender) != ("duckdb", HIGHWATER.name):
            continue
        seconds = figure(runs)
        measured = f"{seconds:.2f} s" if seconds else runs[-1].verdict
        if case.rows >= HUGE:
            label = f"{case.work}, {size(case.rows)} rows"
            lines.append([label, "", "finishes in 4 GB", measured, ""])
        elif case.work == "many-files":
            label = f"one new file among 10,000, {size(case.rows)} rows"
            lines.append([label, "", "planning stays quick", measured, ""])
    title = (
        f"Goals: highwater's speed in model time, at {size(LARGE)} rows unless it says otherwise"
    )
    return _table(title, "work|beside|goal|measured|with macros compiled", lines)


def draw_chart(results: Results, path: Path) -> bool:
    """Draw the day-two load against table size, if it was measured at more than one."""
    sizes = sorted({case.rows for case in results})
    lines = {}
    for contender in WORKS["day-two"].contenders:
        runs = {rows: results.get(_standard("day-two", rows, contender), []) for rows in sizes}
        timed = {rows: each for rows, each in runs.items() if figure(each)}
        if len(timed) > 1:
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
            width = 3 if label == HIGHWATER.name else 1.3
            axes.plot(list(timed), seconds, marker="o", label=label, linewidth=width)
        axes.set(title=title, xscale="log", xlabel="rows in the table", ylabel="seconds")
        axes.set_xticks(ticks, map(size, ticks))
        axes.set_ylim(bottom=0)
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    handles = chart.axes[0].lines
    chart.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False)
    chart.savefig(path)
    return True
