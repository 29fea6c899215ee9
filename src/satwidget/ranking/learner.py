"""The default learner: weighted ridge regression, with a wider prior for the terms that the positives share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import xlogy

from satwidget.ranking.embeddings import Embeddings, View
from satwidget.ranking.features import Features
from satwidget.ranking.likeness import Likeness
from satwidget.ranking.packing import Floats, Rows

# One set of values for all cohorts. They decide how soon positives come, and have no bearing on the bound.
RIDGE = 2.0
#: The positives together weigh this many times the negatives.
POSITIVE_WEIGHT = 45.0
#: The prior variance of the weights of each kind of feature. That of a term is 1.
TOPIC_WEIGHT = 0.1
MEANING_WEIGHT = 0.4
EMBEDDING_WEIGHT = 0.4
LIKENESS_WEIGHT = 10.0
INTERCEPT_WEIGHT = 15.0
#: How many terms may be singled out as telling, and how much prior variance they gain.
TELLING_TERMS = 100
TELLING_WEIGHT = 0.04
#: The weight that a hint keeps once there are many labels, and the variance of what those may add to it.
HINT_WEIGHT = 0.03
HINT_VARIANCE = 0.01
#: Only the latest negatives are fitted, so that a retraining stays quick.
MOST_NEGATIVES = 20_000
#: Likeness counts for the latest so many positives and as many negatives, and for the best so many unread notes.
NEIGHBOURS = 750
SHORTLIST = 2500
#: Of the solution, relative to the targets.
TOLERANCE = 1e-3
#: The name of a ranking by hints alone, if the criteria are among them.
BY_CRITERIA = "criteria"


@dataclass(frozen=True, eq=False)
class Model:
    """The weights of the features that can be traced to a note's words."""

    terms: Floats
    topics: Floats
    meanings: Floats

    def scores(self, features: Features) -> Floats:
        return features.terms @ self.terms + features.topics @ self.topics + features.meanings @ self.meanings


