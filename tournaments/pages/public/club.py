"""A club's home page, and deleting a club."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from clubs.access import require_organiser, role_in
from clubs.models import Club
from common.forms import refusal_as_message
from common.listing import page_of
from tournaments.actions.club_deletion import delete_club


def club_page(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    # Backwards, the statuses happen to sort as wanted: running, open, finished.
    tournaments = club.tournaments.annotate(day=Coalesce("starts_at", "created_at"))
    page = page_of(request, tournaments.order_by("-status", "-day", "-pk"), 30)
    context = {
        "club": club,
        "role": role_in(request.user, club),
        "page_obj": page,
        "seasons": club.seasons.all(),
    }
    return render(request, "tournaments/club.html", context)


@login_required
def delete_club_page(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    if request.method == "POST":
        with refusal_as_message(request):
            delete_club(actor, club)
            messages.success(request, _("The club is deleted."))
            return redirect("club-list")
        return redirect("club-settings", pk)
    context = {
        "title": _("Delete %(club)s?") % {"club": club.name},
        "text": _("Only a club with no tournaments and no results can be deleted."),
        "removes": [_("Its players, members, invitations, seasons and audit log")],
        "action": _("Delete the club"),
        "cancel_url": reverse("club-settings", args=[pk]),
    }
    return render(request, "confirm.html", context)
