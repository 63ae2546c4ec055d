import io

import openpyxl

from common.spreadsheets.reading import read_spreadsheet
from common.spreadsheets.writing import write_csv, write_xlsx

NAMES = ["=1+1", "+33", "-x", "@a", "Hélène", "山田・佐藤", "<b>Atout</b>", "#N/A"]


def test_csv_guards_text_and_leaves_numbers():
    data = write_csv([["=1+1", "Zoé", -3, 2.5, 2.0, None]])
    assert data == "\ufeff'=1+1,Zoé,-3,2.5,2,\r\n".encode()


def test_csv_for_french_excel():
    assert write_csv([["a", 2.5]], separator=";").decode("utf-8-sig") == "a;2,5\r\n"


def test_a_name_holding_the_other_separator_is_quoted():
    assert write_csv([["a;=1+1"]]).decode("utf-8-sig") == '"a;=1+1"\r\n'


def test_xlsx_keeps_names_exact_and_as_text():
    book = openpyxl.load_workbook(io.BytesIO(write_xlsx({"A/B: c": [NAMES, [-3, "a\x00"]]})))
    assert [(cell.value, cell.data_type) for cell in book.active[1]] == [(n, "s") for n in NAMES]
    assert [cell.value for cell in book.active[2][:2]] == [-3, "a"]


def test_what_is_written_reads_back():
    for data in write_csv([NAMES]), write_xlsx({"s": [NAMES]}):
        assert read_spreadsheet(data).rows[0].cells == NAMES
