"""Record what a release stores. In tests/pytest:

python -m stored.record COMMIT VERSION ENGINE STORY
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ROOT, Project
from runners import InProcess
from stored import followers, purged, story

HERE = Path(__file__).parent
SHOP = ["dbt_project.yml", "models", "seeds", "tests/singular"]
# By name: how to play it, and how its file's name ends.
STORIES = {
    "story": (story.play_day_one, ""),
    "followers": (followers.play, "_followers"),
    "purged": (purged.play, "_purged"),
}


def record_shop(commit, version):
    shop = HERE / f"shop_{version}.tar.gz"
    subprocess.run(["git", "archive", "--output", shop, commit, *SHOP], cwd=ROOT, check=True)


def main(commit, version, engine, name):
    play, suffix = STORIES[name]
    if name == "story":
        record_shop(commit, version)

    with TemporaryDirectory() as folder:
        project = Project(Path(folder), engine, InProcess())
        package = project.folder / "dbt_packages/highwater"
        package.unlink()
        package.mkdir()
        archive = subprocess.check_output(["git", "archive", f"{commit}:macros"], cwd=ROOT)
        subprocess.run(["tar", "-x"], cwd=package, input=archive, check=True)

        project.engine.schema = project.schema = story.SCHEMAS[engine]
        project.reset()
        play(project)
        (HERE / f"{engine}_{version}{suffix}.json").write_text(story.dump(project))


if __name__ == "__main__":
    main(*sys.argv[1:])
