"""Refusals as HTTP answers."""

from itertools import islice
from traceback import walk_tb
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults
from rest_framework import exceptions, status, views
from rest_framework.response import Response

from common.errors import Conflict, Invalid, Throttled

_MOST_ERRORS = 10
_LONGEST_ERROR = 1000


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    response = _refusal(error, context)
    if response is not None and isinstance(response.data, dict):
        response.data = {_short(name): _short(value) for name, value in response.data.items()}
    return response


def _short(detail: Any) -> Any:
    """Shorten and clean an error, which may quote a request that is huge or is not Unicode text."""
    if isinstance(detail, str):
        text = detail[:_LONGEST_ERROR] + "…" if len(detail) > _LONGEST_ERROR else detail
        plain = text.encode(errors="replace").decode()
        return detail if plain == detail else plain
    if not _is_about_items(detail):
        return detail
    if isinstance(detail, dict):
        return {_short(key): _short(detail[key]) for key in islice(detail, _MOST_ERRORS)}
    return [_short(each) for each in detail[:_MOST_ERRORS]]


def _is_about_items(detail: Any) -> bool:
    """Whether this holds messages of the framework's, and not data that a route sends back."""
    if not isinstance(detail, dict | list):
        return isinstance(detail, exceptions.ErrorDetail)
    return any(map(_is_about_items, detail.values() if isinstance(detail, dict) else detail))


def _refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": error.message, "code": error.code}, status.HTTP_409_CONFLICT)
    if isinstance(error, Throttled):
        answer = {"detail": error.message, "code": "throttled"}
        headers = {"Retry-After": str(error.seconds)}
        return Response(answer, status.HTTP_429_TOO_MANY_REQUESTS, headers=headers)
    if isinstance(error, Invalid):
        error = exceptions.ValidationError({error.field: [error.message]})
    elif isinstance(error, Http404):
        # Django's own message is in English, and names a model.
        error = exceptions.NotFound()
    elif _is_json_too_deep(error):
        error = exceptions.ParseError()
    elif isinstance(error, PermissionDenied) and not context["request"].user.is_authenticated:
        answer = {"detail": str(exceptions.NotAuthenticated.default_detail)}
        return Response(answer, status.HTTP_401_UNAUTHORIZED, headers={"WWW-Authenticate": "Token"})
    return views.exception_handler(error, context)


def _is_json_too_deep(error: Exception) -> bool:
    """Whether an error comes from JSON that is nested too deeply.

    DRF expects only `ValueError` from the decoder, in a body as in a form's JSON field.
    """
    modules = (frame.f_globals.get("__name__") for frame, _line in walk_tb(error.__traceback__))
    return isinstance(error, RecursionError) and "json.decoder" in modules


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer 404 for a path that no route matches, which never reaches the handler above."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": exceptions.NotFound.default_detail}, status=404)
    return defaults.page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer 400 for what Django refuses by itself, such as a body over the size limit."""
    if request.path.startswith("/api/"):
        is_too_big = isinstance(exception, RequestDataTooBig)
        detail = _("The request is too large.") if is_too_big else _("Malformed request.")
        return JsonResponse({"detail": detail}, status=400)
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": _("Something went wrong on our side")}, status=500)
    return defaults.server_error(request)
