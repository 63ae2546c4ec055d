"""Holds every request to what the schema declares for its route, so that nothing is ignored.

An unknown field or filter gets 400. A read-only field is accepted if it is sent back unchanged.
"""

import copy
import json
import re
import threading
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, path, resolve
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

Json = dict[str, Any]
# The names and positions that lead to a value in a body.
Place = tuple[str | int, ...]

MOST_NAMED = 10
_generating = threading.Lock()


class DeclaredInput(BaseThrottle):
    """The check itself. As a throttle, it runs after authentication and before every view."""

    def allow_request(self, request: Request, view: object) -> bool:
        method = str(request.method).lower().replace("head", "get")
        has_body = method not in ("get", "options") and request.data
        if (request.query_params or has_body) and request.resolver_match:
            operation, components = _declared(request.resolver_match.func, method)
            parameters = operation.get("parameters", [])
            filters = [each["name"] for each in parameters if each["in"] == "query"]
            _check_query(request, filters)
            if has_body and operation:
                _check_body(request, _body_of(operation, filters), components)
        return True


@cache
def _declared(view: Callable[..., Any], method: str) -> tuple[Json, Json]:
    """What the schema says of one method of a view, and the shapes to which that refers."""
    # Imported here, since it needs the framework's views, which load this module.
    from drf_spectacular.generators import SchemaGenerator

    with _generating:
        generator: Any = SchemaGenerator(patterns=[path("route/", view)])
        # Not `get_schema`, whose hooks write the documentation of the whole API.
        operation = generator.parse(None, public=True).get("/route/", {}).get(method, {})
        return operation, generator.registry.build({}).get("schemas", {})


def _check_query(request: Request, filters: list[str]) -> None:
    """Refuse an unknown parameter on a route that takes any, as every list does."""
    unknown = [name for name in request.query_params if name not in (*filters, "lang")]
    if filters and unknown:
        message = _("There is no such filter. This route takes: %(names)s.")
        message %= {"names": ", ".join(filters)}
        raise ValidationError({name: [message] for name in unknown[:MOST_NAMED]})


def _body_of(operation: Json, filters: list[str]) -> Json:
    """The shape of an operation's body. One that has none may be sent its parameters there."""
    if "requestBody" not in operation:
        return {"properties": {name: {} for name in filters}}
    shape: Json = next(iter(operation["requestBody"]["content"].values()))["schema"]
    return shape


def _check_body(request: Request, shape: Json, components: Json) -> None:
    body: Any = request.data
    if isinstance(body, QueryDict):
        # A form spells a nested field `report.winner` or `players[0]`.
        body = {re.split(r"[.\[]", name)[0]: text for name, text in body.items()}
        body.pop("csrfmiddlewaretoken", None)
    undeclared = list(_undeclared(body, shape, components))
    if not undeclared:
        return
    shown = _as_shown(request._request) if request.method in ("PUT", "PATCH") else {}
    refusals = ((place, _refusal(place, value, shown)) for place, value in undeclared)
    errors: dict[Any, Any] = {}
    for place, message in islice((each for each in refusals if each[1]), MOST_NAMED):
        inner = errors
        for step in place[:-1]:
            inner = inner.setdefault(step, {})
        inner[place[-1]] = [message]
    if errors:
        raise ValidationError(errors)
    # What was read has come back whole: see `changes_in`.
    request.unchanged = {name for name in body if name in shown and body[name] == shown[name]}  # type: ignore[attr-defined]


def _undeclared(value: Any, shape: Json, components: Json) -> Iterator[tuple[Place, Any]]:
    """The place and value of each field, at any depth, that `shape` does not list."""
    shape = shape.get("allOf", [shape])[0]
    if "$ref" in shape:
        shape = components[shape["$ref"].rpartition("/")[2]]
    parts: list[tuple[str | int, Any, Json | None]] = []
    if isinstance(value, list) and "items" in shape:
        parts = [(index, item, shape["items"]) for index, item in enumerate(value)]
    elif isinstance(value, dict) and "properties" in shape:
        parts = [(name, item, shape["properties"].get(name)) for name, item in value.items()]
    for step, item, own_shape in parts:
        if own_shape is None:
            yield (step,), item
        elif isinstance(item, list | dict):
            for place, found in _undeclared(item, own_shape, components):
                yield (step, *place), found


def _refusal(place: Place, value: Any, shown: Json) -> str:
    """Why a field that cannot be written is refused, or "" if it has the value that is shown."""
    if shown and place == ("also",):
        return ""  # It tells what an earlier write did, and is not stored.
    values: list[Any] = [shown]
    for step in place:
        if isinstance(step, int):
            # Any item will do, since a list may come back in another order.
            values = [item for each in values if isinstance(each, list) for item in each]
        else:
            values = [each[step] for each in values if isinstance(each, dict) and step in each]
    if not values:
        return _("This route takes no such field.")
    if value in values or value in map(json.dumps, values):  # A form sends numbers as text.
        return ""
    return _("This field is read-only: send it back unchanged, or leave it out.")


def _as_shown(request: HttpRequest) -> Json:
    """What the caller gets from a GET of this address or, if it has none, of the one above."""
    reading = copy.copy(request)
    reading.method, reading.GET = "GET", QueryDict()
    reading.META = {**request.META, "HTTP_ACCEPT_ENCODING": "", "HTTP_IF_NONE_MATCH": ""}
    for address in (request.path_info, re.sub(r"[^/]+/$", "", request.path_info)):
        try:
            route = reading.resolver_match = resolve(address)
        except Resolver404:
            break
        answer = route.func(reading, *route.args, **route.kwargs)
        if answer.status_code == 200:
            shown = json.loads((answer.render() if hasattr(answer, "render") else answer).content)
            return shown if isinstance(shown, dict) else {}
    return {}
