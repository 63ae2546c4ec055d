"""Every account, for the site's admins."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubs.access import require_admin
from clubs.actions.account_links import make_password_link, revoke_password_links
from clubs.actions.accounts import update_account
from clubs.listing import find_accounts
from clubs.models import User
from common.addresses import absolute_url
from common.paging import page_of
from common.refusals import refusal_as_message
from common.submissions import digest_of_form

CHANGES = {
    "promote": {"admin": True},
    "demote": {"admin": False},
    "restore": {"active": True},
    "suspend": {"active": False},
}


@login_required
def user_list(request: HttpRequest) -> HttpResponse:
    require_admin(request.user)
    page = page_of(request, find_accounts(request.GET.get("q", "")))
    return render(request, "clubs/users.html", {"page_obj": page, "noindex": True})


@login_required
@never_cache
def user_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor = require_admin(request.user)
    account = get_object_or_404(User, pk=pk)
    link, asked = None, request.POST.get("do", "")
    with refusal_as_message(request):
        if asked == "link":
            secret = digest_of_form(request, "password link")
            link = absolute_url(request, make_password_link(actor, account, secret))
        elif asked == "revoke":
            revoke_password_links(actor, account)
            messages.success(request, _("The link no longer works."))
            return redirect("user", pk)
        elif asked in CHANGES:
            update_account(actor, account, **CHANGES[asked])
            messages.success(request, _("Saved."))
            return redirect("account") if account == actor else redirect("user", pk)
    context = {
        "account": account,
        "link": link,
        "has_link": account.links.filter(expires_at__gt=timezone.now()).exists(),
        "noindex": True,
    }
    return render(request, "clubs/user.html", context)
