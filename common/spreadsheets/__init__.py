"""Spreadsheets as people save them, read and written. Nothing here needs Django or a database."""

from common.spreadsheets.layout import IGNORE, Layout
from common.spreadsheets.reading import MAX_BYTES, MAX_ROWS, iter_rows, read_rows, read_spreadsheet
from common.spreadsheets.rows import BadRows, Row, Spreadsheet, SpreadsheetError, gettext_noop
from common.spreadsheets.writing import CSV_TYPE, XLSX_TYPE, Cell, write_csv, write_xlsx

__all__ = [
    "CSV_TYPE",
    "IGNORE",
    "MAX_BYTES",
    "MAX_ROWS",
    "XLSX_TYPE",
    "BadRows",
    "Cell",
    "Layout",
    "Row",
    "Spreadsheet",
    "SpreadsheetError",
    "gettext_noop",
    "iter_rows",
    "read_rows",
    "read_spreadsheet",
    "write_csv",
    "write_xlsx",
]
