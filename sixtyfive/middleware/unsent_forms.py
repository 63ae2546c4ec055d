"""Keeps what was typed in a form that was turned away for a lapsed log-in or an old page.

The reader gets a page with one button that sends the same form again. That is offered only for a
form from the site's own pages, as the browser's `Origin` header tells, and never for one that holds
a password or a file.
"""

from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render, resolve_url
from django.urls import reverse
from django.views import csrf
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from sixtyfive.middleware import View

COOKIE = "unsent"
KEPT_FOR = timedelta(hours=1)
# What a browser is sure to keep in one cookie.
MOST_CHARACTERS = 3800

Typed = list[tuple[str, str]]


def keep_through_login(get_response: View) -> View:
    """Middleware that takes a form which needs a log-in through it, to `unsent_page`."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.method != "POST":
            return response
        login, back = resolve_url(settings.LOGIN_URL), reverse("unsent-form")
        if response.get("Location", "").startswith(f"{login}?") and (typed := _typed(request)):
            kept = signing.dumps([request.get_full_path(), typed], salt=COOKIE, compress=True)
            if len(kept) <= MOST_CHARACTERS:
                response["Location"] = f"{login}?{urlencode({'next': back})}"
                secure = settings.SESSION_COOKIE_SECURE
                response.set_cookie(
                    COOKIE, kept, KEPT_FOR, path=back, secure=secure, httponly=True, samesite="Lax"
                )
        return response

    return middleware


@login_required
@never_cache
@require_safe
def unsent_page(request: HttpRequest) -> HttpResponse:
    try:
        path, typed = signing.loads(request.COOKIES.get(COOKIE, ""), salt=COOKIE, max_age=KEPT_FOR)
    except signing.BadSignature:
        return redirect("home")
    response = _offer(request, path, typed, 200)
    response.delete_cookie(COOKIE, path=request.path, samesite="Lax")
    return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answer a form whose CSRF token was refused.

    Logging in from another tab is enough to make an open page's token stale.
    """
    if typed := _typed(request):
        return _offer(request, request.get_full_path(), typed, 403)
    return csrf.csrf_failure(request, reason)


def _typed(request: HttpRequest) -> Typed:
    is_own = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    if not is_own or request.FILES or any("password" in name for name in request.POST):
        return []
    return [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken"
    ]


def _offer(request: HttpRequest, path: str, typed: Typed, status: int) -> HttpResponse:
    context = {"path": path, "typed": typed, "noindex": True}
    return render(request, "sixtyfive/unsent_form.html", context, status=status)
