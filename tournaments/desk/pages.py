"""The desk's pages: fees, the waiting list, the door list, prizes, bonuses and penalties."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from clubs.access import require_organiser
from clubs.models import User
from clubs.privacy import names_for
from common.forms import EditForm, posted, refusal_as_message, refusal_on_form
from common.listing import page_of
from common.names import search_key
from tournaments import limits
from tournaments.caching import shared_history
from tournaments.desk import actions
from tournaments.desk.payments import payments_of, refund, takings_of
from tournaments.desk.prizes import prize_list, prizes_of, results_as_text
from tournaments.desk.queries import desk_download, money
from tournaments.display.hall_pages import read_for_paper
from tournaments.display.pages import live_page
from tournaments.display.rounds import Shown
from tournaments.entries.changes import update_entry
from tournaments.frame import entry_page, organiser_page, public_context, show, tell
from tournaments.history.loading import History
from tournaments.models import Entry, Payer, Tournament
from tournaments.ranking.prizes import Prize
from tournaments.setup.forms import AmountField, as_typed

SPARE_PRIZES = 5


class PrizesForm(EditForm):
    def __init__(self, data: QueryDict | None, tournament: Tournament) -> None:
        prizes = prizes_of(tournament)
        # A page may have been opened when there were more prizes than now.
        sent = sum(name.startswith("item") for name in data or ())
        count = min(max(len(prizes) + SPARE_PRIZES, 2 * SPARE_PRIZES, sent), limits.MOST_PRIZES)
        self.places = range(1, count + 1)
        initial: dict[str, object] = {}
        for place, prize in zip(self.places, prizes + [Prize()] * count, strict=False):
            initial |= {f"amount{place}": as_typed(prize.amount), f"item{place}": prize.item}
        super().__init__(data, initial=initial)
        for place in self.places:
            amount = AmountField(label=gettext_lazy("Place %(place)d: money") % {"place": place})
            item = forms.CharField(
                label=gettext_lazy("Place %(place)d: thing") % {"place": place},
                max_length=limits.MOST_SHORT_TEXT,
                required=False,
            )
            for name, field in ("amount", amount), ("item", item):
                field.widget.attrs["aria-label"] = field.label
                self.fields[f"{name}{place}"] = field

    def rows(self) -> list[tuple[int, forms.BoundField, forms.BoundField]]:
        return [(place, self[f"amount{place}"], self[f"item{place}"]) for place in self.places]

    def prizes(self) -> list[Prize]:
        given = self.cleaned_data
        return [Prize(given[f"amount{place}"], given[f"item{place}"]) for place in self.places]


class AdjustmentForm(forms.Form):
    sign = forms.TypedChoiceField(
        label=gettext_lazy("Penalty or bonus"),
        choices=[(-1, gettext_lazy("Penalty")), (1, gettext_lazy("Bonus"))],
        coerce=int,
        initial=-1,
        widget=forms.RadioSelect,
    )
    points = forms.FloatField(
        localize=True, widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    )
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        help_text=gettext_lazy("The standings show it to everyone."),
        max_length=limits.MOST_SHORT_TEXT,
    )

    def __init__(self, data: QueryDict | None, tournament: Tournament) -> None:
        super().__init__(data)
        self.measure, field = tournament.rules.measure(tournament), self.fields["points"]
        field.label, field.help_text = self.measure.title, self.measure.adjustment_help


@entry_page
@require_POST
def paid_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    with refusal_as_message(request):
        update_entry(actor, entry, paid=request.POST.get("paid") == "yes")
        return _to_desk(entry, f"#entry-{entry.pk}")
    return _to_desk(entry)


@login_required
@require_POST
def refund_page(request: HttpRequest, pk: int) -> HttpResponse:
    payer = get_object_or_404(Payer.objects.select_related("tournament__club"), pk=pk)
    actor = require_organiser(request.user, payer.tournament.club)
    with refusal_as_message(request):
        facts = {"amount": money(-refund(actor, payer).amount, payer.tournament), "subject": payer}
        messages.success(request, _("%(amount)s was given back to %(subject)s.") % facts)
    return redirect("tournament-desk", payer.tournament_id)


@organiser_page
@require_safe
def payments_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    context = {
        "takings": takings_of(tournament, tournament.entries.all()),
        "page_obj": page_of(request, payments_of(tournament).reverse()),
    }
    return show(request, "tournaments/desk/payments.html", tournament, **context)


@entry_page
@require_POST
def place_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    with refusal_as_message(request):
        also = actions.give_place(actor, entry)
        messages.success(request, _("%(entry)s has a place.") % {"entry": entry})
        tell(request, also)
    return _to_desk(entry)


def _to_desk(entry: Entry, anchor: str = "") -> HttpResponse:
    return redirect(reverse("tournament-desk", args=[entry.tournament_id]) + anchor)


@organiser_page
@require_safe
def door_list(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    entries = list(tournament.entries.with_players().in_turn())
    staying = [entry for entry in entries if not entry.withdrawn]
    placed = (entry for entry in staying if not entry.waiting)
    context = public_context(request, tournament) | {
        "takings": takings_of(tournament, entries),
        "lists": [
            ("", sorted(placed, key=lambda entry: search_key(str(entry)))),
            (_("Waiting list"), [entry for entry in staying if entry.waiting]),
        ],
    }
    return render(request, "tournaments/desk/door_list.html", context)


@organiser_page
@require_safe
def desk_file(
    request: HttpRequest, actor: User, tournament: Tournament, file_type: str
) -> HttpResponse:
    return desk_download(tournament, file_type)


@entry_page
def adjust_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    form = AdjustmentForm(posted(request), entry.tournament)
    if form.is_valid():
        given = form.cleaned_data
        with refusal_on_form(form):
            # Here too, or a minus sign would turn a penalty into a bonus.
            form.measure.check_adjustment(given["points"])
            actions.adjust_points(actor, entry, given["sign"] * given["points"], given["reason"])
            messages.success(request, _("Saved."))
            return redirect(request.path)
    return show(request, "tournaments/desk/adjust.html", entry.tournament, form=form, entry=entry)


@entry_page
@require_POST
def unadjust_page(request: HttpRequest, actor: User, entry: Entry, adjustment: int) -> HttpResponse:
    with refusal_as_message(request):
        actions.remove_adjustment(actor, entry, adjustment)
        messages.success(request, _("Saved."))
    return redirect("entry-adjust", entry.pk)


@organiser_page
def set_prizes_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    form = PrizesForm(posted(request), tournament)
    if form.is_valid():
        with refusal_on_form(form):
            actions.set_prizes(actor, tournament, form.prizes())
            messages.success(request, _("The prizes are saved."))
            return redirect(request.path)
    context = {
        "takings": takings_of(tournament, tournament.entries.all()),
        "offered": sum(prize.amount or 0 for prize in prizes_of(tournament)),
    }
    return show(request, "tournaments/desk/set_prizes.html", tournament, form=form, **context)


@organiser_page
@require_POST
def share_prizes_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    with refusal_as_message(request):
        actions.share_prizes(actor, tournament, request.POST.get("share") == "yes")
    return redirect("tournament-prizes", tournament.pk)


@live_page("tournaments/desk/prizes.html")
def prizes_tab(history: History, shown: dict[int, Shown]) -> dict[str, Any]:
    return {"prizes": prize_list(history, shown)}


@require_safe
def print_prizes(request: HttpRequest, pk: int) -> HttpResponse:
    history, shown, context = read_for_paper(request, pk)
    context["prizes"] = prize_list(history, shown)
    return render(request, "tournaments/desk/print_prizes.html", context)


@require_safe
def summary_page(request: HttpRequest, pk: int) -> HttpResponse:
    history = shared_history(pk)
    context = public_context(request, history.tournament)
    text = results_as_text(history, names_for(request.user, history.tournament.club))
    context |= {"text": text if context["is_local"] else f"{text}\n\n{context['address']}"}
    return render(request, "tournaments/desk/summary.html", context)
