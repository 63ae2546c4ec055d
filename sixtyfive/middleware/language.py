"""The language switch: `?lang=fr` on any address, remembered in a cookie.

A link needs neither JavaScript nor a CSRF token, so public pages stay the same for every
visitor, and it also works in an embedded page, where cookies may be refused.
"""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

View = Callable[[HttpRequest], HttpResponseBase]


def language_switch(get_response: View) -> View:
    """Middleware that lets a visitor switch language.

    It runs inside Django's LocaleMiddleware, which follows the cookie and then the browser.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        code = request.GET.get("lang", "")
        if code not in dict(settings.LANGUAGES):
            return get_response(request)
        translation.activate(code)
        request.LANGUAGE_CODE = code
        response = get_response(request)
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME, code, max_age=timedelta(days=365), samesite="Lax"
        )
        return response

    return middleware
