"""Tournaments for tests, made and played through the real actions."""

from collections.abc import Sequence
from typing import Any

from clubs.models import User
from clubs.players.actions import Someone
from games.models import Match
from games.scoring.sheets import Sheet
from sixtyfive.workers.work import drain
from tests.support import factories
from tournaments.entries.actions import NewEntry, add_entries, enter_bots
from tournaments.history.progress import matches_of
from tournaments.models import Entry, Tournament
from tournaments.results.actions import record_result
from tournaments.rounds.actions import pair_next_round
from tournaments.setup.actions import create_tournament

NS_WINS = Sheet(victory_points=(5, 3))
EW_WINS = Sheet(victory_points=(3, 5))


def add_entry(
    actor: User | None,
    tournament: Tournament,
    players: Sequence[Someone],
    name: str = "",
    **more: Any,
) -> Entry:
    """Add one entry. `more` gives any other fields of `NewEntry`."""
    return add_entries(actor, tournament, [NewEntry(players, name, **more)])[0]


def people_tournament(size=4, format="swiss", club=None, **options):
    """Its entries are `Team 1` to `Team N`, or in a mêlée `Player 1` on, in that order."""
    club = club or factories.make_club()
    tournament = create_tournament(None, club, **{"name": "Evening", "format": format, **options})
    new = [
        NewEntry([f"Player {n}"])
        if format == "melee"
        else NewEntry([f"A {n}", f"B {n}"], f"Team {n}")
        for n in range(1, size + 1)
    ]
    add_entries(None, tournament, new)
    return tournament


def bot_tournament(teams=(("steady", "steady"), ("random", "random")), club=None, **options):
    club = club or factories.make_club()
    options = {"name": "Bots", "format": "round_robin", "matches_per_pairing": 2, **options}
    tournament = create_tournament(None, club, kind="bots", **options)
    organiser = factories.make_user(club=club)
    for n, team in enumerate(teams, 1):
        enter_bots(organiser, tournament, [factories.house(name) for name in team], f"Bots {n}")
    return tournament


def entries_of(tournament):
    return list(tournament.entries.order_by("id"))


def unplayed(tournament):
    matches = matches_of(tournament).exclude(status=Match.Status.FINISHED)
    return list(matches.order_by("leg__pairing__round", "leg__pairing__table", "leg__number"))


def play_round(tournament, sheet=NS_WINS):
    """Pair the next round, enter the same sheet at every table, and return its matches."""
    pair_next_round(None, tournament)
    matches = unplayed(tournament)
    for match in matches:
        record_result(None, match, sheet)
    tournament.refresh_from_db()
    return matches


def play_out(tournament):
    if tournament.for_bots:
        pair_next_round(None, tournament)
        drain()
        tournament.refresh_from_db()
    else:
        while not tournament.is_finished:
            play_round(tournament)
    return tournament
