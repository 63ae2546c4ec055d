"""One function words a result, and one names an entry, wherever they are shown."""

from importlib import import_module

import pytest
from django.apps import apps

from club_year.people.actions import update_player
from clubs.models import Player
from clubs.privacy import FULL_NAMES, Names
from games.scoring.sheets import Sheet, complete
from games.scoring.wording import Result
from tests.support import factories, tournaments
from tests.support.tournaments import add_entry
from tournaments.entries.changes import remove_entry, update_entry
from tournaments.results.actions import record_result
from tournaments.rounds.actions import pair_next_round

ON_POINTS = Sheet(deals=((33, 32), (25, 40)), time_called=True)
EXTRA_DEAL = Sheet(victory_points=(2, 2), time_called=True, winner="NS")


@pytest.mark.parametrize(
    ("sheet", "sentence", "note"),
    [
        (Sheet(victory_points=(3, 5)), "Aces beat Kings by 5 to 3.", ""),
        (Sheet(forfeit="NS"), "Aces won: Kings forfeited.", "Forfeit"),
        (Sheet(forfeit="both"), "Both sides forfeit.", "Both forfeit"),
        (
            Sheet(victory_points=(3, 1), time_called=True),
            "Kings beat Aces by 3 to 1 when time was called.",
            "Time called",
        ),
        (
            ON_POINTS,
            "Time was called at 1–1, and Aces beat Kings on points, 72 to 58.",
            "Time called, decided on points: 72 to 58",
        ),
        (
            EXTRA_DEAL,
            "Time was called at 2–2, and Kings beat Aces in the extra deal.",
            "Time called, decided by the extra deal",
        ),
    ],
)
def test_a_result_says_what_decided_it(sheet, sentence, note):
    result = Result.of_sheet(complete(sheet, 5))
    assert (result.sentence("Kings", "Aces"), result.note) == (sentence, note)


@pytest.mark.parametrize(
    ("format", "view"),
    [("round_robin", "tournament-cross-table"), ("knockout", "tournament-bracket")],
)
def test_every_place_that_shows_a_level_result_says_what_decided_it(organiser, club, format, view):
    tournament = tournaments.people_tournament(4, format, club)
    pair_next_round(None, tournament)
    match = tournaments.unplayed(tournament)[0]
    record_result(None, match, ON_POINTS)
    entry = match.leg.pairing.places.first().entry
    for page in (
        (view, tournament),
        ("tournament-control", tournament),
        ("tournament-rounds", tournament),
        ("tournament-wall", tournament),
        ("tournament-entry", tournament, entry),
        ("print-pairings", tournament, 1),
        ("print-standings", tournament),
        ("results-export", tournament, "csv"),
        ("match", match),
        ("match-score", match),
        ("match-slip", match),
        ("entry-link", entry.token),
    ):
        assert "72 to 58" in organiser.get(*page), page


def labels(tournament, names=FULL_NAMES):
    return [entry.label(names) for entry in tournaments.entries_of(tournament)]


def test_a_page_asks_for_another_name(organiser, visitor, club):
    tournament = tournaments.people_tournament(2, club=club, self_registration=True)
    typed = {"player1": "Ann", "player2": "Bea", "name": "TÉAM  1"}
    one, other = tournaments.entries_of(tournament)
    for text in (
        organiser.post("tournament-desk", tournament, **typed),
        visitor.post("tournament-register", tournament, **typed),
        organiser.post("entry-edit", other, name="team1"),
    ):
        assert "Another entry is called Team 1. Choose another name." in text
    organiser.post("entry-edit", one, name="TEAM 1")
    assert labels(tournament) == ["TEAM 1", "Team 2"]


def test_namesakes_are_told_apart_for_as_long_as_there_are_two(organiser, club):
    tournament = tournaments.people_tournament(3, club=club)
    _one, other, third = tournaments.entries_of(tournament)
    update_entry(None, other, name="Team 1")
    update_entry(None, third, name="team 1")
    remove_entry(None, third)
    assert labels(tournament) == ["Team 1 (A 1 & B 1)", "Team 1 (A 2 & B 2)"]
    pair_next_round(None, tournament)
    (match,) = tournaments.unplayed(tournament)
    said = organiser.post("match-score", match, ns=5, ew=3)
    assert "Team 1 (A 1 & B 1) beat" in said or "Team 1 (A 2 & B 2) beat" in said
    update_entry(None, other, name="Aces")
    assert labels(tournament) == ["Team 1", "Aces"]


def test_players_alike_in_full_or_in_initials_get_their_numbers(club):
    tournament = tournaments.people_tournament(0, "melee", club)
    jo, twin, jan = (
        add_entry(None, tournament, [Player(name=name)]).player
        for name in ("Jo Ma", "Jo Ma", "Jan Mo")
    )
    assert labels(tournament) == [f"Jo Ma #{jo.pk}", f"Jo Ma #{twin.pk}", "Jan Mo"]
    assert labels(tournament, Names("initials")) == [f"J. M. #{p.pk}" for p in (jo, twin, jan)]
    update_player(factories.make_user(club=club), twin, name="Al Roy")
    assert labels(tournament) == ["Jo Ma", "Al Roy", "Jan Mo"]


def test_an_upgrade_marks_the_namesakes_that_were_stored(club):
    tournament = tournaments.people_tournament(3, club=club)
    tournament.entries.filter(name="Team 2").update(name="team 1")
    import_module("tournaments.migrations.0006_entry_namesake").mark(apps, None)
    assert labels(tournament) == ["Team 1 (A 1 & B 1)", "team 1 (A 2 & B 2)", "Team 3"]
