"""Refuses a request that is over a limit by its stated length, before anything reads it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _


def is_too_large(request: HttpRequest) -> bool:
    length = str(request.META.get("CONTENT_LENGTH") or "0")
    return length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES


class LargeBodies(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not is_too_large(request):
            return None
        detail = _("What you sent is over %(most)d MB, which is more than this site takes.") % {
            "most": settings.MAX_REQUEST_BYTES // 2**20
        }
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail, "code": "too_large"}, status=413)
        return render(request, "sixtyfive/too_large.html", {"detail": detail}, status=413)
