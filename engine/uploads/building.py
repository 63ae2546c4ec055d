"""Builds a bot's folder on its author's machine, by the `build` command of its `bot.toml`.

Only the command line calls this, and only for a folder. The site never builds anything.
"""

import shlex
import subprocess
from pathlib import Path

from engine.errors import EngineError
from engine.uploads import local, manifest


class BuildFailed(EngineError):
    """The build command is missing, fails, or does not write the program that bot.toml runs."""


def pending_build(folder: Path) -> tuple[str, ...] | None:
    """The build command, if there is one and the program is missing or older than its sources."""
    if not (folder / manifest.NAME).is_file():
        return None
    command = manifest.read_build((folder / manifest.NAME).read_bytes())
    if command is None:
        return None
    program = _program_in(folder)
    if program is None or not program.is_file():
        return command
    built_at = program.stat().st_mtime_ns
    sources = (file for file in local.files_in(folder) if file != program)
    return command if any(file.stat().st_mtime_ns >= built_at for file in sources) else None


def run_build(folder: Path, command: tuple[str, ...]) -> str:
    """Run the command in the folder, and return what it printed."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except FileNotFoundError:
        raise BuildFailed(
            f"bot.toml builds with {command[0]}, which is not installed or not on the PATH."
        ) from None
    if done.returncode:
        raise BuildFailed(f"The build failed: {shlex.join(command)}\n{done.stdout.rstrip()}")
    program = _program_in(folder)
    if program and not program.is_file():
        raise BuildFailed(f"The build did not write {program.name}, which bot.toml runs.")
    return done.stdout


def _program_in(folder: Path) -> Path | None:
    """The file that `run` starts, or None if it starts a module or a program from elsewhere."""
    first, *rest = manifest.read_run((folder / manifest.NAME).read_bytes())
    if first in ("python", "node"):
        return None if rest[0].startswith("-") else folder / rest[0]
    return folder / first if "/" in first or (folder / first).is_file() else None
