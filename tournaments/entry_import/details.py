"""The columns of an entry list that fill the desk: affiliation, contact, note and paid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from common.names import clean_name, search_key
from common.spreadsheets.layout import IGNORE, Layout, header_key
from common.spreadsheets.rows import Row, SpreadsheetError, gettext_noop

LONGEST = {"affiliation": 100, "contact": 200, "note": 500}
# Where several columns fit a role, the one whose heading comes first here takes it.
_HEADINGS = {
    "affiliation": "affiliation club clubdorigine homeclub association commune ville town",
    "contact": "contact email emailaddress adresseemail adressemail mail courriel "
    "phone phonenumber telephone tel portable mobile",
    "note": "note notes remarque remarques comment comments commentaire commentaires",
    "paid": "paid paye payee regle paiement payment reglement",
}
_YES = {
    "yes",
    "y",
    "oui",
    "o",
    "x",
    "ok",
    "true",
    "vrai",
    "paid",
    "paye",
    "payee",
    "regle",
    "cash",
    "especes",
    "cheque",
    "card",
    "carte",
    "cb",
    "transfer",
    "virement",
}
_NO = {"no", "n", "non", "false", "faux", "unpaid", "not paid", "impaye", "non paye", "a payer"}
_TICKS, _CROSSES = set("✓✔☑✅"), set("-–—✗✘☐❌")


@dataclass(frozen=True)
class ListedDetails:
    affiliation: str = ""
    contact: str = ""
    note: str = ""
    paid: bool = False

    def filled_from(self, other: "ListedDetails") -> "ListedDetails":
        return replace(other, **{name: value for name, value in vars(self).items() if value})


def with_details(layout: Layout, rows: Sequence[Row]) -> Layout:
    """Give these roles to spare columns, where the heading is plain and every cell can be read."""
    if not (header := layout.header(rows)):
        return layout
    columns, body = list(layout.columns), layout.body(rows)
    spare = {header_key(header.cell(at)): at for at, role in enumerate(columns) if role == IGNORE}
    for role, headings in _HEADINGS.items():
        at = next((spare[heading] for heading in headings.split() if heading in spare), None)
        if at is not None and all(_fits(role, row.cell(at)) for row in body):
            columns[at] = role
    return replace(layout, columns=tuple(columns))


def read_details(row: Row, layout: Layout) -> ListedDetails:
    cells = {role: row.cell(layout.place(role)) for role in _HEADINGS}
    for role, cell in cells.items():
        if not _fits(role, cell):
            message = _NOT_YES_OR_NO if role == "paid" else _TOO_LONG
            raise SpreadsheetError(
                message, row=row.line, text=cell[:30], limit=LONGEST.get(role, 0)
            )
    texts = {role: clean_name(cells[role]) for role in LONGEST}
    return ListedDetails(**texts, paid=bool(_is_paid(cells["paid"])))


def _fits(role: str, cell: str) -> bool:
    return _is_paid(cell) is not None if role == "paid" else len(cell) <= LONGEST[role]


def _is_paid(cell: str) -> bool | None:
    """Whether a cell says paid, or None if it says neither. An amount above zero says yes."""
    if amount := re.fullmatch(r"[€$£]?\s?([0-9]{1,6}([.,][0-9]+)?)\s?(?:[€$£]|euros?)?", cell):
        return float(amount[1].replace(",", ".")) > 0
    word = search_key(cell[:30])
    if word in _YES or cell[:1] in _TICKS:
        return True
    return False if not cell or word in _NO or cell in _CROSSES else None


_NOT_YES_OR_NO = gettext_noop(
    "“%(text)s” does not say whether the entry has paid. Write yes or no."
)
_TOO_LONG = gettext_noop("“%(text)s…” is longer than %(limit)s characters.")
