"""Where each entry stands, in the terms that matter to it now."""

from dataclasses import dataclass

from tournaments.history.loading import History
from tournaments.history.standings import overall_standings, pool_standings
from tournaments.pairing.knockout import Vacancy
from tournaments.ranking.standings import Row


@dataclass(frozen=True)
class OwnPlace:
    """An entry's place, as its private page shows it.

    `row` is among `field` entries: those of `pool`, if any. `is_final` once it plays no more.
    """

    row: Row
    field: int
    pool: int | None = None
    is_final: bool = False


def own_places(history: History) -> dict[int, OwnPlace | None]:
    """Each entry's place in the standings.

    There is none before the first result, nor for an entry still in a bracket.
    """
    tournament = history.tournament
    has_results = any(pairing.is_played_out and pairing.legs for pairing in history.pairings)
    if not has_results:
        return dict.fromkeys(history.entries)
    rows = overall_standings(history)
    if tournament.is_finished:
        return {row.entry: OwnPlace(row, len(rows), is_final=True) for row in rows}
    if tournament.bracket_size:
        meetings = tournament.rules.meetings(history).values()
        still_in = {pk for one in meetings if one.winner is Vacancy.UNDECIDED for pk in one.entries}
        return {
            row.entry: None if row.entry in still_in else OwnPlace(row, len(rows), is_final=True)
            for row in rows
        }
    places: dict[int, OwnPlace | None] = {row.entry: OwnPlace(row, len(rows)) for row in rows}
    for pool, members in pool_standings(history).items():
        places |= {row.entry: OwnPlace(row, len(members), pool) for row in members}
    return places
