"""What the API takes and answers about any list."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import exceptions, serializers

from clubs.lists.opening import Chosen, OpenList
from common.spreadsheets.layout import notes_on
from common.spreadsheets.reading import ENCODINGS, encoding_named
from common.spreadsheets.rows import LAST_LINE, MAX_COLUMNS, BadRows, SpreadsheetError

PROBLEMS_IN_A_REFUSAL = 100
FIRST_ROWS = 5


@extend_schema_field({"type": "array", "items": {"type": "string"}, "maxItems": MAX_COLUMNS})
class RolesField(serializers.JSONField):
    """A list of roles, which a form sends as JSON."""

    def to_internal_value(self, data: Any) -> Any:
        roles = super().to_internal_value(data)
        is_list = isinstance(roles, list) and len(roles) <= MAX_COLUMNS
        if not is_list or not all(isinstance(role, str) and role.isascii() for role in roles):
            raise exceptions.ValidationError(_("Send a JSON list with a role for each column."))
        return roles


class EncodingField(serializers.ChoiceField):
    """An encoding by any of its names."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(encoding_named(str(data)))


class ListChoicesSerializer(serializers.Serializer[Any]):
    columns = RolesField(required=False, help_text="A JSON list with a role for each column.")
    skip_rows = serializers.IntegerField(
        min_value=0, max_value=LAST_LINE, required=False, help_text="The rows before the data."
    )
    leave_out = serializers.BooleanField(
        default=False, help_text="Leave out the rows that cannot count, and take the others."
    )
    sheet = serializers.CharField(max_length=200, required=False, help_text="Of a workbook.")
    encoding = EncodingField(
        list(ENCODINGS),
        required=False,
        help_text="Of a CSV file that is neither Unicode nor Windows-1252.",
    )


class LeftOutColumnSerializer(serializers.Serializer[Any]):
    column = serializers.IntegerField(help_text="Its place in `columns`, from 0.")
    heading = serializers.CharField(allow_blank=True)


class LeftOutRowSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    reason = serializers.CharField()


class ListReadingSerializer(serializers.Serializer[Any]):
    columns = serializers.ListField(child=serializers.CharField())
    skip_rows = serializers.IntegerField()
    columns_left_out = LeftOutColumnSerializer(many=True, help_text="Filled, but with no role.")
    rows_left_out = LeftOutRowSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField(), help_text="What to check.")


def chosen_in(sent: dict[str, Any]) -> Chosen:
    """How the request asks for its list to be read, from a `ListChoicesSerializer`'s data."""
    return Chosen(*map(sent.get, ("columns", "skip_rows", "sheet", "encoding")))


def reading_of(
    opened: OpenList, left_out: Sequence[SpreadsheetError], notes: Sequence[SpreadsheetError] = ()
) -> dict[str, Any]:
    """How a list was read, as the fields of a `ListReadingSerializer`."""
    notes = [*notes_on(opened.spreadsheet, opened.layout), *notes]
    columns = opened.layout.left_out(opened.rows)
    return {
        "columns": list(opened.layout.columns),
        "skip_rows": opened.layout.skip_rows,
        "columns_left_out": [{"column": place, "heading": heading} for place, heading in columns],
        "rows_left_out": [{"row": each.row, "reason": each.problem(_)} for each in left_out],
        "notes": [note.worded(_) for note in notes],
    }


class ListRefused(exceptions.APIException):
    """A 400 that also says how the list was read. DRF would make a string of every number."""

    status_code = 400

    def __init__(self, answer: dict[str, Any]) -> None:
        self.detail = answer


@contextmanager
def sure_of(opened: OpenList, field: str) -> Iterator[None]:
    """Refuse a list whose reading is not clear, or that the block cannot use.

    The refusal shows the list's first rows, and how they were read.
    """
    try:
        if opened.doubt:
            raise opened.doubt
        yield
    except SpreadsheetError as error:
        problems = error.problems[:PROBLEMS_IN_A_REFUSAL] if isinstance(error, BadRows) else []
        advice = [error.worded(_), _how_to_choose(opened, error)]
        if problems:
            advice.append(_("Send leave_out=true to leave such rows out."))
        shown = [*filter(None, [opened.header]), *opened.layout.body(opened.rows)[:FIRST_ROWS]]
        first_rows = [{"row": r.line, "cells": [cell[:100] for cell in r.cells]} for r in shown]
        answer = {error.choice or field: advice, "first_rows": first_rows}
        raise ListRefused(answer | reading_of(opened, problems)) from None


def _how_to_choose(opened: OpenList, error: SpreadsheetError) -> str:
    if error.choice == "encoding":
        return _("Send encoding, such as mac-roman, cp850 or cp1250, or cp1252 if they are right.")
    message = _(
        "This answer shows how the list was read. To confirm or correct that, send skip_rows, "
        "and columns: a JSON list that gives each column one of these roles: %(roles)s."
    )
    return message % {"roles": ", ".join([*opened.kind.roles, "ignore"])}
