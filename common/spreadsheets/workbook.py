"""Rows of a workbook: .xlsx, .xls or .ods.

calamine lays a sheet out as a full grid, so one cell far out asks for gigabytes, and it aborts
its process when they are refused. It loads .xls and .ods whole before it can tell their extent.
So it runs in a child process, `workbook_child.py`, whose memory and time are bounded.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from common.spreadsheets.rows import (
    MAX_COLUMNS,
    NOT_A_SPREADSHEET,
    Row,
    Spreadsheet,
    SpreadsheetError,
    gettext_noop,
)

# For each byte that a file may have, what its workbook may unpack to and take in memory.
UNPACKED_RATIO = 12
MEMORY_RATIO = 56
# The limits of a file that has none of its own.
LARGEST_BYTES = 32 * 1024 * 1024
MOST_SECONDS = 60

_CHILD = Path(__file__).with_name("workbook_child.py")
_REFUSALS = {
    "damaged": NOT_A_SPREADSHEET,
    "password": gettext_noop("This workbook has a password. Save it without one."),
    "sheet": gettext_noop("The workbook has no sheet of that name."),
    "unpacked": gettext_noop(
        "The workbook is too large once unpacked. "
        "Copy the list into a new workbook, or save it as .csv."
    ),
    "extent": gettext_noop(
        "The workbook is too large, or has a cell far from the others. "
        "Copy the list into a new workbook."
    ),
}


def read_workbook(
    data: bytes, max_bytes: int | None, max_rows: int | None, sheet: str | None
) -> Spreadsheet:
    """The named sheet, or else the one that was showing, or else the first that holds something.

    Rows past `max_rows` are not read.
    """
    allowance = max_bytes or max(LARGEST_BYTES, len(data))
    memory = allowance * MEMORY_RATIO
    order = {
        "sheet": sheet,
        "rows": max_rows,
        "columns": MAX_COLUMNS,
        "unpacked": allowance * UNPACKED_RATIO,
        "memory": memory,
    }
    output = _run_child(json.dumps(order).encode() + b"\n" + data, memory)
    answer = json.loads(output) if output else {"refusal": "extent"}
    if "refusal" in answer:
        raise SpreadsheetError(_REFUSALS[answer["refusal"]])
    rows = [Row(*row) for row in answer["rows"]]
    return Spreadsheet(rows, answer["sheets"], answer["sheet"], hidden=set(answer["hidden"]))


def _run_child(order: bytes, memory: int) -> bytes | None:
    """What the child printed, or `None` if it ran out of memory or time."""
    deadline = time.monotonic() + MOST_SECONDS
    with subprocess.Popen(
        [sys.executable, "-P", _CHILD],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        assert child.stdin
        child.stdin.write(order)
        while True:
            with suppress(subprocess.TimeoutExpired):
                output, _errors = child.communicate(timeout=0.02)
                return None if child.returncode else output
            # Only Linux holds the child to its limit, so it is watched as well.
            if time.monotonic() > deadline or _memory_of(child.pid) > 1.5 * memory:
                child.kill()
                return None


def _memory_of(pid: int) -> int:
    try:
        process = psutil.Process(pid)
        # On Windows, a virtual environment's python.exe only starts the real one.
        family = [process, *process.children()] if sys.platform == "win32" else [process]
        return sum(member.memory_info().rss for member in family)
    except psutil.Error:
        return 0
