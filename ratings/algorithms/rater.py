"""Rates one club's matches, one after the other, with a Kalman filter on Elo's scale."""

from dataclasses import replace
from math import copysign, exp, pi, sqrt
from statistics import NormalDist

from ratings.algorithms.habits import Habits, Margins
from ratings.algorithms.results import USUAL_TARGET, Fields, Result, Side
from ratings.algorithms.strength import CENTRE, ELO, NEWCOMER, PARTNERSHIP, Bond, Strength, widen

ODDS_PER_DEVIATION = 1.65  # of the normal curve that is closest to Elo's
LUCK = (ODDS_PER_DEVIATION / ELO) ** 2  # the variance of one match, in rating points
SUREST = 9.0  # log odds
PAYBACK = 0.04  # the share of a newcomer's remaining handicap that each match returns
LEAST_GAIN = 0.1  # of the usual gain, however narrow the win
ROOT_TWO_PI = sqrt(2 * pi)

quantile = NormalDist().inv_cdf


class Rater:
    """Keeps a strength for each player and partnership, and updates them match by match.

    To resume from a saved state, pass its `habits` and fill `players` and `bonds`.
    """

    def __init__(self, habits: Habits | None = None) -> None:
        self.habits = habits or Habits()
        self.players: dict[int, Strength] = {}
        self.bonds: dict[Side, Bond] = {}

    def enter(self, player: int) -> Strength:
        """Add a newcomer."""
        handicap = self.habits.proven_handicap()
        strength = Strength(CENTRE - handicap, NEWCOMER, newness=1.0, handicap=handicap)
        self.players[player] = strength
        return strength

    def pair(self, side: Side) -> Bond:
        """Add a partnership. A player who is named for both seats has no term added."""
        bond = self.bonds[side] = Bond(0.0, 0.0 if side[0] == side[1] else PARTNERSHIP)
        return bond

    def chance(self, side: Side, other: Side, day: float, target: float = USUAL_TARGET) -> float:
        """The chance that `side` beats `other`, as `rate` would state it. Changes nothing."""
        trial = Rater(Habits.load(self.habits.dump()))
        trial.players = {n: replace(self.players[n]) for n in side + other if n in self.players}
        trial.bonds = {s: replace(self.bonds[s]) for s in (side, other) if s in self.bonds}
        return trial.rate(Result(day, side, other, target=target))

    def rate(self, result: Fields, drawn: bool = False) -> float:
        """Learn from a match, and return the chance that its winners had beforehand.

        If it was `drawn`, either side may be given as the winners.
        """
        day, winners, losers, margin, on_points, target = result
        habits = self.habits
        seats = self._seat(winners + losers, day)
        ours = self.bonds.get(winners) or self.pair(winners)
        theirs = self.bonds.get(losers) or self.pair(losers)

        gap, variance, newness = _compare(seats, ours, theirs)
        luck = LUCK * USUAL_TARGET / target
        spread = sqrt(luck + variance)
        odds = _log_odds(gap, spread)
        chance = 1.0 / (1.0 + exp(-habits.slope * odds))

        lead, surprise, learnt = _read_draw(odds) if drawn else _read_win(odds)
        if margin is not None and not drawn:
            margins = habits.points if on_points else habits.scores
            unit = spread / sqrt(luck)
            surprise, learnt = _read_margin(margins, margin, unit, lead, surprise, learnt)

        noise = variance + luck
        pull, precision = surprise * spread / noise, learnt / noise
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
                player.variance = widen(player.variance, day - player.day)
                player.day = day
            seats.append(player)
        return seats


def _compare(seats: list[Strength], ours: Bond, theirs: Bond) -> tuple[float, float, float]:
    """The winners' rating less the losers', its variance, and how much newer the winners are."""
    p, q, r, s = seats
    gap = (p.mean + q.mean - r.mean - s.mean) * 0.5 + ours.mean - theirs.mean
    variance = p.variance if p is q else (p.variance + q.variance) * 0.25
    variance += r.variance if r is s else (r.variance + s.variance) * 0.25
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
    players: tuple[Strength, ...] = (one,)
    if other is not one:
        # Each is half of the side.
        players, pull, precision = (one, other), 0.5 * pull, 0.25 * precision
    for player in players:
        paid_back = PAYBACK * player.newness
        player.mean += player.variance * pull + paid_back * player.handicap
        player.variance -= player.variance * player.variance * precision
        player.newness -= paid_back
        player.matches += 1
