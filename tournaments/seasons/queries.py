"""A season's table, from its tournaments as they stand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models.functions import Coalesce

from clubs.models import Player
from tournaments.history.loading import History
from tournaments.history.standings import overall_standings
from tournaments.models import Entry, Place, Season, Tournament
from tournaments.ranking.outcomes import Kind
from tournaments.ranking.season import Finish, season_table


@dataclass(frozen=True)
class PlayerRow:
    rank: int
    player: Player
    points: int
    # Beside each finished tournament of the season, in playing order; None where absent.
    finishes: list[tuple[Tournament, Finish | None]]

    @property
    def results(self) -> list[tuple[Tournament, Finish]]:
        return [(tournament, finish) for tournament, finish in self.finishes if finish]


def tournaments_of(season: Season) -> list[Tournament]:
    dated = season.tournaments.annotate(held_at=Coalesce("starts_at", "created_at"))
    return list(dated.select_related("club").order_by("held_at", "id"))


def table_of(season: Season, tournaments: Sequence[Tournament]) -> list[PlayerRow]:
    """Only finished tournaments count: until then, a place is not final."""
    finished = [tournament for tournament in tournaments if tournament.is_finished]
    rows = season_table(_cached_places(finished), season.points, season.other_points, season.best)
    players = Player.objects.in_bulk([row.player for row in rows])
    return [
        PlayerRow(
            row.rank,
            players[row.player],
            row.points,
            [(tournament, row.finishes.get(tournament.pk)) for tournament in finished],
        )
        for row in rows
        if row.player in players
    ]


def _cached_places(tournaments: Sequence[Tournament]) -> dict[int, Mapping[int, int]]:
    keys = {tournament.pk: f"final-places:{tournament.version}" for tournament in tournaments}
    known = cache.get_many(keys.values())
    if missing := [tournament for tournament in tournaments if keys[tournament.pk] not in known]:
        fresh = {keys[pk]: places for pk, places in _places(missing).items()}
        cache.set_many(fresh, timeout=None)
        known |= fresh
    return {pk: known[key] for pk, key in keys.items()}


def _places(tournaments: Sequence[Tournament]) -> dict[int, dict[int, int]]:
    """Each player's place in each tournament. An entry that never turned up has none."""
    players = _players_by_entry(tournaments)
    places: dict[int, dict[int, int]] = {tournament.pk: {} for tournament in tournaments}
    for history in History.of_many(tournaments):
        placed = places[history.tournament.pk]
        for row in overall_standings(history):
            if row.won or any(line.kind is Kind.PLAYED for line in row.lines):
                for player in players[row.entry]:
                    placed.setdefault(player, row.rank)
    return places


def _players_by_entry(tournaments: Sequence[Tournament]) -> dict[int, set[int]]:
    """An entry's own players, and those whom a substitute replaced after they had played."""
    players: dict[int, set[int]] = defaultdict(set)
    entries = Entry.objects.filter(tournament__in=tournaments)
    for entry, *own in entries.values_list("pk", "player", "team__a", "team__b"):
        players[entry].update(filter(None, own))
    played = Place.objects.filter(
        round__tournament__in=tournaments,
        pairing__legs__match__status="finished",
        pairing__legs__match__forfeit="",
    )
    for entry, player in played.filter(player__isnull=False).values_list("entry", "player"):
        players[entry].add(player)
    for side in ("ns", "ew"):
        team = f"pairing__legs__match__{side}"
        seats = played.filter(entry__team__isnull=False, side=side.upper())
        for entry, *own in seats.values_list("entry", f"{team}__a", f"{team}__b").distinct():
            players[entry].update(own)
    return players
