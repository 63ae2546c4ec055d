"""The answers that Django makes for a table's other players when a card is played."""

import pytest

from clubs.models import Club, Player
from games.online.cards import match_of
from games.online.seats import seats_of
from sixtyfive.server.front import cache
from tests.support.factories import make_club
from tests.support.online import full_table

FRENCH = {"Accept-Language": "fr"}


@pytest.fixture(autouse=True)
def kept_for_long(monkeypatch):
    monkeypatch.setattr(cache, "_KEPT_SECONDS", 600)


def play_a_card(front, table):
    """Return the address of the table at the new revision, and the other players' headers."""
    table.refresh_from_db()
    headers = {name: {"Seat-Token": seat.token} for name, seat in seats_of(table).items()}
    route = f"/api/v1/tables/{table.pk}/"
    move = {"card": match_of(table).legal()[0], "position": table.position}
    played = front.request("POST", f"{route}play/", headers=headers.pop(table.turn), json=move)
    return f"{route}?revision={played.json()['revision']}", list(headers.values())


def shown(answer):
    return {**answer.json(), "seconds_left": None}


def test_each_player_gets_what_django_would_say_without_asking_it(front, reached_django):
    table = full_table()
    for _ in range(9):
        address, others = play_a_card(front, table)
        reached_django.clear()
        answers = [front.get(address, headers=own) for own in others]
        assert reached_django == []
        for answer, own in zip(answers, others, strict=True):
            assert shown(answer) == shown(front.get(address.partition("?")[0], headers=own))
            assert answer.headers["Cache-Control"] == "no-store"


def test_no_other_request_gets_a_prepared_answer(front):
    address, others = play_a_card(front, full_table())
    assert "view" not in front.get(address).json()
    assert front.get(address, headers={"Seat-Token": "wrong"}).status_code == 401
    elsewhere = f"/api/v1/tables/{full_table().pk}/?{address.partition('?')[2]}"
    assert front.get(elsewhere, headers=others[0]).status_code == 401


@pytest.mark.parametrize(
    ("display", "anonymised", "name"),
    [(Club.NameDisplay.INITIALS, False, "M. Q."), (Club.NameDisplay.FULL, True, "Joueur {}")],
)
def test_names_that_depend_on_the_viewer_are_left_to_django(front, display, anonymised, name):
    club = make_club(name_display=display)
    player = Player.objects.create(club=club, name="Mara Quill", anonymised=anonymised)
    table = full_table(club=club)
    table.seats.filter(seat="N").update(player=player)
    address, others = play_a_card(front, table)
    seats = front.get(address, headers={**others[-1], **FRENCH}).json()["seats"]
    assert seats["N"]["name"] == name.format(player.pk)
