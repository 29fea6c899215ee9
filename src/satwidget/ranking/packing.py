"""Matrices with a row for each note, in few bytes. Both kinds give some rows with `[]`, and a product with `@`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
#: Takes rows, or None for all, and gives their texts.
TextsAt = Callable[[Rows | None], Iterable[str | None]]

#: An entry has its column in the other 20 of its 32 bits.
_VALUE_BITS = 12
_LARGEST_VALUE = 2**_VALUE_BITS - 1
MOST_COLUMNS = 2 ** (32 - _VALUE_BITS)
#: So many numbers are unpacked at a time, which then fit the processor's cache. A small matrix stays unpacked.
_AT_ONCE = 2**17
_SMALL = 2**22


@dataclass(frozen=True, eq=False)
class PackedTerms:
    """A sparse matrix of values from 0 to 1. The rows of notes that were added later are in a further piece."""

    #: Of each piece: its entries, and where each row starts among them.
    pieces: Sequence[tuple[NDArray[np.uint32], NDArray[np.int64]]]
    width: int

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "PackedTerms":
        values = np.clip(np.rint(matrix.data * _LARGEST_VALUE), 1, _LARGEST_VALUE).astype(np.uint32)
        entries = matrix.indices.astype(np.uint32) << _VALUE_BITS | values
        return cls([(entries, matrix.indptr.astype(np.int64))], matrix.shape[1])

    @classmethod
    def stacked(cls, parts: Sequence["PackedTerms"]) -> "PackedTerms":
        """In one piece."""
        entries, starts = zip(*(piece for part in parts for piece in part.pieces), strict=True)
        return cls([(np.concatenate(entries), starts_of(list(map(np.diff, starts))))], parts[0].width)

    def __getitem__(self, rows: Rows) -> sparse.csr_array:
        if self._whole is not None:
            return self._whole[rows]
        ends = np.cumsum([len(starts) - 1 for _, starts in self.pieces])
        taken = [self.pieces[0][0][:0]]
        for piece, row in zip(np.searchsorted(ends, rows, side="right").tolist(), rows.tolist(), strict=True):
            entries, starts = self.pieces[piece]
            at = row - ends[piece - 1] if piece else row
            taken.append(entries[starts[at] : starts[at + 1]])
        return self._unpacked(np.concatenate(taken), np.cumsum([len(one) for one in taken]))

    def __matmul__(self, weights: Floats) -> Floats:
        blocks = self._blocks() if self._whole is None else [self._whole]
        return np.concatenate([block @ weights for block in blocks])

    @cached_property
    def _whole(self) -> sparse.csr_array | None:
        is_small = sum(len(entries) for entries, _ in self.pieces) <= _SMALL
        return self._unpacked(*PackedTerms.stacked([self]).pieces[0]) if is_small else None

    def _blocks(self) -> Iterator[sparse.csr_array]:
        for entries, starts in self.pieces:
            cuts = np.searchsorted(starts, np.arange(_AT_ONCE, len(entries), _AT_ONCE))
            for first, last in pairwise([0, *cuts.tolist(), len(starts) - 1]):
                yield self._unpacked(entries[starts[first] : starts[last]], starts[first : last + 1] - starts[first])

    def _unpacked(self, entries: NDArray[np.uint32], starts: NDArray[np.int64]) -> sparse.csr_array:
        values = (entries & _LARGEST_VALUE).view(np.int32).astype(np.float32)
        values *= np.float32(1 / _LARGEST_VALUE)
        columns = (entries >> _VALUE_BITS).view(np.int32)
        return sparse.csr_array((values, columns, starts.astype(np.int32)), (len(starts) - 1, self.width))


def starts_of(sizes: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    """Where each row starts, and where the last ends, from the sizes of the rows in several batches."""
    return np.concatenate([[0], *sizes]).cumsum(dtype=np.int64)


@dataclass(frozen=True, eq=False)
class PackedVectors:
    """A dense matrix with a byte for each number, which counts in its row's step."""

    whole: NDArray[np.int8]
    steps: Floats

    @classmethod
    def of(cls, vectors: Floats) -> "PackedVectors":
        steps = np.maximum(np.abs(vectors).max(axis=1, initial=0) / 127, 1e-30).astype(np.float32)
        return cls(np.rint(vectors / steps[:, None]).astype(np.int8), steps)

    @classmethod
    def stacked(cls, parts: Sequence["PackedVectors"]) -> "PackedVectors":
        return cls(np.concatenate([part.whole for part in parts]), np.concatenate([part.steps for part in parts]))

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def width(self) -> int:
        return int(self.whole.shape[1])

    def __getitem__(self, rows: Rows | slice) -> Floats:
        return self.whole[rows] * self.steps[rows, None]

    def __matmul__(self, weights: Floats) -> Floats:
        # Row by row, since a product of matrices would take every core from the key presses.
        count = _AT_ONCE // max(self.width, 1)
        blocks = (self.whole[start : start + count].astype(np.float32) for start in range(0, len(self) or 1, count))
        return np.asarray(np.concatenate([np.vecdot(block, weights) for block in blocks]) * self.steps)


def lengths_of(vectors: Floats) -> Floats:
    """Never 0, so that they can divide."""
    return np.asarray(np.sqrt(np.vecdot(vectors, vectors)) + np.float32(1e-6))


def unit(vectors: Floats) -> Floats:
    return vectors / lengths_of(vectors)[..., None]