@dataclass(frozen=True, eq=False)
class Ranking:
    """A score for every note, and the model that gave them."""

    #: For every note. Higher comes first.
    scores: Floats
    #: What made them, if that is linear, and its name for the log. Keywords and scores alone have neither.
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

    def __init__(
        self, features: Features, hints: Floats, embeddings: Embeddings | None = None, *, asks_criteria: bool = False
    ) -> None:
        self.features, self.embeddings = features, embeddings or Embeddings(0)
        self._first = Ranking(hints, None, BY_CRITERIA if asks_criteria else None)
        self._warm_start = np.zeros(len(features), dtype=np.float32)
        self._among_read, self._to_unread = Likeness(features), Likeness(features)
        self._variance_for: tuple[bytes, Floats] = b"", np.zeros(0, dtype=np.float32)

    def rank(self, rows: Rows, labels: NDArray[np.bool_], unread: NDArray[np.bool_]) -> Ranking:
        """A ranking fitted to the `labels` of `rows`. Until one of them is positive, the hints are the scores."""
        if not labels.any():
            return self._first
        kept = labels | _are_latest(~labels, MOST_NEGATIVES)
        rows, labels = rows[kept], labels[kept]
        features, hints, view = self.features, self._first.scores, self.embeddings.view()
        parts = [
            (TOPIC_WEIGHT, features.topics[rows]),
            (MEANING_WEIGHT, features.meanings[rows]),
            (HINT_VARIANCE, hints[rows, None]),
            (INTERCEPT_WEIGHT, np.ones((len(rows), 1), dtype=np.float32)),
            (EMBEDDING_WEIGHT, view[rows] if view else np.zeros((len(rows), 0), dtype=np.float32)),
        ]
        terms, dense = features.terms[rows], np.hstack([part for _, part in parts])
        transposed, of_terms = terms.T, self._term_variance(rows[labels])
        of_dense = np.repeat(
            np.array([weight for weight, _ in parts], np.float32), [part.shape[1] for _, part in parts]
        )
        near = np.flatnonzero(_are_latest(labels, NEIGHBOURS) | _are_latest(~labels, NEIGHBOURS))
        likeness = LIKENESS_WEIGHT * self._among_read.between(rows[near], rows[near], view) if view else None
        weights = np.where(labels, POSITIVE_WEIGHT * max((~labels).sum(), 1) / labels.sum(), 1)
        ridge_term = (RIDGE * weights.mean() / weights).astype(np.float32)

        def product(dual: Floats) -> Floats:
            """The kernel matrix, with the ridge term on its diagonal, times `dual`. The matrix is never formed."""
            result = terms @ (of_terms * (transposed @ dual)) + dense @ (of_dense * (dual @ dense)) + ridge_term * dual
            if likeness is not None:
                result[near] += likeness @ dual[near]
            return np.asarray(result)

        hint_prior_mean = np.float32(HINT_WEIGHT + 1 / (len(rows) + 3))
        targets = np.where(labels, 1, -1).astype(np.float32) - hint_prior_mean * hints[rows]
        self._warm_start[rows] = dual = _solved(product, targets, ridge_term, self._warm_start[rows])
        ends = np.cumsum([part.shape[1] for _, part in parts[:-1]])
        topics, meanings, hint, _, embedding = np.split(of_dense * (dual @ dense), ends)
        model = Model(of_terms * (transposed @ dual), topics, meanings)
        scores = model.scores(features) + (hint_prior_mean + hint) * hints
        if view:
            scores += _filled_in(view @ embedding, view.has, scores)
            scores += self._by_likeness(scores, unread, rows[near], dual[near], view)
        return Ranking(scores, model, "default")

    def _by_likeness(self, scores: Floats, unread: NDArray[np.bool_], rows: Rows, dual: Floats, view: View) -> Floats:
        """A note below the shortlist gets what the last tenth of it has on average."""
        added = np.zeros(len(scores), dtype=np.float32)
        shortlist = Ranking(scores, None, None).best(SHORTLIST, unread, np.arange(len(scores)))
        if len(shortlist):
            own = LIKENESS_WEIGHT * (dual @ self._to_unread.between(rows, shortlist, view))
            added[:], added[shortlist] = own[-SHORTLIST // 10 :].mean(), own
        return added

    def _term_variance(self, positives: Rows) -> Floats:
        """Most labels are negative, and leave it as it was."""
        if positives.tobytes() != self._variance_for[0]:
            self._variance_for = positives.tobytes(), self._prior_variance(self.features.terms[positives])
        return self._variance_for[1]

    def _prior_variance(self, positives: sparse.csr_array) -> Floats:
        """The prior variance of each term's weight: 1, and more for those that are far commoner among the positives.

        In a long note, the few words that decide its label would otherwise drown among the rest.
        """
        vocabulary, count = self.features.basis.vocabulary, positives.shape[0]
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


def _are_latest(chosen: NDArray[np.bool_], count: int) -> NDArray[np.bool_]:
    return chosen & (np.cumsum(chosen[::-1])[::-1] <= count)


def _solved(product: Callable[[Floats], Floats], targets: Floats, ridge_term: Floats, start: Floats) -> Floats:
    """By conjugate gradients. The two kinds of label have ridge terms far apart, so the system is scaled by those."""
    shape, scale = (len(targets), len(targets)), 1 / (ridge_term + 2)
    system, scaling = (LinearOperator(shape, act, dtype=np.float32) for act in (product, scale.__mul__))
    return np.asarray(cg(system, targets, start, rtol=TOLERANCE, maxiter=200, M=scaling)[0])


def _filled_in(values: Floats, has: NDArray[np.bool_], scores: Floats) -> Floats:
    """Where there are no values yet, they are read off the line that the others make with the scores."""
    given = scores[has] - scores[has].mean()
    slope = np.clip(given @ values[has] / (given @ given + 1e-6), 0, 1)
    return np.where(has, values, values[has].mean() + slope * (scores - scores[has].mean())).astype(np.float32)
