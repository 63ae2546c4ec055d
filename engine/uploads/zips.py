"""Reads an uploaded zip into memory, within limits, and refuses what could not be unpacked."""

import io
import re
import stat
import zipfile
import zlib
from pathlib import PurePosixPath

from engine.problems import Problem, excerpt
from engine.runner.limits import MB

MAX_UPLOAD, MAX_UNPACKED, MAX_FILES = 10 * MB, 50 * MB, 1000
MAX_PATH, MAX_NAME, MAX_DEPTH = 500, 255, 20
# What file managers add unasked.
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"}
# zipfile inflates the other methods with no bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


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


def check_totals(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise Problem("too_many_files", {"limit": MAX_FILES})
    if size > MAX_UNPACKED:
        raise Problem("too_large_unpacked", {"megabytes": MAX_UNPACKED // MB})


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
    if (
        too_long
        or re.search(r"[\0-\x1f]", written)
        or any(len(part.encode()) > MAX_NAME for part in path.parts)
    ):
        raise Problem("bad_path", {"name": excerpt(written)})
    return path
