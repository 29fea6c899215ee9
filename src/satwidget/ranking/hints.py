"""What is known of the notes before any label: keywords that they hold, scores, and likeness to the criteria."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from satwidget._keywords import Keywords
from satwidget.ranking.features import Features
from satwidget.ranking.lexicon import meaning_of
from satwidget.ranking.packing import Floats, unit
from satwidget.ranking.words import Words

#: A note that is one standard deviation more like the criteria than another gains this much. A keyword gives 0.7.
CRITERIA_WEIGHT = 0.3


def keyword_hints(texts: Iterable[str | None], keywords: Sequence[str]) -> Floats:
    """For each text, the log of one more than the number of keywords that the pane marks in it."""
    return np.log1p(np.fromiter(map(Keywords(keywords).count, texts), np.float32))


def score_hints(scores: NDArray[np.float64]) -> Floats:
    """The normal quantile of each score's rank, so that their scale does not matter. A missing one is average."""
    given, hints = ~np.isnan(scores), np.zeros(len(scores), dtype=np.float32)
    hints[given] = ndtri(pd.Series(scores[given]).rank().to_numpy() / (given.sum() + 1))
    return hints


def criteria_hints(features: Features, criteria: str) -> Floats:
    """How like the criteria each note is, by the terms that they share and by what their words mean."""
    basis = features.basis
    terms = basis.vocabulary.rows(Words([criteria]), 1).toarray()[0]
    by_terms, by_meaning = features.terms @ terms, features.meanings @ unit(meaning_of(criteria, basis.lexicon))
    return np.asarray(CRITERIA_WEIGHT * _standardised(_standardised(by_terms) + _standardised(by_meaning)))


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + np.float32(1e-6)))
