import io
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.spreadsheets import TableError, find_header, read_table, write_xlsx

CELLS = [["Équipe", "Joueur"], ["Trèfle", "Hélène Dupré"], ["Dix", "Zoé Noël"]]


def cells(source, **limits):
    return [row.cells for row in read_table(source, **limits)]


def repacked(workbook, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(file, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman", "cp850"],
)
def test_encodings_separators_and_line_ends(encoding):
    for separator in ",;\t":
        for end in ("\n", "\r\n", "\r"):
            assert cells(end.join(map(separator.join, CELLS)).encode(encoding)) == CELLS


@pytest.mark.parametrize("name", ["Zoé O’Neil", "O’Neil", "ÉLODIE", "Šimon", "Cœur", "A – B"])
def test_windows_text_is_not_taken_for_another_code_page(name):
    assert cells(name.encode("cp1252")) == [[name]]


def test_two_encodings_in_one_file():
    assert cells("Zoé\n".encode() + "Noël\n".encode("cp1252")) == [["Zoé"], ["Noël"]]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Winter, 2026\na;b\nLi, Bo;Roy, Al\nDu, Jo;Ma, Yo", ["Du, Jo", "Ma, Yo"]),
        ('a,b\n"x;y",z\n"u;v",w', ["u;v", "w"]),
        ("a,b\nc,d\nx; y,z", ["x; y", "z"]),
        ("sep=|\na|b", ["a", "b"]),
        ('a,b\n"Li, Bo" , "Al"', ["Li, Bo", "Al"]),
        ("a,b\t\nc,d\t", ["c", "d"]),
    ],
)
def test_separator_inside_cells(text, last):
    assert cells(text)[-1] == last


def test_rows_keep_the_numbers_that_their_author_sees():
    assert [row.line for row in read_table('a,b\n\n,\n"c\nd",e\nf,g')] == [1, 4, 6]
    assert [row.line for row in read_table(write_xlsx({"s": [["a"], [], ["b"]]}))] == [1, 3]


def test_workbook_cells_become_text():
    book = write_xlsx({"empty": [], "s": [[date(2026, 3, 4), 5.0, 2.5, None, " Bo "]]})
    assert cells(book) == [["2026-03-04", "5", "2.5", "", "Bo"]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b" \n;;\n", "empty"),
        (b"%PDF-1.4 a,b", "cannot be read"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "cannot be read"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (b"\xd0\xcf\x11\xe0", "old Excel"),
        (b'a,b\n"c,d\ne,f', "Row 2: A quotation mark"),
        (b"a" * 200_000, "Row 1: A cell is too long"),
        (b"a\n" * 6000, "more than 5000 rows"),
        (b"a" * (2 * 1024 * 1024 + 1), "larger than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(source, message):
    with pytest.raises(TableError, match=message):
        read_table(source)


@pytest.mark.parametrize(
    ("filler", "times"), [(b" ", 30_000_000), (b"<c/>", 500_000), (b"<sheet />", 101)]
)
def test_a_small_workbook_that_unpacks_large_is_refused(filler, times):
    book = repacked(write_xlsx({"s": CELLS}), lambda xml: xml + filler * times)
    with pytest.raises(TableError, match="too large once unpacked"):
        read_table(book)


def test_a_workbook_with_entities_is_refused():
    book = repacked(write_xlsx({"s": CELLS}), lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml)
    with pytest.raises(TableError, match="cannot be read"):
        read_table(book)


def test_header_under_a_title():
    rows = read_table("Team list\nNo;JOUEUR_1;Équipe\n1;Bo;Dix\nNo;JOUEUR_1;Équipe\n2;Al")
    header = find_header(rows, {"team": ["equipe"], "a": ["joueur 1"]}, ["a"])
    assert header.columns == {"a": 1, "team": 2}
    assert [row.cell(2) for row in header.body(rows)] == ["Dix", ""]
    with pytest.raises(TableError, match="more than 1 rows"):
        header.body(rows, 1)


def test_missing_and_doubtful_headers():
    aliases = {"a": ["x"], "b": [], "c": []}
    assert find_header(read_table("1,2,3"), aliases) is None
    with pytest.raises(TableError, match=r"Row 1: .* lacks these columns: c"):
        find_header(read_table("a,b"), aliases, "abc")
    with pytest.raises(TableError, match="“a” and “x” mean the same"):
        find_header(read_table("a,x,b"), aliases)


@settings(derandomize=True, max_examples=200)
@given(st.binary() | st.text('a,;"\t\r\n\x00 ') | st.text().map(lambda text: "sep=" + text))
def test_any_input_gives_rows_or_a_table_error(source):
    with suppress(TableError):
        assert all(any(row.cells) for row in read_table(source))


def test_needs_neither_django_nor_openpyxl():
    code = (
        "import sys, common.spreadsheets; sys.exit(bool({'django', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
