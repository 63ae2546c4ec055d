from dataclasses import dataclass

from games.models import Match
from tournaments.history.loading import History


@dataclass(frozen=True)
class Progress:
    """`done` and `due` count the last round's matches."""

    round: int
    rounds: int
    done: int
    due: int
    failed: int


def progress_of(history: History) -> Progress:
    legs = [leg for pairing in history.pairings_of(history.last_round) for leg in pairing.legs]
    return Progress(
        history.last_round,
        history.tournament.total_rounds or 0,
        sum(leg.is_finished for leg in legs),
        len(legs),
        sum(leg.status == Match.Status.FAILED for leg in legs),
    )
