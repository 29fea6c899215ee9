"""What is known of the notes before any label: keywords that they hold, and scores that came with them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import rankdata

from satwidget._cores import on_all_cores
from satwidget.ranking.features import Floats
from satwidget.ranking.words import batches_of

#: RE2 limits the size of a pattern.
_KEYWORDS_AT_ONCE = 200


def keyword_hints(texts: Iterable[str | None], keywords: Sequence[str]) -> Floats:
    """The log of the count of matches. As in the pane, a keyword starts a word, and a short one is a whole word."""

    def pattern(keyword: str) -> str:
        before = r"\b" * bool(re.match(r"\w", keyword, re.ASCII))
        after = r"\b" * bool(len(keyword) <= 3 and re.match(r"\w", keyword[-1], re.ASCII))
        return before + r"[\s\x{A0}]+".join(map(re.escape, keyword.split())) + after

    starts = range(0, len(keywords), _KEYWORDS_AT_ONCE)
    patterns = ["|".join(map(pattern, keywords[start : start + _KEYWORDS_AT_ONCE])) for start in starts]

    def counts(batch: list[str]) -> NDArray[np.int64]:
        column = pa.array(batch, pa.large_string())
        return np.sum([np.asarray(pc.count_substring_regex(column, one, ignore_case=True)) for one in patterns], axis=0)  # type: ignore[no-any-return]

    return np.asarray(np.log1p(np.concatenate(list(on_all_cores(counts, batches_of(texts))))), dtype=np.float32)


def score_hints(scores: NDArray[np.float64]) -> Floats:
    """The normal quantile of each score's rank, so that their scale does not matter. A missing one is average."""
    given, hints = ~np.isnan(scores), np.zeros(len(scores), dtype=np.float32)
    hints[given] = ndtri(rankdata(scores[given]) / (given.sum() + 1))
    return hints
