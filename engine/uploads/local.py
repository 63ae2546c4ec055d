"""A bot on its author's own disk: a Python file, a zip, or a folder with a `bot.toml`."""

import io
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from engine.problems import Problem, excerpt
from engine.runner.program import Program
from engine.sandbox.runtimes import PACKAGES
from engine.uploads import manifest
from engine.uploads.bundle import Bundle, check_size
from engine.uploads.zips import CLUTTER, check_totals


def name_of(path: Path) -> str:
    """The name that a bot gets from its path: that of its folder, or of its file."""
    path = path.resolve()
    if path.is_dir():
        return path.name
    is_the_folders = path.name == "bot.py" and path.with_name(manifest.NAME).exists()
    return path.parent.name if is_the_folders else path.stem


def pack(path: Path) -> tuple[str, bytes]:
    """The file name and the bytes to upload."""
    if not path.is_dir():
        check_size(path.stat().st_size)
        return path.name, path.read_bytes()
    _manifest_of(path)
    packed = io.BytesIO()
    size = 0
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for count, file in enumerate(files_in(path), 1):
            size += file.stat().st_size
            check_totals(count, size)
            archive.write(file, excerpt(file.relative_to(path).as_posix(), 1000))
    return "bot.zip", packed.getvalue()


def program_at(path: Path, spare: Path, confined: bool) -> Program:
    """The bot, ready to run: as an upload would be if `confined`, else in place where it can be.

    `spare` is a folder to unpack into.
    """
    if path.is_dir() and not confined:
        return Program(path.resolve(), manifest.read_run(_manifest_of(path).read_bytes()))
    # A bot called random.py or engine.py, if run in place, would hide the module of that name.
    hides_a_module = path.stem in sys.stdlib_module_names or path.stem in PACKAGES
    if path.suffix == ".py" and not (confined or hides_a_module):
        return Program(path.resolve().parent, ("python", str(path.resolve())))
    bundle = Bundle.read(*pack(path))
    if confined:
        bundle.check_command()
    return bundle.unpack(spare)


def _manifest_of(folder: Path) -> Path:
    if not (folder / manifest.NAME).is_file():
        raise Problem("no_manifest")
    return folder / manifest.NAME


def files_in(folder: Path) -> Iterator[Path]:
    """The files of a bot's folder that an upload would hold."""
    for child in sorted(folder.iterdir()):
        # Hidden files are where version control, environments and tokens live.
        if child.name.startswith(".") or child.name in CLUTTER or (child / "pyvenv.cfg").exists():
            continue
        if child.is_symlink() or not (child.is_dir() or child.is_file()):
            raise Problem("link", {"name": excerpt(str(child))})
        yield from files_in(child) if child.is_dir() else [child]
