"""Inferring a trial's criteria from those who met them.

If n enrolled patients are a random sample of the eligible, a criterion that they all meet and that a share p of the
hospital meets is (1 / p) ** n times likelier than none: the size principle of Tenenbaum (1999). Criteria are weighed
one after another, the plainest first, each against the patients that the earlier ones leave.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, logsumexp, softmax

from satwidget.matching.patients import Indices, Numbers

# One set of values for all trials. The priors are odds against no criterion.
CODE_PRIOR = 0.05
EXCLUSION_PRIOR = 0.02
#: For each further code of an "any of".
ALTERNATIVE_PRIOR = 0.2
LIMIT_PRIOR = 0.03
#: The chance of being enrolled in spite of a criterion, and without the test that it is about.
LAPSE = 0.008
UNTESTED = 0.05
MOST_ALTERNATIVES = 5
#: Limits on a test lie on this grid of normal scores, and are this blurred.
LIMITS = np.arange(-3, 3.01, 0.1)
BLUR = 0.04


class Criterion(NamedTuple):
    """It sorts the sample into `classes`. Each of its variants lets each class pass with some chance."""

    classes: Indices
    passing: Numbers
    priors: Numbers


def code_criteria(has: sparse.csc_array, enrolled: Indices) -> Iterator[tuple[list[int], Criterion]]:
    """Each with its columns of `has`: that a patient has any of them, or lacks one."""
    own, rates, count = sparse.csr_array(has)[enrolled], has.mean(axis=0), len(enrolled)
    holders = own.sum(axis=0)

    def criterion(columns: list[int], passing: list[float], prior: float) -> tuple[list[int], Criterion]:
        classes = (has[:, columns].sum(axis=1) > 0).astype(np.int8)
        return columns, Criterion(classes, np.array([passing]), np.array([prior]))

    for column in np.flatnonzero((holders >= max(2, count / 2)) & (holders / count > rates)).tolist():
        yield criterion([column], [LAPSE, 1], CODE_PRIOR)
    avoided = np.flatnonzero((rates * count > 0.3) & (holders / count < 0.3 * rates))
    for column in avoided[np.argsort(-rates[avoided], kind="stable")[:200]].tolist():
        yield criterion([column], [1, LAPSE], EXCLUSION_PRIOR)
    for columns in _alternatives(own, np.log(np.maximum(holders, 1e-9) / count / rates)):
        yield criterion(list(columns), [LAPSE, 1], CODE_PRIOR * ALTERNATIVE_PRIOR ** (len(columns) - 1))


def limit_criteria(classes: Indices, scores: Numbers) -> Iterator[Criterion]:
    """A lower and an upper limit for a test whose classes have these normal `scores`. One more class is untested."""
    for side in (1, -1):
        passing = LAPSE + (1 - LAPSE) * expit(side * (scores - LIMITS[:, None]) / BLUR)
        priors = np.exp(-(((side * LIMITS - 0.5) / 1.5) ** 2) / 2)
        yield Criterion(classes, np.c_[passing, np.full(len(LIMITS), UNTESTED)], LIMIT_PRIOR * priors / priors.sum())


def weigh(criteria: list[Criterion], enrolled: Indices, patients: int) -> list[Numbers]:
    """For each criterion, the log of each class's chance of passing it, averaged over its variants and its absence."""
    left = np.ones(patients)

    def log_odds(criterion: Criterion) -> Numbers:
        classes, passing, priors = criterion
        sizes, met = (
            np.bincount(classes, left, passing.shape[1]),
            np.bincount(classes[enrolled], None, passing.shape[1]),
        )
        return np.append(
            0, np.log(priors) + np.log(passing) @ met - len(enrolled) * np.log(passing @ sizes / sizes.sum())
        )

    points = [np.zeros(0)] * len(criteria)
    for at in np.argsort([-logsumexp(log_odds(criterion)) for criterion in criteria], kind="stable"):
        chances = softmax(log_odds(criteria[at]))
        passing = chances[0] + chances[1:] @ criteria[at].passing
        left = left * passing[criteria[at].classes]
        left, points[at] = left / left.max(), np.log(passing)
    return points


def _alternatives(own: sparse.csr_array, lift: Numbers) -> list[tuple[int, ...]]:
    """Sets of telling codes that together cover most of the enrolled, as the drugs of one class do."""
    holders, found = own.sum(axis=0), set()
    for first in np.argsort(-holders * lift, kind="stable")[:3].tolist():
        columns = [first]
        while len(columns) < MOST_ALTERNATIVES:
            new = own[np.flatnonzero(own[:, columns].sum(axis=1) == 0)].sum(axis=0)
            if not new.any():
                break
            columns.append(int(np.where(new > 0, new * lift - 2 / np.maximum(holders, 1), -np.inf).argmax()))
            if (own[:, columns].sum(axis=1) > 0).mean() >= 0.75:
                found.add(tuple(sorted(columns)))
    return sorted(found)
