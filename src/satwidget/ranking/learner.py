"""The default learner: weighted ridge regression, with a wider prior for the terms that the positives share."""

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
#: How many terms may be singled out as telling, and how much prior variance they gain.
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
    """A score for every note, and the model that gave them."""

    #: For every note. Higher comes first.
    scores: Floats
    #: What made them, if that is linear, and its name for the log. Hints alone have neither.
    model: Model | None
    name: str | None

    def best(self, count: int, unread: NDArray[np.bool_], tie_ranks: NDArray[np.int64]) -> NDArray[np.intp]:
        """The `count` best of the `unread` rows. Ties go by `tie_ranks`, an order that is blind to the labels."""
        rows = np.flatnonzero(unread)
        if len(rows) > count:
            scores = self.scores[rows]
            rows = rows[scores >= np.partition(scores, -count)[-count]]
        return rows[np.lexsort((tie_ranks[rows], -self.scores[rows]))[:count]]


class Learner:
    """Ranks all notes from the labels so far, by ridge regression in its dual form.

    Each fit starts from the last one's dual coefficients, since the training sets differ by a label or two.
    """

    def __init__(self, features: Features, hints: Floats) -> None:
        self._features, self._hints = features, hints
        self._warm_start = np.zeros(len(features), dtype=np.float32)

    def rank(self, rows: NDArray[np.intp], labels: NDArray[np.bool_]) -> Ranking:
        """A ranking fitted to the `labels` of `rows`. Until one of them is positive, the hints are the scores."""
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
        ridge_term = (RIDGE * weights.mean() / weights).astype(np.float32)
        transposed, prior_variance = terms.T, self._prior_variance(terms[np.flatnonzero(labels)])

        def product(dual: Floats) -> Floats:
            """The kernel matrix, with the ridge term on its diagonal, times `dual`. The matrix is never formed."""
            return np.asarray(
                terms @ (prior_variance * (transposed @ dual)) + dense @ (dual @ dense) + ridge_term * dual
            )

        hint_prior_mean = HINT_WEIGHT + 1 / (len(rows) + 3)
        targets = np.where(labels, 1, -1).astype(np.float32) - hint_prior_mean * hints
        system = LinearOperator((len(rows), len(rows)), product, dtype=np.float32)
        dual_coefficients, _ = cg(system, targets, self._warm_start[rows], rtol=1e-3, maxiter=200)
        self._warm_start[rows] = dual_coefficients
        *topics, hint, _ = dual_coefficients @ dense
        model = Model(
            prior_variance * (transposed @ dual_coefficients),
            TOPIC_WEIGHT**0.5 * np.array(topics, dtype=np.float32),
            hint_prior_mean + HINT_VARIANCE**0.5 * hint,
        )
        return Ranking(model.scores(self._features, self._hints), model, "default")

    def _prior_variance(self, positives: sparse.csr_array) -> Floats:
        """The prior variance of each term's weight: 1, and more for those that are far commoner among the positives.

        In a long note, the few words that decide its label would otherwise drown among the rest.
        """
        vocabulary, count = self._features.vocabulary, positives.shape[0]
        variance = np.ones(len(vocabulary), dtype=np.float32)
        counts = np.bincount(positives.indices, minlength=len(vocabulary))
        shared = np.flatnonzero(counts > 2)
        seen, expected = counts[shared], vocabulary.frequency[shared] * (count / vocabulary.notes)
        # The Poisson log likelihood ratio.
        log_ratio = np.where(seen > expected, xlogy(seen, seen / expected) - seen + expected, 0)
        best = np.argsort(-log_ratio, kind="stable")[:TELLING_TERMS]
        if log_ratio.any():
            shared, strength = shared[best], (log_ratio[best] / (count + 3)) ** 3
            mean_square = np.bincount(positives.indices, positives.data**2, len(vocabulary))[shared] / seen[best]
            variance[shared] += TELLING_WEIGHT * strength / (1 + strength.sum() / 10) / mean_square
        return variance
