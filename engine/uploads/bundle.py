"""A bot's files and command, read from a zip within limits, checked and ready to unpack."""

import io
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from engine.problems import Problem, excerpt
from engine.runner.program import Program
from engine.sandbox import runtimes
from engine.sandbox.limits import MB
from engine.uploads import manifest

MAX_UPLOAD, MAX_UNPACKED, MAX_FILES = 10 * MB, 50 * MB, 1000
MAX_PATH, MAX_NAME, MAX_DEPTH = 500, 255, 20
# What file managers add unasked.
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"}
# zipfile inflates the other methods with no bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class Bundle:
    """An uploaded bot: its files by path, and the command that starts it."""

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


def _with_interpreter(run: tuple[str, ...], files: Mapping[str, bytes]) -> tuple[str, ...]:
    """Put `python` or `node` before a command such as `./bot` that names a script.

    The path on the script's first line is that of the author's machine, so it cannot be used.
    """
    start = manifest.as_utf8(files.get(posixpath.normpath(run[0]), b"")[:200])
    named = re.match(rb"#![^\r\n]*[/ ](python|node)", start)
    return (named[1].decode(), *run) if named and run[0] not in ("python", "node") else run


def check_size(size: int) -> None:
    if size > MAX_UPLOAD:
        raise Problem("too_large", {"megabytes": MAX_UPLOAD // MB})


def check_totals(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise Problem("too_many_files", {"limit": MAX_FILES})
    if size > MAX_UNPACKED:
        raise Problem("too_large_unpacked", {"megabytes": MAX_UNPACKED // MB})


def read_zip(data: bytes) -> dict[str, bytes]:
    """The files by path, without clutter and without the folders that wrap them all."""
    if data.count(b"PK\x01\x02") > 20 * MAX_FILES:  # Before zipfile makes an object of each.
        raise Problem("too_many_files", {"limit": MAX_FILES})
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = {}
            for name, entry in _listing(archive).items():
                with archive.open(entry) as file:
                    files[name] = file.read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError):
        raise Problem("bad_zip") from None
    while all("/" in name for name in files) and len({n.split("/")[0] for n in files}) == 1:
        files = {name.partition("/")[2]: content for name, content in files.items()}
    return files


def _listing(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        written = entry.orig_filename.replace("\\", "/")  # As Windows PowerShell writes them.
        path = _safe_path(written)
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise Problem("link", {"name": excerpt(written)})
        # Outside __MACOSX, macOS puts a file's attributes beside it, as ._name.
        is_clutter = CLUTTER.intersection(path.parts) or path.name.startswith("._")
        if written.endswith("/") or not path.parts or is_clutter:
            continue
        if entry.compress_type not in METHODS:
            raise Problem("bad_zip")
        if entries.setdefault(str(path), entry) is not entry:
            raise Problem("path_twice", {"name": excerpt(written)})
    check_totals(len(entries), sum(entry.file_size for entry in entries.values()))
    folders = {str(parent) for name in entries for parent in PurePosixPath(name).parents}
    check_totals(len(folders) - 1, 0)
    if clashes := folders.intersection(entries):
        raise Problem("path_twice", {"name": excerpt(min(clashes))})
    return entries


def _safe_path(written: str) -> PurePosixPath:
    path = PurePosixPath(written)
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", written):
        raise Problem("path_outside", {"name": excerpt(written)})
    too_long = len(written.encode()) > MAX_PATH or len(path.parts) > MAX_DEPTH
    has_long_name = any(len(part.encode()) > MAX_NAME for part in path.parts)
    if too_long or has_long_name or re.search(r"[\0-\x1f]", written):
        raise Problem("bad_path", {"name": excerpt(written)})
    return path
