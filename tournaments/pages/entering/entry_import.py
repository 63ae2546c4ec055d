"""Entries from a file or pasted text: the form, then a preview, then the import."""

from dataclasses import astuple, dataclass

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubs.access import require_organiser
from clubs.models import User
from common.refusals import posted, refusal_as_message, refusal_on_form, render_form
from tournaments.actions.entry_import import check_not_entered, import_entries
from tournaments.entry_import.matching import TypedName, match_names, read_list
from tournaments.entry_import.parsing import ListedEntry
from tournaments.finding import find_tournament
from tournaments.models import Tournament

NEW = "new"


class SourceForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("A spreadsheet or CSV file"), required=False, allow_empty_file=True
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste the list"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )


@dataclass(frozen=True)
class Choice:
    """A name in the preview, and the value selected for it: a player's id, `NEW` or none yet."""

    typed: TypedName
    field: str
    value: str


@login_required
def entry_import(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = find_tournament(pk)
    actor = require_organiser(request.user, tournament.club)
    if "list" in request.POST:
        return _confirm(request, actor, tournament)
    form = SourceForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusal_on_form(form):
            listed = read_list(actor, tournament, **form.cleaned_data)
            return _preview(request, tournament, listed)
    return render_form(
        request, "tournaments/entering/entry_import.html", form, tournament=tournament
    )


def _confirm(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    try:
        rows = signing.loads(request.POST["list"], salt=f"entry list {tournament.pk}")
    except signing.BadSignature:
        messages.error(request, _("That preview is no longer valid. Send the list again."))
        return redirect("entry-import", tournament.pk)
    listed = [ListedEntry(row, name, tuple(players)) for row, name, players in rows]
    choices = {
        name: None if value == NEW else int(value)
        for entry in listed
        for seat, name in enumerate(entry.players)
        if (value := request.POST.get(_field(entry, seat), "")[:18]) == NEW or value.isdecimal()
    }
    with refusal_as_message(request):
        count = len(import_entries(actor, tournament, listed, choices))
        done = ngettext("%(count)s entry added.", "%(count)s entries added.", count)
        messages.success(request, done % {"count": count})
        return redirect("tournament-control", tournament.pk)
    return _preview(request, tournament, listed)


def _preview(
    request: HttpRequest, tournament: Tournament, listed: list[ListedEntry]
) -> HttpResponse:
    def choice(entry: ListedEntry, seat: int, typed: TypedName) -> Choice:
        usual = NEW if not typed.same else str(typed.same[0].pk) if len(typed.same) == 1 else ""
        return Choice(typed, _field(entry, seat), request.POST.get(_field(entry, seat), usual))

    rows = [
        (entry, [choice(entry, seat, typed) for seat, typed in enumerate(names)])
        for entry, names in zip(listed, match_names(tournament.club, listed), strict=True)
    ]
    names = [(entry.row, one.typed) for entry, choices in rows for one in choices]
    if "list" not in request.POST:
        with refusal_as_message(request):
            check_not_entered(tournament, {n.same[0].pk: r for r, n in names if len(n.same) == 1})
    context = {
        "tournament": tournament,
        "rows": rows,
        "doubts": sum(bool(name.near) or len(name.same) > 1 for _row, name in names),
        "has_team_names": any(entry.name for entry in listed),
        # The page carries the list, so that no names are stored before the organiser agrees.
        "list": signing.dumps(
            list(map(astuple, listed)), salt=f"entry list {tournament.pk}", compress=True
        ),
        "noindex": True,
    }
    return render(request, "tournaments/entering/entry_preview.html", context)


def _field(entry: ListedEntry, seat: int) -> str:
    return f"player-{entry.row}-{seat}"
