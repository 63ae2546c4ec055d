"""Rows of an XLSX workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time

import openpyxl

from common.spreadsheets.decoding import NOT_A_TABLE
from common.spreadsheets.errors import TableError, gettext_noop
from common.spreadsheets.rows import Row

# A sheet can claim any size in a few bytes, and the reader fills in what is missing.
LAST_ROW = 1_048_576
LAST_COLUMN = 100
MAX_PARTS = 1000
MAX_SHEETS = 100
SHEETS_TRIED = 5
# Time and memory go by XML elements, and a crafted sheet fits one in four bytes.
BYTES_PER_ELEMENT = 60

_USUAL_COMPRESSION = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_SHEET = re.compile(rb"[<:]sheet\s")

# openpyxl warns of the styles and extensions that it drops, which are of no use here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def workbook_rows(data: bytes, max_unpacked: int | None) -> Iterator[Row]:
    """The sheet that was showing when the file was saved or, if that is empty, the first other."""
    try:
        _check_size(data, max_unpacked)
        yield from _first_filled_sheet(data)
    except TableError:
        raise
    except Exception as error:
        # A damaged workbook surfaces as any error of zipfile, zlib, the XML parser or openpyxl.
        raise TableError(NOT_A_TABLE) from error


def _check_size(data: bytes, limit: int | None) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if any(part.compress_type not in _USUAL_COMPRESSION for part in archive.infolist()):
            raise TableError(NOT_A_TABLE)
        if limit is not None and _is_too_large(archive, limit):
            raise TableError(
                gettext_noop(
                    "The workbook is too large once unpacked. "
                    "Copy the list into a new workbook, or save it as .csv."
                )
            )


def _is_too_large(archive: zipfile.ZipFile, limit: int) -> bool:
    parts = archive.infolist()
    if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > limit:
        return True
    elements = sheets = 0
    for part in parts:
        # With no size, `read` would inflate a part that lies about its size before checking it.
        with archive.open(part) as file:
            content = file.read(part.file_size).replace(b"\0", b"")
        elements += content.count(b"<") - content.count(b"</")
        sheets += len(_SHEET.findall(content))
    return elements > limit // BYTES_PER_ELEMENT or sheets > MAX_SHEETS


def _first_filled_sheet(data: bytes) -> Iterator[Row]:
    book = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    visible.sort(key=lambda sheet: sheet is not book.active)
    for sheet in visible[:SHEETS_TRIED]:
        filled = False
        rows = sheet.iter_rows(1, LAST_ROW, 1, LAST_COLUMN, values_only=True)
        for line, values in enumerate(rows, 1):
            if values.count(None) == len(values):
                continue
            cells = ["" if value is None else _text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                filled = True
                yield Row(line, cells)
        if filled:
            return


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()
