"""Signing up, logging in, and the first admin."""

from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubs.actions.account_links import create_first_admin, is_first_admin_link
from clubs.actions.accounts import sign_up
from clubs.actions.passwords import check_login
from clubs.models import User
from clubs.pages.account_forms import LoginForm, SignupForm
from clubs.throttling import address_of
from common.refusals import posted, refusal_on_form, render_form


@never_cache
def login_page(request: HttpRequest) -> HttpResponse:
    form = LoginForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            login(request, check_login(address_of(request), **form.cleaned_data))
            return redirect(next_page(request))
    return render_form(request, "clubs/login.html", form, open_signup=settings.OPEN_SIGNUP)


def admin_login(request: HttpRequest) -> HttpResponse:
    """Send visitors to Django's admin to the site's own log-in page.

    The admin's own form would let passwords be guessed without limit.
    """
    return redirect(f"{resolve_url('login')}?{urlencode({'next': next_page(request)})}")


@never_cache
def signup_page(request: HttpRequest) -> HttpResponse:
    form = SignupForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            login(request, sign_up(address_of(request), **form.cleaned_data))
            messages.success(request, _("Your account is ready."))
            return redirect(next_page(request))
    return render_form(request, "clubs/signup.html", form, open_signup=settings.OPEN_SIGNUP)


@never_cache
def setup_page(request: HttpRequest, secret: str) -> HttpResponse:
    if not is_first_admin_link(secret):
        return dead_link(request, _("Start the site again: it prints a new link if it needs one."))
    form = SignupForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            login(request, create_first_admin(secret, **form.cleaned_data))
            messages.success(request, _("You are this site's admin. Now create your club."))
            return redirect("club-new")
    return render_form(request, "clubs/setup.html", form)


def dead_link(request: HttpRequest, advice: str) -> HttpResponse:
    return render(request, "clubs/dead_link.html", {"advice": advice}, status=404)


def next_page(request: HttpRequest, otherwise: str = "") -> str:
    """Where to go after logging in: the `next` parameter, if it is an address on this site."""
    wanted = request.GET.get("next", "")
    local = wanted.startswith("/") and wanted.isprintable()
    if local and url_has_allowed_host_and_scheme(wanted, None):
        return wanted
    is_player = isinstance(request.user, User) and request.user.players.exists()
    return otherwise or resolve_url("member" if is_player else settings.LOGIN_REDIRECT_URL)
