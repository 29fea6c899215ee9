"""Agreement on spans of text, where two that overlap at all count as the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

Span = tuple[int, int]


class Overlap(NamedTuple):
    """Counts, so that several notes can be added up. Each figure is NaN if there is nothing to divide by."""

    matched: int
    first: int
    second: int

    @property
    def precision(self) -> float:
        """Of the second, taking the first as right."""
        return self.matched / self.second if self.second else np.nan

    @property
    def recall(self) -> float:
        return self.matched / self.first if self.first else np.nan

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.first + self.second) if self.first + self.second else np.nan


def match_spans(first: Sequence[Span], second: Sequence[Span]) -> list[tuple[int, int]]:
    """Pairs of overlapping spans, as their positions in `first` and `second`. No span is in two pairs.

    It makes as many pairs as there can be and, among such matchings, takes the one with the closest overlaps.
    """
    if not len(first) or not len(second):
        return []
    one, other = np.array(first)[:, None], np.array(second)[None]
    intersection = np.minimum(one[..., 1], other[..., 1]) - np.maximum(one[..., 0], other[..., 0])
    union = np.maximum(one[..., 1], other[..., 1]) - np.minimum(one[..., 0], other[..., 0])
    weights = np.where(intersection > 0, len(first) + intersection / union, 0)
    rows, columns = linear_sum_assignment(weights, maximize=True)
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if weights[row, column]]


def overlap(first: Sequence[Span], second: Sequence[Span]) -> Overlap:
    return Overlap(len(match_spans(first, second)), len(first), len(second))
