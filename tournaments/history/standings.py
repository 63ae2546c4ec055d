"""Standings, worked out from the stored results each time."""

from dataclasses import replace

from tournaments.history.knockout import bracket_seeds, meetings
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pairing import knockout
from tournaments.ranking.standings import Row, standings, with_places


def overall_standings(history: History) -> list[Row]:
    """Every entry. In a bracket, the rank is the best place that the entry can still reach."""
    tournament = history.tournament
    if tournament.format == Tournament.Format.ROUND_ROBIN and history.rounds:
        return _round_robin(history)
    starts = {pk: entry.starting_score for pk, entry in history.entries.items()}
    rows = standings(
        list(history.entries),
        history.outcomes,
        tournament.format,
        tournament.tiebreaks,
        starts,
        tournament.pool_rounds,
    )
    if not tournament.has_bracket:
        return rows
    places = knockout.places(bracket_seeds(history), meetings(history))
    return with_places(rows, places, pool_standings(history).values())


def _round_robin(history: History) -> list[Row]:
    """Those who were not there for the draw come last, not above the teams that lost."""
    tournament, drawn = history.tournament, history.groups[None]
    others = [pk for pk, entry in history.entries.items() if not entry.seeding]
    outcomes = [outcome for outcome in history.outcomes if outcome.a[0] not in others]
    rows = standings(drawn, outcomes, tournament.format, tournament.tiebreaks)
    absent = standings(others, [], tournament.format, tournament.tiebreaks)
    return rows + [replace(row, rank=len(rows) + 1) for row in absent]


def pool_standings(history: History) -> dict[int, list[Row]]:
    tournament = history.tournament
    in_pools = [outcome for outcome in history.outcomes if outcome.round <= tournament.pool_rounds]
    return {
        pool: standings(
            members,
            [outcome for outcome in in_pools if history.entries[outcome.a[0]].pool == pool],
            tournament.format,
            tournament.tiebreaks,
        )
        for pool, members in history.groups.items()
        if pool
    }
