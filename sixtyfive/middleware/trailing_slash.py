"""Redirects an address that lacks its final slash, and keeps the method."""

from django.http import HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware


class _SameRequestRedirect(HttpResponsePermanentRedirect):
    status_code = 308


class TrailingSlash(CommonMiddleware):
    """Adds the final slash with a 308.

    After Django's 301 a client repeats a POST as a GET, and takes the 200 for a success.
    """

    response_redirect_class = _SameRequestRedirect
