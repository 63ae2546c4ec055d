"""Spreadsheets as people save them, read and written. Nothing here needs Django or a database."""

from common.spreadsheets.errors import SpreadsheetError, gettext_noop
from common.spreadsheets.headers import Header, find_header, header_key
from common.spreadsheets.reading import MAX_BYTES, MAX_ROWS, iter_rows, read_rows, read_spreadsheet
from common.spreadsheets.rows import Row, Spreadsheet
from common.spreadsheets.writing import CSV_TYPE, XLSX_TYPE, Cell, write_csv, write_xlsx

__all__ = [
    "CSV_TYPE",
    "MAX_BYTES",
    "MAX_ROWS",
    "XLSX_TYPE",
    "Cell",
    "Header",
    "Row",
    "Spreadsheet",
    "SpreadsheetError",
    "find_header",
    "gettext_noop",
    "header_key",
    "iter_rows",
    "read_rows",
    "read_spreadsheet",
    "write_csv",
    "write_xlsx",
]
