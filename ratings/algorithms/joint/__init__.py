"""Estimates the strengths of players that never change, all at once, from all their matches.

It needs NumPy, which is why `ratings.algorithms` does not import it. docs/ratings.md gives the
method.
"""

from ratings.algorithms.joint.fitting import JointFit, fit_jointly
from ratings.algorithms.results import Played
from ratings.algorithms.strength import Estimate

__all__ = ["Estimate", "JointFit", "Played", "fit_jointly"]
