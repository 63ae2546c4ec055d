"""Runs the model over a file's results."""

from ratings.algorithms import Rater, score_margin
from ratings.algorithms.results import USUAL_TARGET
from ratings.importing.results import Results


def rate_results(results: Results) -> tuple[Rater, list[float]]:
    """The final state, and for each row, in the file's order, side a's chance beforehand."""
    rater = Rater()
    rate = rater.rate
    by_line = [0.0] * (max(rows[-1][0] for _, rows in results.dates) + 1)
    for date, rows in results.dates:
        day = float(date.toordinal())
        for line, a, b, score_a, score_b, a_won in rows:
            if a_won:
                margin = score_margin(score_a, score_b)
                by_line[line] = rate((day, a, b, margin, False, USUAL_TARGET))
            else:
                margin = score_margin(score_b, score_a)
                by_line[line] = 1.0 - rate((day, b, a, margin, False, USUAL_TARGET))
    # No chance is zero, so what is left at zero is a line that holds no match.
    return rater, list(filter(None, by_line))
