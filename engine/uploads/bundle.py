"""A bot's files and command, checked and ready to unpack."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from engine.problems import Problem, excerpt
from engine.runner.limits import MB
from engine.runner.program import Program
from engine.sandbox import runtimes
from engine.uploads import manifest
from engine.uploads.zips import MAX_UPLOAD, read_zip


def check_size(size: int) -> None:
    if size > MAX_UPLOAD:
        raise Problem("too_large", {"megabytes": MAX_UPLOAD // MB})


def _with_interpreter(run: tuple[str, ...], files: Mapping[str, bytes]) -> tuple[str, ...]:
    """Put `python` or `node` before a command such as `./bot` that names a script.

    The path on the script's first line is that of the author's machine, so it cannot be used.
    """
    start = manifest.as_utf8(files.get(posixpath.normpath(run[0]), b"")[:200])
    named = re.match(rb"#![^\r\n]*[/ ](python|node)", start)
    return (named[1].decode(), *run) if named and run[0] not in ("python", "node") else run


@dataclass(frozen=True)
class Bundle:
    files: Mapping[str, bytes]
    run: tuple[str, ...]

    @staticmethod
    def is_zip(filename: str, data: bytes) -> bool:
        return filename.lower().endswith(".zip") or data.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @classmethod
    def read(cls, filename: str, data: bytes) -> Self:
        """Read an uploaded Python file or zip. Raises `Problem` if it cannot be a bot."""
        check_size(len(data))
        if not data.strip():
            raise Problem("empty")
        if cls.is_zip(filename, data):
            files = read_zip(data)
            if manifest.NAME not in files:
                raise Problem("no_manifest")
            return cls(files, _with_interpreter(manifest.read_run(files[manifest.NAME]), files))
        source = manifest.as_utf8(data)
        if PurePosixPath(filename).suffix.lower() not in (".py", "") or b"\0" in source:
            raise Problem("unknown_kind", {"name": excerpt(filename)})
        # Under its own name, a bot called random.py would be imported in place of that module.
        return cls({"bot.py": source}, ("python", "bot.py"))

    def check_command(self) -> None:
        """Raises `Problem` unless this machine offers what the bot runs."""
        first, *rest = self.run
        if first == "python" or (first == "node" and runtimes.node()):
            script = rest[0]
            if not script.startswith("-") and posixpath.normpath(script) not in self.files:
                raise Problem("missing_file", {"name": excerpt(script)})
            return
        program = self.files.get(posixpath.normpath(first))
        if program is None and first.startswith("./"):
            raise Problem("missing_file", {"name": excerpt(first)})
        if program is None or ".." in first.split("/") or not program.startswith(runtimes.ELF):
            offered = "python, node" if runtimes.node() else "python"
            raise Problem("no_runtime", {"name": excerpt(first), "offered": offered})

    def unpack(self, folder: Path) -> Program:
        for name, content in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o700)  # Many zip tools drop the run bit.
        return Program(folder, self.run)
