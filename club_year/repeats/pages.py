"""The organiser's pages that copy a tournament, repeat it, and enter the regulars."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from club_year.repeats.actions import copy_tournament, next_start, set_repeat
from club_year.repeats.queries import regulars_for
from clubs.models import User
from common.forms import posted, refusal_on_form
from common.moments import LocalTimeField
from common.names import MAX_NAME_LENGTH
from tournaments.entries.actions import NewEntry, add_entries
from tournaments.features import extend_form
from tournaments.frame import organiser_page, show, to_control
from tournaments.models import Repeat, Tournament


class CopyForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_NAME_LENGTH)
    entries = forms.BooleanField(label=gettext_lazy("Keep the entries"), required=False)


class RepeatForm(forms.Form):
    every = forms.ChoiceField(
        label=gettext_lazy("Repeat"),
        choices=[("", gettext_lazy("Never")), *Repeat.Every.choices],
        widget=forms.RadioSelect,
        required=False,
    )
    entries = forms.BooleanField(label=gettext_lazy("Keep the entries"), required=False)


@organiser_page
def copy_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    form = CopyForm(posted(request), initial={"name": tournament.name})
    form.fields["starts_at"] = LocalTimeField(
        tournament.club.zone, label=_("Starts at"), required=False
    )
    form.order_fields(["name", "starts_at"])
    extend_form("copy", form, tournament)
    if tournament.starts_at:
        start = tournament.starts_at.astimezone(tournament.club.zone)
        form.initial["starts_at"] = next_start(start, Repeat.Every.WEEK)
    if form.is_valid():
        with refusal_on_form(form):
            copy = copy_tournament(actor, tournament, **form.cleaned_data)
            messages.success(request, _("This is the copy. It has private links of its own."))
            return redirect("tournament-desk", copy.pk)
    return show(request, "club_year/repeats/copy.html", tournament, form=form)


@organiser_page
def repeat_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    repeat = Repeat.objects.filter(tournament=tournament).first()
    initial = {"every": repeat.every, "entries": repeat.keeps_entries} if repeat else {"every": ""}
    form = RepeatForm(posted(request), initial=initial)
    if form.is_valid():
        with refusal_on_form(form):
            set_repeat(actor, tournament, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return to_control(tournament)
    return show(request, "club_year/repeats/repeat.html", tournament, form=form)


@organiser_page
def regulars_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    regulars, ticked = regulars_for(tournament), request.POST.getlist("regular")
    form = forms.Form(posted(request))
    if form.is_valid():
        # One that has been entered from another device is no longer a regular on offer.
        new = [NewEntry(one.players, one.name) for one in regulars if one.key in ticked]
        with refusal_on_form(form):
            count = len(add_entries(actor, tournament, new)) if new else 0
            message = ngettext("%(count)d entry is added.", "%(count)d entries are added.", count)
            messages.success(request, message % {"count": count})
            return redirect("tournament-desk", tournament.pk)
    context = {"form": form, "regulars": regulars, "ticked": ticked}
    return show(request, "club_year/repeats/regulars.html", tournament, **context)
