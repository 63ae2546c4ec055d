"""A database that is restarting, or a disk that is full, as a clear 503."""

from errno import ENOSPC

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response
from django.utils.translation import gettext as _


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        disk_full = isinstance(error, OSError) and error.errno == ENOSPC
        if not (disk_full or isinstance(error, OperationalError | InterfaceError)):
            return None
        detail = _(
            "The site's database is not answering, or its disk is full. What was saved before "
            "is safe. Try again in a moment, and tell whoever runs the site if this lasts."
        )
        response: HttpResponse
        if request.path.startswith("/api/"):
            response = JsonResponse({"detail": detail, "code": "unavailable"}, status=503)
        else:
            # Without the request, since naming its user would ask the database again.
            page = render_to_string("sixtyfive/unavailable.html", {"detail": detail})
            response = HttpResponse(page, status=503)
        response["Retry-After"] = "5"
        log_response("Unavailable: %s: %s", request.path, error, response=response, request=request)
        return response
