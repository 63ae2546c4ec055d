"""Standings, worked out from the stored results each time."""

from tournaments.formats.field import with_absent_last
from tournaments.history.loading import History
from tournaments.ranking.standings import Row


def overall_standings(history: History) -> list[Row]:
    """A row for every entry. In a bracket, its rank is the best place that it can still reach."""
    tournament = history.tournament
    rows = history.once(_ranked)
    if tournament.for_bots and not history.rounds:
        # A bot that withdraws before the start leaves no row. Its entry goes at the start.
        return [row for row in rows if not history.entries[row.entry].withdrawn]
    return rows


def pool_standings(history: History) -> dict[int, list[Row]]:
    """The rows of each pool, by its number. Empty where there are no pools."""
    return history.once(history.tournament.rules.pool_standings)


def _ranked(history: History) -> list[Row]:
    rules = history.tournament.rules
    rows = rules.standings(history)
    # A bracket's places already put last those who are not in it.
    return rows if rules.has_bracket else with_absent_last(history, rows)
