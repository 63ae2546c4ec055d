"""What each way of ending a deal is worth, given the score of the match."""

from functools import cache

import numpy as np

from engine.fast.bits import Integers
from engine.scoring import DEAL_POINTS, victory_points_for

# Worth is counted in hundredths of a point, to stay in whole numbers.
POINT = 100
# The worth of winning the deal instead of losing it. Points count as well, because they break
# ties in standings, and because they tell cards apart in fewer rollouts than wins alone.
WIN = 4 * POINT
# Between equal sides, how often a deal's winner takes two victory points.
_DOUBLES = 0.06
# Further than this from the target, the score hardly changes what a deal is worth.
_FAR = 12


@cache
def match_chance(need: int, their_need: int) -> float:
    """The chance to win the match between equal sides that each need so many victory points."""
    if need <= 0 or their_need <= 0:
        return float(need <= 0)
    singles = match_chance(need - 1, their_need) + match_chance(need, their_need - 1)
    doubles = match_chance(need - 2, their_need) + match_chance(need, their_need - 2)
    return ((1 - _DOUBLES) * singles + _DOUBLES * doubles) / 2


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
