"""Tables as people save them, read and written. Nothing here needs Django or a database."""

from common.spreadsheets.errors import TableError, gettext_noop
from common.spreadsheets.headers import Header, find_header, header_key
from common.spreadsheets.reading import MAX_BYTES, MAX_ROWS, iter_table, read_table
from common.spreadsheets.rows import Row
from common.spreadsheets.writing import CSV_TYPE, XLSX_TYPE, Cell, write_csv, write_xlsx

__all__ = [
    "CSV_TYPE",
    "MAX_BYTES",
    "MAX_ROWS",
    "XLSX_TYPE",
    "Cell",
    "Header",
    "Row",
    "TableError",
    "find_header",
    "gettext_noop",
    "header_key",
    "iter_table",
    "read_table",
    "write_csv",
    "write_xlsx",
]
