"""Estimates the strengths of players that never change, all at once, from all their matches.

docs/ratings.md gives the method, and shows these names. Importing them loads NumPy.
"""

from ratings.algorithms.joint.fitting import JointFit, fit_jointly
from ratings.algorithms.results import Played
from ratings.algorithms.strength import Estimate

__all__ = ["Estimate", "JointFit", "Played", "fit_jointly"]
