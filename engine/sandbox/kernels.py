"""Compiles the engine's kernels once for all the confined bots of this machine.

Only our own code writes the result. A bot may read it, and `engine.fast` copies it into the bot's
scratch folder, so whatever the bot compiles or changes afterwards ends with its match.
"""

import hashlib
import logging
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from engine import kernel_cache

COMPILE_SECONDS = 900

logger = logging.getLogger(__name__)


def shared_kernels() -> Path | None:
    """The folder of compiled code, which the first call on a machine takes some seconds to fill.

    Without numba or a writable cache there is none, and each bot does as it can.
    """
    folder = _compiled_folder()
    if folder and not folder.exists():  # Somebody has emptied the cache since.
        _compiled_folder.cache_clear()
    return _compiled_folder()


@cache
def _compiled_folder() -> Path | None:
    from filelock import FileLock

    try:
        home = kernel_cache.writable_folder(f"shared-kernels-{_fingerprint()}")
        if home is None:
            return None
        with FileLock(home / "lock"):
            if not (home / "compiled").exists():
                _compile_into(home / "compiled")
    except PackageNotFoundError:
        return None
    except (OSError, subprocess.SubprocessError):
        logger.exception("Could not compile the engine for bots, so each will compile its own")
        return None
    return home / "compiled"


def _fingerprint() -> str:
    """A digest of all that numba's cache depends on: source, place, versions and processor."""
    processor: list[str] = []
    with suppress(OSError):
        about = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
        processor = re.findall(r"^(?:model name|flags|Features|CPU part)\b.*", about, re.MULTILINE)
    parts = (kernel_cache.source_version(), __file__, sys.version, version("numba"), *processor)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _compile_into(folder: Path) -> None:
    """Compile in another process, and move the result into place only once it is whole."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as spare:
        source = Path(kernel_cache.__file__).parents[1]
        variables = {"PYTHONPATH": str(source), "NUMBA_CACHE_DIR": spare, "PATH": os.defpath}
        command = [sys.executable, "-P", "-m", "engine.precompile"]
        subprocess.run(
            command, env=variables, stdin=subprocess.DEVNULL, check=True, timeout=COMPILE_SECONDS
        )
        Path(spare, f"kernels-{kernel_cache.source_version()}").rename(folder)
