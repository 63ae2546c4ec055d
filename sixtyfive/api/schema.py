"""The API's reference: its page, and the refusals and descriptions that complete its schema."""

import threading
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularAPIView

_DETAIL = {
    "type": "object",
    "properties": {
        "detail": {"type": "string", "description": "The reason, in the request's language."},
        "code": {"type": "string", "description": "The reason's name, for programs."},
    },
    "required": ["detail"],
}
_BY_FIELD = {"type": "object", "additionalProperties": True}
_CONFLICT = """The present state forbids it. These codes have a remedy:

- `awaited`: enter or confirm the results that it names, or finish with `abandon_unplayed`.
- `rematch`: send again with `accept_rematches`, or change the number of rounds.
- `repeat`: if it is another match than the one that is recorded, send again with `repeat`.
- `present`: free the seat once its player has kept the table waiting for a minute.
- `stale`: read the match or the table again, and send its `revision` or `position`.
- `disputed`: confirm with the `side` whose report stands, or enter the result.
- `played`: clear the later result that it names first.
- `hidden`: wait until every match on those cards has been played."""
_REFUSALS = {
    "400": ("Bad input. Each key names a field, and holds what is wrong with it.", _BY_FIELD),
    "401": ("The token is missing, unknown or revoked.", _DETAIL),
    "403": ("This account may not do that.", _DETAIL),
    "404": ("There is no such thing, or no such page of the list.", _DETAIL),
    "409": (_CONFLICT, _DETAIL),
    "415": ("The body is of a type that this route does not read.", _DETAIL),
    "429": ("Too many requests: try again later.", _DETAIL),
}


class SchemaView(SpectacularAPIView):
    """This API's OpenAPI schema, as YAML or, with `Accept: application/json`, as JSON."""

    # drf-spectacular keeps its work in classes, so two threads would trip over each other.
    _one_at_a_time = threading.Lock()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with self._one_at_a_time:
            return super().dispatch(request, *args, **kwargs)


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    """Show Swagger UI, served from this site, on which each route can be tried."""
    return render(request, "api/docs.html", {"root": request.build_absolute_uri("/api/v1/")})


def add_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["responses"] = {
        code: {"description": text, "content": {"application/json": {"schema": shape}}}
        for code, (text, shape) in _REFUSALS.items()
    }
    for path in result["paths"].values():
        for operation in path.values():
            for code in _REFUSALS:
                operation["responses"].setdefault(code, {"$ref": f"#/components/responses/{code}"})
    return result


@cache
def read_descriptions() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("descriptions.toml").read_text(encoding="utf-8"))


def add_descriptions(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Add the texts of `descriptions.toml`, which explains each shared name once."""
    texts = read_descriptions()
    for path, operations in result["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path.removeprefix('/api/v1/')}"
            paragraphs = operation.get("description"), texts["routes"].get(route)
            operation["description"] = "\n\n".join(filter(None, paragraphs))
            for parameter in operation.get("parameters", ()):
                if not parameter.get("description"):
                    parameter["description"] = texts["parameters"].get(parameter["name"], "")
    # The schema of one route that takes and gives no JSON has no shapes.
    for component, shape in result["components"].get("schemas", {}).items():
        shape_name = component.removeprefix("Patched").removesuffix("Request")
        meanings = dict(texts["fields"])
        for heading, fields in texts["shapes"].items():
            if shape_name in heading.split():
                meanings |= fields
        for name, field in shape.get("properties", {}).items():
            if "$ref" in field:  # OpenAPI 3.0 ignores whatever stands beside a reference.
                field["allOf"] = [{"$ref": field.pop("$ref")}]
            if not field.get("description"):
                field["description"] = meanings.get(name, "")
    return result
