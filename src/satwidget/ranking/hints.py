"""What is known of the notes before any label: keywords that they hold, and scores that came with them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import rankdata

from satwidget._keywords import Keywords
from satwidget.ranking.features import Floats


def keyword_hints(texts: Iterable[str | None], keywords: Sequence[str]) -> Floats:
    """For each text, the log of one more than the number of keywords that the pane marks in it."""
    return np.log1p(np.fromiter(map(Keywords(keywords).count, texts), np.float32))


def score_hints(scores: NDArray[np.float64]) -> Floats:
    """The normal quantile of each score's rank, so that their scale does not matter. A missing one is average."""
    given, hints = ~np.isnan(scores), np.zeros(len(scores), dtype=np.float32)
    hints[given] = ndtri(rankdata(scores[given]) / (given.sum() + 1))
    return hints
