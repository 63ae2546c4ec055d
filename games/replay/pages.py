"""The replay and the review of a finished table, and trying a deal again."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from clubs.access import account_of
from clubs.privacy import names_for
from clubs.throttling import requester_of
from common.forms import posted, refusal_as_message, refusal_on_form, render_form
from games.cards import SIDE_NAMES, in_hand_order
from games.models import Review, Table
from games.online.cards import table_record
from games.online.pages import PracticeForm, to_table
from games.replay.actions import PER_VISITOR, USUAL_BOT, request_table_review, try_again
from games.replay.display import record_context, verdicts_context
from games.replay.queries import find_played, position_in, shown_record


# Anyone who has the link may ask, as through the API, and asking twice makes one review.
@csrf_exempt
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
        context["try_again"] = reverse("table-try-again", args=[pk, 1, 0])
        context["analysis"] = reverse("api-table-analysis", args=[pk])
        return render(request, "games/replay/online.html", context)
    return redirect(table)


class TryAgainForm(forms.Form):
    bot = PracticeForm.base_fields["bot"]


def try_again_page(request: HttpRequest, pk: int | UUID, deal: int, card: int) -> HttpResponse:
    """Shows the hand that is to play at a position, and opens a table there."""
    played = find_played(request.user, pk)
    with refusal_as_message(request):
        record = shown_record(request.user, played)
        position = position_in(record, deal, card)
        form = TryAgainForm(posted(request), initial={"bot": USUAL_BOT})
        if form.is_valid():
            with refusal_on_form(form):
                actor, requester = account_of(request.user), requester_of(request)
                seat = try_again(actor, requester, record, deal, card, **form.cleaned_data)
                return to_table(request, seat.table_id, seat.token)
        context = {
            "deal": deal,
            "trick": card // 4 + 1,
            "seat": position.turn,
            "hand": in_hand_order(position.hand(position.turn)),
            "noindex": True,
        }
        return render_form(request, "games/replay/try_again.html", form, **context)
    return redirect(played)
