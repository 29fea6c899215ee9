"""Putting a learner of texts together. A live review and a simulation both get theirs here."""

from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import NDArray

from satwidget.ranking.embeddings import Embeddings
from satwidget.ranking.features import Features
from satwidget.ranking.hints import criteria_hints, score_hints
from satwidget.ranking.learner import Learner
from satwidget.ranking.packing import Floats, TextsAt

if TYPE_CHECKING:
    from satwidget.ranking.estimators import EstimatorLearner

TextLearner = Union[Learner, "EstimatorLearner"]


def text_learner(
    features: Features,
    texts: TextsAt,
    *,
    scores: NDArray[np.float64] | None,
    by_keywords: Floats | None,
    criteria: str,
    embeddings: Embeddings | None,
    estimator: Any,
) -> TextLearner:
    """The default learner, or one that fits the scikit-learn `estimator`. Each array has a row for each note."""
    hints = np.zeros(len(features), dtype=np.float32) if scores is None else score_hints(scores)
    if by_keywords is not None:
        hints += by_keywords
    # Scores were made for this question, and the criteria's words would only blur them.
    asks_criteria = bool(criteria.strip()) and (scores is None or bool(np.isnan(scores).all()))
    if asks_criteria:
        hints += criteria_hints(features, criteria)
    learner = Learner(features, hints, embeddings, asks_criteria=asks_criteria)
    if estimator is None:
        return learner
    # scikit-learn is slow to load.
    from satwidget.ranking.estimators import EstimatorLearner

    return EstimatorLearner(estimator, learner, texts)
