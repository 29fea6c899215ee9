"""Putting a learner of texts together. A live review and a simulation both get theirs here."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from satwidget.ranking.embeddings import with_embeddings
from satwidget.ranking.estimators import EstimatorLearner, TextsAt
from satwidget.ranking.features import Features, Floats
from satwidget.ranking.hints import score_hints
from satwidget.ranking.learner import Learner

TextLearner = Learner | EstimatorLearner


def text_learner(
    features: Features,
    texts: TextsAt,
    *,
    scores: NDArray[np.float64] | None,
    by_keywords: Floats | None,
    embeddings: Floats | None,
    estimator: Any,
) -> TextLearner:
    """The default learner, or one that fits the scikit-learn `estimator`. Each array has a row for each note."""
    hints = np.zeros(len(features), dtype=np.float32) if scores is None else score_hints(scores)
    if by_keywords is not None:
        hints += by_keywords
    if embeddings is not None:
        features = with_embeddings(features, embeddings)
    return Learner(features, hints) if estimator is None else EstimatorLearner(estimator, features, hints, texts)
