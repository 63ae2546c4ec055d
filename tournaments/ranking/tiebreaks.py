"""The tie-breaks that are a sum over an entry's rounds, and which ones suit each format."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tournaments.ranking.outcomes import MATCHES, Line, OutcomeKind
from tournaments.ranking.scoring import RankedOn

BUCHHOLZ = "buchholz"
BUCHHOLZ_CUT1 = "buchholz_cut1"
SONNEBORN_BERGER = "sonneborn_berger"
HEAD_TO_HEAD = "head_to_head"
VICTORY_POINT_DIFFERENCE = "victory_point_difference"
POINT_DIFFERENCE = "point_difference"
WINS = "wins"

DIFFERENCES = (VICTORY_POINT_DIFFERENCE, POINT_DIFFERENCE)
TIEBREAKS = (BUCHHOLZ, BUCHHOLZ_CUT1, SONNEBORN_BERGER, HEAD_TO_HEAD, *DIFFERENCES)
# Wins are a tie-break only where something else ranks.
EVERY_TIEBREAK = (WINS, *TIEBREAKS)

# The usual orders. Where all meet all, Buchholz only mirrors the entry's own score.
BY_OPPOSITION = (BUCHHOLZ, SONNEBORN_BERGER, *DIFFERENCES)
AMONG_EQUALS = (HEAD_TO_HEAD, *DIFFERENCES, SONNEBORN_BERGER)


def suited(names: Sequence[str], *, fixed_length: bool, ranked_on: str) -> tuple[str, ...]:
    """A format's tie-breaks, fitted to the length of its matches and to what ranks it."""
    kept = [name for name in names if not (fixed_length and name == VICTORY_POINT_DIFFERENCE)]
    return tuple(kept) if ranked_on == RankedOn.WINS or not kept else (WINS, *kept)


class Term(NamedTuple):
    """What one round adds to a tie-break. `counted` is false for the round that Cut 1 drops."""

    line: Line
    value: float
    counted: bool = True


class Sums:
    """Works out the terms of each tie-break. A Swiss follows FIDE's rules of March 2026."""

    def __init__(
        self, lines: Mapping[int, Sequence[Line]], scores: Mapping[int, float], *, swiss: bool
    ) -> None:
        self._lines, self._scores, self._swiss = lines, scores, swiss

    def terms(self, name: str, entry: int) -> tuple[Term, ...]:
        if name == WINS:
            lines = self._lines[entry]
            return tuple(Term(x, x.score) for x in lines if x.kind is not OutcomeKind.PENDING)
        if name in DIFFERENCES:
            margins = ((line, getattr(line, name)) for line in self._lines[entry])
            return tuple(Term(line, margin) for line, margin in margins if margin is not None)
        terms = self._opposition[entry]
        if name == SONNEBORN_BERGER:
            return tuple(Term(term.line, term.value * term.line.score) for term in terms)
        if name == BUCHHOLZ_CUT1 and terms:
            voluntary = [term for term in terms if _is_voluntary(term.line)]
            cut = min(voluntary or terms, key=lambda term: term.value)
            return tuple(Term(term.line, term.value, term is not cut) for term in terms)
        return terms

    @cached_property
    def _opposition(self) -> dict[int, tuple[Term, ...]]:
        """The strength of each entry's opposition, round by round."""
        if not self._swiss:
            return {
                entry: tuple(
                    Term(x, self._scores[x.opponents[0]]) for x in lines if x.kind in MATCHES
                )
                for entry, lines in self._lines.items()
            }
        adjusted = {
            entry: adjusted_score(self._scores[entry], lines)
            for entry, lines in self._lines.items()
        }

        def value(entry: int, line: Line) -> float:
            if line.kind is OutcomeKind.PLAYED:
                return adjusted[line.opponents[0]]
            if line.kind in MATCHES:
                return min(self._scores[entry], adjusted[line.opponents[0]])
            return min(self._scores[entry], len(self._lines[entry]) / 2)

        return {
            entry: tuple(
                Term(x, value(entry, x)) for x in lines if x.kind is not OutcomeKind.PENDING
            )
            for entry, lines in self._lines.items()
        }


def adjusted_score(score: float, lines: Sequence[Line]) -> float:
    """An entry's score as its opponents count it: rounds missed at the end are worth a half."""
    for line in reversed(lines):
        if not _is_voluntary(line):
            break
        if line.kind is OutcomeKind.ABSENT:
            score += 0.5
    return score


def _is_voluntary(line: Line) -> bool:
    if line.kind is OutcomeKind.FORFEIT:
        return not line.score
    return line.kind in (OutcomeKind.ABSENT, OutcomeKind.HALF_BYE, OutcomeKind.DOUBLE_FORFEIT)
