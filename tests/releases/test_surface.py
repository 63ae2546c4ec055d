"""Whatever a release offered to programs is still offered. Additions pass."""

import click
import pytest
from django.urls import get_resolver
from rest_framework import serializers

import engine
from sixtyfive.cli import main
from tests.releases.frozen import RELEASES, is_deliberate, read_surface
from tests.releases.surface import (
    addresses,
    breaks,
    describe,
    describe_api,
    describe_command,
    describe_names,
    public_names,
)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_nothing_that_was_released_is_gone(release):
    released = read_surface(release)
    current = describe(released["python"])
    found = [line for part in released for line in breaks(released[part], current[part])]
    found = [line for line in found if not is_deliberate(release, line)]
    assert not found, "\n".join(found)


def test_the_next_release_can_be_frozen():
    names = public_names()
    assert set(dict(describe_names(names))) == set(names)


@pytest.mark.parametrize(
    ("replacement", "expected"),
    [
        (lambda size, double=False, added=None: None, None),
        (lambda size=4, double=False: None, None),
        (lambda size: None, "has lost: takes double"),
        (lambda count, double=False: None, "has lost: takes size"),
        (lambda size, added=None, double=False: None, "has lost: takes double at position 1"),
        (lambda size, double: None, "now requires double"),
        (lambda size, double=False, *, added: None, "now requires added"),
    ],
)
def test_a_changed_parameter_is_noticed(monkeypatch, replacement, expected):
    name = "engine:sample"
    monkeypatch.setattr(engine, "sample", lambda size, double=False: None, raising=False)
    before = dict(describe_names([name]))
    monkeypatch.setattr(engine, "sample", replacement)
    found = breaks(before, dict(describe_names([name])))
    assert f"{name} {expected}" in found if expected else not found


def test_a_lost_name_flag_or_address_is_noticed(monkeypatch):
    released = read_surface(RELEASES[0])
    monkeypatch.delattr("engine.Match.legal")
    current = dict(describe_names(released["python"]))
    assert "engine:Match.legal is gone" in breaks(released["python"], current)

    serve = main.get_command(click.Context(main), "serve")
    monkeypatch.setattr(serve, "params", [each for each in serve.params if each.name != "lan"])
    current = dict(describe_command("sixtyfive", main))
    assert breaks(released["commands"], current) == ["sixtyfive serve has lost: --lan"]

    resolver = get_resolver()
    kept = [route for route in resolver.url_patterns if str(route.pattern) != "healthz"]
    monkeypatch.setattr(resolver, "url_patterns", kept)
    current = dict.fromkeys(addresses(resolver), ())
    assert breaks(released["addresses"], current) == ["/healthz is gone"]


def test_a_lost_or_newly_required_field_is_noticed(monkeypatch):
    get_fields = serializers.Serializer.get_fields

    def altered(serializer):
        fields = get_fields(serializer)
        if fields.pop("victory_points", None):
            fields["added"] = serializers.IntegerField()
        return fields

    monkeypatch.setattr(serializers.Serializer, "get_fields", altered)
    # Serializers that outlive this test must not cache the altered fields.
    uncached = property(serializers.Serializer.fields.func)
    monkeypatch.setattr(serializers.Serializer, "fields", uncached)
    found = breaks(read_surface(RELEASES[0])["api"], dict(describe_api()))
    assert "GET /api/v1/matches/{}/ 200 has lost: victory_points" in found
    assert "PUT /api/v1/matches/{}/result/ request now requires added" in found
