"""Showing an action's refusal on a page."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from common.errors import Invalid, Refusal, Throttled

_REFUSED = "sixtyfive.refused"


@contextmanager
def refusal_on_form(form: BaseForm) -> Iterator[None]:
    """Put a refusal beside its field, so that the form comes back with what was typed."""
    try:
        yield
    except Refusal as refusal:
        on_field = isinstance(refusal, Invalid) and refusal.field in form.fields
        code = "throttled" if isinstance(refusal, Throttled) else getattr(refusal, "code", None)
        error = ValidationError(refusal.message, code)
        form.add_error(getattr(refusal, "field", None) if on_field else None, error)


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Turn a refusal into a message on the next page, for a button with no form of its own."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.message)
        request.META[_REFUSED] = True


def was_refused(request: HttpRequest) -> bool:
    """Whether `refusal_as_message` has caught a refusal in this request."""
    return _REFUSED in request.META


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to, which leaves it unbound on a GET."""
    return request.POST if request.method == "POST" else None


def render_form(
    request: HttpRequest, template: str, form: BaseForm, **more: object
) -> HttpResponse:
    status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
    return render(request, template, {"form": form, "noindex": True, **more}, status=status)
