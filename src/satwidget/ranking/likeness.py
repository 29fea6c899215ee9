"""How nearly the same two notes are: the square of a cosine over their terms, meanings and embeddings together.

Squared, it counts for little unless they are close in all three, as notes from one template or clinic are. A linear
model cannot give such a neighbourhood a label of its own. It pays only where there are embeddings.
"""

import numpy as np
import pandas as pd

from satwidget.ranking.embeddings import View
from satwidget.ranking.features import Features
from satwidget.ranking.packing import Floats, Rows
from satwidget.ranking.terms import WEIGHTS

#: The shares of the terms, the meanings and the embeddings in the cosine.
SHARES = 0.64, 0.15, 0.21


class Likeness:
    """It remembers the terms' part of its last answer, which is the slow part, and is mostly asked for again."""

    def __init__(self, features: Features) -> None:
        self._features = features
        self._rows = self._columns = pd.Index([], dtype=np.intp)
        self._by_terms: Floats = np.zeros((0, 0), dtype=np.float32)

    def between(self, rows: Rows, columns: Rows, embeddings: View) -> Floats:
        """Neither has a note twice."""
        meanings, (of_terms, of_meanings, of_embeddings) = self._features.meanings, SHARES
        ours, theirs = (np.hstack([meanings[some], embeddings[some]]) for some in (rows, columns))
        ours[:, : meanings.width] *= of_meanings
        ours[:, meanings.width :] *= of_embeddings
        return np.asarray(
            np.square(np.float32(of_terms / WEIGHTS.sum()) * self._terms(rows, columns) + ours @ theirs.T)
        )

    def _terms(self, rows: Rows, columns: Rows) -> Floats:
        terms, old_rows, old_columns = (
            self._features.terms,
            self._rows.get_indexer(pd.Index(rows)),
            self._columns.get_indexer(pd.Index(columns)),
        )
        products = np.pad(self._by_terms, (0, 1))[old_rows][:, old_columns]
        new_rows, new_columns = old_rows < 0, old_columns < 0
        if new_rows.any():
            products[new_rows] = (terms[columns] @ terms[rows[new_rows]].T).toarray().T
        if new_columns.any() and not new_rows.all():
            products[np.ix_(~new_rows, new_columns)] = (
                terms[rows[~new_rows]] @ terms[columns[new_columns]].T
            ).toarray()
        self._rows, self._columns, self._by_terms = pd.Index(rows), pd.Index(columns), products
        return np.asarray(products)
