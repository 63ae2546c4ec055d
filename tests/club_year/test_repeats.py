from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from club_year.repeats.actions import copy_tournament, make_due_repeats, next_start, set_repeat
from club_year.repeats.queries import regulars_for
from club_year.seasons.actions import create_season
from tests.support import tournaments
from tests.support.factories import api_client, make_club, make_user
from tournaments.entries.actions import add_entry
from tournaments.entries.attendance import withdraw
from tournaments.models import Repeat

pytestmark = pytest.mark.django_db
PARIS = ZoneInfo("Europe/Paris")


@pytest.fixture
def club():
    return make_club(time_zone="Europe/Paris")


@pytest.mark.parametrize("entries", [False, True])
def test_a_copy_has_the_settings_and_the_season_but_no_secret_of_its_original(club, entries):
    start = datetime(2027, 3, 26, 20, tzinfo=PARIS)
    options = {"starts_at": start, "entries_close_at": start - timedelta(days=6), "fee": 5}
    original = tournaments.people_tournament(5, "knockout", club, third_place=True, **options)
    season = create_season(None, club, name="Spring", tournaments=[original])
    original.entries.update(paid=True, checked_in=True)
    withdraw(None, tournaments.entries_of(original)[4])
    tournaments.play_out(original)

    body = {"name": "Again", "starts_at": "2027-04-02T20:00", "entries": entries}
    answer = api_client(make_user(club=club)).post(f"/api/v1/tournaments/{original.pk}/copy/", body)
    copy = season.tournaments.get(pk=answer.json()["id"])
    assert (copy.format, copy.third_place, copy.fee, copy.is_open) == ("knockout", True, 5, True)
    assert copy.entries_close_at == datetime(2027, 3, 27, 19, tzinfo=UTC)
    assert copy.seed != original.seed and not copy.rounds.exists()
    kept = tournaments.entries_of(copy)
    assert [entry.name for entry in kept] == [f"Team {n}" for n in range(1, 5) if entries]
    assert not any(entry.paid or entry.checked_in for entry in kept)
    assert not original.entries.filter(token__in=[entry.token for entry in kept]).exists()


def test_a_bot_tournament_is_copied_with_its_bots(club):
    original = tournaments.bot_tournament(club=club)
    copy = copy_tournament(make_user(club=club), original, "Again", entries=True)
    assert [e.team for e in tournaments.entries_of(copy)] == [
        e.team for e in tournaments.entries_of(original)
    ]


@pytest.mark.parametrize(
    ("start", "every", "following"),
    [
        ("2047-03-29T20:00+01:00", "week", "2047-04-05T20:00:00+02:00"),
        ("2047-03-24T02:30+01:00", "week", "2047-03-31T03:30:00+02:00"),
        ("2047-12-13T20:00+01:00", "month", "2048-01-10T20:00:00+01:00"),
        ("2047-03-29T20:00+01:00", "month", "2047-04-26T20:00:00+02:00"),
    ],
)
def test_the_next_date_keeps_the_weekday_and_the_hour(start, every, following):
    local = datetime.fromisoformat(start).astimezone(PARIS)
    assert next_start(local, every).isoformat() == following


def test_a_repeat_makes_one_copy_when_the_evening_is_over(club):
    first = tournaments.people_tournament(2, club=club, starts_at=timezone.now())
    set_repeat(None, first, "week", entries=True)
    make_due_repeats()
    assert club.tournaments.count() == 1
    tournaments.play_out(first)
    for _twice in range(2):
        make_due_repeats()
    second = club.tournaments.exclude(pk=first.pk).get()
    assert second.starts_at.astimezone(PARIS) - first.starts_at.astimezone(PARIS) == timedelta(
        weeks=1
    )
    assert (second.entries.count(), Repeat.objects.get().tournament) == (2, second)


def test_a_repeat_that_nobody_plays_stops(club):
    set_repeat(None, tournaments.people_tournament(0, club=club, starts_at=timezone.now()), "week")
    for _ in range(5):
        club.tournaments.update(starts_at=timezone.now() - timedelta(days=30))
        make_due_repeats()
    assert (club.tournaments.count(), Repeat.objects.count()) == (3, 0)


def test_regulars_come_most_frequent_first_and_can_be_ticked(club, client):
    for size in (3, 2):
        tournaments.people_tournament(size, club=club)
    tonight = tournaments.people_tournament(0, club=club)
    add_entry(None, tonight, ["A 1", "Somebody"])
    regulars = regulars_for(tonight)
    assert [(one.name, one.times) for one in regulars] == [("Team 2", 2), ("Team 3", 1)]
    client.force_login(make_user(club=club), "django.contrib.auth.backends.ModelBackend")
    for _twice in range(2):
        client.post(f"/tournaments/{tonight.pk}/control/regulars/", {"regular": regulars[1].key})
    assert [entry.name for entry in tournaments.entries_of(tonight)] == ["", "Team 3"]


@pytest.mark.parametrize("copy_repeats", [False, True])
def test_a_repeat_does_not_double_a_copy_made_by_hand(club, copy_repeats):
    first = tournaments.people_tournament(2, club=club, starts_at=timezone.now())
    set_repeat(None, first, "week")
    start = next_start(first.starts_at.astimezone(PARIS), "week")
    second = copy_tournament(None, first, first.name, start)
    if copy_repeats:
        set_repeat(None, second, "week")
    tournaments.play_out(first)
    make_due_repeats()
    assert (club.tournaments.count(), Repeat.objects.get().tournament) == (2, second)
