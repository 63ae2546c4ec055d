"""One entry's evening: its rounds, and how its tie-breaks add up."""

from dataclasses import dataclass

from tournaments.history.field import round_percentages
from tournaments.history.labels import TIEBREAK_MEANINGS, TIEBREAK_NAMES, UNPLAYED_NAMES
from tournaments.history.loading import History
from tournaments.history.standings import overall_standings, pool_standings
from tournaments.pages.presenters.figures import figure
from tournaments.pages.presenters.names import Shown
from tournaments.pages.presenters.rounds import table_row
from tournaments.pages.presenters.standings import adjustments_in_words
from tournaments.ranking.standings import Row


@dataclass(frozen=True)
class EntryRound:
    number: int
    table: int | None
    partners: list[Shown]
    opponents: list[Shown]
    result: str
    url: str
    score: str


@dataclass(frozen=True)
class TiebreakSum:
    """How one tie-break adds up for an entry.

    `terms` holds a round, its value, and whether that counts.
    """

    name: str
    meaning: str
    value: str
    terms: list[tuple[int, str, bool]]
    placed: bool


@dataclass(frozen=True)
class EntryStory:
    rank: int
    pool_rank: int | None
    score: str
    rounds: list[EntryRound]
    tiebreaks: list[TiebreakSum]
    adjustments: list[str]


def entry_story(history: History, shown: dict[int, Shown], entry: int) -> EntryStory:
    row = next(row for row in overall_standings(history) if row.entry == entry)
    pool = pool_standings(history).get(history.entries[entry].pool or 0, [])
    in_pool = next((row for row in pool if row.entry == entry), None)
    own = {pairing.round: pairing for pairing in history.pairings if entry in pairing.entries}
    rounds = []
    for line in row.lines:
        result, table, url, partners = str(UNPLAYED_NAMES.get(line.kind, "")), None, "", []
        pairing = own.get(line.round)
        if pairing and pairing.has_both_sides and entry not in history.without_partner(pairing):
            seen, sits_ns = table_row(history, shown, pairing), entry in pairing.ns
            score = seen.score and (seen.score if sits_ns else seen.score[::-1])
            result = "–".join(map(str, score)) if score else seen.note or result
            if score and seen.note:
                result = f"{result} ({seen.note})"
            table, url = pairing.table, seen.url
            partners = [mate for mate in (seen.ns if sits_ns else seen.ew) if mate.id != entry]
        opponents = [shown[pk] for pk in line.opponents]
        earned = figure(line.points if history.tournament.is_ranked_on_points else line.score)
        if history.tournament.is_ranked_on_field:
            percentage = history.once(round_percentages).get((line.round, entry))
            earned = "" if percentage is None else figure(percentage)
        rounds.append(EntryRound(line.round, table, partners, opponents, result, url, earned))
    pool_rank = in_pool.rank if in_pool else None
    sums, adjustments = _sums(in_pool or row), adjustments_in_words(history.entries[entry])
    return EntryStory(row.rank, pool_rank, figure(row.merit), rounds, sums, adjustments)


def _sums(row: Row) -> list[TiebreakSum]:
    return [
        TiebreakSum(
            str(TIEBREAK_NAMES[name]),
            str(TIEBREAK_MEANINGS[name]),
            figure(value, name),
            [(term.line.round, figure(term.value, name), term.counted) for term in row.terms[name]],
            name == row.placed_by,
        )
        for name, value in row.tiebreaks.items()
    ]
