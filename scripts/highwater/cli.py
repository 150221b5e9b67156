"""The `highwater` command. Each command imports its own code, since dbt's takes seconds."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from highwater.errors import HighwaterError


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        args.run(args)
    except (HighwaterError, OSError) as error:
        print(f"highwater: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _generate(args: Namespace) -> None:
    from highwater.shop.generator import generate

    print(generate(args.project_dir, args.rows, args.seed, args.target))


def _next_day(args: Namespace) -> None:
    from highwater.shop.generator import next_day

    print(next_day(args.project_dir, args.target))


def _compare(args: Namespace) -> None:
    from highwater.compare import measure_loads, show_comparison

    print("Running three loads with dbt...", file=sys.stderr)
    show_comparison(args.rows, args.seed, measure_loads(args.rows, args.seed))


def _demo(args: Namespace) -> None:
    from highwater.demo import tell_story

    tell_story(args.project_dir, args.rows, args.seed)


def _report(args: Namespace) -> None:
    from highwater.report import DbtProject, write_report

    project = DbtProject(args.project_dir, args.profiles_dir, args.target, args.dbt)
    output = args.output or args.project_dir / "target/highwater_report.html"
    write_report(project, output)
    print(f"Wrote {output}")


def _init(args: Namespace) -> None:
    from highwater.template import copy_project

    print(f"Copied {copy_project(args.dir)} files. Next:")
    print(f"  cd {shlex.quote(str(args.dir))}\n  highwater generate\n  dbt build")


def _parser() -> ArgumentParser:
    project = ArgumentParser(add_help=False)
    project.add_argument(
        "--project-dir", type=Path, default=Path(), help="the dbt project (default: this folder)"
    )
    size = ArgumentParser(add_help=False)
    size.add_argument(
        "--rows", type=int, default=1_000_000, help="orders on night one (default: %(default)s)"
    )
    size.add_argument(
        "--seed", type=int, default=1, help="one seed always gives one shop (default: %(default)s)"
    )
    engine = ArgumentParser(add_help=False)
    engine.add_argument(
        "--target",
        choices=["dev", "postgres", "trino"],
        default="dev",
        help="the dbt target that holds the shop (default: dev, which is DuckDB)",
    )

    parser = ArgumentParser(
        prog="highwater", description="Try highwater on a generated shop, and report on its loads."
    )
    parser.add_argument("--version", action="version", version=version("dbt-highwater"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        name: str, run: Callable[[Namespace], None], summary: str, *options: ArgumentParser
    ) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, parents=options)
        added.set_defaults(run=run)
        return added

    command("generate", _generate, "night one: a new source, no warehouse", size, engine, project)
    command("next-day", _next_day, "make the next day's changes in the source", engine, project)
    command("compare", _compare, "full refresh, bare watermark and lookback, side by side", size)
    command("demo", _demo, "generate a new shop and tell the whole story", size, project)

    report = command("report", _report, "show the health and loads of any project", project)
    report.add_argument("--profiles-dir", type=Path, help="the folder that holds profiles.yml")
    report.add_argument("--target", help="the dbt target (default: the profile's own)")
    report.add_argument("--dbt", help="the project's dbt command (default: dbt on the PATH)")
    report.add_argument(
        "--output",
        type=Path,
        help="the page to write (default: target/highwater_report.html in the project)",
    )

    init = command("init", _init, "copy the reference project into a folder")
    init.add_argument("dir", type=Path, metavar="DIR", help="the folder; no file is overwritten")
    return parser
