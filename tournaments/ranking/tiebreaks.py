"""The tie-breaks: sums over an entry's rounds, and the matches between level entries."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby, takewhile
from operator import itemgetter

from tournaments.ranking.scoring import MATCHES, Line, OutcomeKind, RankedOn

BUCHHOLZ = "buchholz"
BUCHHOLZ_CUT1 = "buchholz_cut1"
SONNEBORN_BERGER = "sonneborn_berger"
HEAD_TO_HEAD = "head_to_head"
VICTORY_POINT_DIFFERENCE = "victory_point_difference"
POINT_DIFFERENCE = "point_difference"
WINS = "wins"
# Not a tie-break to choose: it comes before the differences, which a forfeit does not lower.
MISSED = "missed"

DIFFERENCES = (VICTORY_POINT_DIFFERENCE, POINT_DIFFERENCE)
TIEBREAKS = (BUCHHOLZ, BUCHHOLZ_CUT1, SONNEBORN_BERGER, HEAD_TO_HEAD, *DIFFERENCES)
# Wins are a tie-break only where something else ranks.
EVERY_TIEBREAK = (WINS, *TIEBREAKS)

# The usual orders. Where all meet all, Buchholz only mirrors the entry's own score.
BY_OPPOSITION = (BUCHHOLZ, SONNEBORN_BERGER, *DIFFERENCES)
AMONG_EQUALS = (HEAD_TO_HEAD, *DIFFERENCES, SONNEBORN_BERGER)

_STAYED_AWAY = frozenset({OutcomeKind.ABSENT, OutcomeKind.HALF_BYE, OutcomeKind.DOUBLE_FORFEIT})


def suited(names: Sequence[str], *, fixed_length: bool, ranked_on: str) -> tuple[str, ...]:
    """A format's tie-breaks, fitted to the length of its matches and to what ranks it."""
    kept = [name for name in names if not (fixed_length and name == VICTORY_POINT_DIFFERENCE)]
    return tuple(kept) if ranked_on == RankedOn.WINS or not kept else (WINS, *kept)


# What one round adds to a tie-break, and whether it counts, as all do but the one that Cut 1 drops.
# It has no names, since a table makes thousands and a named tuple takes ten times as long.
Term = tuple[Line, float, bool]


class Sums:
    """Works out the terms of each tie-break.

    A Swiss follows FIDE's rules of March 2026, except where an opponent's absence would cost
    places. A win by forfeit counts as a played one, which FIDE caps at the winner's own score.
    The match that an entry forfeits in leaving counts a half like those after it, and not 0.
    """

    def __init__(
        self, lines: Mapping[int, Sequence[Line]], scores: Mapping[int, float], *, swiss: bool
    ) -> None:
        self._lines, self._scores, self._swiss = lines, scores, swiss

    def terms(self, name: str, entry: int) -> list[Term]:
        lines = self._lines[entry]
        if name == WINS:
            return [(x, x.score, True) for x in lines if x.kind is not OutcomeKind.PENDING]
        if name in DIFFERENCES:
            return [(x, margin, True) for x in lines if (margin := getattr(x, name)) is not None]
        terms = self._opposition[entry]
        if name == SONNEBORN_BERGER:
            return [(line, value * line.score, True) for line, value, _ in terms]
        if name == BUCHHOLZ_CUT1 and terms:
            voluntary = [(line, value, True) for line, value, _ in terms if _is_voluntary(line)]
            cut, *_ = min(voluntary or terms, key=itemgetter(1))
            return [(line, value, line is not cut) for line, value, _ in terms]
        return terms

    @cached_property
    def _opposition(self) -> dict[int, list[Term]]:
        """The strength of each entry's opposition, round by round."""
        if not self._swiss:
            return {
                entry: [(x, self._scores[x.opponents[0]], True) for x in lines if x.kind in MATCHES]
                for entry, lines in self._lines.items()
            }
        gone = {entry: _rounds_gone(lines) for entry, lines in self._lines.items()}
        worth = {entry: self._scores[entry] + len(gone[entry]) / 2 for entry in gone}

        def unplayed(entry: int, line: Line) -> float:
            if line.kind not in MATCHES:
                return min(self._scores[entry], len(self._lines[entry]) / 2)
            opponent = line.opponents[0]
            # The match between the two is not made up for, or a forfeit would be worth more.
            made_up = len(gone[opponent]) - (line.round in gone[opponent])
            theirs = self._scores[opponent] + made_up / 2
            return min(self._scores[entry], theirs) if _is_voluntary(line) else theirs

        played, pending = OutcomeKind.PLAYED, OutcomeKind.PENDING
        return {
            entry: [
                (x, worth[x.opponents[0]] if x.kind is played else unplayed(entry, x), True)
                for x in lines
                if x.kind is not pending
            ]
            for entry, lines in self._lines.items()
        }


def _rounds_gone(lines: Sequence[Line]) -> set[int]:
    """The rounds that an entry missed or forfeited at the end. Its opponents count each a half."""
    return {line.round for line in takewhile(_is_voluntary, reversed(lines)) if not line.score}


def _is_voluntary(line: Line) -> bool:
    return line.kind in _STAYED_AWAY or (not line.score and line.kind is OutcomeKind.FORFEIT)


def meetings(lines: Sequence[Line], group: Collection[int]) -> list[Line]:
    """An entry's matches against `group`, forfeits included."""
    return [line for line in lines if line.kind in MATCHES and line.opponents[0] in group]


def split(group: Sequence[int], met: Mapping[int, Sequence[Line]]) -> list[list[int]]:
    """Split level entries into smaller groups, best first, and again within each of those.

    If some have not met, an entry is put first only when no result of the missing matches could
    catch it. The next place is taken from the same table in the same way, and only those that are
    left get a table of their own (article 6.3 of FIDE's C.07). Two entries that met more than
    once count the average of those matches.
    """
    members = set(group)
    score: dict[int, Fraction] = {}
    missing: dict[int, int] = {}
    for entry in group:
        against: dict[int, list[float]] = defaultdict(list)
        for line in met[entry]:
            if line.opponents[0] in members:
                against[line.opponents[0]].append(line.score)
        score[entry] = sum((Fraction(sum(s)) / len(s) for s in against.values()), Fraction())
        missing[entry] = len(group) - 1 - len(against)
    order = sorted(group, key=score.__getitem__, reverse=True)
    if not any(missing.values()):
        parts = [list(level) for _, level in groupby(order, key=score.__getitem__)]
    else:
        parts = []
        while len(order) > 1 and all(score[order[0]] > score[e] + missing[e] for e in order[1:]):
            parts.append([order.pop(0)])
        left = set(order)
        parts.append([entry for entry in group if entry in left])
    if len(parts) == 1:
        return parts
    return [smaller for part in parts for smaller in split(part, met)]
