"""A club's members and its invitations."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from clubs.access import can_organise, require_organiser, require_user
from clubs.actions import members
from clubs.actions.accounts import sign_up
from clubs.models import Club, Invitation, Membership, User
from clubs.pages.account_forms import SignupForm
from clubs.pages.logging_in import dead_link, next_page
from clubs.throttling import address_of
from common.addresses import absolute_url
from common.paging import page_of
from common.refusals import posted, refusal_as_message, refusal_on_form, render_form


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Membership.Role.choices)


@login_required
def member_list(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    form = RoleForm(posted(request))
    if form.is_valid():
        return redirect("invitation-show", members.invite(actor, club, **form.cleaned_data).pk)
    memberships = club.memberships.select_related("user").order_by("-role", "user__key")
    context = {
        "club": club,
        "role": "organiser",
        "page_obj": page_of(request, memberships),
        "invitations": members.live_invitations().filter(club=club).order_by("-pk"),
        "noindex": True,
    }
    return render(request, "clubs/members.html", context)


@login_required
@require_POST
def change_role(request: HttpRequest, pk: int) -> HttpResponse:
    membership = get_object_or_404(Membership, pk=pk)
    actor = require_organiser(request.user, membership.club)
    form = RoleForm(request.POST)
    if form.is_valid():
        steps_down = membership.user == actor and form.cleaned_data["role"] != members.ORGANISER
        if steps_down and "sure" not in request.POST:
            return _ask_before_stepping_down(request, membership.club)
        with refusal_as_message(request):
            members.set_role(actor, membership, **form.cleaned_data)
            messages.success(request, _("Saved."))
    return redirect(_back(actor, membership.club))


@login_required
def remove_member(request: HttpRequest, pk: int) -> HttpResponse:
    membership = get_object_or_404(Membership, pk=pk)
    actor, club = require_user(request.user), membership.club
    leaving = membership.user == actor
    if not leaving:
        require_organiser(actor, club)
    if request.method == "POST":
        with refusal_as_message(request):
            members.remove_member(actor, membership)
        return redirect(_back(actor, club))
    question = _("Leave %(club)s?") if leaving else _("Remove %(name)s from %(club)s?")
    context = {
        "title": question % {"name": membership.user.username, "club": club.name},
        "text": _("Results and ratings stay. Coming back takes an invitation link."),
        "action": _("Leave") if leaving else _("Remove"),
        "cancel_url": _back(actor, club),
    }
    return render(request, "confirm.html", context)


@login_required
@never_cache
def show_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    """Show an invitation's link and QR code. A POST revokes it."""
    invitation = get_object_or_404(Invitation, pk=pk)
    actor = require_organiser(request.user, invitation.club)
    if request.method == "POST":
        members.revoke_invitation(actor, invitation)
        messages.success(request, _("The link no longer works."))
        return redirect("club-members", invitation.club_id)
    link = absolute_url(request, invitation.get_absolute_url())
    context = {"invitation": invitation, "link": link, "noindex": True}
    return render(request, "clubs/invitation_link.html", context)


@never_cache
def follow_invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Show an invitation, and on a POST accept it, signing the visitor up first if need be.

    A GET changes nothing, because chat apps open links to make a preview.
    """
    invitation = members.live_invitations().filter(token=token).first()
    if invitation is None:
        return dead_link(request, _("Ask an organiser for a new invitation."))
    user = request.user if isinstance(request.user, User) else None
    form = (forms.Form if user else SignupForm)(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            # Two transactions, so that SQLite's write lock is not held while a password is hashed.
            if user is None:
                user = sign_up(address_of(request), **form.cleaned_data, invited=invitation)
                login(request, user)
            members.accept_invitation(user, invitation)
            messages.success(request, _("Welcome to %(club)s.") % {"club": invitation.club.name})
            return redirect(next_page(request, invitation.club.get_absolute_url()))
    return render_form(request, "clubs/invitation.html", form, invitation=invitation)


def _ask_before_stepping_down(request: HttpRequest, club: Club) -> HttpResponse:
    form = RoleForm(initial={"role": Membership.Role.MEMBER, "sure": "yes"})
    form.fields["role"].widget = forms.HiddenInput()
    form.fields["sure"] = forms.CharField(widget=forms.HiddenInput)
    context = {
        "title": _("Stop being an organiser of %(club)s?") % {"club": club.name},
        "text": _("You will no longer run its tournaments. Only another organiser can undo this."),
        "action": _("Make me a member"),
        "cancel_url": reverse("club-members", args=[club.pk]),
        "form": form,
    }
    return render(request, "confirm.html", context)


def _back(actor: User, club: Club) -> str:
    """The page to return to: the club's members, unless the actor no longer organises it."""
    organises = can_organise(actor, club)
    return reverse("club-members", args=[club.pk]) if organises else reverse("account")
