"""Handing out private links, and replacing one that has gone astray."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from clubs.models import User
from common.addresses import absolute_url
from common.forms import refusal_as_message
from common.listing import page_of
from tournaments.actions.entry_changes import renew_link
from tournaments.frame import ask, entry_page, organiser_page, public_context, show
from tournaments.models import Entry, Tournament


@organiser_page
def links_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    page = page_of(request, tournament.entries.with_players().holding_a_place().order_by("pk"))
    cards = [(entry, absolute_url(request, entry.private_path)) for entry in page]
    context = public_context(request, tournament)
    return show(
        request,
        "tournaments/organiser/links.html",
        tournament,
        cards=cards,
        page_obj=page,
        **context,
    )


@entry_page
def renew_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    back = reverse("entry-edit", args=[entry.pk])
    if request.method == "POST":
        with refusal_as_message(request):
            renew_link(actor, entry)
            messages.success(request, _("Here is the new link. The old one no longer works."))
        return redirect(back)
    return ask(
        request,
        title=_("Make a new link for %(entry)s?") % {"entry": entry},
        removes=[_("the present link, and its QR code wherever it is printed")],
        action=_("Make a new link"),
        cancel_url=back,
    )
