"""The schema is valid, and generated requests get no 500 and no answer outside it."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from django.core import signals
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from sixtyfive.api.schema import SchemaView, read_descriptions
from tests.routes.walking import ROUTES, rolled_back, visits
from tests.support import factories

EXAMPLES = int(os.environ.get("SIXTYFIVE_FUZZ_EXAMPLES", "6"))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


def test_two_readers_never_build_the_schema_at_once(rf, monkeypatch):
    both_inside = threading.Barrier(2)

    def get_schema(self, **options):
        try:
            both_inside.wait(0.3)
        except threading.BrokenBarrierError:
            return {"alone": True}

    monkeypatch.setattr(SchemaGenerator, "get_schema", get_schema)
    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(SchemaView.as_view(), [rf.get("/"), rf.get("/")])
    assert [answer.data for answer in answers] == [{"alone": True}] * 2


@pytest.fixture(scope="module")
def document():
    return SchemaGenerator().get_schema(public=True)


def parts_of(document):
    """Each route, parameter and field of the schema, with its name."""
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path.removeprefix('/api/v1/')}"
            yield route, operation
            for parameter in operation.get("parameters", ()):
                yield f"{route}?{parameter['name']}", parameter
    for component, shape in document["components"]["schemas"].items():
        for name, field in shape.get("properties", {}).items():
            yield f"{component.removeprefix('Patched').removesuffix('Request')}.{name}", field


def test_every_route_parameter_and_field_is_described(document):
    bare = sorted({name for name, part in parts_of(document) if not part.get("description")})
    assert not bare, "Add a docstring, a help_text or a line of descriptions.toml."


def test_every_description_has_its_route_or_field(document):
    texts = read_descriptions()
    described = set(texts["routes"])
    for heading, fields in texts["shapes"].items():
        described |= {f"{shape}.{field}" for shape in heading.split() for field in fields}
    assert not described - {name for name, _ in parts_of(document)}


def test_a_shape_gives_a_shared_name_its_own_meaning(document):
    parts = dict(parts_of(document))
    assert "rated matches" in parts["Rating.matches"]["description"]
    assert "round's matches" in parts["Round.matches"]["description"]


def test_an_option_says_when_it_locks(document):
    parts = dict(parts_of(document))
    assert "Round 1 fixes it" in parts["NewTournament.consolation"]["description"]
    assert "until the final is paired" in parts["NewTournament.third_place"]["description"]


@pytest.fixture(scope="module")
def schema(document):
    schema = schemathesis.openapi.from_dict(document)
    schema.app = get_wsgi_application()
    return schema


@pytest.fixture
def open_connection(db):
    """As Django's own client does: a request's end must not close the test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
@pytest.mark.database
@pytest.mark.parametrize(
    "route",
    [r for r in ROUTES if r.name.startswith("api-") and r.name not in ("api-schema", "api-docs")],
    ids=str,
)
def test_generated_requests(route, schema, open_connection):
    """On the rows that the route walker makes, so that requests get past the 404."""
    for _, world, url in visits(route, ["admin" if "admin" in route.who else min(route.who)]):
        fuzz(route, schema.find_operation_by_path(route.method, url), world, url)


def fuzz(route, operation, world, url):
    steps = zip(operation.path.split("/"), url.split("/"), strict=True)
    real = {name.strip("{}"): value for name, value in steps if name != value}
    headers = {"Accept-Encoding": "identity"}
    if world.user:
        headers["Authorization"] = f"Token {factories.token_for(world.user)}"

    def send(case):
        with rolled_back():
            case.call_and_validate(headers=headers, checks=CHECKS, base_url="http://localhost")

    if route.method == "GET":
        send(operation.Case(path_parameters=real, query=route.data(world)))
    elif not route.multipart:
        body = route.data(world)
        send(operation.Case(path_parameters=real, body=body, media_type="application/json"))

    # A request that takes nothing but its address would be the same each time at the real one.
    takes_input = any(map(list, (operation.query, operation.headers, operation.body)))
    if not (takes_input or real):
        return
    cases = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
    examples = EXAMPLES if takes_input else max(1, EXAMPLES // 3)

    @settings(
        max_examples=examples, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(st.one_of(cases), st.integers(0, 4))
    def send_generated(case, die):
        if takes_input and die != 4:
            case.path_parameters = real
        send(case)

    send_generated()
