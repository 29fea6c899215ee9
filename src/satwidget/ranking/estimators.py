"""Any scikit-learn classifier, as a learner or as a source of scores."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from satwidget.errors import SatwidgetError
from satwidget.ranking.learner import Learner, Model, Ranking
from satwidget.ranking.packing import Floats, Rows, TextsAt
from satwidget.ranking.svm import SvmRanker
from satwidget.ranking.words import batches_of

_BLOCK_ROWS = 4000


class EstimatorLearner:
    """Ranks all notes with a fresh copy of `estimator`, fitted to the first of these that it accepts.

    | the estimator takes | it is fitted to                       |
    |---------------------|---------------------------------------|
    | strings             | the texts                             |
    | sparse input        | the TF-IDF of their terms             |
    | anything else       | their topics, meanings and embeddings |
    """

    def __init__(self, estimator: Any, default: Learner, texts: TextsAt) -> None:
        """The `default` stands in until there is a label of each kind."""
        self._estimator, self._default, self._texts = estimator, default, texts

    def rank(self, rows: Rows, labels: NDArray[np.bool_], unread: NDArray[np.bool_]) -> Ranking:
        if labels.all() or not labels.any():
            return self._default.rank(rows, labels, unread)
        fitted, name = clone(self._estimator), type(self._estimator).__name__
        if takes_text(fitted):
            texts = [text or "" for text in self._texts(rows)]
            with _guarded(name):
                fitted.fit(texts, labels.astype(int))
            return Ranking(text_scores(fitted, self._texts(None)).astype(np.float32), None, name)
        on_terms = get_tags(fitted).input_tags.sparse
        features, view = self._default.features, self._default.embeddings.view()

        def dense(some: Rows) -> Floats:
            return np.hstack([features.topics[some], features.meanings[some], *([view[some]] if view else [])])

        inputs = features.terms.__getitem__ if on_terms else dense
        with _guarded(name):
            fitted.fit(inputs(rows), labels.astype(int))
            blocks = np.array_split(np.arange(len(features)), 1 + len(features) // _BLOCK_ROWS)
            scores = np.concatenate([_scores(fitted, inputs(block)) for block in blocks]).astype(np.float32)
        weights = getattr(fitted, "coef_", None) if on_terms else None
        others = (np.zeros(part.width, dtype=np.float32) for part in (features.topics, features.meanings))
        model = Model(weights.ravel().astype(np.float32), *others) if isinstance(weights, np.ndarray) else None
        return Ranking(scores, model, name)


def check_estimator(estimator: Any) -> Any:
    can_score = any(hasattr(estimator, method) for method in ("decision_function", "predict_proba"))
    if isinstance(estimator, type) or not hasattr(estimator, "__sklearn_tags__") or not can_score:
        raise SatwidgetError(
            "ranker must be a scikit-learn classifier with decision_function or predict_proba, such as "
            "LogisticRegression(), or the path of a saved SvmRanker."
        )
    return estimator


def takes_text(estimator: Any) -> bool:
    """Whether it is fitted to raw texts. Pipelines and searches do not pass that tag on, so their parts are asked."""
    parts = [estimator, *estimator.get_params().values()]
    return any(
        get_tags(part).input_tags.string
        for part in parts
        if hasattr(part, "get_params") and hasattr(part, "__sklearn_tags__")
    )


def is_trained(estimator: Any) -> bool:
    """Whether it can score texts as it is."""
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    return takes_text(estimator)


def text_scores(fitted: Any, texts: Iterable[str | None]) -> NDArray[np.float64]:
    """A score for each text, from an estimator that is trained on texts."""
    if isinstance(fitted, SvmRanker):
        return np.asarray(fitted.decision_function(texts))
    with _guarded(type(fitted).__name__):
        return np.concatenate([_scores(fitted, batch) for batch in batches_of(texts)])


def _scores(fitted: Any, inputs: Any) -> NDArray[np.float64]:
    scores = fitted.decision_function(inputs) if hasattr(fitted, "decision_function") else fitted.predict_proba(inputs)
    if np.ndim(scores) == 2 and np.shape(scores)[1] == 2:
        scores = scores[:, 1]
    if np.ndim(scores) != 1 or not np.isfinite(scores).all():
        raise SatwidgetError("The ranker must tell two classes apart, with one finite score for each note.")
    return np.asarray(scores, dtype=np.float64)


@contextmanager
def _guarded(name: str) -> Iterator[None]:
    """Replace the error of the estimator `name` with one of ours, since the original may quote a note."""
    try:
        yield
    except SatwidgetError:
        raise
    except Exception as error:
        raise SatwidgetError(
            f"The ranker, a {name}, failed with a {type(error).__name__}. Try it on synthetic notes to see why."
        ) from None
