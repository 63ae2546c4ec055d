"""Chooses a card by playing each candidate out in the same likely layouts.

The search is a race in heats: after each heat, the cards that are clearly behind drop out.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.cards import DECK, other_side, side_of
from engine.expert.inference import Chain, start_chain, wander
from engine.expert.network import SCALE, Weights
from engine.expert.policy import distinct_cards, learned_weights, play_out, score_cards
from engine.fast.bits import Integers, to_cards
from engine.fast.compiler import COMPILED, kernel
from engine.fast.knowledge import indices_of, knowledge_of
from engine.fast.position import POINTS, advance, copy
from engine.scoring import DEAL_POINTS, victory_points_for
from engine.view import View

# Worth is counted in hundredths of a point, to stay in whole numbers.
POINT = 100
# The worth of winning the deal instead of losing it. Points count as well, because they break
# ties in standings, and because they tell cards apart in fewer rollouts than wins alone.
WIN = 4 * POINT
# Between equal sides, how often a deal's winner takes two victory points.
_DOUBLES = 0.06
# Further than this from the target, the score hardly changes what a deal is worth.
_FAR = 12

# Each card starts with the policy's opinion of it, which weighs as much as this many layouts.
_PRIOR_LAYOUTS = 60
# What one unit of the policy's log-odds is worth, in hundredths of a point.
_PRIOR_WORTH = 7
# A card leaves the race when it trails by this many standard errors.
_CLEAR_LEAD = 2.5
# The chain starts from any layout, and needs this many layouts' steps to find the likely ones.
_WARM_UP = 10


class Effort(NamedTuple):
    """The size of a search.

    It is counted in work and never in time, so that a seed gives one answer on every machine.
    """

    candidates: int  # how many of the policy's favourite cards are rolled out
    layouts: int  # in one heat of the race
    heats: int
    steps: int  # of the chain, from one layout to the next


FULL = Effort(candidates=6, layouts=64, heats=8, steps=6)
REDUCED = Effort(candidates=2, layouts=4, heats=1, steps=1)
EFFORT = FULL if COMPILED else REDUCED


def best_card(view: View, target: int, seed: int, effort: Effort = EFFORT) -> str:
    """Choose `expert`'s card. It depends on the arguments alone: nothing is kept between moves."""
    if len(view.legal) == 1:
        return view.legal[0]
    chain = _warm_chain(view, f"choose {seed}", effort)
    cards, totals = _favourites(chain, effort.candidates)
    side = side_of(view.seat)
    worth = utilities(*(target - view.victory_points[s] for s in (side, other_side(side))))
    results = np.empty((0, len(cards)), dtype=np.int64)
    for _ in range(effort.heats):
        if len(cards) == 1:
            break
        heat = worth[_roll_out(chain, cards, effort.layouts, effort.steps)]
        results, totals = np.vstack([results, heat]), totals + heat.sum(axis=0)
        leader = totals.argmax()
        gaps = results - results[:, [leader]]
        spread = (gaps * gaps).sum(axis=0) - gaps.sum(axis=0) ** 2 // len(gaps)
        racing = (totals - totals[leader]) ** 2 <= _CLEAR_LEAD * _CLEAR_LEAD * spread
        cards, totals, results = cards[racing], totals[racing], results[:, racing]
    return DECK[int(cards[totals.argmax()])]


def points_lost(view: View, card: str, best: str, effort: Effort = EFFORT) -> float:
    """How many points fewer `card` is expected to bring its side than `best`.

    It samples new layouts, because those in which `best` was chosen would overrate it.
    """
    chain = _warm_chain(view, "compare", effort)
    layouts = effort.layouts * effort.heats
    points = _roll_out(chain, indices_of((best, card)), layouts, effort.steps).sum(axis=0)
    return int(points[0] - points[1]) / layouts


def utilities(need: int, their_need: int) -> Integers:
    """The worth of ending the deal on 0, 1, ... 65 points."""
    need, their_need = max(1, min(need, _FAR)), max(1, min(their_need, _FAR))
    lost, won = match_chance(need, their_need - 1), match_chance(need - 1, their_need)
    worth = []
    for points in range(DEAL_POINTS + 1):
        ours, theirs = victory_points_for(points), victory_points_for(DEAL_POINTS - points)
        chance = match_chance(need - ours, their_need - theirs)
        worth.append(POINT * points + round(WIN * (chance - lost) / (won - lost)))
    return np.array(worth, dtype=np.int64)


@cache
def match_chance(need: int, their_need: int) -> float:
    """The chance to win the match between equal sides that each need so many victory points."""
    if need <= 0 or their_need <= 0:
        return float(need <= 0)
    singles = match_chance(need - 1, their_need) + match_chance(need, their_need - 1)
    doubles = match_chance(need - 2, their_need) + match_chance(need, their_need - 2)
    return ((1 - _DOUBLES) * singles + _DOUBLES * doubles) / 2


def _warm_chain(view: View, seed: str, effort: Effort) -> Chain:
    known = knowledge_of(view)
    chain = start_chain(known, f"{seed} {view.deal} {len(known.plays)}")
    wander(chain, learned_weights(), _WARM_UP * effort.steps)
    return chain


def _favourites(chain: Chain, most: int) -> tuple[Integers, Integers]:
    """The policy's best cards, and the handicap with which each starts the race."""
    distinct = _score_choices(chain.layout, learned_weights(), chain.scores)
    cards = indices_of(to_cards(distinct))
    cards = cards[np.argsort(-chain.scores[cards], kind="stable")[:most]]
    behind = (chain.scores[cards[0]] - chain.scores[cards]) * _PRIOR_WORTH // SCALE**2
    return cards, -_PRIOR_LAYOUTS * np.minimum(behind, POINT)


@kernel
def _score_choices(position: Integers, weights: Weights, scores: Integers) -> int:
    cards = distinct_cards(position)
    score_cards(position, cards, weights, scores)
    return cards


def _roll_out(chain: Chain, cards: Integers, layouts: int, steps: int) -> Integers:
    """The side's final points, for each of some new layouts (rows) and each card (columns)."""
    points = np.empty((layouts, len(cards)), dtype=np.int64)
    _fill(chain, learned_weights(), cards, steps, points)
    return points


@kernel
def _fill(chain: Chain, weights: Weights, cards: Integers, steps: int, points: Integers) -> None:
    trial = chain.past
    for row in range(len(points)):
        wander(chain, weights, steps)
        for column in range(len(cards)):
            copy(chain.layout, trial)
            advance(trial, cards[column])
            play_out(trial, weights, chain.scores)
            points[row, column] = trial[POINTS + (chain.known.seat & 1)]
