"""The prize list and the table of clubs, as templates show them."""

from dataclasses import dataclass

from tournaments.desk.outcome import affiliation_standings, award_in_words, awards_of, prizes_of
from tournaments.display.rounds import Shown
from tournaments.formats.columns import figure
from tournaments.history.loading import History
from tournaments.ranking.prizes import Award


@dataclass(frozen=True)
class PrizeLine:
    """A line of the prize list. `entry` is None before anyone has played."""

    rank: int
    entry: Shown | None
    prize: str


@dataclass(frozen=True)
class ClubLine:
    rank: int
    name: str
    total: str
    counted: list[Shown]


def prize_list(history: History, shown: dict[int, Shown]) -> list[PrizeLine]:
    tournament = history.tournament
    if not tournament.prizes:
        return []
    if awards := awards_of(history):
        return [
            PrizeLine(won.rank, shown[pk], award_in_words(won, tournament))
            for won in awards
            for pk in won.entries
        ]
    offered = (
        Award(rank, (), prize.amount, (prize.item,))
        for rank, prize in enumerate(prizes_of(tournament), 1)
        if prize.amount or prize.item
    )
    return [PrizeLine(one.rank, None, award_in_words(one, tournament)) for one in offered]


def club_table(history: History, shown: dict[int, Shown]) -> list[ClubLine]:
    return [
        ClubLine(row.rank, row.name, figure(row.total), [shown[pk] for pk in row.counted])
        for row in affiliation_standings(history)
    ]
