"""How positives spread along a ranking: the binormal curve of ROC analysis, with a floor."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri

Numbers = NDArray[np.float64]


def share_below(depth: ArrayLike, separation: Any, width: Any = 1.0, floor: Any = 0.0) -> Numbers:
    """The share of positives that lie below `depth`, the share of the ranking read.

    On the scale on which all scores are standard normal, the positives' have the mean `separation` and the
    standard deviation `width`. A share `floor` of them is spread evenly, because the ranker is blind to it.
    """
    depth = np.asarray(depth, dtype=np.float64)
    return np.asarray((1 - floor) * ndtr(-(ndtri(depth) + separation) / width) + floor * (1 - depth))


def lift(probit: Numbers, separation: Numbers, width: Numbers, floor: Numbers) -> Numbers:
    """The yield over that of a random order, at the depth whose normal quantile is `probit`."""
    return np.asarray((1 - floor) * np.exp((probit**2 - ((probit + separation) / width) ** 2) / 2) / width + floor)


def ranks_across(total: int, count: int, start: int = 0) -> NDArray[np.int64]:
    """About twice `count` ranks from `start` to `total`: evenly spaced, and closer at the top, where curves bend."""
    spread = np.concatenate([np.geomspace(max(start, 1), total, count), np.linspace(start, total, count)])
    return np.unique(spread.round().astype(np.int64))
