"""How positives spread along a ranking: the binormal curve of ROC analysis, with a floor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri

Numbers = NDArray[np.float64]
#: Where each long run of equal scores starts and ends. The order within one is random.
Ties = tuple[tuple[int, int], ...]

#: Where bands of a ranking end, as shares of it. They are narrow at the top, where curves bend.
_SHARES = np.concatenate([[0], np.geomspace(1e-5, 0.15, 48), np.linspace(0.175, 1, 34)])


@dataclass(frozen=True)
class Ranking:
    """What the scores say of a ranking's shape, before any label."""

    total: int
    #: The records at the end that have no score, where others have one.
    unscored: int = 0
    ties: Ties = ()

    @property
    def scored(self) -> int:
        return self.total - self.unscored

    @cached_property
    def edges(self) -> NDArray[np.int64]:
        """The places that part its bands, within each of which the yield is taken to be even."""
        edges = np.round(_SHARES * self.scored).astype(np.int64)
        for start, end in self.ties:
            edges = np.append(edges[(edges < start) | (edges > end)], [start, end])
        return np.unique(np.append(edges, self.total))

    @cached_property
    def is_tied(self) -> NDArray[np.bool_]:
        """For each band."""
        return np.isin(self.edges[:-1], [start for start, _ in self.ties])


def share_below(depth: ArrayLike, separation: Any, width: Any) -> Numbers:
    """The share of positives that lie below `depth`, a share of the ranking.

    On the scale on which all scores are standard normal, the positives' have the mean `separation` and the
    standard deviation `width`.
    """
    return np.asarray(ndtr(-(ndtri(np.asarray(depth, dtype=np.float64)) + separation) / width))
