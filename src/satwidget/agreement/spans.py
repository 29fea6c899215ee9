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
    """The positions of as many overlapping pairs as there can be with no span in two, and of those the closest."""
    if not len(first) or not len(second):
        return []
    one, other = np.array(first)[:, None], np.array(second)[None]
    shared = np.minimum(one[..., 1], other[..., 1]) - np.maximum(one[..., 0], other[..., 0])
    whole = np.maximum(one[..., 1], other[..., 1]) - np.minimum(one[..., 0], other[..., 0])
    worth = np.where(shared > 0, len(first) + shared / whole, 0)
    rows, columns = linear_sum_assignment(worth, maximize=True)
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if worth[row, column]]


def overlap(first: Sequence[Span], second: Sequence[Span]) -> Overlap:
    return Overlap(len(match_spans(first, second)), len(first), len(second))
