"""The topics of a cohort, by a latent semantic analysis of a sample of its notes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from satwidget.ranking.packing import Floats, PackedVectors

TOPICS = 192
#: Topics fade like a normal curve with this share of their number as its width.
FADE = 0.75
#: They are made of so many of the commonest terms.
TOPIC_TERMS = 20_000


@dataclass(frozen=True, eq=False)
class Topics:
    #: The terms that they are made of, a row of loadings for each, and the topics of the average note.
    columns: NDArray[np.intp]
    loadings: PackedVectors
    centre: Floats

    @classmethod
    def of(cls, sample: sparse.csr_array, frequency: NDArray[np.int32]) -> "Topics":
        columns = np.sort(np.argsort(-frequency, kind="stable")[:TOPIC_TERMS])
        rows = sample[:, columns]
        # The dense matrices are too small to share out, and idle threads would spin on every core.
        with threadpool_limits(1, "blas"):
            loadings = PackedVectors.of(_principal_axes(rows))
        return cls(columns, loadings, np.asarray(rows.mean(axis=0) @ loadings[:], dtype=np.float32))

    def vectors(self, terms: sparse.csr_array) -> Floats:
        """They are centred, and of any length."""
        return np.asarray(terms[:, self.columns] @ self._unpacked - self.centre)

    @cached_property
    def _unpacked(self) -> Floats:
        return self.loadings[:]


def _principal_axes(rows: sparse.csr_array) -> Floats:
    """By one step of subspace iteration (Halko, Martinsson and Tropp, 2011). A second saves no reading."""
    count = min(TOPICS, rows.shape[0] // 4, rows.shape[1] // 4)
    columns = rows.T.tocsr()
    # The rows need no centring, as long as what they are multiplied with is centred.
    basis = np.random.default_rng(0).standard_normal((rows.shape[0], count * 9 // 8), dtype=np.float32)
    basis = _centred(rows @ (columns @ _centred(basis)))
    axes = columns @ _centred(linalg.qr(basis, mode="economic", check_finite=False)[0])
    spread, turn = linalg.eigh(axes.T @ axes)
    best = np.flatnonzero(spread > 1e-4)[::-1][:count]
    # Fading them out, and not cutting them off, makes the ranking depend less on their number.
    fading = np.exp(-((np.arange(len(best)) / (FADE * max(count, 1))) ** 2) / 2)
    return np.asarray(axes @ (turn[:, best] / np.sqrt(spread[best]) * fading).astype(np.float32))


def _centred(vectors: Floats) -> Floats:
    return np.asarray(vectors - vectors.mean(axis=0))
