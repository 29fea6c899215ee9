"""A review with a learner, played on a set whose labels are known."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from satwidget._checks import as_keywords, as_labels, as_scores, as_target, as_texts
from satwidget._cores import on_all_cores
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.ranking.agreeing import weight_of, with_answers
from satwidget.ranking.assembly import TextLearner, text_learner
from satwidget.ranking.embeddings import Embeddings
from satwidget.ranking.encoder import Encoder, check_embeddings
from satwidget.ranking.estimators import check_estimator, is_trained, text_scores
from satwidget.ranking.features import Features
from satwidget.ranking.hints import keyword_hints
from satwidget.ranking.packing import Floats, Rows

#: It retrains once the labels have grown by this share, as a live review does when the reviewer outpaces it.
GROWTH = 0.02


@progress("Simulating")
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
    criteria: str = "",
    answers: ArrayLike | None = None,
) -> NDArray[np.intp]:
    """Play a review that learns, on notes whose labels are known.

    It uses the learner of a live review, retrained after each of the first 100 labels and then whenever the labels
    have grown by 2%.

    Parameters
    ----------
    texts : iterable of str
        The notes.
    labels : array-like of 0 and 1
        The true label of each. At least one must be positive.
    priors : sequence of int, default ()
        The positions of the notes that are read first.
    seed : int, default 0
        Sets the order before the first positive, and among ties.
    until : float, default 1.0
        The recall at which to end.
    ranker : scikit-learn classifier, optional
        An untrained one is the learner. One that is trained on texts gives a fixed order.
    keywords : iterable of str, default ()
        Notes with these come first, until one is positive.
    scores : array-like of float, optional
        A score for each note, for the learner to start from.
    embeddings : str, path or False, default False
        The name or the folder of a sentence-transformers model. A name is downloaded.
    criteria : str, optional
        What a positive is, in words. Without scores, notes that are like them come first, until one is positive.
    answers : array-like of float, optional
        A reader's probability for each note, as from `Review.preread`, or NaN where it gave none.

    Returns
    -------
    numpy.ndarray of int
        Positions in the order in which they are read, up to the one that brings recall to `until`.

    Examples
    --------
    >>> import satwidget as sw
    >>> texts = ["ankle sprain", "long seizure", "sore throat", "another seizure", "sprained wrist"]
    >>> sw.ranking.simulate(texts, [0, 1, 0, 1, 0], priors=[1], keywords=["seiz"]).tolist()
    [1, 3]
    """
    notes, positive, words = as_texts(texts), as_labels(labels), as_keywords(keywords)[0]
    given = None if scores is None else as_scores(scores)
    if len(notes) != len(positive) or (given is not None and len(given) != len(notes)) or not positive.any():
        raise SatwidgetError("Give a label, and a score if any, for each text. At least one must be positive.")
    order = np.asarray(list(priors) or np.zeros(0, dtype=np.intp))
    if order.dtype.kind not in "iu" or len(np.intersect1d(order, np.arange(len(notes)))) != len(order):
        raise SatwidgetError("priors must list positions among the texts, each once: whole numbers from 0.")
    if not isinstance(criteria, str):
        raise SatwidgetError("criteria must be text.")
    probabilities = None if answers is None else _as_answers(answers, len(notes))
    wanted = math.ceil(as_target(until) * positive.sum() - 1e-9)
    places, first = np.random.default_rng(seed).permutation(len(notes)), len(order)

    if ranker is not None and is_trained(check_estimator(ranker)):
        by_score = np.lexsort((places, -text_scores(ranker, notes)))
        order = np.append(order, by_score[~np.isin(by_score, order)])
    else:
        model = check_embeddings(embeddings)
        # The default learner's matrices are too small to share out, and idle threads would spin on every core.
        with threadpool_limits(1 if ranker is None else None, "blas"):
            learner = text_learner(
                Features.of(lambda: notes, len(notes)),
                lambda rows: notes if rows is None else [notes[row] for row in rows],
                scores=given,
                by_keywords=keyword_hints(notes, words) if words else None,
                criteria=criteria,
                embeddings=embeddings_of(notes, model) if model else None,
                estimator=ranker,
            )
            order = play(learner, positive, order, wanted, places, probabilities)
    return order[: max(first, int(np.searchsorted(np.cumsum(positive[order]), wanted)) + 1)]


def play(
    learner: TextLearner,
    positive: NDArray[np.bool_],
    order: Rows,
    wanted: int,
    places: NDArray[np.int64],
    answers: Floats | None = None,
) -> Rows:
    """Carries the `order` on until it has the `wanted` number of positives. Ties go by `places`."""
    unread = ~np.isin(np.arange(len(positive)), order)
    while positive[order].sum() < wanted:
        ranking = learner.rank(order, positive[order], unread)
        if answers is not None:
            weight = weight_of(answers, order, positive[order])
            ranking = replace(ranking, scores=with_answers(ranking.scores, unread, answers, weight))
        best = ranking.best(max(1, int(GROWTH * len(order))), unread, places)
        order, unread[best] = np.append(order, best), False
    return order


def embeddings_of(notes: Sequence[str], model: str) -> Embeddings:
    embeddings, vectors = Embeddings(len(notes)), []
    with progress("Embedding notes") as advance:
        for vector in on_all_cores(Encoder(model, may_download=True), notes):
            vectors.append(vector)
            advance(len(vectors) / len(notes))
    embeddings.add(np.arange(len(notes)), np.array(vectors))
    return embeddings


def _as_answers(answers: ArrayLike, count: int) -> Floats:
    with suppress(TypeError, ValueError):
        values = np.asarray(answers, dtype=np.float32)
        if values.shape == (count,) and not ((values < 0) | (values > 1)).any():
            return values
    raise SatwidgetError("answers must have a probability from 0 to 1, or NaN, for each text.")
