"""The languages and libraries that bots may use here, and the files that these need."""

import struct
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

PYTHON = Path(sys.executable).resolve()
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
ELF = b"\x7fELF"
# What a Python bot may import besides the standard library: three offers and what they need.
PACKAGES = ("numpy", "numba", "engine", "llvmlite", "platformdirs")


@cache
def node() -> Path | None:
    """The real path of Node.js, if any. What is on the PATH may be a version manager's script."""
    found = _ask_node("process.execPath")
    return Path(found).resolve() if found else None


def _ask_node(expression: str) -> str | None:
    try:
        return subprocess.check_output(["node", "-p", expression], text=True, timeout=60).strip()
    except (FileNotFoundError, PermissionError, subprocess.CalledProcessError):
        return None


@cache
def library_folders() -> tuple[Path, ...]:
    """The folders of the offered packages, with the shared objects that their wheels bundle."""
    folders = []
    for spec in filter(None, map(find_spec, PACKAGES)):
        folder = Path(spec.origin or "").parent.resolve()
        folders += [folder, folder.with_name(f"{folder.name}.libs")]
    return tuple(folder for folder in folders if folder.exists())


@cache
def offered() -> dict[str, str]:
    """Runtimes and libraries by name, with their versions, for people to read."""
    from importlib.metadata import PackageNotFoundError, version

    found = {"Python": sys.version.split()[0]}
    for library, distribution in (("numpy", "numpy"), ("numba", "numba"), ("engine", "sixtyfive")):
        with suppress(PackageNotFoundError):
            found[library] = version(distribution)
    if answer := _ask_node("process.versions.node"):
        found["Node.js"] = answer
    return found


def is_static(binary: Path) -> bool:
    """Whether this is a 64-bit ELF program that names no dynamic loader."""
    with binary.open("rb") as file:
        head = file.read(1 << 16)
    try:
        table, size, count = struct.unpack_from("<Q14xHH", head, 32)
        kinds = [struct.unpack_from("<I", head, table + size * n)[0] for n in range(count)]
    except (struct.error, OverflowError):
        return False
    return head.startswith(ELF + b"\x02\x01") and 3 not in kinds  # PT_INTERP
