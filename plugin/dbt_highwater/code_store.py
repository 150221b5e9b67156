"""Compiled templates on disk, under a key for their source and for all that compiles it."""

import hashlib
import marshal
import os
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import CodeType

from jinja2 import FileSystemBytecodeCache

SEAL_LENGTH = hashlib.sha256().digest_size


class CodeStore:
    def __init__(self) -> None:
        # The files are code to run. Jinja's folder for them is the user's alone, or it refuses.
        self.folder = Path(FileSystemBytecodeCache().directory)
        self.compilers = f"{sys.version} {version('jinja2')} {version('dbt-common')}"

    def read(self, source: str) -> CodeType | None:
        """The code for this source, or None if it is missing or damaged."""
        path = self._path(source)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        seal, payload = content[:SEAL_LENGTH], content[SEAL_LENGTH:]
        return marshal.loads(payload) if seal == _seal(path, payload) else None

    def write(self, source: str, code: CodeType) -> None:
        """Another process sees the whole file or none."""
        path, payload = self._path(source), marshal.dumps(code)
        with NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.write(_seal(path, payload) + payload)
        os.replace(file.name, path)

    def _path(self, source: str) -> Path:
        key = hashlib.sha256(f"{self.compilers}\n{source}".encode()).hexdigest()
        return self.folder / f"highwater-{key}"


def _seal(path: Path, payload: bytes) -> bytes:
    """Damaged code can still load and run, and so can another macro's under this name."""
    return hashlib.sha256(path.name.encode() + payload).digest()
