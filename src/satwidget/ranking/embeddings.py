"""The sentence embeddings of a cohort's notes, which may be only some of them so far."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satwidget.ranking.packing import Floats, PackedVectors, Rows, unit


class Embeddings:
    """One thread adds to them while another learns from a `View`. A row is written once, and before it is marked."""

    def __init__(self, notes: int) -> None:
        self.has: NDArray[np.bool_] = np.zeros(notes, dtype=np.bool_)
        self._vectors: PackedVectors | None = None
        self._sum: Floats = np.zeros(0, dtype=np.float32)
        self._latest: View | None = None

    @property
    def width(self) -> int | None:
        return None if self._vectors is None else self._vectors.width

    def add(self, rows: Rows, vectors: Floats) -> None:
        """`vectors` have length 1, or else are zeros."""
        if not len(rows := rows[is_new := ~self.has[rows]]):
            return
        if self._vectors is None:
            # Untouched zeros take no memory.
            notes, width = len(self.has), vectors.shape[1]
            self._vectors = PackedVectors(np.zeros((notes, width), np.int8), np.zeros(notes, np.float32))
            self._sum = np.zeros(width, dtype=np.float32)
        packed, has = PackedVectors.of(vectors[is_new]), self.has.copy()
        self._vectors.whole[rows], self._vectors.steps[rows], has[rows] = packed.whole, packed.steps, True
        self._sum = self._sum + vectors[is_new].sum(axis=0)
        self.has, self._latest = has, View(self._vectors, has, self._sum / np.float32(has.sum()))

    def view(self) -> "View | None":
        """None until there is any."""
        return self._latest


@dataclass(frozen=True, eq=False)
class View:
    """The embeddings at one moment, centred and of length 1. A note without one has zeros."""

    vectors: PackedVectors
    has: NDArray[np.bool_]
    centre: Floats

    def __getitem__(self, rows: Rows) -> Floats:
        return unit(self.vectors[rows] - self.centre) * self.has[rows, None]

    def __matmul__(self, weights: Floats) -> Floats:
        products = np.zeros(len(self.has), dtype=np.float32)
        for rows in np.array_split(np.flatnonzero(self.has), 1 + self.has.sum() // 500):
            products[rows] = np.vecdot(self[rows], weights)
        return products
