"""The replay and the review of a finished table."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clubs.privacy import names_for
from clubs.throttling import requester_of
from common.forms import refusal_as_message
from games.cards import SIDE_NAMES
from games.models import Review, Table
from games.online.cards import table_record
from games.replay.actions import PER_VISITOR, request_table_review
from games.replay.display import record_context, verdicts_context


def replay_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    """POST asks for the review. While that is pending, the page polls its section alone."""
    table = get_object_or_404(Table, pk=pk)
    with refusal_as_message(request):
        if request.method == "POST":
            request_table_review(requester_of(request), table)
            return redirect(f"{request.path}#review")
        record = table_record(table, names_for(request.user, table.club))
        context = verdicts_context(Review.objects.filter(table=table).first(), record.seats) | {
            "review_address": request.path,
            "review_limit": PER_VISITOR.times,
            "review_total": len(record.deals),
        }
        if "X-Live" in request.headers:
            return render(request, "games/replay/review.html", context)
        context |= record_context(record) | {"table": table, "sides": SIDE_NAMES, "noindex": True}
        return render(request, "games/replay/online.html", context)
    return redirect(table)
