"""Adds the Content-Security-Policy to each answer."""

from csp.constants import HEADER
from csp.middleware import CSPMiddleware
from django.http import HttpRequest, HttpResponseBase


class ContentPolicy(CSPMiddleware):
    """Adds the policy to each answer, and builds the site's usual one only once.

    Built each time, it took a quarter of a small request.
    """

    _usual: str | None = None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # django-csp's decorators and its nonce leave attributes with this prefix.
        is_own = any(name.startswith("_csp_") for name in (*vars(response), *vars(request)))
        if is_own or HEADER in response or response.status_code >= 400:
            return super().process_response(request, response)
        if self._usual is None:
            self._usual = super().process_response(request, response)[HEADER]
        response[HEADER] = self._usual
        return response
