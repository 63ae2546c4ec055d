"""Remembering how a club reads its lists."""

from django.db import transaction

from clubs.actions.clubs import lock_club
from clubs.lists.opening import OpenList, header_digest
from common.spreadsheets.layout import rows_before

MOST_SAVED = 100


def remember_columns(opened: OpenList) -> None:
    """Keep the roles of a list that was imported, for the next file with the same header.

    Nothing is kept where our own reading is the same and sure.
    """
    header, rows = opened.header, opened.rows
    if header is None or opened.is_remembered:
        return
    ours = opened.kind.guess(rows, None)
    # Rows of data that were skipped are no header, and must not be skipped again unasked.
    if rows_before(rows, opened.layout.skip_rows) > max(1, rows_before(rows, ours.skip_rows)):
        return
    saved = opened.club.saved_columns
    key = {"kind": opened.kind.name, "header": header_digest(header)}
    with transaction.atomic():
        lock_club(opened.club)
        saved.filter(**key).delete()
        if ours.doubt or ours != opened.layout:
            saved.create(**key, columns=list(opened.layout.columns))
            oldest = saved.order_by("-pk").values_list("pk", flat=True)[MOST_SAVED:]
            saved.filter(pk__in=list(oldest)).delete()
