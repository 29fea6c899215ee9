"""Agreement on spans of text, where two that overlap at all count as the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

Span = tuple[int, int]


class Overlap(NamedTuple):
    """How many of two annotators' spans match, as `overlap` counts them.

    It holds counts, so that those of several notes can be added up field by field. Precision, recall and F1 take the
    first annotator as right, and are NaN if there is nothing to divide by.

    Attributes
    ----------
    matched : int
        The pairs of spans that match.
    first, second : int
        The spans that each annotator marked.

    Examples
    --------
    >>> import satwidget as sw
    >>> counts = sw.agreement.Overlap(matched=3, first=4, second=6)
    >>> counts.precision, counts.recall, counts.f1
    (0.5, 0.75, 0.6)
    """

    matched: int
    first: int
    second: int

    @property
    def precision(self) -> float:
        """The share of the second annotator's spans that have a match."""
        return self.matched / self.second if self.second else np.nan

    @property
    def recall(self) -> float:
        """The share of the first annotator's spans that have a match."""
        return self.matched / self.first if self.first else np.nan

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall, which is the same whichever annotator comes first."""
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
    rows, columns = scipy.optimize.linear_sum_assignment(weights, maximize=True)
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if weights[row, column]]


def overlap(first: Sequence[Span], second: Sequence[Span]) -> Overlap:
    """Count the spans of one text on which two annotators agree.

    Two spans match if they share any character. Each span is in at most one match, and as many are matched as can be.

    Parameters
    ----------
    first, second : list of (int, int)
        Each annotator's spans, as the start and end of `text[start:end]`.

    Returns
    -------
    Overlap
        The counts, with their `precision`, `recall` and `f1`.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.agreement.overlap([(0, 7), (20, 25)], [(3, 12), (30, 35), (40, 45)])
    Overlap(matched=1, first=2, second=3)
    """
    return Overlap(len(match_spans(first, second)), len(first), len(second))
