"""Temporary folders for bots, which are removed whatever a bot or a crash left in them."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "sixtyfive-bot-"


@contextmanager
def workspace() -> Iterator[Path]:
    import fcntl

    folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Tells `remove_abandoned` that its owner is alive.
        yield folder
    finally:
        _remove(folder)
        os.close(lock)


def remove_abandoned() -> None:
    """Remove the workspaces of runners that were killed."""
    import fcntl

    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                # An empty one may be new, and not locked yet.
                if os.fstat(lock).st_uid == os.geteuid() and any(folder.iterdir()):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(folder)
            finally:
                os.close(lock)


def _remove(folder: Path) -> None:
    """Delete a bot's folder. It never raises, or a bot could turn a loss into a failure of ours."""
    # Folders are first moved to the top: a bot can nest them deeper than a path or a stack allows.
    pending, moved = [folder], 0
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for name in [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]:
                moved += 1
                Path(name).chmod(0o700)
                pending.append(Path(name).rename(folder / f".removed-{moved}"))
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
