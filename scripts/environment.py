"""Sets up `.venv` for `scripts/run` and `scripts/test`, with the standard library alone.

This file must still load on an old Python, to say that it is too old.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
# Where a working environment waits while pip makes its successor, which cannot be moved once made.
KEPT = ROOT / ".venv-kept"
TOOLS = ROOT / ".tools"
OLDEST_PYTHON = (3, 11)


def program(folder: Path, name: str) -> Path:
    if sys.platform == "win32":
        return folder / "Scripts" / f"{name}.exe"
    return folder / "bin" / name


def succeeds(*command: str | Path) -> bool:
    """Run a step of the set-up, with its output on standard error."""
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(VENV)}
    environment.pop("VIRTUAL_ENV", None)
    try:
        return subprocess.call(command, cwd=ROOT, env=environment, stdout=sys.stderr) == 0
    except OSError:
        return False


def find_uv() -> str | Path | None:
    """The user's uv, or else one installed for this checkout alone."""
    own = program(TOOLS, "uv")
    if not shutil.which("uv") and not own.exists():
        install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
        if succeeds(sys.executable, "-m", "venv", "--clear", TOOLS):
            succeeds(program(TOOLS, "python"), *install)
        else:
            # Debian and Ubuntu package `venv` apart, and may have pip without it.
            succeeds(sys.executable, *install, "--upgrade", "--target", TOOLS)
    return shutil.which("uv") or (own if own.exists() else None)


def install_with_uv(for_tests: bool) -> bool:
    uv = find_uv()
    python = [] if program(VENV, "python").exists() else ["--python", sys.executable]
    groups = [] if for_tests else ["--no-dev"]
    flags = ["--quiet", "--frozen", "--inexact", "--compile-bytecode"]
    return uv is not None and succeeds(uv, "sync", *flags, *python, *groups)


def install_with_pip(for_tests: bool) -> bool:
    """Install with pip, for a machine where uv cannot reach the packages.

    This ignores the lock file.
    """
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    tools = project["dependency-groups"]["dev"] if for_tests else []
    if program(VENV, "python").exists():
        VENV.rename(KEPT)
    try:
        install = ("-m", "pip", "install", "--quiet", "--editable", ".", *tools)
        is_made = succeeds(sys.executable, "-m", "venv", "--clear", VENV)
        if not (is_made and succeeds(program(VENV, "python"), *install)):
            return False
        # Without its Python it no longer counts as kept, even if removing the rest is cut short.
        program(KEPT, "python").unlink(missing_ok=True)
        return True
    finally:
        put_back_what_was_kept()


def put_back_what_was_kept() -> None:
    """Undo an installation by pip that did not reach its end."""
    if program(KEPT, "python").exists():
        shutil.rmtree(VENV, ignore_errors=True)
        KEPT.rename(VENV)
    shutil.rmtree(KEPT, ignore_errors=True)


def set_up(for_tests: bool) -> None:
    """Install the dependencies in `.venv`.

    It does nothing, and needs no network, unless they or the checkout's folder have changed.
    """
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"sixtyfive needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    put_back_what_was_kept()
    wanted = hashlib.sha256((ROOT / "uv.lock").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("ready-to-test" if for_tests else "ready-to-run")
    if stamp.exists() and stamp.read_text() == wanted and program(VENV, "python").exists():
        return
    if sysconfig.get_platform() == "win-arm64":
        sys.exit(
            "Some of what sixtyfive needs is not built for Windows on Arm. Install the x64 version "
            "of Python, which runs on this computer too, and start again with that one."
        )
    had_one = any(VENV.glob("ready-to-*"))
    print(f"Installing what sixtyfive needs in {VENV}. This is done once.", file=sys.stderr)
    if not (install_with_uv(for_tests) or install_with_pip(for_tests)):
        kept = " The former environment has been kept, and still runs the former version."
        sys.exit(
            "The installation failed, as shown above. It needs the internet, and on Debian or "
            "Ubuntu the package python3-venv." + (kept if had_one else "")
        )
    stamp.write_text(wanted)


def run_module(module: str, arguments: list[str], *, for_tests: bool = False) -> NoReturn:
    try:
        set_up(for_tests)
    except KeyboardInterrupt:
        sys.exit(130)
    command = [str(program(VENV, "python")), "-P", "-m", module, *arguments]
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows has no real exec. Ctrl-C reaches the child too, so wait for it to stop.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    sys.exit(subprocess.call(command))
