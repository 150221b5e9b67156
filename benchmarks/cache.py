"""Folders that are slow to build, kept between runs for as long as their inputs stay the same."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path


def cached(folder: Path, inputs: str, build: Callable[[Path], None]) -> Path:
    """Return `folder`, built afresh unless it was built, to the end, from the same `inputs`."""
    marker = folder / "built-from"
    fingerprint = hashlib.sha256(inputs.encode()).hexdigest()
    if not marker.exists() or marker.read_text() != fingerprint:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        marker.write_text(fingerprint)
    return folder


def stamp(folder: Path) -> str:
    """Text that changes whenever a cached folder is rebuilt, for the inputs of another."""
    return str((folder / "built-from").stat().st_mtime_ns)


def contents(folder: Path) -> str:
    """Text that changes whenever a file under `folder` does."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return str([(str(path.relative_to(folder)), path.read_bytes()) for path in files])
