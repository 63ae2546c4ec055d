import gzip
import re

import pytest
from django.test import Client
from django.urls import reverse

from clubs.players.actions import rename_player
from games.scoring.sheets import Sheet
from tests.support import factories, ratings, tournaments
from tests.support.tournaments import add_entry
from tournaments.entries.attendance import withdraw
from tournaments.registry import format_named, formats_for
from tournaments.results.actions import clear_result, record_result
from tournaments.rounds.actions import pair_next_round

pytestmark = pytest.mark.django_db
POLL = {"X-Live": "1"}


def every_page(tournament):
    tabs = ("tournament", "tournament-rounds", "tournament-cross-table", "tournament-bracket")
    urls = [reverse(name, args=[tournament.pk]) for name in tabs]
    for name, ids in {
        "tournament-round": tournament.rounds.values_list("number", flat=True),
        "tournament-entry": tournament.entries.values_list("pk", flat=True),
    }.items():
        urls += [reverse(name, args=[tournament.pk, pk]) for pk in ids]
    return urls


def logged_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.mark.parametrize("format", formats_for("people"))
def test_every_page_shows_an_evening_that_goes_wrong(client, format):
    extras = {"third_place", "consolation"}.intersection(format_named(format).options)
    options = dict.fromkeys(extras, True)
    tournament = tournaments.people_tournament(7, format, **options)

    def look():
        for url in every_page(tournament):
            assert client.get(url, headers=POLL).status_code == 200, url

    look()
    played = tournaments.play_round(tournament)
    first, last = played[0], played[-1]
    if tournament.format == "league":
        clear_result(None, last, last.revision)
    else:
        pair_next_round(None, tournament)
    clear_result(None, first, first.revision)
    look()
    record_result(None, first, Sheet(forfeit="both"))
    withdraw(None, tournaments.entries_of(tournament)[0])
    for match in tournaments.unplayed(tournament):
        record_result(None, match, tournaments.EW_WINS)
    tournament.refresh_from_db()
    tournaments.play_out(tournament)
    look()


def test_the_standings_tell_each_team_its_table(client):
    tournament = tournaments.people_tournament(3)
    pair_next_round(None, tournament)
    page = client.get(tournament.get_absolute_url()).text
    assert "Table 1, against Team 2" in page and "Bye" in page and "noindex" in page


def test_the_standings_say_when_a_match_has_no_points(client):
    tournament = tournaments.people_tournament()
    tournaments.play_round(tournament, Sheet(deals=((41, 24),) * 3))
    assert "victory points only" not in client.get(tournament.get_absolute_url()).text
    tournaments.play_round(tournament)
    assert "victory points only" in client.get(tournament.get_absolute_url()).text


def test_names_are_shown_as_typed(client):
    tournament = tournaments.people_tournament(1, "round_robin", name="<i>Cup</i>")
    add_entry(None, tournament, ["山田", '"佐藤"'], "<b>Atout</b>")
    pair_next_round(None, tournament)
    pages = [client.get(url).text for url in ("/", *every_page(tournament))]
    assert not any("<b>" in page or "<i>" in page for page in pages)
    assert "&lt;b&gt;Atout&lt;/b&gt;" in pages[1] and "山田 &amp; &quot;佐藤&quot;" in pages[1]


def test_a_members_view_never_reaches_a_visitor_through_the_cache(client):
    club = factories.make_club(name_display="initials")
    tournament = tournaments.people_tournament(1, "knockout", club)
    add_entry(None, tournament, ["Hélène Dupré", "Bo Li"])
    pair_next_round(None, tournament)
    member = logged_in(factories.make_user("rosalind", club, "member"))
    api = [f"/api/v1/tournaments/{tournament.pk}/{part}/" for part in ("standings", "entries")]
    for headers in (POLL, {}):
        assert "Dupré" in member.get(tournament.get_absolute_url(), headers=headers).text
        for url in (*every_page(tournament), *api, "/api/v1/matches/"):
            member.get(url, headers=headers)
            seen = client.get(url, headers=headers).text
            assert "Dupré" not in seen and "rosalind" not in seen
    assert "H. D. &amp; B. L." in client.get(tournament.get_absolute_url()).text


def test_a_cached_page_follows_a_result_a_rename_and_the_language(client):
    tournament = tournaments.people_tournament()
    url = tournament.get_absolute_url()
    tags = [client.get(url)["ETag"]]
    assert client.get(url, headers={"If-None-Match": tags[0]}).status_code == 304
    tournaments.play_round(tournament)
    tags.append(client.get(url)["ETag"])
    rename_player(factories.make_user(), tournaments.entries_of(tournament)[0].team.a, "Renamed")
    zipped = client.get(url, headers={"Accept-Encoding": "gzip"})
    assert b"Renamed" in gzip.decompress(zipped.content)
    french = client.get(url, headers={"Accept-Language": "fr"})
    assert '<html lang="fr"' in french.text
    assert len({*tags, zipped["ETag"], french["ETag"]}) == 4


@pytest.mark.parametrize("path", ["999/", f"{10**30}/", "{}/entries/999/", "{}/pairings/999/"])
def test_what_does_not_exist_is_a_404(client, path):
    pk = tournaments.people_tournament().pk
    assert client.get("/tournaments/" + path.format(pk).replace("999", "999999")).status_code == 404


@pytest.mark.parametrize("is_federated", [False, True])
def test_a_rounds_chances_follow_ratings_that_change_after_it_was_first_seen(client, is_federated):
    federation = factories.make_club("Union", is_federation=True) if is_federated else None
    tournament = tournaments.people_tournament(2, club=factories.make_club(federation=federation))
    pair_next_round(None, tournament)
    one, other = (entry.team for entry in tournament.entries.all())

    def chances():
        page = client.get(reverse("tournament-rounds", args=[tournament.pk])).text
        return sorted(map(int, re.findall(r"(\d+)% to win", page)))

    assert chances() == [50, 50]
    for _ in range(5):
        ratings.play(one, other, (5, 0))
    ratings.settle()
    assert chances()[1] > 70
