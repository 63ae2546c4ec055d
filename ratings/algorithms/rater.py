"""Rates one pool's matches, one after the other, with a Kalman filter on Elo's scale."""

from dataclasses import replace
from math import copysign, exp, pi, sqrt
from statistics import NormalDist

from ratings.algorithms.estimate import ELO
from ratings.algorithms.habits import Habits
from ratings.algorithms.margins import Margins
from ratings.algorithms.results import USUAL_TARGET, Fields, Result, Side
from ratings.algorithms.strength import CENTRE, PEOPLE, Bond, Kind, Strength

ODDS_PER_DEVIATION = 1.65  # of the normal curve that is closest to Elo's
LUCK = (ODDS_PER_DEVIATION / ELO) ** 2  # the variance of one match, in rating points
SUREST = 9.0  # log odds
DUPLICATE_WEIGHT = 2.0  # the luck of the cards cancels over the two legs
PAYBACK = 0.04  # the share of a newcomer's remaining handicap that each match returns
LEAST_GAIN = 0.1  # of the usual gain, however narrow the win
ROOT_TWO_PI = sqrt(2 * pi)

quantile = NormalDist().inv_cdf


class Rater:
    """Keeps a strength for each player and partnership, and updates them match by match.

    To resume from a saved state, pass its `habits` and fill `players` and `bonds`.
    """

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

    def chance(self, side: Side, other: Side, day: float, target: float = USUAL_TARGET) -> float:
        """The chance that `side` beats `other`, as `rate` would state it. Changes nothing."""
        trial = Rater(self.kind, Habits.load(self.habits.dump()))
        trial.players = {n: replace(self.players[n]) for n in side + other if n in self.players}
        trial.bonds = {s: replace(self.bonds[s]) for s in (side, other) if s in self.bonds}
        return trial.rate(Result(day, side, other, target=target))

    def rate(self, result: Fields, drawn: bool = False) -> float:
        """Learn from a match, and return the chance that its winners had beforehand.

        If people have `drawn` it, either side may be given as the winners.
        """
        day, winners, losers, margin, on_points, target, duplicate = result
        numbers = winners + losers
        if len(set(numbers)) < 4:
            return self._rate_repeated(Result(*result))
        habits = self.habits
        seats = self._seat(numbers, day)
        ours = self.bonds.get(winners) or self.pair(winners)
        theirs = self.bonds.get(losers) or self.pair(losers)

        gap, variance, newness = _compare(seats, ours, theirs)
        if duplicate is not None:
            gap -= self._moved_by_first_leg(duplicate, winners)
        luck = LUCK * USUAL_TARGET / target
        spread = sqrt(luck + variance)
        odds = _log_odds(gap, spread)
        chance = 1.0 / (1.0 + exp(-habits.slope * odds))

        lead, surprise, learnt = _read_draw(odds) if drawn else _read_win(odds)
        if margin is not None and not drawn:
            margins = habits.points if on_points else habits.scores
            unit = spread / sqrt(luck)
            surprise, learnt = _read_margin(margins, margin, unit, lead, surprise, learnt)

        noise = variance + luck if duplicate is None else 2.0 * variance + luck / DUPLICATE_WEIGHT
        pull, precision = surprise * spread / noise, learnt / noise
        if duplicate is not None:
            precision *= self._count_leg(duplicate, winners, variance * pull)
        habits.learn(0.0 if drawn else odds, chance, newness, pull, precision)
        _move_side(seats[0], seats[1], ours, pull, precision)
        _move_side(seats[2], seats[3], theirs, -pull, precision)
        return chance

    def _seat(self, numbers: tuple[int, ...], day: float) -> list[Strength]:
        """Find or add these players, and widen their variances for the time since they played."""
        seats = []
        for number in numbers:
            player = self.players.get(number) or self.enter(number)
            if player.day < day:
                player.variance = self.kind.widen(player.variance, day - player.day)
                player.day = day
            seats.append(player)
        return seats

    def _moved_by_first_leg(self, duplicate: int, winners: Side) -> float:
        """How far a duplicate's first leg moved the gap, so that the second can leave that out."""
        if duplicate not in self.habits.first_legs:
            return 0.0
        first_winners, moved = self.habits.first_legs[duplicate]
        return moved if first_winners == winners else -moved

    def _count_leg(self, duplicate: int, winners: Side, moved: float) -> float:
        """How many legs narrow the variances now: none at a duplicate's first, both at its last."""
        if self.habits.first_legs.pop(duplicate, None):
            return 2.0
        self.habits.first_legs[duplicate] = winners, moved
        return 0.0

    def _rate_repeated(self, result: Result) -> float:
        """Rate a match in which a bot holds several seats, by giving each seat a stand-in."""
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
            # A bot in both seats of a side has the same error in each, which counts like two
            # separate errors of twice the variance. A bot that is on both sides is not moved,
            # since moving it could lower the winners' rating.
            both = player in winners and player in losers
            doubts[seat] = 0.0 if both else (winners + losers).count(player) * real.variance
            table.players[seat] = replace(real, variance=doubts[seat])
        chance = table.rate(result._replace(winners=ours, losers=theirs))
        for player, seat in {player: seat for seat, player in seats.items()}.items():
            stand_in = table.players[seat]
            variance = self.players[player].variance - doubts[seat] + stand_in.variance
            self.players[player] = replace(stand_in, variance=variance)
        return chance


