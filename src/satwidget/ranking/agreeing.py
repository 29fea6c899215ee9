"""A reader's answers as a hint to the order, with a weight that it earns from the labels.

A note's odds of being positive fall roughly in proportion to its rank. So an answer moves a note by a factor on its
rank, whatever made the ranking and whatever the scale of its scores.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit, logsumexp

from satwidget.ranking.packing import Floats, Rows

#: Among the notes that were read, the order has used up about half of what the answers say. This makes up for that.
GAIN = 2.0
#: The positives and the negatives each start with so many notes that have the average answer.
PRIOR_NOTES = 2
#: So many standard errors are taken off the log odds ratio, so that luck earns little weight.
CAUTION = 1.0
#: The weight until an answered note is positive, which halves once so many have been negative.
FIRST_WEIGHT, PATIENCE = 6.0, 20
#: From then on, this share of that weight is left after each label that goes against the answer.
TRUST_LEFT = 0.1
#: The best few notes are about equally likely.
FIRST_RANK = 5


def weight_of(answers: Floats, rows: Rows, labels: NDArray[np.bool_]) -> float:
    """How much the log odds of the surest yes exceed those of the surest no. It is never negative.

    `answers` has a probability for each note, or NaN. Both kinds of label are of notes that this same order offered,
    so their odds ratio says what the answers add to it, and not merely that they were followed.
    """
    signal = _signal(answers)
    if np.isnan(signal).all():
        return 0.0
    answered, average = ~np.isnan(signal[rows]), np.nanmean(signal)
    sides = [signal[rows[answered & (labels == label)]] for label in (True, False)]
    if not len(sides[0]):
        return FIRST_WEIGHT * PATIENCE / (PATIENCE + len(sides[1]))
    counts = np.array([len(side) + PRIOR_NOTES for side in sides])
    shares = np.array([side.sum() + PRIOR_NOTES * average for side in sides]) / counts
    error = np.sqrt(np.sum(1 / (counts * shares * (1 - shares))))
    misses = (1 - sides[0]).sum() + sides[1].sum()
    return float(max(GAIN * (logit(shares[0]) - logit(shares[1]) - CAUTION * error), FIRST_WEIGHT * TRUST_LEFT**misses))


def with_answers(scores: Floats, unread: NDArray[np.bool_], answers: Floats, weight: float) -> Floats:
    """New scores. A note without an answer keeps the odds that it had, and equal notes stay equal."""
    if not (weight and unread.any()):
        return scores
    falling = np.sort(-scores[unread])
    ranks = (np.searchsorted(falling, -scores, "left") + np.searchsorted(falling, -scores, "right")) / 2
    shifts = weight * _signal(answers)
    given = shifts[~np.isnan(shifts)]
    shifts = np.nan_to_num(shifts - (logsumexp(given) - np.log(len(given))))
    return np.asarray(shifts - np.log(ranks + FIRST_RANK), dtype=np.float32)


def _signal(answers: Floats) -> NDArray[np.float64]:
    """The log odds, from 0 for the lowest to 1 for the highest. If all are alike, they say nothing."""
    odds = logit(np.clip(answers.astype(np.float64), 0.01, 0.99))
    given = odds[~np.isnan(odds)]
    if not len(given) or given.min() == given.max():
        return np.full(len(answers), np.nan)
    return np.asarray((odds - given.min()) / np.ptp(given))
