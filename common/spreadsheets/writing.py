"""CSV and XLSX files in which accents survive Excel and text is never run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Cell = str | int | float | date | None

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_csv(rows: Iterable[Sequence[Cell]], *, separator: str = ",") -> bytes:
    """Write rows as a CSV file.

    It is UTF-8 with the mark that Excel needs. Semicolons come with decimal commas, as in France.
    Pass numbers as numbers: the text `-3` gets an apostrophe, and the number does not.
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    # Excel splits on its own locale's separator, which could start a cell in mid-name.
    quoting = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [_csv_cell(cell, separator) for cell in row]
        risky = any(isinstance(cell, str) and re.search("[,;\t]", cell) for cell in row)
        (quoting if risky else writer).writerow(cells)
    return text.getvalue().encode("utf-8-sig", "replace")


def _csv_cell(cell: Cell, separator: str) -> Cell:
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) else cell
    if isinstance(cell, float):
        number = str(int(cell) if cell.is_integer() else cell)
        return number.replace(".", ",") if separator == ";" else number
    return cell


def write_xlsx(sheets: Mapping[str, Iterable[Sequence[Cell]]]) -> bytes:
    """A workbook of named sheets, each with its first row as a bold, frozen header."""
    # openpyxl takes a third of a second to import, which a CSV need not wait for.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    bold = Font(bold=True)
    for title, lines in sheets.items():
        rows = list(lines)
        sheet = book.create_sheet(_sheet_title(title))
        sheet.freeze_panes = "A2"
        for column, width in enumerate(_widths(rows), 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, row in enumerate(rows):
            cells = []
            for value in row:
                text = isinstance(value, str)
                cell = WriteOnlyCell(sheet)
                cell.value = _NOT_IN_XML.sub("", str(value)) if text else value
                if text:
                    cell.data_type = "s"
                    # Keeps it text when someone edits the cell.
                    cell.quotePrefix = bool(_FORMULA.match(str(value)))
                if number == 0:
                    cell.font = bold
                cells.append(cell)
            sheet.append(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _sheet_title(title: str) -> str:
    return re.sub(r"[\\/*?:\[\]]", " ", _NOT_IN_XML.sub("", title))[:31].strip("' ") or "1"


def _widths(rows: list[Sequence[Cell]]) -> list[int]:
    widths = [8] * max(map(len, rows), default=0)
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], min(len(str(cell)) + 2, 50))
    return widths
