"""What the learner sees of a note: its stems, pairs of stems, and the stems of its opening words, each as TF-IDF."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from satwidget._cores import on_all_cores
from satwidget.ranking.packing import MOST_COLUMNS
from satwidget.ranking.words import Words, followed

#: Cutting words to this length joins "seizure" with "seizures", in any language, without a list of endings.
STEM = 6
#: A title, or the reason for the visit.
OPENING = 25
#: The squared length of each kind of term in a row: stems, pairs, opening. None may be above 1.
WEIGHTS = np.array([0.8, 1.0, 0.3])

_KIND_BITS = 2


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms that are common enough to learn from, each with its column.

    A term's bucket is its hash of `bits` bits, with its kind in the bits above those.
    """

    notes: int
    bits: int
    #: For each column: its bucket, ascending, and the number of notes that have it.
    buckets: NDArray[np.int32]
    frequency: NDArray[np.int32]

    @classmethod
    def of(cls, batches: Iterable[Sequence[str]], notes: int) -> "Vocabulary":
        bits = min(notes.bit_length() + 10, 24)
        frequency = np.zeros(len(WEIGHTS) << bits, dtype=np.int32)
        for _, buckets, _ in on_all_cores(lambda batch: _counts(Words(batch), bits), batches):
            np.add.at(frequency, buckets, np.int32(1))
        kept = np.flatnonzero(frequency >= max(2, notes // 100_000))
        kept = np.sort(kept[np.argsort(-frequency[kept], kind="stable")[:MOST_COLUMNS]])
        return cls(notes, bits, kept.astype(np.int32), frequency[kept])

    def __len__(self) -> int:
        return len(self.buckets)

    def rows(self, words: Words, texts: int) -> sparse.csr_array:
        text, buckets, counts = _counts(words, self.bits)
        columns = self._columns[buckets] - 1
        known = np.flatnonzero(columns >= 0)
        text, columns, kind = text[known], columns[known], buckets[known] >> self.bits
        values = (1 + np.log(counts[known], dtype=np.float32)) * self._rarity[columns]
        part = text * len(WEIGHTS) + kind
        squares = np.bincount(part, values * values, texts * len(WEIGHTS))
        values *= np.sqrt(np.tile(WEIGHTS, texts) / np.maximum(squares, 1e-9)).astype(np.float32)[part]
        starts = np.searchsorted(text, np.arange(texts + 1)).astype(np.int32)
        return sparse.csr_array((values, columns, starts), shape=(texts, len(self)))

    def occurrences(self, words: Words) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.intp]]:
        """The column, the first word and the last word of every term in one text that has a column."""
        first, buckets = _terms(words, self.bits)
        is_pair = buckets >> self.bits == 1
        last, columns = np.where(is_pair, first + 1, first), self._columns[buckets] - 1
        known = columns >= 0
        return columns[known], first[known], last[known]

    def are_stems(self, columns: NDArray[np.int32]) -> NDArray[np.bool_]:
        """As against pairs, and the words of the opening."""
        return np.asarray(self.buckets[columns] >> self.bits == 0)

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        """For each bucket, its column from 1. Untouched zeros take no memory."""
        columns = np.zeros(len(WEIGHTS) << self.bits, dtype=np.int32)
        columns[self.buckets] = np.arange(1, len(self) + 1)
        return columns

    @cached_property
    def _rarity(self) -> NDArray[np.float32]:
        return np.asarray(1 + np.log((1 + self.notes) / (1 + self.frequency)), dtype=np.float32)


def _terms(words: Words, bits: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The first word and the bucket of each term."""
    stems, shift = words.stems(STEM), np.uint64(64 - bits)
    second, opening = np.flatnonzero(words.place), np.flatnonzero(words.place < OPENING)
    single, pairs = (
        (stems >> shift).view(np.int64),
        (followed(stems[second - 1], stems[second]) >> shift).view(np.int64),
    )
    buckets = np.concatenate([single, pairs | 1 << bits, single[opening] | 2 << bits])
    return np.concatenate([np.arange(len(stems)), second - 1, opening]), buckets


def _counts(words: Words, bits: int) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.intp]]:
    """Each text's different buckets in ascending order, with how often it has them."""
    first, buckets = _terms(words, bits)
    keys = np.sort(words.text[first] << (bits + _KIND_BITS) | buckets)
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    distinct = keys[starts]
    return distinct >> (bits + _KIND_BITS), distinct & (1 << bits + _KIND_BITS) - 1, np.diff(starts, append=len(keys))