def _compare(seats: list[Strength], ours: Bond, theirs: Bond) -> tuple[float, float, float]:
    """The winners' rating less the losers', its variance, and how much newer the winners are."""
    p, q, r, s = seats
    gap = (p.mean + q.mean - r.mean - s.mean) * 0.5 + ours.mean - theirs.mean
    variance = (p.variance + q.variance + r.variance + s.variance) * 0.25
    variance += ours.variance + theirs.variance
    return gap, variance, (p.newness + q.newness - r.newness - s.newness) * 0.5


def _log_odds(gap: float, spread: float) -> float:
    """The log odds of a side that is rated `gap` higher, kept short of certainty."""
    odds = ODDS_PER_DEVIATION * gap / spread
    return odds if -SUREST < odds < SUREST else copysign(SUREST, odds)


def _read_win(odds: float) -> tuple[float, float, float]:
    """What a win says about the lead, which is how much better the winners played.

    The lead is a normal variable of variance 1, now known to be above zero. Returns its new mean,
    how far that mean has moved (the surprise), and how much of its variance has gone.
    """
    expected = 1.0 / (1.0 + exp(-odds))
    before = quantile(expected)
    surprise = exp(-0.5 * before * before) / (ROOT_TWO_PI * expected)
    lead = before + surprise
    return lead, surprise, surprise * lead


def _read_draw(odds: float) -> tuple[float, float, float]:
    """What a draw says about the lead, which it shows to have been exactly zero."""
    return 0.0, -quantile(1.0 / (1.0 + exp(-odds))), 1.0


def _read_margin(
    margins: Margins, margin: float, unit: float, lead: float, surprise: float, learnt: float
) -> tuple[float, float]:
    """Add what the margin says to the `surprise` and the variance `learnt` from the win alone.

    `margins` measures leads in units of luck alone, and one of our units is `unit` of those.
    """
    shift, sharper = margins.read(margin, lead * unit, (1.0 - learnt) * unit * unit)
    shift, sharper = shift / unit, sharper / (unit * unit)
    heed = 2.0 * surprise / lead
    if heed < 1.0:
        # A favourite's margin counts for less, so that its narrow win is still a gain. Wide wins
        # are discounted too, since discounting only the narrow ones would push favourites up.
        shift, sharper = shift * heed, sharper * heed * (2.0 - heed)
    moved, least = surprise + shift, LEAST_GAIN * surprise
    return moved if moved > least else least, learnt + sharper


def _move_side(one: Strength, other: Strength, bond: Bond, pull: float, precision: float) -> None:
    """Move each term of a side in proportion to its variance, and narrow that variance."""
    bond.mean += bond.variance * pull
    bond.variance -= bond.variance * bond.variance * precision
    bond.matches += 1
    # A player is half of the side.
    pull, precision = 0.5 * pull, 0.25 * precision
    for player in one, other:
        paid_back = PAYBACK * player.newness
        player.mean += player.variance * pull + paid_back * player.handicap
        player.variance -= player.variance * player.variance * precision
        player.newness -= paid_back
        player.matches += 1
