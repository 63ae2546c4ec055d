"""An evening takes no more entries after its closing time, or once its day has gone by."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from club_year.member.queries import events_for
from common.errors import Conflict
from tests.support import factories
from tests.support.evening import Evening
from tournaments.entries.actions import register, show_closed_entries
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db


def dated(format="swiss", **days):
    times = {name: timezone.now() + timedelta(days=count) for name, count in days.items()}
    return Evening(format, 2, self_registration=True, **times)


@pytest.mark.parametrize(
    ("format", "days", "is_closed"),
    [
        ("swiss", {"starts_at": -7}, True),
        ("swiss", {"starts_at": 2, "entries_close_at": -1}, True),
        ("swiss", {"entries_close_at": -1}, True),
        ("swiss", {"starts_at": -0.1}, False),
        ("swiss", {}, False),
        ("league", {"starts_at": -7}, False),
    ],
)
def test_every_list_says_whether_entries_are_closed(client, format, days, is_closed):
    evening = dated(format, **days)
    pages = [reverse("tournament-list"), evening.club.get_absolute_url()]
    for page in *pages, evening.tournament.get_absolute_url():
        text = client.get(page).text
        assert ("Entries are closed" in text, "Open for entries" in text) == (
            is_closed,
            not is_closed,
        ), page
    assert ("Open for entries" in client.get("/").text) != is_closed
    assert bool(events_for(factories.make_user(club=evening.club, role="member"))) != is_closed
    (listed,) = client.get(f"/api/v1/tournaments/?closed={is_closed}").json()["results"]
    assert (listed["status"], listed["closed"]) == ("open", is_closed)
    assert not client.get(f"/api/v1/tournaments/?closed={not is_closed}").json()["results"]


def test_only_the_organiser_can_still_fill_in_last_weeks_evening(client):
    evening = dated(starts_at=-7)
    with pytest.raises(Conflict, match="closed"):
        register(None, evening.tournament, ["Zoé", "Jo"])
    member = factories.make_user(club=evening.club, role="member")
    evening.club.players.filter(pk=evening.entry(1).players[0].pk).update(user=member)
    assert not events_for(member)
    Evening(club=evening.club, size=0, name="Older", starts_at=timezone.now())
    text = client.get(evening.club.get_absolute_url()).text
    assert text.index("Open for entries") < text.index("Entries are closed")
    evening.enter()
    assert evening.play().tournament.is_finished


def test_a_cached_page_follows_the_day_going_by():
    evening = dated(starts_at=-1.5)
    Tournament.objects.update(changed_at=timezone.now() - timedelta(days=1))
    revision = evening.tournament.revision
    for _twice in range(2):
        show_closed_entries()
    assert evening.tournament.revision == revision + 1
