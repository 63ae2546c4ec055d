"""Every form acts once, however often a browser sends it.

A form needs nothing but `{% csrf_token %}`. Django writes that token differently on every page that
it renders, so two requests with the same token and the same content are one form sent twice. The
first one acts, and its redirect is kept as a receipt with its cookies, which hold its message and
any log-in. A repeat waits for that receipt and gets the same answer.

An answer that is no redirect, or that carries a refusal, has changed nothing and is not kept. A
browser's next form drops its receipts, so that going back to send an older one again does act.
"""

import time
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, InterfaceError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from common.forms import digest_of_form, was_refused
from sixtyfive.middleware import View
from sixtyfive.middleware.guards import is_too_large
from sixtyfive.models import Receipt

KEPT_FOR = timedelta(minutes=15)
MOST_SECONDS_WAITED = 30
SECONDS_BETWEEN_LOOKS = 0.1


def act_once(get_response: View) -> View:
    """Middleware that answers a repeated form as it answered the first.

    It runs outside the session, CSRF and message middleware, whose cookies a repeat needs.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        form = digest_of_form(request, "receipt") if _may_be_a_form(request) else None
        if form is None:
            return get_response(request)
        try:
            earlier = _claim(form, _browser(request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")))
        except (DatabaseError, InterfaceError):
            # The view meets the same outage, and explains it.
            return get_response(request)
        if earlier:
            return _repeat(request, earlier)
        response = get_response(request)
        with suppress(DatabaseError, InterfaceError):
            _keep(form, request, response)
        return response

    return middleware


def forget_old_receipts() -> None:
    old = Receipt.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR)
    # Reading first spares an idle SQLite site the write lock.
    if old.exists():
        old.delete()


def _may_be_a_form(request: HttpRequest) -> bool:
    """Whether a request may be a page's form.

    An API call is not, nor is a body that `LargeBodies` is about to refuse unread.
    """
    is_page = request.method == "POST" and not request.path.startswith("/api/")
    return is_page and not is_too_large(request)


def _claim(form: str, browser: str) -> Receipt | None:
    """Take the right to act, or return the receipt of the request that took it."""
    deadline = time.monotonic() + MOST_SECONDS_WAITED
    while True:
        receipt = Receipt.objects.filter(pk=form).first()
        if receipt is None:
            with transaction.atomic():
                receipt, is_first = Receipt.objects.get_or_create(pk=form)
                if is_first:
                    Receipt.objects.filter(browser=browser).delete()
                    return None
        if receipt.location or time.monotonic() > deadline:
            return receipt
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _keep(form: str, request: HttpRequest, response: HttpResponseBase) -> None:
    receipt = Receipt.objects.filter(pk=form)
    if isinstance(response, HttpResponseRedirect) and not was_refused(request):
        receipt.update(
            # Logging in changes the cookie, and this is the one that the browser will send next.
            browser=_browser(request.META.get("CSRF_COOKIE", "")),
            location=response.url,
            cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        )
    else:
        receipt.delete()


def _repeat(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    if not receipt.location:
        with translation.override(translation.get_language_from_request(request)):
            return HttpResponse(render_to_string("sixtyfive/already_sent.html"), status=409)
    response = HttpResponseRedirect(receipt.location)
    for cookie in receipt.cookies:
        response.cookies.load(cookie)
    return response


def _browser(csrf_cookie: str) -> str:
    return salted_hmac("browser", csrf_cookie, algorithm="sha256").hexdigest()
