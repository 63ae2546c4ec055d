"""Someone else saves while an edit page is open."""

from html.parser import HTMLParser

import pytest

from club_year.seasons.actions import create_season, update_season
from clubs.members.actions import update_club
from clubs.players.actions import link_player, rename_player
from tests.support import factories, tournaments
from tests.support.tournaments import add_entry
from tournaments.entries.changes import set_seeding, update_entry
from tournaments.history.loading import History
from tournaments.rounds.actions import pair_next_round
from tournaments.setup.actions import update_tournament


class Filled(HTMLParser):
    """What a browser would send from a page on which nothing is touched."""

    def __init__(self, html):
        super().__init__()
        self.data, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and "selected" in attrs:
            self.data[self.select] = [attrs["value"]]
        elif tag == "input" and "name" in attrs:
            if attrs.get("type") not in ("checkbox", "radio"):
                self.data[attrs["name"]] = [attrs.get("value", "")]
            elif "checked" in attrs:
                self.data.setdefault(attrs["name"], []).append(attrs.get("value", "on"))


@pytest.fixture
def opened(organiser):
    def open_page(page, subject):
        organiser.get(page, subject)

        def save(**typed):
            return organiser.post(page, subject, **Filled(organiser.html).data | typed)

        return save

    return open_page


@pytest.fixture
def tournament(club):
    return tournaments.people_tournament(4, club=club, check_in=True)


def stored(row, *names):
    row.refresh_from_db()
    return tuple(getattr(row, name) for name in names)


def test_a_tournaments_settings(opened, tournament):
    save = opened("tournament-settings", tournament)
    theirs = {"round_minutes": 30, "rated": False, "check_in": True, "tiebreaks": ["head_to_head"]}
    update_tournament(None, tournament, **theirs)
    save(name="Cup")
    assert stored(tournament, "name", *theirs) == ("Cup", *theirs.values())


def test_a_box_that_both_changed_is_refused_once_and_keeps_what_was_typed(opened, tournament):
    save = opened("tournament-settings", tournament)
    update_tournament(None, tournament, format="knockout", round_minutes=30)
    assert "changed this to “Knockout”" in save(name="Cup", format="pools")
    assert stored(tournament, "name", "format") == ("Evening", "knockout")
    assert "The settings are saved" in save()
    assert stored(tournament, "name", "format", "round_minutes") == ("Cup", "pools", 30)


def test_an_option_of_a_format_that_another_has_left_is_not_dropped(opened, tournament):
    update_tournament(None, tournament, format="pools")
    save = opened("tournament-settings", tournament)
    update_tournament(None, tournament, format="swiss")
    assert "changed this to “Swiss”" in save(pools="3")
    assert "The settings are saved" in save()
    assert stored(tournament, "format", "pools") == ("pools", 3)


def test_the_same_change_made_twice_is_no_clash(opened, tournament):
    save = opened("tournament-settings", tournament)
    update_tournament(None, tournament, name="Cup")
    assert "The settings are saved" in save(name="Cup")


def test_an_option_that_round_1_has_fixed_meanwhile_is_not_dropped_in_silence(opened, club):
    tournament = tournaments.people_tournament(4, club=club)
    save = opened("tournament-settings", tournament)
    pair_next_round(None, tournament)
    assert "is fixed once round 1 is paired" in save(target=3)
    assert "The settings are saved" in save(target=5, name="Cup")


def test_a_chosen_order_of_tiebreaks_outlives_a_change_of_format(opened, tournament):
    update_tournament(None, tournament, tiebreaks=["point_difference"])
    opened("tournament-settings", tournament)(format="round_robin")
    assert stored(tournament, "format", "tiebreaks") == ("round_robin", ["point_difference"])


def test_a_clubs_settings(opened, club):
    save = opened("club-settings", club)
    update_club(None, club, name_display="hidden", indexable=True)
    save(name="Atout")
    assert stored(club, "name", "name_display", "indexable") == ("Atout", "hidden", True)


def test_a_season(opened, club, tournament):
    season = create_season(None, club, name="Spring")
    save = opened("season-edit", season)
    update_season(None, season, tournaments=[tournament], points=[3, 2, 1])
    save(best=4)
    assert stored(season, "best", "points") == (4, [3, 2, 1])
    assert season.tournaments.get() == tournament


def test_a_player(opened, club):
    player, member = factories.make_player(club), factories.make_user(club=club)
    save = opened("player-edit", player)
    link_player(None, player, member)
    save(name="Hélène")
    assert stored(player, "name", "user") == ("Hélène", member)
    save = opened("player-edit", player)
    rename_player(None, player, "Léna")
    save(user="")
    assert stored(player, "name", "user") == ("Léna", None)


def test_an_entry(opened, tournament):
    entry = tournament.entries.earliest("pk")
    save = opened("entry-edit", entry)
    update_entry(None, entry, checked_in=True, skips=[2, 3], starting_score=0.5)
    save(name="Aces")
    assert stored(entry, "name", "checked_in") == ("Aces", True)
    assert stored(entry, "skips", "starting_score") == ([2, 3], 0.5)
    save = opened("entry-edit", entry)
    update_entry(None, entry, skips=[2])
    assert "changed this to “Round 2”" in save(skips=[], checked_in=[])
    save()
    assert stored(entry, "skips", "checked_in") == ([], False)


def test_a_round_to_skip_that_has_been_paired_meanwhile(opened, club):
    tournament = tournaments.people_tournament(4, club=club, planned_rounds=1)
    save = opened("entry-edit", tournament.entries.earliest("pk"))
    pair_next_round(None, tournament)
    assert "still to be paired" in save(skips=[1])


def test_the_seeding(opened, tournament):
    a, b, c, d = (entry.pk for entry in tournaments.entries_of(tournament))
    save = opened("tournament-seeding", tournament)
    late = add_entry(None, tournament, ["Y", "Z"]).pk
    set_seeding(None, tournament, [late, a, b, c, d])
    assert "changed this to “5”" in save(**{f"seed{d}": 2})
    save()
    assert list(History.of(tournament).entries) == [late, d, a, b, c]
