"""The form that takes a list, and then carries it through its previews."""

import base64
import binascii
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice, takewhile
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.lists.opening import Chosen, OpenList
from common.errors import Invalid
from common.forms import posted
from common.spreadsheets.layout import IGNORE, EncodingNeeded, accented_cells, notes_on, rows_before
from common.spreadsheets.reading import ENCODINGS, MAX_BYTES
from common.spreadsheets.rows import LAST_LINE, BadRows, SpreadsheetError

ROWS_ABOVE_THE_DATA = 20
ROWS_OF_DATA = 5
PROBLEMS_SHOWN = 200


class ListForm(forms.Form):
    """The form that takes a file or pasted text, and the choices of how to read it.

    The page holds the file between previews, so that no name is stored before it is agreed.
    """

    file = forms.FileField(
        label=gettext_lazy("A spreadsheet or CSV file"), required=False, allow_empty_file=True
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste the list"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )
    kept = forms.CharField(required=False, widget=forms.HiddenInput)
    # What the roles were chosen for, and a digest of all that the last preview showed.
    shown_encoding = forms.CharField(required=False, widget=forms.HiddenInput)
    shown_sheet = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    sheet = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)
    encoding = forms.ChoiceField(
        choices=ENCODINGS.items(), required=False, widget=forms.HiddenInput
    )
    skip_rows = forms.IntegerField(
        min_value=0, max_value=LAST_LINE, required=False, widget=forms.HiddenInput
    )
    leave_out = forms.BooleanField(required=False, widget=forms.HiddenInput)

    # The fields that change what is imported, apart from the layout.
    OPTIONS: tuple[str, ...] = ("leave_out",)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request), request.FILES or None)

    @property
    def source_field(self) -> str:
        return "text" if self.cleaned_data["text"].strip() else "file"

    def source(self) -> bytes:
        """The file or the pasted text, as it was just sent or as the last preview kept it."""
        file, text, kept = (self.cleaned_data[name] for name in ("file", "text", "kept"))
        if file is not None and not text.strip():
            self._source = bytes(file.read(MAX_BYTES + 1))
        elif file is None and text.strip():
            self._source = text.encode("utf-8-sig", "replace")
        elif file is None and kept:
            try:
                self._source = base64.b64decode(kept.encode(), b"-_", validate=True)
            except binascii.Error:
                message = _("That preview is no longer valid. Send the list again.")
                raise Invalid("file", message) from None
        else:
            raise Invalid("file", _("Choose a file or paste a list, one or the other."))
        return self._source

    def chosen(self) -> Chosen:
        sent = self.cleaned_data
        sheet, encoding = sent["sheet"] or None, sent["encoding"] or None
        is_recoded = encoding and sent["shown_encoding"] not in ("", encoding)
        if is_recoded or sent["sheet"] != sent["shown_sheet"]:
            return Chosen(sheet=sheet, encoding=encoding)
        roles = list(takewhile(bool, (self.data.get(f"role-{n}", "") for n in count())))
        return Chosen(roles or None, sent["skip_rows"], sheet, encoding)

    def carried(self, opened: OpenList) -> dict[str, Any]:
        """The values of a preview's hidden fields."""
        return {
            "kept": base64.urlsafe_b64encode(self._source).decode(),
            "shown": self._digest(opened),
            "shown_sheet": opened.spreadsheet.sheet or "",
            "shown_encoding": opened.spreadsheet.encoding or "",
        }

    def is_confirmed(self, opened: OpenList) -> bool:
        """Whether the organiser agreed to this very reading. A changed one is shown first."""
        is_unchanged = self.cleaned_data["shown"] in ("", self._digest(opened))
        return "confirm" in self.data and is_unchanged and not opened.doubt

    def _digest(self, opened: OpenList) -> str:
        read = opened.spreadsheet
        options = [self.cleaned_data.get(name) for name in self.OPTIONS]
        facts = (opened.layout, read.sheet, read.encoding, options)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


@dataclass(frozen=True)
class GridRow:
    line: int
    # What `skip_rows` becomes when the data starts here.
    skip_rows: int
    is_start: bool
    is_skipped: bool
    # Each cell's text, and whether its column is left out.
    cells: list[tuple[str, bool]]


def grid_context(
    form: ListForm,
    opened: OpenList,
    error: SpreadsheetError | None,
    left_out: Sequence[SpreadsheetError],
    notes: Sequence[SpreadsheetError] = (),
) -> dict[str, Any]:
    """The template context of a list's preview.

    `error` is why the list gives nothing as it is read; `left_out` are rows not counted.
    """
    problems = error.problems if isinstance(error, BadRows) else left_out
    notes = [*notes_on(opened.spreadsheet, opened.layout), *notes]
    roles = [(role, _(label)) for role, label in opened.kind.roles.items()]
    return {
        **form.carried(opened),
        "form": form,
        "opened": opened,
        "doubt": opened.doubt and opened.doubt.worded(_),
        "error": error.worded(_) if error and not isinstance(error, BadRows) else None,
        "is_changed": "confirm" in form.data and not form.is_confirmed(opened),
        "roles": [(IGNORE, _("Leave out")), *roles],
        "grid": _grid(opened),
        "asks_encoding": isinstance(opened.doubt, EncodingNeeded),
        "encodings": _encodings(form, opened),
        "notes": [note.worded(_) for note in notes],
        "rows_refuse": isinstance(error, BadRows),
        "problem_count": len(problems),
        "problems": [problem.worded(_) for problem in problems[:PROBLEMS_SHOWN]],
        "noindex": True,
    }


def _encodings(form: ListForm, opened: OpenList) -> dict[str, str]:
    """The encodings to offer, if the choice matters, each with how it spells one of the names."""
    read = opened.spreadsheet
    accented = [cell[:30] for _line, cell in islice(accented_cells(read, opened.layout), 20)]
    if read.encoding and accented:
        name = max(accented, key=lambda cell: sum(not letter.isascii() for letter in cell))
        sample = name.encode(read.encoding, "replace")
        return {n: f"{sample.decode(n, 'replace')} ({label})" for n, label in ENCODINGS.items()}
    is_open = isinstance(opened.doubt, EncodingNeeded) or form.cleaned_data["encoding"]
    return ENCODINGS if is_open else {}


def _grid(opened: OpenList) -> list[GridRow]:
    start = rows_before(opened.rows, opened.layout.skip_rows)
    first = max(0, start - ROWS_ABOVE_THE_DATA)
    return [
        GridRow(
            row.line,
            opened.layout.skip_rows if index == start else row.line - 1,
            index == start,
            index < start,
            [(row.cell(n)[:60], role == IGNORE) for n, role in enumerate(opened.layout.columns)],
        )
        for index, row in enumerate(opened.rows[first : start + ROWS_OF_DATA], first)
    ]
