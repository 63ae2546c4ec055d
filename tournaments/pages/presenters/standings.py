"""What a template shows of the standings."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tournaments.history.labels import TIEBREAK_NAMES
from tournaments.history.loading import History
from tournaments.history.standings import overall_standings, pool_standings
from tournaments.history.strengths import Strength, strengths_of
from tournaments.league.fixtures import matches_in_hand
from tournaments.models import Entry
from tournaments.pages.presenters.figures import figure
from tournaments.pages.presenters.names import Shown
from tournaments.ranking.standings import Row
from tournaments.ranking.tiebreaks import POINT_DIFFERENCE


@dataclass(frozen=True)
class Standing:
    """One row of the standings.

    `tiebreaks` holds each value, and whether it is the one that placed the entry.
    """

    rank: int
    entry: Shown
    played: int
    won: int
    score: str
    tiebreaks: list[tuple[str, bool]]
    now: str
    # The tie-break that placed it, where that is not the first, whose column always shows.
    placed_by: str
    drawn: int
    adjustments: list[str]
    # For bots: the strength, and the neighbours that it cannot be told apart from.
    strength: Strength | None = None
    close_to: str = ""


@dataclass(frozen=True)
class StandingsTable:
    title: str
    tiebreaks: list[str]
    rows: list[Standing]
    lacks_points: bool

    @property
    def has_strengths(self) -> bool:
        return any(row.strength for row in self.rows)


def standings_tables(history: History, shown: dict[int, Shown]) -> list[StandingsTable]:
    """One table, or with pools one for each, after the overall one once the bracket is drawn."""
    tournament, now = history.tournament, whereabouts(history, shown)
    pools, strengths = pool_standings(history), strengths_of(history)

    def table(title: str, rows: list[Row], tiebreaks: list[str]) -> StandingsTable:
        standings = [
            Standing(
                row.rank,
                shown[row.entry],
                row.played,
                row.won,
                figure(row.merit),
                [(figure(row.tiebreaks[name], name), name == row.placed_by) for name in tiebreaks],
                now.get(row.entry, ""),
                _placed_by(row) if row.placed_by in tiebreaks[1:] else "",
                row.drawn,
                adjustments_in_words(history.entries[row.entry]),
            )
            for row in rows
        ]
        if strengths:
            standings = _with_strengths(standings, strengths)
        lacks_points = POINT_DIFFERENCE in tiebreaks and any(row.without_points for row in rows)
        titles = [str(TIEBREAK_NAMES[name]) for name in tiebreaks]
        return StandingsTable(title, titles, standings, lacks_points)

    tables = []
    if tournament.bracket_size or not pools:
        tiebreaks = [] if tournament.has_bracket else tournament.tiebreaks
        tables.append(table(_("Overall") if pools else "", overall_standings(history), tiebreaks))
    for number, rows in pools.items():
        tables.append(table(_("Pool %(number)d") % {"number": number}, rows, tournament.tiebreaks))
    return tables


def adjustments_in_words(entry: Entry) -> list[str]:
    """An entry's bonuses and penalties as text, such as "Penalty of 20 (late)"."""
    lines = []
    for one in entry.adjustments:
        bonus, penalty = _("Bonus of %(points)d"), _("Penalty of %(points)d")
        line = (bonus if one["points"] > 0 else penalty) % {"points": abs(one["points"])}
        lines.append(f"{line} ({one['reason']})" if one["reason"] else line)
    return lines


def _with_strengths(rows: list[Standing], strengths: dict[int, Strength]) -> list[Standing]:
    """Give each row its strength, and name those next to it that it cannot be told apart from."""
    told = []
    for place, row in enumerate(rows):
        strength = strengths.get(row.entry.id)
        neighbours = (other.entry for other in rows[max(0, place - 1) : place + 2])
        close = [other.name for other in neighbours if strength and other.id in strength.close_to]
        told.append(replace(row, strength=strength, close_to=", ".join(close)))
    return told


def _placed_by(row: Row) -> str:
    assert row.placed_by
    value = figure(row.tiebreaks[row.placed_by], row.placed_by)
    return _("%(tiebreak)s: %(value)s") % {
        "tiebreak": TIEBREAK_NAMES[row.placed_by],
        "value": value,
    }


def whereabouts(history: History, shown: dict[int, Shown]) -> dict[int, str]:
    """Where each entry is due while a round is played, or in a league its matches in hand."""
    tournament = history.tournament
    if tournament.rules.has_fixtures:
        return _in_hand(history)
    awaited = [p for p in history.pairings_of(history.last_round) if p.is_awaited]
    if tournament.is_automatic or tournament.is_finished or not awaited:
        return {}
    resting = _("Sits out") if tournament.rules.players_enter_alone else _("Bye")
    now = dict.fromkeys(history.byes_of(history.last_round), resting)
    against = _("Table %(table)s, against %(opponents)s")
    partnered = _("Table %(table)s, with %(partner)s against %(opponents)s")
    for pairing in awaited:
        for side, other in ((pairing.ns, pairing.ew), (pairing.ew, pairing.ns)):
            for entry in side:
                now[entry] = (partnered if len(side) > 1 else against) % {
                    "table": pairing.table,
                    "partner": "".join(shown[pk].name for pk in side if pk != entry),
                    "opponents": " & ".join(shown[pk].name for pk in other),
                }
    return now


def _in_hand(history: History) -> dict[int, str]:
    words = {}
    for entry, count in matches_in_hand(history, overall_standings(history)).items():
        if count:
            message = ngettext("%(count)d match in hand", "%(count)d matches in hand", count)
            words[entry] = message % {"count": count}
    return words
