"""Whether a cohort's scores, or its yield at a given score, have departed from those of a reference."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from satwidget.saturation.cohort import Cohort

#: The chance of a false alarm from each test, over a whole review.
SCORES_RISK = 0.01
YIELD_RISK = 0.04
#: Large cohorts always differ a little. Half a standard deviation opens a gap of 0.2 between two normal curves.
SMALLEST_GAP = 0.08
STRATUM = 10
#: The variance, in positives, around which the boundary is tightest.
_TUNING = 3.0


def score_drift(reference: NDArray[np.float64], scores: NDArray[np.float64], *, whole: bool) -> int:
    """1 if `scores` run higher than the reference's, -1 if lower, and 0 if they agree (Kolmogorov-Smirnov).

    Unless it is known to be `whole`, the reference may be the top of a ranking, so lower scores are not compared.
    """
    comparable = scores if whole else scores[scores >= reference.min()]
    if not len(comparable):
        return -1
    test = stats.ks_2samp(reference, comparable, method="asymp")
    return int(test.statistic_sign) if test.pvalue < SCORES_RISK and test.statistic > SMALLEST_GAP else 0


def yield_drift(reference: Cohort, scores: NDArray[np.float64], labels: NDArray[np.bool_]) -> int:
    """1 if the records read are positive more often than the reference's of like score, -1 if less, else 0.

    They are the top of a ranking, from the highest score down. In each stratum of scores, the count of our
    positives is hypergeometric if nothing has drifted. The running sum of its excess (Mantel and Haenszel) is held
    against Robbins' normal-mixture boundary, which allows for a look after every stratum.
    """
    cuts = np.unique(-reference.scores[STRATUM - 1 :: STRATUM])
    # Only strata that have been read to their end, so that a later look never changes an earlier sum.
    strata = int(np.searchsorted(cuts, -scores[-1])) if len(scores) else 0

    def counts(values: NDArray[np.float64]) -> NDArray[np.int64]:
        return np.bincount(np.searchsorted(cuts, -values), minlength=strata)[:strata]

    ours, theirs, hits = counts(scores), counts(reference.scores), counts(scores[labels])
    size, positives = ours + theirs, hits + counts(reference.scores[reference.labels])
    share = positives / size
    excess = np.cumsum(hits - ours * share)
    spread = np.cumsum(ours * theirs * share * (1 - share) / np.maximum(size - 1, 1)) + _TUNING
    crossed = excess**2 > spread * (np.log(spread / _TUNING) - 2 * math.log(YIELD_RISK))
    return int(np.sign(excess[crossed.argmax()])) if crossed.any() else 0
