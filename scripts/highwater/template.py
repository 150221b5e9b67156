"""Copy the reference project: `highwater init`."""

import shutil
from pathlib import Path

from highwater.errors import HighwaterError

# pyproject.toml puts the same paths into the wheel.
PARTS = [
    ".dbtignore",
    ".gitignore",
    "dbt_project.yml",
    "macros",
    "models",
    "profiles.yml",
    "seeds",
    "tests/singular",
]


def copy_project(destination: Path) -> int:
    """Copy every file, or none if one of them is in the way. Returns how many were copied."""
    package = Path(__file__).resolve().parent
    in_wheel, checkout = package / "reference", package.parents[1]
    root = in_wheel if in_wheel.is_dir() else checkout
    paths = [path for part in PARTS for path in [root / part, *sorted((root / part).rglob("*"))]]
    copies = {path: destination / path.relative_to(root) for path in paths if path.is_file()}

    folders = {folder for copy in copies.values() for folder in copy.parents}
    taken = [copy for copy in copies.values() if copy.exists() or copy.is_symlink()]
    taken += [folder for folder in folders if folder.exists() and not folder.is_dir()]
    if taken:
        raise HighwaterError(
            f"Nothing was copied, because init would overwrite {', '.join(map(str, taken[:3]))}"
            f"{' and more' if len(taken) > 3 else ''}. Choose a new or empty folder."
        )
    for path, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return len(copies)
