"""The fit, in three steps: strengths from margins, a correction from wins, and the scale's zero."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from ratings.algorithms.joint.terms import Floats, Terms, groups_of, set_levels
from ratings.algorithms.results import USUAL_TARGET, Played, Sample, Side, samples_of
from ratings.algorithms.strength import ELO, PARTNERSHIP, Estimate, chance_of_winning

DRAWS = 4000  # from which the chances of being first are counted

# Deviations that are assumed before any match.
FIELD_SPREAD = 500.0  # of a player from the others: wide, so that it pulls no group together
STYLE_SPREAD = 15.0  # of a player's strength from what its margins suggest
FORFEIT_SPREAD = 500.0  # the same, for each unit of variance in whether it forfeits
SLOPE_SPREAD = 0.08  # of the true worth of a point from `ELO_PER_POINT`, as a share of it

UNEXPLAINED = 0.55  # the share of the luck in who wins that the margin does not explain
USUAL_LUCK_SAMPLES = 20  # how many samples the belief in the usual luck counts for

LONGEST_STEP = 250.0
CLOSE_ENOUGH = 0.05
MOST_STEPS = 30


@dataclass(frozen=True, eq=False)
class JointFit:
    """The strengths that a fit gives, with their errors.

    Asking about a player that the fit was not told of raises `KeyError`.
    """

    terms: Terms
    means: Floats
    covariance: Floats
    adrift: frozenset[int]
    """The players whom no chain of matches links to the anchor, or else to the largest group."""

    def strength(self, side: Side) -> Estimate:
        (mean,), ((variance,),) = self.strengths([side])
        return Estimate(float(mean), sqrt(max(variance, 0.0)))

    def difference(self, side: Side, other: Side) -> Estimate:
        """How much stronger `side` is. The error that the two share cancels."""
        means, covariance = self.strengths([side, other])
        variance = covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1]
        return Estimate(float(means[0] - means[1]), sqrt(max(variance, 0.0)))

    def chance(self, side: Side, other: Side, target: int = USUAL_TARGET) -> float:
        """The chance that `side` wins one match against `other`."""
        return chance_of_winning(self.difference(side, other), target)

    def chances_of_first(self, sides: Sequence[Side]) -> list[float]:
        """For each of these sides, the chance that it is the strongest of them."""
        if not sides:
            return []
        means, covariance = self.strengths(sides)
        root = np.linalg.cholesky(covariance + 1e-3 * np.eye(len(sides)))
        # A fixed seed, so that the same results always give the same figures.
        draws = np.random.default_rng(0).standard_normal((DRAWS, len(sides)))
        firsts = (means + draws @ root.T).argmax(axis=1)
        return [float(count) / DRAWS for count in np.bincount(firsts, minlength=len(sides))]

    def strengths(self, sides: Sequence[Side]) -> tuple[Floats, Floats]:
        """The strengths of these sides, and the covariance of their errors."""
        sums = self.terms.sums(sides)
        covariance = sums.covariance(self.covariance)
        for row, side in enumerate(sides):
            if side[0] != side[1] and side not in self.terms.partnerships:
                covariance[row] += PARTNERSHIP * np.array([side == each for each in sides])
        return sums.of(self.means), covariance


def fit_jointly(
    matches: Iterable[Played],
    anchor: int | None = None,
    players: Iterable[int] = (),
    *,
    margins_only: bool = False,
) -> JointFit:
    """Estimate every player's strength from these matches, whose order does not matter.

    The `anchor` is rated exactly 1500. Without one, the players average 1500. `players` adds
    those who may have no match yet, so that they too can be asked about.

    `margins_only` leaves out the correction from wins. The errors that remain are those that a
    few more matches would narrow, which is what choosing the next match needs.
    """
    samples = list(samples_of(matches))
    sides = [side for sample in samples for side in (sample.first, sample.second)]
    terms = Terms(sides, [*players] if anchor is None else [*players, anchor])
    evidence = Evidence(samples, terms)
    means, covariance = _from_margins(evidence, terms)
    if not margins_only:
        means, covariance = _corrected_by_wins(evidence, means, covariance)

    groups = groups_of(terms, {sample.first + sample.second for sample in samples})
    place_of_anchor = None if anchor is None else terms.players[anchor]
    placed = set_levels(means, covariance, groups, place_of_anchor, evidence.margins_known())
    adrift = frozenset(player for player, place in terms.players.items() if not placed[place])
    return JointFit(terms, means, covariance, adrift)


class Evidence:
    """The samples, as arrays."""

    def __init__(self, samples: Sequence[Sample], terms: Terms) -> None:
        self.firsts = terms.sums([sample.first for sample in samples])
        self.seconds = terms.sums([sample.second for sample in samples])
        self.gaps = self.firsts.minus(self.seconds)
        numbers = np.array([sample[2:] for sample in samples], float).reshape(-1, 6)
        self.legs, self.wins, self.margins, self.precisions, targets, self.forfeits = numbers.T
        self.has_margin = self.precisions > 0
        # A longer match leaves less to luck, so the same gap gives longer odds.
        self.odds_per_elo = ELO * np.sqrt(targets / USUAL_TARGET)

    def chances(self, gaps: Floats) -> Floats:
        """The first sides' chances of winning a leg, if they are stronger by these gaps."""
        chances: Floats = 0.5 + 0.5 * np.tanh(gaps * self.odds_per_elo / 2)
        return chances

    def margins_known(self) -> Floats:
        """For each unknown, the precision of all the margins in which it had a share."""
        return self.firsts.gather(self.precisions) + self.seconds.gather(self.precisions)

    def forfeit_shares(self) -> Floats:
        """For each unknown, the share of its matches that its side forfeited."""
        forfeited = self.firsts.gather(self.forfeits * (1 - self.wins))
        forfeited += self.seconds.gather(self.forfeits * self.wins)
        played = self.firsts.gather(self.legs) + self.seconds.gather(self.legs)
        return forfeited / np.maximum(played, 1)


