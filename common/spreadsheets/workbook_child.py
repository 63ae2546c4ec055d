"""The process that reads one workbook for `workbook.py`. It imports nothing of the project.

It is sent a line of JSON with its limits and then the file, and prints JSON: rows, or a refusal.
"""

import io
import json
import re
import sys
import zipfile
from datetime import datetime, time
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MOST_SHEETS = 100


class Refused(Exception):
    """A workbook that will not be read.

    Its argument is a key of `workbook._REFUSALS`.
    """


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    data = sys.stdin.buffer.read()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (order["memory"], order["memory"]))
    try:
        answer = read(data, order)
    except Refused as refusal:
        answer = {"refusal": refusal.args[0]}
    except PasswordError:
        answer = {"refusal": "password"}
    except MemoryError:
        answer = {"refusal": "extent"}
    except CalamineError as error:
        # calamine has a limit of its own. Of an .ods that passes it, it says only that it failed.
        too_wide = "Cell limit" in str(error) or b"opendocument.spreadsheet" in data[:100]
        answer = {"refusal": "extent" if too_wide else "damaged"}
    except BaseException:
        # A damaged file surfaces as any error of zipfile, or as a panic of Rust's.
        answer = {"refusal": "damaged"}
    sys.stdout.write(json.dumps(answer))


def read(data: bytes, order: dict[str, Any]) -> dict[str, Any]:
    showing = 0
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > order["unpacked"]:
                raise Refused("unpacked")
            showing = active_tab(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [
        sheet.name
        for sheet in book.sheets_metadata[:MOST_SHEETS]
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if order["sheet"] is None:
        tried = sorted(names, key=lambda name: name not in book.sheet_names[showing : showing + 1])
    elif order["sheet"] in names:
        tried = [order["sheet"]]
    else:
        raise Refused("sheet")
    for name in tried:
        if rows := filled_rows(book.get_sheet_by_name(name), order):
            return {"rows": rows, "sheets": names, "sheet": name}
    return {"rows": [], "sheets": names, "sheet": None}


def active_tab(archive: zipfile.ZipFile) -> int:
    """The place of the sheet that was showing when an .xlsx was saved, which calamine omits."""
    if "xl/workbook.xml" not in archive.namelist():
        return 0
    found = re.search(rb'activeTab="(\d+)"', archive.read("xl/workbook.xml"))
    return int(found[1]) if found else 0


def filled_rows(sheet: CalamineSheet, order: dict[str, Any]) -> list[tuple[int, list[str]]]:
    if sheet.start is None:
        return []
    # calamine gives the empty rows above the first cell, but not the columns to its left.
    margin = [""] * sheet.start[1]
    rows: list[tuple[int, list[str]]] = []
    size = 0
    for line, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") == len(values):
            continue
        cells = [as_text(value) for value in [*margin, *values][: order["columns"]]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((line, cells))
        # Cells can share one long text, so a sheet can hold far more than its file.
        size += sum(map(len, cells)) + len(cells)
        if size > order["unpacked"] // 4:
            raise Refused("unpacked")
        if len(rows) == order["rows"]:
            break
    return rows


def as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


if __name__ == "__main__":
    main()
