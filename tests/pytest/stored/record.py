"""Record what a release stores: `python -m stored.record COMMIT VERSION ENGINE` in tests/pytest."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ROOT, Project
from runners import InProcess
from stored import story

SHOP = ["dbt_project.yml", "models", "seeds", "tests/singular"]


def main(commit, version, engine):
    here = Path(__file__).parent
    shop = here / f"shop_{version}.tar.gz"
    subprocess.run(["git", "archive", "--output", shop, commit, *SHOP], cwd=ROOT, check=True)

    with TemporaryDirectory() as folder:
        project = Project(Path(folder), engine, InProcess())
        package = project.folder / "dbt_packages/highwater"
        package.unlink()
        package.mkdir()
        archive = subprocess.check_output(["git", "archive", f"{commit}:macros"], cwd=ROOT)
        subprocess.run(["tar", "-x"], cwd=package, input=archive, check=True)

        project.engine.schema = project.schema = story.SCHEMAS[engine]
        project.reset()
        story.play_day_one(project)
        (here / f"{engine}_{version}.json").write_text(story.dump(project))


if __name__ == "__main__":
    main(*sys.argv[1:])
