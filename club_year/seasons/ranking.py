"""A season's table, from each player's final places or points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finish:
    place: int
    points: float
    counted: bool


@dataclass(frozen=True, slots=True)
class SeasonRow:
    rank: int
    player: int
    points: float
    finishes: Mapping[int, Finish]  # by tournament


def season_table(
    places: Mapping[int, Mapping[int, int]],
    points: Sequence[int],
    other_points: int = 0,
    best: int | None = None,
) -> list[SeasonRow]:
    """Rank a season's players on the points that their places earn.

    `places` is by tournament, in playing order, then by player. All who share a place get its
    points in full, and players with equal totals share a rank.
    """

    def worth(place: int) -> int:
        return points[place - 1] if place <= len(points) else other_points

    results = {
        tournament: {player: (place, worth(place)) for player, place in placed.items()}
        for tournament, placed in places.items()
    }
    return add_up(results, best)


def add_up(
    results: Mapping[int, Mapping[int, tuple[int, float]]], best: int | None = None
) -> list[SeasonRow]:
    """Add results up into a season's table.

    `results` holds a place and what it earned, by tournament and then by player or pair.
    """
    by_player: dict[int, dict[int, tuple[int, float]]] = defaultdict(dict)
    for tournament, placed in results.items():
        for player, result in placed.items():
            by_player[player][tournament] = result

    finishes: dict[int, dict[int, Finish]] = {}
    totals: dict[int, float] = {}
    for player, own in by_player.items():
        earned = {tournament: worth for tournament, (_place, worth) in own.items()}
        counted = sorted(earned, key=earned.__getitem__, reverse=True)[:best]
        finishes[player] = {t: Finish(*own[t], t in counted) for t in own}
        totals[player] = round(sum(earned[tournament] for tournament in counted), 2)

    rows: list[SeasonRow] = []
    for player in sorted(totals, key=lambda player: (-totals[player], player)):
        level = rows and rows[-1].points == totals[player]
        rank = rows[-1].rank if level else len(rows) + 1
        rows.append(SeasonRow(rank, player, totals[player], finishes[player]))
    return rows
