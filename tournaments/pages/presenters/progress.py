"""What a template shows of a tournament's progress."""

from dataclasses import dataclass

from games.models import Match
from tournaments.history.loading import History


@dataclass(frozen=True)
class Progress:
    """How far a tournament has got.

    `done` and `due` count the matches of the round in view.
    """

    round: int
    rounds: int
    done: int
    due: int
    failed: int


def progress_of(history: History) -> Progress:
    legs = [leg for pairing in history.pairings_of(history.round_in_view) for leg in pairing.legs]
    return Progress(
        history.round_in_view,
        history.tournament.total_rounds or 0,
        sum(leg.is_finished for leg in legs),
        len(legs),
        sum(leg.status == Match.Status.FAILED for leg in legs),
    )
