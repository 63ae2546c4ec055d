"""Names in the cells of a list."""

import re
from collections.abc import Iterable, Sequence

from common.spreadsheets.reading import CODE_PAGES
from common.spreadsheets.rows import Row, Spreadsheet, SpreadsheetError, gettext_noop

# What stands between partners, apart from a dash, which may also follow a team's name.
AND = r" ?[&/+] ?| (?:and|et|avec|with) "

_BETWEEN_PARTNERS = re.compile(rf"{AND}| [-–—] ")
_COMMA = re.compile(r" ?[,;] ?")
_NOT_A_NAME = re.compile(r"[\W\d]*|[\W\d]{8,}[AP]M.*|\S+@\S+\.\w+")
_NOBODY = re.compile(r"[-–—?./ ]*|(?i:n/a)")
_FORMULA_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
# Accents read in the wrong code page: "DuprÈ", "HÇlne", "M³ller", "…quipe", "ZoÃ©".
_GARBLED = re.compile(
    r"[a-zà-ÿ][À-ÖØ-ÞŒŠŽŸ]|\b[A-Z][À-ÖØ-ÞŒŠŽŸ][a-z]|Ã[\x80-\xbf]|^[âê…][a-z]"
    r"|[A-Za-z][³¤§£¿¯„‚†‡ˆ˜‰√ƒ]|[\u2500-\u259f][A-Za-z]|[a-z][\u2500-\u259f]"
)


class GarbledAccents(SpreadsheetError):
    choice = "encoding"


def is_name(text: str) -> bool:
    """Whether a cell could be a name: it is not empty, a number, a date or an e-mail address."""
    return not _NOT_A_NAME.fullmatch(text[:200])


def is_nobody(text: str) -> bool:
    """True of what is written in an empty seat: nothing, a dash, a question mark or N/A."""
    return bool(_NOBODY.fullmatch(text))


def split_pair(text: str) -> list[str]:
    """The names in a cell that is known to be meant for a pair."""
    names = _BETWEEN_PARTNERS.split(text)
    return names if len(names) > 1 else _COMMA.split(text)


def is_pair(text: str) -> bool:
    """Does a cell clearly name two people? "Dupré, Hélène" does not."""
    names = split_pair(text[:500])
    clear = _BETWEEN_PARTNERS.search(text[:500]) or all(" " in name for name in names)
    are_names = all(is_name(name) and name[0].isalnum() for name in names[:2])
    return len(names) > 1 and bool(clear) and are_names and not is_nobody(text)


def filled(rows: Iterable[Row], column: int) -> list[str]:
    """The cells of a column that hold something."""
    return [cell for row in rows if (cell := row.cell(column))]


def holds_pairs(rows: Sequence[Row], column: int) -> bool:
    cells = filled(rows, column)
    return 2 * sum(map(is_pair, cells)) >= len(cells) > 0


def check_not_damaged(name: str) -> None:
    if _FORMULA_ERROR.fullmatch(name) or "\ufffd" in name:
        message = gettext_noop("“%(name)s” is damaged. Type the name again.")
        raise SpreadsheetError(message, name=name[:100])


def doubt_about_accents(spreadsheet: Spreadsheet) -> SpreadsheetError | None:
    """The doubt to raise if a file's accents look garbled, as a wrong encoding makes them."""
    if spreadsheet.encoding in CODE_PAGES:
        for row in spreadsheet.rows:
            for cell in row.cells:
                if not cell.isascii() and _GARBLED.search(cell):
                    message = gettext_noop(
                        "The accents of “%(text)s” look wrong. "
                        "Choose the encoding, or save the file as .xlsx."
                    )
                    return GarbledAccents(message, row=row.line, text=cell[:40])
    return None
