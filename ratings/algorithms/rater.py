"""Rates one pool's matches, one after the other: a Kalman filter with Elo's face."""

from dataclasses import replace
from math import exp, log, pi, sqrt
from statistics import NormalDist

from ratings.algorithms.habits import Habits
from ratings.algorithms.results import USUAL_TARGET, Fields, Result, Side
from ratings.algorithms.strength import CENTRE, PEOPLE, Bond, Kind, Strength

ELO = log(10) / 400  # log odds per rating point
ODDS_PER_DEVIATION = 1.65  # of the normal curve that is closest to Elo's
LUCK = (ODDS_PER_DEVIATION / ELO) ** 2  # the variance of one match, in rating points
SUREST = 9.0  # log odds
DUPLICATE_WEIGHT = 2.0  # the luck of the cards cancels over the two legs
PAYBACK = 0.04  # the share of a newcomer's remaining handicap that each match returns
LEAST_GAIN = 0.1  # of the usual gain, however narrow the win
ROOT_TWO_PI = sqrt(2 * pi)

quantile = NormalDist().inv_cdf


class Rater:
    """`players` and `bonds` hold all that is known, and may be filled to resume a saved state."""

    def __init__(self, kind: Kind = PEOPLE, habits: Habits | None = None) -> None:
        self.kind = kind
        self.habits = habits or Habits()
        self.players: dict[int, Strength] = {}
        self.bonds: dict[Side, Bond] = {}

    def enter(self, player: int, *, at: float | None = None, pinned: bool = False) -> Strength:
        """Add a player, as a newcomer unless `at` gives a rating to start from."""
        strength = Strength(CENTRE if at is None else at, 0.0 if pinned else self.kind.newcomer)
        if at is None and self.kind.improves:
            strength.newness, strength.handicap = 1.0, self.habits.proven_handicap()
            strength.mean -= strength.handicap
        self.players[player] = strength
        return strength

    def pair(self, side: Side) -> Bond:
        """Add a partnership. A bot that partners itself is just that bot, with no term added."""
        bond = self.bonds[side] = Bond(0.0, 0.0 if side[0] == side[1] else self.kind.partnership)
        return bond

    def chance(self, side: Side, other: Side, day: float, target: int = USUAL_TARGET) -> float:
        """The chance that `side` beats `other`, as `rate` would state it. Changes nothing."""
        trial = Rater(self.kind, Habits.load(self.habits.dump()))
        trial.players = {n: replace(self.players[n]) for n in side + other if n in self.players}
        trial.bonds = {s: replace(self.bonds[s]) for s in (side, other) if s in self.bonds}
        return trial.rate(Result(day, side, other, target=target))

    def rate(self, result: Fields) -> float:
        """Learn from a match, and return the chance that its winners had beforehand.

        A long file spends its time here, so the sums are written out and calls are few.
        """
        day, winners, losers, margin, on_points, target, duplicate = result
        (a, b), (c, d), players = winners, losers, self.players
        kind, habits = self.kind, self.habits
        if a == b or c == d or a == c or a == d or b == c or b == d:  # noqa: SIM109
            return self._rate_repeated(Result(*result))
        try:
            p, q, r, s = players[a], players[b], players[c], players[d]
        except KeyError:
            p, q, r, s = (players.get(n) or self.enter(n) for n in winners + losers)
        ours = self.bonds.get(winners) or self.pair(winners)
        theirs = self.bonds.get(losers) or self.pair(losers)
        for each in p, q, r, s:
            if each.day < day:  # `Kind.widen`
                own = each.variance + kind.drift * (day - each.day)
                each.variance, each.day = own if own < kind.newcomer else kind.newcomer, day
        gap = (p.mean + q.mean - r.mean - s.mean) * 0.5 + ours.mean - theirs.mean
        variance = (p.variance + q.variance + r.variance + s.variance) * 0.25
        variance += ours.variance + theirs.variance
        # Both legs of a duplicate are judged by the ratings from before the first.
        if duplicate is not None and duplicate in habits.first_legs:
            first_winners, moved = habits.first_legs[duplicate]
            gap -= moved if first_winners == winners else -moved
        luck = LUCK if target == USUAL_TARGET else LUCK * USUAL_TARGET / target
        spread = sqrt(luck + variance)
        odds = ODDS_PER_DEVIATION * gap / spread
        if odds > SUREST or odds < -SUREST:
            odds = SUREST if odds > 0.0 else -SUREST
        chance = 1.0 / (1.0 + exp(-habits.slope * odds))

        # How much better the winners played is a normal variable, now known to be above zero.
        expected = 1.0 / (1.0 + exp(-odds))
        before = quantile(expected)
        surprise = exp(-0.5 * before * before) / (ROOT_TWO_PI * expected)
        lead = before + surprise
        learnt = surprise * lead
        if margin is not None:
            margins = habits.points if on_points else habits.scores
            unit = spread / sqrt(luck)  # Margins come in units of luck alone.
            shift, sharper = margins.read(margin, lead * unit, (1.0 - learnt) * unit * unit)
            shift, sharper = shift / unit, sharper / (unit * unit)
            if surprise < before:
                # A favourite's margin counts for less, so that a narrow win is still a gain.
                # Only cutting its losses off would push every favourite up.
                heed = 2.0 * surprise / lead
                shift, sharper = shift * heed, sharper * heed * (2.0 - heed)
            least = LEAST_GAIN * surprise
            surprise += shift
            if surprise < least:
                surprise = least
            learnt += sharper

        noise = variance + luck if duplicate is None else 2.0 * variance + luck / DUPLICATE_WEIGHT
        pull, precision = surprise * spread / noise, learnt / noise
        if duplicate is not None:
            if habits.first_legs.pop(duplicate, None):
                precision *= 2.0
            else:
                habits.first_legs[duplicate], precision = (winners, variance * pull), 0.0
        newness = (p.newness + q.newness - r.newness - s.newness) * 0.5
        habits.learn(odds, chance, newness, pull, precision)
        own = ours.variance
        ours.mean += own * pull
        ours.variance = own - own * own * precision
        ours.matches += 1
        own = theirs.variance
        theirs.mean -= own * pull
        theirs.variance = own - own * own * precision
        theirs.matches += 1
        pull, precision = 0.5 * pull, 0.25 * precision
        for each in p, q, r, s:
            if each is r:
                pull = -pull
            own, worn = each.variance, PAYBACK * each.newness
            each.mean += own * pull + worn * each.handicap
            each.variance = own - own * own * precision
            each.newness -= worn
            each.matches += 1
        return chance

    def _rate_repeated(self, result: Result) -> float:
        """Rates a match in which a bot holds several seats, through a stand-in for each seat."""
        day, winners, losers, *_ = result
        # A stand-in's number depends on its side alone, so that both legs of a duplicate agree.
        ours, theirs = ((0, 1), (2, 3)) if winners <= losers else ((2, 3), (0, 1))
        seats = dict(zip(ours + theirs, winners + losers, strict=True))
        table = Rater(self.kind, self.habits)
        table.bonds[ours] = self.bonds.get(winners) or self.pair(winners)
        table.bonds[theirs] = self.bonds.get(losers) or self.pair(losers)
        doubts = {}
        for seat, player in seats.items():
            real = self.players.get(player) or self.enter(player)
            real.variance, real.day = self.kind.widen(real.variance, day - real.day), day
            # Two seats of one side share one doubt, which is like having twice as much each. One
            # who is on both sides holds still: moving it could lower the winners' rating.
            both = player in winners and player in losers
            doubts[seat] = 0.0 if both else (winners + losers).count(player) * real.variance
            table.players[seat] = replace(real, variance=doubts[seat])
        chance = table.rate(result._replace(winners=ours, losers=theirs))
        for player, seat in {player: seat for seat, player in seats.items()}.items():
            stand_in = table.players[seat]
            variance = self.players[player].variance - doubts[seat] + stand_in.variance
            self.players[player] = replace(stand_in, variance=variance)
        return chance
