"""Tables as a file to download."""

from collections.abc import Mapping, Sequence

from django.http import HttpResponse
from django.urls import register_converter
from django.urls.converters import StringConverter
from django.utils import formats
from django.utils.http import content_disposition_header

from common.names import search_key
from common.spreadsheets import CSV_TYPE, XLSX_TYPE, write_csv, write_xlsx
from common.spreadsheets.writing import Cell

FILE_TYPES = ("csv", "xlsx")
_LONGEST_STEM = 60

Rows = Sequence[Sequence[Cell]]


class FileTypeConverter(StringConverter):
    """Matches a spreadsheet's extension in an address, as `<spreadsheet:file_type>`."""

    regex = "|".join(FILE_TYPES)


register_converter(FileTypeConverter, "spreadsheet")


def download(name: str, file_type: str, sheets: Mapping[str, Rows]) -> HttpResponse:
    """A workbook of all the sheets, or a CSV of the first."""
    if file_type == "xlsx":
        response = HttpResponse(write_xlsx(sheets), content_type=XLSX_TYPE)
    else:
        title, rows = next(iter(sheets.items()))
        name = f"{name} {title}"
        # Where the decimal mark is a comma, Excel splits columns on semicolons.
        separator = ";" if formats.get_format("DECIMAL_SEPARATOR") == "," else ","
        response = HttpResponse(write_csv(rows, separator=separator), content_type=CSV_TYPE)
    stem = "-".join(search_key(name).split())[:_LONGEST_STEM].strip("-") or "sixtyfive"
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.{file_type}") or ""
    response["X-Robots-Tag"] = "noindex"
    return response
