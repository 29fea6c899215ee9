"""A review with a learner, played on a set whose labels are known."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_keywords, as_labels, as_scores, as_target, as_texts
from satwidget.errors import SatwidgetError
from satwidget.ranking.embeddings import check_embeddings, embed, with_embeddings
from satwidget.ranking.estimators import EstimatorLearner, check_estimator, is_trained, text_scores
from satwidget.ranking.features import Features
from satwidget.ranking.hints import keyword_hints, score_hints
from satwidget.ranking.learner import Learner

#: It retrains once the labels have grown by this share, as a live review does when the reviewer outpaces it.
GROWTH = 0.02


def simulate(
    texts: Iterable[str | None],
    labels: ArrayLike,
    *,
    priors: Sequence[int] = (),
    seed: int = 0,
    until: float = 1.0,
    ranker: Any = None,
    keywords: Iterable[str] = (),
    scores: ArrayLike | None = None,
    embeddings: Any = False,
) -> NDArray[np.intp]:
    """Positions in the order in which they are read, `priors` first, up to the one that brings recall to `until`.

    `seed` sets the order before the first positive. The other options work as in a review that learns.
    """
    notes, positive, words = as_texts(texts), as_labels(labels), as_keywords(keywords)
    given = None if scores is None else as_scores(scores)
    if len(notes) != len(positive) or (given is not None and len(given) != len(notes)) or not positive.any():
        raise SatwidgetError("Give a label, and a score if any, for each text. At least one must be positive.")
    order = np.asarray(list(priors) or np.zeros(0, dtype=np.intp))
    if order.dtype.kind not in "iu" or len(np.intersect1d(order, np.arange(len(notes)))) != len(order):
        raise SatwidgetError("priors must list positions among the texts, each once: whole numbers from 0.")
    wanted = math.ceil(as_target(until) * positive.sum() - 1e-9)
    places, unread = np.random.default_rng(seed).permutation(len(notes)), ~np.isin(np.arange(len(notes)), order)
    first = len(order)

    if ranker is not None and is_trained(check_estimator(ranker)):
        by_score = np.lexsort((places, -text_scores(ranker, notes)))
        order = np.append(order, by_score[unread[by_score]])
    else:
        hints = keyword_hints(notes, words) if words else np.zeros(len(notes), dtype=np.float32)
        hints += 0 if given is None else score_hints(given)
        features = Features.of(lambda: notes, len(notes))
        if model := check_embeddings(embeddings):
            features = with_embeddings(features, np.concatenate(list(embed(model, notes))))
        learner: Learner | EstimatorLearner = Learner(features, hints)
        if ranker is not None:
            learner = EstimatorLearner(
                ranker, features, hints, lambda rows: notes if rows is None else [notes[row] for row in rows]
            )
        while positive[order].sum() < wanted:
            best = learner.rank(order, positive[order]).best(max(1, int(GROWTH * len(order))), unread, places)
            order, unread[best] = np.append(order, best), False
    return order[: max(first, int(np.searchsorted(np.cumsum(positive[order]), wanted)) + 1)]
