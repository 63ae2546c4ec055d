"""A season's table, from its tournaments as they stand, and the same as a spreadsheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.utils.translation import gettext as _

from club_year.seasons.ranking import Finish, SeasonRow, add_up, season_table
from clubs.models import Player, Team
from clubs.privacy import Names
from common.downloads import download
from common.spreadsheets.writing import Cell
from engine.scoring import DEAL_POINTS
from tournaments.history.loading import History
from tournaments.models import Entry, Place, Season, Tournament
from tournaments.ranking.scoring import OutcomeKind
from tournaments.ranking.standings import Row
from tournaments.standings import overall_standings


class Result(NamedTuple):
    place: int
    points: int
    average: float


# By tournament, and then by player or pair.
Results = dict[int, dict[int, Result]]


@dataclass(frozen=True)
class PlayerRow:
    rank: int
    player: Player | Team
    points: float
    # Beside each finished tournament of the season, in playing order; None where absent.
    finishes: list[tuple[Tournament, Finish | None]]

    def name(self, names: Names) -> str:
        who = self.player
        return names.team(who) if isinstance(who, Team) else names.player(who)

    @property
    def results(self) -> list[tuple[Tournament, Finish]]:
        return [(tournament, finish) for tournament, finish in self.finishes if finish]


def tournaments_of(season: Season) -> list[Tournament]:
    dated = season.tournaments.annotate(held_at=Coalesce("starts_at", "created_at"))
    return list(dated.select_related("club").order_by("held_at", "id"))


def table_of(season: Season, tournaments: Sequence[Tournament]) -> list[PlayerRow]:
    """A season's table. Only finished tournaments count: until then, a place is not final."""
    finished = [tournament for tournament in tournaments if tournament.is_finished]
    rows = _ranked(season, _cached_results(finished, season.is_by_pair))
    ids = [row.player for row in rows]
    teams = Team.objects.select_related("a", "b")
    named = teams.in_bulk(ids) if season.is_by_pair else Player.objects.in_bulk(ids)
    return [
        PlayerRow(
            row.rank,
            named[row.player],
            row.points,
            [(tournament, row.finishes.get(tournament.pk)) for tournament in finished],
        )
        for row in rows
        if row.player in named
    ]


def _ranked(season: Season, results: Results) -> list[SeasonRow]:
    if season.is_by_place:
        places = {t: {pk: one.place for pk, one in own.items()} for t, own in results.items()}
        return season_table(places, season.points, season.other_points, season.best)
    by_average = season.adds_up == Season.AddsUp.AVERAGES
    earned = {
        tournament: {
            pk: (one.place, one.average if by_average else one.points)
            for pk, one in own.items()
            if one.points
        }
        for tournament, own in results.items()
    }
    return add_up(earned, season.best)


def _cached_results(tournaments: Sequence[Tournament], by_pair: bool) -> Results:
    keys = {t.pk: f"final-results:{by_pair}:{t.version}" for t in tournaments}
    known = cache.get_many(keys.values())
    if missing := [tournament for tournament in tournaments if keys[tournament.pk] not in known]:
        fresh = {keys[pk]: own for pk, own in _results(missing, by_pair).items()}
        cache.set_many(fresh, timeout=None)
        known |= fresh
    return {pk: known[key] for pk, key in keys.items()}


def _results(tournaments: Sequence[Tournament], by_pair: bool) -> Results:
    """What each player or pair did in each tournament. An entry that never turned up has none."""
    holders = (_teams_by_entry if by_pair else _players_by_entry)(tournaments)
    results: Results = {tournament.pk: {} for tournament in tournaments}
    for history in History.of_many(tournaments):
        placed = results[history.tournament.pk]
        for row in overall_standings(history):
            if row.won or any(line.kind is OutcomeKind.PLAYED for line in row.lines):
                average = _average(row, history.entries[row.entry].extra_points)
                for holder in holders[row.entry]:
                    placed.setdefault(holder, Result(row.rank, row.points, average))
    return results


def _average(row: Row, extra_points: int) -> float:
    """Its points a deal, to two decimals, over the deals that it played and that are known."""
    ours, whole = extra_points, 0
    for line in row.lines:
        if line.point_difference is not None:
            ours, whole = ours + line.points, whole + 2 * line.points - line.point_difference
    return round(DEAL_POINTS * ours / whole, 2) if whole else 0


def _teams_by_entry(tournaments: Sequence[Tournament]) -> dict[int, set[int]]:
    """The pair with which an entry finished. A player who entered alone has none."""
    entries = Entry.objects.filter(tournament__in=tournaments, team__isnull=False)
    return defaultdict(set, {entry: {team} for entry, team in entries.values_list("pk", "team")})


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


def export_season(season: Season, file_type: str, names: Names) -> HttpResponse:
    """The table, with the points of each tournament; a workbook also has the places behind it."""
    tournaments = [tournament for tournament in tournaments_of(season) if tournament.is_finished]
    who = season.get_by_display()
    table: list[list[Cell]] = [[_("Rank"), who, _("Total"), *(t.name for t in tournaments)]]
    places: list[list[Cell]] = [[who, _("Tournament"), _("Place"), _("Points"), _("Counts")]]
    for row in table_of(season, tournaments):
        name = row.name(names)
        earned = (finish.points if finish else None for _tournament, finish in row.finishes)
        table.append([row.rank, name, row.points, *earned])
        for tournament, finish in row.results:
            counts = _("yes") if finish.counted else _("no")
            places.append([name, tournament.name, finish.place, finish.points, counts])
    return download(season.name, file_type, {_("Standings"): table, _("Places"): places})