def _from_margins(evidence: Evidence, terms: Terms) -> tuple[Floats, Floats]:
    """Weighted least squares on the margins. A result with no margin counts as a win or a loss."""
    prior = np.full(terms.size, 1 / PARTNERSHIP)
    prior[: len(terms.players)] = 1 / FIELD_SPREAD**2
    bare = ~evidence.has_margin * evidence.odds_per_elo
    means, excess = np.zeros(terms.size), 1.0
    for number in range(MOST_STEPS):
        gaps = evidence.gaps.of(means)
        if number:
            excess = _excess_luck(evidence, gaps, terms.size)
        chances, precisions = evidence.chances(gaps), evidence.precisions / excess
        pulls = precisions * (evidence.margins - gaps) + bare * (evidence.wins - chances)
        precisions += bare**2 * chances * (1 - chances)
        information = evidence.gaps.information(precisions) + np.diag(prior)
        step = _solve(information, evidence.gaps.gather(pulls) - prior * means)
        means += _shortened(step) if number else step
        if number and _length(step) < CLOSE_ENOUGH:
            break
    return means, np.linalg.inv(information).astype(float, copy=False)


def _excess_luck(evidence: Evidence, gaps: Floats, unknowns: int) -> float:
    """How many times more the margins vary than is usual.

    It is never under 1. Copies of one program split their duplicates exactly, and that must not
    make the margins between other bots look surer than they are.
    """
    misfit = float(evidence.precisions @ (evidence.margins - gaps) ** 2)
    spare = max(0, int(evidence.has_margin.sum()) - unknowns + 1)
    return max(1.0, (misfit + USUAL_LUCK_SAMPLES) / (spare + USUAL_LUCK_SAMPLES))


def _corrected_by_wins(
    evidence: Evidence, means: Floats, covariance: Floats
) -> tuple[Floats, Floats]:
    """Correct the strengths by the wins that the margins do not explain.

    The unknowns are a style for each term, since a bot can trade points for wins or forfeit, and
    one slope, the worth of a point. This evidence is independent of the margins, so the two
    covariances add up.
    """
    gaps = evidence.gaps.of(means)
    sums = evidence.gaps.with_new_unknown(gaps * SLOPE_SPREAD / STYLE_SPREAD)
    lucky = evidence.has_margin * (evidence.margins - gaps) * evidence.odds_per_elo
    weights = evidence.odds_per_elo / np.where(evidence.has_margin, UNEXPLAINED, 1.0)
    forfeits = evidence.forfeit_shares()
    spreads = np.hypot(STYLE_SPREAD, FORFEIT_SPREAD * forfeits * (1 - forfeits))
    found = np.zeros(sums.size)
    for _ in range(MOST_STEPS):
        # A style that is already large is allowed to be larger: a few bots are very unusual.
        prior = 1 / np.append(spreads**2 + found[:-1] ** 2 / 4, STYLE_SPREAD**2)
        chances = evidence.chances(gaps + sums.of(found))
        doubts = evidence.legs * chances * (1 - chances)
        pulls = weights * (evidence.wins - evidence.legs * chances - doubts * lucky)
        information = sums.information(weights * doubts * evidence.odds_per_elo) + np.diag(prior)
        step = _solve(information, sums.gather(pulls) - prior * found)
        found += _shortened(step)
        if _length(step) < CLOSE_ENOUGH:
            break

    # Each strength gains its own style, and the slope's error times its distance from zero.
    per_slope = means * SLOPE_SPREAD / STYLE_SPREAD
    errors = np.linalg.inv(information)
    shared = np.outer(per_slope, errors[-1, :-1] + errors[-1, -1] * per_slope / 2)
    stretch = 1 + found[-1] * SLOPE_SPREAD / STYLE_SPREAD
    covariance = stretch**2 * covariance + errors[:-1, :-1] + shared + shared.T
    return stretch * means + found[:-1], covariance


def _solve(information: Floats, pulls: Floats) -> Floats:
    return np.linalg.solve(information, pulls).astype(float, copy=False)


def _length(step: Floats) -> float:
    return float(np.abs(step).max(initial=0.0))


def _shortened(step: Floats) -> Floats:
    """Cut a step down to `LONGEST_STEP`.

    Newton's method overshoots where a side has won or lost everything.
    """
    return step * (LONGEST_STEP / max(_length(step), LONGEST_STEP))
