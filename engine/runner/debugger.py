"""What `breakpoint()` does in a Python bot under `bot rerun --debug`."""

import inspect
import os
import pdb
from pathlib import Path

TERMINAL_VARIABLE = "SIXTYFIVE_TERMINAL"


def on_terminal() -> None:
    """Stop in pdb at the caller. It talks to the terminal, since the protocol has the pipes."""
    terminal = Path(os.environ[TERMINAL_VARIABLE])
    frame = inspect.currentframe()
    assert frame is not None
    pdb.Pdb(stdin=terminal.open(), stdout=terminal.open("w"), nosigint=True).set_trace(frame.f_back)
