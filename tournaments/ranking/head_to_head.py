"""Ordering level entries by their matches against each other."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from tournaments.ranking.outcomes import MATCHES, Line, OutcomeKind


def meetings(lines: Sequence[Line], group: Collection[int], *, swiss: bool) -> list[Line]:
    """An entry's matches against `group`. A forfeit is a match only where all meet all."""
    kinds = {OutcomeKind.PLAYED} if swiss else MATCHES
    return [line for line in lines if line.kind in kinds and line.opponents[0] in group]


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
