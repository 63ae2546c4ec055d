"""Tie-breaks, ranks and prizes, worked out as the manual words them and in exact fractions.

It shares no code with the ranking. `turns` gives each entry's rounds as `recount.Turn`s, in order.
"""

from fractions import Fraction
from math import floor

HALF = Fraction(1, 2)
MATCHES = ("played", "unopposed", "forfeited")
DIFFERENCES = ("victory_point_difference", "point_difference")


def mean(values):
    return Fraction(sum(values)) / len(values)


def places_by(keys):
    """Each entry's place: one more than the number of entries with a greater key."""
    return {pk: 1 + sum(key > own for key in keys.values()) for pk, own in keys.items()}


class Order:
    """Some entries, ranked on `merits` and then on the tournament's tie-breaks."""

    def __init__(self, tournament, turns, scores, merits):
        self.tournament, self.turns, self.scores = tournament, turns, scores
        self.is_swiss = tournament.format == "swiss"
        self.tiebreaks = {pk: {} for pk in merits}
        self.keys = {pk: (merit,) for pk, merit in merits.items()}
        for name in tournament.tiebreaks:
            if name in DIFFERENCES:
                self.keys = {pk: (*key, -self.missed(pk)) for pk, key in self.keys.items()}
            for pk, own in self.tiebreaks.items():
                own[name] = getattr(self, name)(pk)
            self.keys = {pk: (*key, self.tiebreaks[pk][name]) for pk, key in self.keys.items()}

    def missed(self, pk):
        turns = self.turns[pk]
        arrived = min((turn.round for turn in turns if turn.kind != "absent"), default=10**6)
        can_stay_away = self.tournament.format in ("swiss", "melee")
        away = [turn for turn in turns if turn.kind == "absent" and turn.round > arrived]
        lost = sum(turn.faults + (turn.kind == "forfeited") for turn in turns)
        return lost + len(away) * can_stay_away

    def wins(self, pk):
        return sum(turn.score for turn in self.turns[pk])

    def victory_point_difference(self, pk):
        return sum(turn.victory_point_difference for turn in self.turns[pk])

    def point_difference(self, pk):
        return sum(turn.point_difference for turn in self.turns[pk])

    def buchholz(self, pk):
        return sum(value for _, value in self.opposition(pk))

    def buchholz_cut1(self, pk):
        rounds = self.opposition(pk)
        chosen = [value for turn, value in rounds if turn.kind in ("absent", "forfeited")]
        return self.buchholz(pk) - min(chosen or [value for _, value in rounds] or [0])

    def sonneborn_berger(self, pk):
        return sum(turn.score * value for turn, value in self.opposition(pk))

    def opposition(self, pk):
        rounds, own = [], self.scores[pk]
        for turn in self.turns[pk]:
            if turn.kind in MATCHES and not self.is_swiss:
                rounds.append((turn, self.scores[turn.opponent]))
            elif turn.kind in MATCHES:
                theirs = self.adjusted(turn.opponent)
                rounds.append((turn, theirs if turn.kind == "played" else min(own, theirs)))
            elif self.is_swiss and turn.kind != "awaited":
                rounds.append((turn, min(own, HALF * len(self.turns[pk]))))
        return rounds

    def adjusted(self, pk):
        turns = self.turns[pk]
        last = max((t.round for t in turns if t.kind not in ("absent", "forfeited")), default=0)
        return self.scores[pk] + HALF * sum(t.kind == "absent" and t.round > last for t in turns)

    def head_to_head(self, pk):
        return self.below(pk, {other for other, key in self.keys.items() if key == self.keys[pk]})

    def below(self, pk, group):
        """How many of a level `group` their own matches put below this entry."""
        kinds, least, most = ("played",) if self.is_swiss else MATCHES, {}, {}
        for one in group:
            met = [
                [t.score for t in self.turns[one] if t.kind in kinds and t.opponent == other]
                for other in group - {one}
            ]
            least[one] = sum(mean(scores) for scores in met if scores)
            most[one] = least[one] + met.count([])
        if least == most:
            level = {one for one in group if least[one] == least[pk]}
            beaten = sum(score < least[pk] for score in least.values())
        else:
            level, beaten = set(group), 0
            for leader in sorted(group, key=least.get, reverse=True):
                if any(most[other] >= least[leader] for other in level - {leader}):
                    break
                level.remove(leader)
                if leader == pk:
                    return len(level)
        return beaten + (self.below(pk, level) if level != group else 0)


def prizes_won(prizes, ranks):
    """The money and the things of each winner. `ranks` holds only those who have played."""
    won = {}
    for pk, place in places_by({pk: -rank for pk, rank in ranks.items()}).items():
        level = list(ranks.values()).count(ranks[pk])
        pooled = prizes[place - 1 : place - 1 + level]
        cents = floor(100 * sum(Fraction(prize["amount"] or 0) for prize in pooled) / level)
        items = tuple(prize["item"] for prize in pooled if prize["item"])
        if cents or items:
            won[pk] = Fraction(cents, 100), items
    return won
