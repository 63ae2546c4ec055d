"""One's own account."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from clubs.access import require_user
from clubs.actions.accounts import close_account, make_token, revoke_token
from clubs.actions.passwords import change_email, change_password, confirm_password
from clubs.models import ApiToken
from clubs.pages.account_forms import ChangeEmailForm, ChangePasswordForm, CurrentPasswordForm
from clubs.throttling import address_of
from common.refusals import posted, refusal_as_message, refusal_on_form, render_form
from common.submissions import digest_of_form


@login_required
def account_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    context = {
        "memberships": user.memberships.select_related("club").order_by("club__name"),
        "players": user.players.select_related("club").order_by("pk"),
        "noindex": True,
    }
    return render(request, "clubs/account.html", context)


@login_required
@never_cache
def token_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    secret = None
    if request.method == "POST":
        with refusal_as_message(request):
            # Shown in this answer alone: a message would be stored in a cookie or a session.
            secret = make_token(user, digest_of_form(request, f"token of {user.pk}"))
    token = ApiToken.objects.filter(user=user).first()
    return render(request, "clubs/token.html", {"secret": secret, "token": token})


@login_required
@require_POST
def revoke_token_page(request: HttpRequest) -> HttpResponse:
    revoke_token(require_user(request.user))
    messages.success(request, _("Your token no longer works."))
    return redirect("token")


@login_required
def password_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    form = ChangePasswordForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            change_password(user, address_of(request), **form.cleaned_data)
            update_session_auth_hash(request, user)
            messages.success(request, _("Your password is changed. Other devices are logged out."))
            return redirect("account")
    return render_form(
        request, "clubs/form.html", form, title=_("Change your password"), back=reverse("account")
    )


@login_required
def email_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    form = ChangeEmailForm(posted(request), initial={"email": user.email})
    if form.is_valid():
        with refusal_on_form(form):
            change_email(user, address_of(request), **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("account")
    title = _("Change your e-mail address")
    return render_form(request, "clubs/form.html", form, title=title, back=reverse("account"))


@login_required
def close_page(request: HttpRequest) -> HttpResponse:
    user = require_user(request.user)
    form = CurrentPasswordForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            confirm_password(user, address_of(request), **form.cleaned_data)
            close_account(user)
            logout(request)
            messages.success(request, _("Your account is closed."))
            return redirect("club-list")
    return render_form(
        request,
        "confirm.html",
        form,
        title=_("Close your account?"),
        text=_(
            "This cannot be undone. Results and bots stay. "
            "To erase your name from a club's results, ask one of its organisers."
        ),
        removes=[
            _("Your user name, e-mail address, password and API token"),
            _("Your place in every club"),
        ],
        action=_("Close my account"),
        cancel_url=reverse("account"),
    )
