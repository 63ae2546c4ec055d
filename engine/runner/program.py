"""A bot on disk, and the ways in which it can be run."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from engine.runner.limits import Limits

Runtime = Literal["python", "node", "binary", "other"]


class RunnerError(Exception):
    """A fault of ours or of the machine. The match has no result and can be played again."""


@dataclass(frozen=True)
class Program:
    folder: Path
    run: tuple[str, ...]

    @property
    def runtime(self) -> Runtime:
        first = self.run[0]
        if first == "python":
            return "python"
        if first == "node":
            return "node"
        own = not Path(first).is_absolute() and ".." not in Path(first).parts
        return "binary" if own and (self.folder / first).is_file() else "other"

    def mentions(self, *modules: str) -> bool:
        """Whether one of these names is a word in the bot's Python files."""
        word = re.compile(rf"\b(?:{'|'.join(modules)})\b".encode())
        sources = {*self.folder.rglob("*.py"), *(self.folder / name for name in self.run[1:2])}
        return any(word.search(path.read_bytes()) for path in sources if os.path.isfile(path))  # noqa: PTH113


@dataclass(frozen=True)
class Host:
    """How this machine runs bots."""

    confined: bool
    limits: Limits = field(default_factory=Limits)
    hidden: tuple[Path, ...] = ()
    """Folders to keep from confined bots even if they lie among the system's libraries."""
    trusted: bool = False
    """Whether an unconfined bot is the user's own, and so gets their environment."""
