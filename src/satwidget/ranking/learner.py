"""The default learner: weighted ridge regression, with more freedom for the terms that the positives share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import xlogy

from satwidget.ranking.features import Features, Floats

# One set of values for all cohorts. They decide how soon positives come, and have no bearing on the bound.
RIDGE = 2.0
#: The positives together weigh this many times the negatives.
POSITIVE_WEIGHT = 15.0
TOPIC_WEIGHT = 0.2
#: How many terms may be singled out as telling, and how much more freedom they get.
TELLING_TERMS = 100
TELLING_WEIGHT = 0.03
#: The weight that a hint keeps once there are many labels, and the variance of what those may add to it.
HINT_WEIGHT = 0.03
HINT_VARIANCE = 0.01
#: Only the latest negatives are fitted, so that a retraining stays quick.
MOST_NEGATIVES = 20_000


@dataclass(frozen=True, eq=False)
class Model:
    """A note's score is linear in its terms, its topics and its hint."""

    terms: Floats
    topics: Floats
    hint: float

    def scores(self, features: Features, hints: Floats) -> Floats:
        # Not BLAS, which would take every core from the key presses.
        by_topic = np.einsum("ij,j->i", features.topics, self.topics)
        return np.asarray(features.terms @ self.terms + by_topic + np.float32(self.hint) * hints)

    def contributions(self, features: Features, row: int) -> tuple[NDArray[np.int32], Floats]:
        """The columns of a note's terms, and what each adds to its score, directly and through the topics."""
        weights, terms = self.terms.copy(), features.terms[[row]]
        weights[features.topic_terms] += (
            features.loadings @ self.topics[: features.loadings.shape[1]] / features.lengths[row]
        )
        return terms.indices, terms.data * weights[terms.indices]


@dataclass(frozen=True, eq=False)
class Ranking:
    #: For every note. Higher comes first.
    scores: Floats
    #: What made them, if that is linear, and its name for the log. Hints alone have neither.
    model: Model | None
    name: str | None

    def best(self, count: int, unread: NDArray[np.bool_], places: NDArray[np.int64]) -> NDArray[np.intp]:
        """The first `count` of the `unread` rows. Ties go by `places`, an order that says nothing about the labels."""
        rows = np.flatnonzero(unread)
        if len(rows) > count:
            scores = self.scores[rows]
            rows = rows[scores >= np.partition(scores, -count)[-count]]
        return rows[np.lexsort((places[rows], -self.scores[rows]))[:count]]


class Learner:
    """Each fit starts from the last, which differs by a label or two."""

    def __init__(self, features: Features, hints: Floats) -> None:
        self._features, self._hints = features, hints
        self._start = np.zeros(len(features), dtype=np.float32)

    def rank(self, rows: NDArray[np.intp], labels: NDArray[np.bool_]) -> Ranking:
        """From the `labels` of `rows`. Until one is positive there is nothing to learn, and the hints decide."""
        if not labels.any():
            return Ranking(self._hints, None, None)
        kept = labels | (np.cumsum(~labels[::-1])[::-1] <= MOST_NEGATIVES)
        rows, labels = rows[kept], labels[kept]
        terms, hints = self._features.terms[rows], self._hints[rows]
        dense = np.column_stack(
            [
                TOPIC_WEIGHT**0.5 * self._features.topics[rows],
                HINT_VARIANCE**0.5 * hints,
                np.ones(len(rows), np.float32),
            ]
        )
        positives, negatives = labels.sum(), max((~labels).sum(), 1)
        weights = np.where(labels, POSITIVE_WEIGHT * negatives / positives, 1)
        slack = (RIDGE * weights.mean() / weights).astype(np.float32)
        transposed, freedom = terms.T, self._freedom(terms[np.flatnonzero(labels)])

        def product(shares: Floats) -> Floats:
            return np.asarray(terms @ (freedom * (transposed @ shares)) + dense @ (shares @ dense) + slack * shares)

        trust = HINT_WEIGHT + 1 / (len(rows) + 3)
        shape, wanted = (len(rows), len(rows)), np.where(labels, 1, -1).astype(np.float32) - trust * hints
        system = LinearOperator(shape, product, dtype=np.float32)
        shares, _ = cg(system, wanted, self._start[rows], rtol=1e-3, maxiter=200)
        self._start[rows] = shares
        *topics, hint, _ = shares @ dense
        model = Model(
            freedom * (transposed @ shares),
            TOPIC_WEIGHT**0.5 * np.array(topics, dtype=np.float32),
            trust + HINT_VARIANCE**0.5 * hint,
        )
        return Ranking(model.scores(self._features, self._hints), model, "default")

    def _freedom(self, positives: sparse.csr_array) -> Floats:
        """The prior variance of each term's weight: 1, and more for those that are far commoner among the positives.

        In a long note, the few words that decide its label would otherwise drown among the rest.
        """
        vocabulary, count = self._features.vocabulary, positives.shape[0]
        freedom = np.ones(len(vocabulary), dtype=np.float32)
        counts = np.bincount(positives.indices, minlength=len(vocabulary))
        shared = np.flatnonzero(counts > 2)
        seen, expected = counts[shared], vocabulary.frequency[shared] * (count / vocabulary.notes)
        # The Poisson log likelihood ratio.
        surprise = np.where(seen > expected, xlogy(seen, seen / expected) - seen + expected, 0)
        best = np.argsort(-surprise, kind="stable")[:TELLING_TERMS]
        if surprise.any():
            shared, surprise = shared[best], (surprise[best] / (count + 3)) ** 3
            squares = np.bincount(positives.indices, positives.data**2, len(vocabulary))[shared] / seen[best]
            freedom[shared] += TELLING_WEIGHT * surprise / (1 + surprise.sum() / 10) / squares
        return freedom
