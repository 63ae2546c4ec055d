"""Reads a margin by comparing it with the pool's other margins, so that any score scale works."""

from dataclasses import dataclass
from math import copysign, sqrt

MEMORY = 2000  # matches
SKIP = 6  # after `MEMORY` matches, only one in seven updates the moments, which saves time
PRIOR_WEIGHT = 10.0  # how much evidence it takes to move `trust` from where it starts
MOST_TRUST = 0.95
OUTLIER = 9.0  # variances: three deviations


@dataclass(slots=True)
class Margins:
    """Running moments of the winners' margins, and of the leads that the ratings expected.

    A lead is how much better the winners played, in units of the luck of one match. The defaults
    are those of evenly matched sides at 65, and count as a few matches.
    """

    first_trust: float
    mean: float
    variance: float
    count: int = 12
    lead_mean: float = 0.8
    lead_variance: float = 0.0
    lead_doubt: float = 0.36
    covariance: float = 0.0
    scale: float = 1.0
    """Leads per unit of margin."""
    trust: float = 0.0
    """The correlation of margin and lead, learnt from whether favourites win by more."""
    skipped: int = 0

    def read(self, margin: float, lead: float, doubt: float) -> tuple[float, float]:
        """How far this margin moves the expected `lead`, and how much it narrows the lead.

        `doubt` is the variance of the lead, and the second result is the part of it that goes.
        """
        if self.count < MEMORY or self.skipped == SKIP:
            self._learn(margin, lead, doubt)
        else:
            self.skipped += 1
        trust, leads = self.trust, self.lead_variance + self.lead_doubt
        surprise = (margin - self.mean) * self.scale - trust * (lead - self.lead_mean)
        if surprise * surprise > OUTLIER * leads:
            surprise = copysign(sqrt(OUTLIER * leads), surprise)
        shared = trust * doubt
        gain = shared / (leads + trust * (shared - trust * leads))
        return gain * surprise, gain * shared

    def _learn(self, margin: float, lead: float, doubt: float) -> None:
        if self.count < MEMORY:
            self.count += 1
        self.skipped = 0
        share = 2.0 / self.count  # twice an equal share, so that the defaults are soon forgotten
        rest = 1.0 - share
        wider, stronger = margin - self.mean, lead - self.lead_mean
        self.mean += share * wider
        self.lead_mean += share * stronger
        self.variance = rest * (self.variance + share * wider * wider)
        self.lead_variance = rest * (self.lead_variance + share * stronger * stronger)
        self.covariance = rest * (self.covariance + share * wider * stronger)
        self.lead_doubt += share * (doubt - self.lead_doubt)
        # The constant keeps the scale finite where every score is 1-0.
        self.scale = sqrt((self.lead_variance + self.lead_doubt) / (self.variance + 1e-12))
        evidence = PRIOR_WEIGHT * self.first_trust + self.count * self.covariance * self.scale
        trust = evidence / (PRIOR_WEIGHT + self.count * self.lead_variance)
        self.trust = 0.0 if trust < 0.0 else MOST_TRUST if trust > MOST_TRUST else trust
