"""Players who registered themselves, and whom the club may already know."""

from collections.abc import Sequence
from dataclasses import dataclass

from clubs.models import Player, Team
from games.models import Match
from tournaments.models import Entry, Tournament
from tournaments.pages.entering.known_players import KnownPlayers

# The desk polls, so only so many of the latest entries are compared with the club's roll.
MOST_ENTRIES = 300


@dataclass(frozen=True)
class Twin:
    entry: Entry
    player: Player
    known: Player
    both_entered: bool


def possible_twins(
    tournament: Tournament, entries: Sequence[Entry], known: KnownPlayers
) -> list[Twin]:
    """The players of `entries` who may be someone that the club knows, latest first.

    Where names are hidden, the registration form cannot ask this itself.
    """
    if not (tournament.is_open and tournament.self_registration) or tournament.for_bots:
        return []
    entered = {player for entry in entries for player in entry.players}
    twins = [
        Twin(entry, player, older, older in entered)
        for entry in entries[:MOST_ENTRIES]
        for player in entry.players
        if (older := known.older_twin(player))
    ]
    regulars = _who_has_played([twin.player for twin in twins])
    return [twin for twin in twins if twin.player.pk not in regulars]


def _who_has_played(players: list[Player]) -> set[int]:
    teams = Team.with_any_of(players)
    as_ns = Match.objects.filter(ns__in=teams).values_list("ns__a", "ns__b")
    as_ew = Match.objects.filter(ew__in=teams).values_list("ew__a", "ew__b")
    return {player for team in as_ns.union(as_ew) for player in team}
