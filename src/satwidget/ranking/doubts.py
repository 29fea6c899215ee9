"""Which labels a learner doubts, having been fitted to the others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from satwidget.ranking.terms import Vocabulary
from satwidget.ranking.words import Words, batches_of

FOLDS = 5


def doubts(texts: Sequence[str], labels: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each note, the probability of the other label by a fit that has not seen the note.

    The review's own learner would not do. It is made to leave no positive behind, so it believes the wrong ones too.
    """
    vocabulary = Vocabulary.of(batches_of(texts), len(texts))
    terms = sparse.vstack([vocabulary.rows(Words(batch), len(batch)) for batch in batches_of(texts)], "csr")
    model, folds = LogisticRegression(C=10, class_weight="balanced"), min(FOLDS, labels.sum(), (~labels).sum())
    return np.asarray(np.abs(labels - cross_val_predict(model, terms, labels, cv=folds, method="predict_proba")[:, 1]))
