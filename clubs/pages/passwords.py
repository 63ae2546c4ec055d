"""A forgotten password, and the link that sets a new one."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubs.actions.account_links import mail_password_links, owner_of_link, reset_password
from clubs.pages.account_forms import ForgottenPasswordForm, NewPasswordForm
from clubs.pages.logging_in import dead_link
from clubs.throttling import address_of
from common.refusals import posted, refusal_on_form, render_form


def forgotten_page(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            mail_password_links(address_of(request), form.cleaned_data["email"])
            messages.success(request, _("If an account has that address, a link is on its way."))
            return redirect("login")
    return render_form(request, "clubs/forgotten.html", form, sends_mail=settings.SENDS_MAIL)


@never_cache
def set_password_page(request: HttpRequest, secret: str) -> HttpResponse:
    owner = owner_of_link(secret)
    if owner is None:
        return dead_link(request, _("Ask for a new link to set your password."))
    form = NewPasswordForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            login(request, reset_password(secret, form.cleaned_data["password"]))
            messages.success(request, _("Your password is set."))
            return redirect("account")
    title = _("Choose a password for %(name)s") % {"name": owner.username}
    return render_form(request, "clubs/form.html", form, title=title, action=_("Set the password"))
