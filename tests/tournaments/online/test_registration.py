"""Online, a team registers once, as itself, and plays only when the organiser accepts it."""

import pytest

from clubs.models import Player
from common.errors import Conflict, Invalid
from tests.support.evening import online
from tests.support.factories import api_client, make_user
from tournaments.desk.actions import give_place
from tournaments.entries.actions import register
from tournaments.entries.attendance import reinstate, withdraw
from tournaments.entries.changes import edit_registration, remove_entry

pytestmark = pytest.mark.django_db


@pytest.fixture
def evening():
    evening = online(self_registration=True, capacity=8)
    for name in ("Cy", "Di", "Eve"):
        Player.objects.create(club=evening.club, name=name)
    return evening


@pytest.fixture
def cy(evening):
    user = make_user()
    Player.objects.filter(name="Cy").update(user=user)
    return user


def test_an_account_registers_once_and_as_its_own_player(evening, cy):
    with pytest.raises(Invalid, match="must be Cy"):
        register(cy, evening.tournament, ["Di", "Eve"])
    assert register(cy, evening.tournament, ["Cy", "Di"]).waiting
    newcomer = make_user()
    register(newcomer, evening.tournament, ["Fay", "Gus"])
    with pytest.raises(Conflict, match="already have an entry"):
        register(newcomer, evening.tournament, ["Hal", "Ivy"])


@pytest.mark.parametrize("has_account", [False, True])
def test_a_stranger_cannot_be_known_players_at_once_or_by_editing(evening, has_account):
    user = make_user() if has_account else None
    url = f"/api/v1/tournaments/{evening.pk}/entries/"
    assert api_client(user).post(url, {"players": ["Di", "Eve"]}).status_code == 400
    entry = register(user, evening.tournament, ["Fay", "Di"])
    with pytest.raises(Invalid, match="as yourself"):
        edit_registration(user, entry, ["Eve", "Di"])


def test_only_the_organiser_gives_it_a_place(client, evening, cy):
    entry = register(cy, evening.tournament, ["Cy", "Di"])
    remove_entry(None, evening.entry(4))
    withdraw(None, entry)
    reinstate(None, entry)
    assert entry.pk not in evening.history.entries
    assert "waiting for the organiser to accept" in client.get(entry.private_path).text
    client.force_login(make_user(club=evening.club))
    assert "Registrations to accept: 1" in client.get(f"/tournaments/{evening.pk}/control/").text
    give_place(None, entry)
    edit_registration(cy, entry, ["Cy", "Di"], name="Aces")
    assert entry.pk in evening.history.entries
    edit_registration(cy, entry, ["Cy", "Eve"])
    assert entry.pk not in evening.history.entries
