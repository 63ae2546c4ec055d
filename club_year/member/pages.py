"""A member's own page, its buttons, and the link that stops its mail."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from club_year.member import queries
from clubs.access import require_user
from clubs.throttling import address_of
from common.forms import refusal_as_message
from tournaments.entries.actions import register
from tournaments.frame import ask
from tournaments.models import Subscription
from tournaments.notices import subscribe, unsubscribe


@login_required
@require_safe
def member_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    context = {
        **queries.overview_of(user),
        "memberships": user.memberships.select_related("club").order_by("club__search"),
        "sends_mail": settings.SENDS_MAIL,
        "is_subscribed": Subscription.objects.filter(user=user).exists(),
        "noindex": True,
    }
    return render(request, "club_year/member/page.html", context)


@login_required
@require_POST
def enter_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Enter the players that the member's page offered for this tournament."""
    user = require_user(request.user)
    event = next((one for one in queries.events_for(user) if one.tournament.pk == pk), None)
    if event and event.entry:
        return redirect(event.entry.private_path)
    offered = [str(player.pk) for player in event.players] if event else []
    if event and offered and offered == request.POST.getlist("player"):
        with refusal_as_message(request):
            entry = register(user, event.tournament, event.players, address=address_of(request))
            return redirect(entry.private_path)
    return redirect("tournament-register", pk)


@login_required
@require_POST
def mail_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    with refusal_as_message(request):
        if "stop" in request.POST:
            unsubscribe(user)
            messages.success(request, _("You will get no more of these mails."))
        else:
            subscribe(user)
            messages.success(request, _("Saved."))
    return redirect("member")


def stop_mail_page(request: HttpRequest, token: str) -> HttpResponse:
    """Offer to stop the mail.

    Opening it changes nothing, because mail programs open links by themselves.
    """
    wish = Subscription.objects.select_related("user").filter(token=token).first()
    if wish and request.method != "POST":
        title, action = _("Stop the mail about your matches?"), _("Stop the mail")
        return ask(request, title=title, action=action, cancel_url="/")
    if wish:
        unsubscribe(wish.user)
    messages.success(request, _("You will get no more of these mails."))
    return redirect("home")
