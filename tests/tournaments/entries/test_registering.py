"""Teams that enter themselves."""

import pytest

from common.errors import Conflict, Invalid
from tests.support import factories
from tests.support.evening import Evening
from tournaments.entries.actions import register

pytestmark = pytest.mark.django_db


def evening_of(name_display):
    club = factories.make_club(name_display=name_display)
    return Evening(size=2, club=club, self_registration=True)


@pytest.mark.parametrize("name_display", ["initials", "hidden"])
def test_registering_does_not_tell_an_outsider_who_is_in_the_club(name_display):
    evening = evening_of(name_display)
    known = evening.entry(1).players
    assert known[0] not in register(None, evening.tournament, ["Ann 1", "Zoé"]).players
    with pytest.raises(Invalid, match=r"^Give the players by name\.$"):
        register(factories.make_user(), evening.tournament, known)
    with pytest.raises(Invalid, match="given twice"):
        register(None, evening.tournament, ["Léa", "LÉA"])


@pytest.mark.parametrize(("name_display", "is_member"), [("full", False), ("hidden", True)])
def test_those_who_see_the_names_are_matched_to_them(name_display, is_member):
    evening = evening_of(name_display)
    user = factories.make_user(club=evening.club, role="member") if is_member else None
    with pytest.raises(Conflict, match="Ann 1 is already entered"):
        register(user, evening.tournament, ["ann 1", "Zoé"])


def test_registration_closes_with_round_1():
    evening = evening_of("full")
    evening.pair()
    with pytest.raises(Conflict, match="Registration is closed"):
        register(None, evening.tournament, ["Léa", "Zoé"])
