"""Whatever goes wrong under /api/, the answer is JSON and does not pass for a success."""

import json

import pytest
from rest_framework.fields import Field

from common.downloads import download
from sixtyfive.status import api
from tests.support import tournaments
from tests.support.factories import api_client
from tournaments.rounds.actions import pair_next_round


def test_json_nested_too_deeply_is_a_bad_request(admin_user):
    client = api_client(admin_user)
    answer = client.post("/api/v1/clubs/", "[" * 100_000, content_type="application/json")
    assert (answer.status_code, answer.json()) == (400, {"detail": "Malformed request."})


@pytest.mark.parametrize("failure", [ZeroDivisionError, RecursionError])
def test_our_own_failure_is_json(admin_user, monkeypatch, failure):
    def fail():
        raise failure

    monkeypatch.setattr(api, "report", fail)
    client = api_client(admin_user)
    client.raise_request_exception = False
    answer = client.get("/api/v1/status/")
    assert answer.status_code == 500 and "our side" in answer.json()["detail"]


def test_a_post_without_its_closing_slash_stays_a_post(admin_user):
    answer = api_client(admin_user).post("/api/v1/clubs", {"name": "Atout"})
    assert (answer.status_code, answer["Location"]) == (308, "/api/v1/clubs/")


@pytest.mark.parametrize(
    ("route", "field", "value"),
    [
        ("entry", "skips", [0] * 200_000),
        ("entry", "skips", [0] * 100),
        ("result", "victory_points", [-1] * 50_000),
        ("result", "deals", [[-1] * 50_000]),
        ("result", "winner", "\ud800"),
        ("result", "forfeit", "x" * 100_000),
        ("tournament", "tiebreaks", ["\ud800"] * 200_000),
        ("tournament", "tiebreaks", ["\ud800"]),
        ("practice", "bot", "\ud800"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_long_lists_and_odd_choices_get_a_short_refusal(
    admin_user, monkeypatch, route, field, value
):
    tournament = tournaments.people_tournament(2)
    pair_next_round(None, tournament)
    method, path = {
        "entry": ("PATCH", f"entries/{tournament.entries.first().pk}"),
        "result": ("PUT", f"matches/{tournaments.unplayed(tournament)[0].pk}/result"),
        "tournament": ("PATCH", f"tournaments/{tournament.pk}"),
        "practice": ("POST", "practice"),
    }[route]
    looked_at, look = [], Field.run_validation
    monkeypatch.setattr(Field, "run_validation", lambda *a: looked_at.append(1) or look(*a))
    body = json.dumps({field: value})
    answer = api_client(admin_user).generic(method, f"/api/v1/{path}/", body, "application/json")
    assert (answer.status_code, list(answer.json())) == (400, [field])
    assert len(answer.content) < 2000 and len(looked_at) < 200


def test_a_json_body_over_the_limit_is_refused(admin_user):
    answer = api_client(admin_user).post("/api/v1/clubs/", {"name": "x" * 5 * 2**20})
    assert (answer.status_code, answer.json()) == (400, {"detail": "The request is too large."})


def test_a_download_has_a_short_name():
    assert len(download("\ufdfa" * 100, "csv", {"Standings": []})["Content-Disposition"]) < 500
