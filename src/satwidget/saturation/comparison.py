"""Which regressor to trust."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import KFold

from satwidget.errors import SatwidgetError
from satwidget.saturation.cohort import Cohort
from satwidget.saturation.model import KINDS, SaturationModel, installed_kinds
from satwidget.saturation.ratios import positive_ratios

FOLDS = 5


def compare_models(
    train: Any,
    test: Any = None,
    *,
    kinds: Sequence[str] | None = None,
    features: Sequence[str] = (),
    bounded: bool = True,
    seed: int = 42,
) -> pd.DataFrame:
    """Each kind's error on `ratio_below`, a row a kind. `Cohort.of` lists what `train` and `test` may be.

    cv_mse and cv_r2 are means over five shuffled folds of `train`. They flatter every model, because
    neighbours on a cumulative curve give each other away. test_mse and test_r2 come from a fit to all of
    `train`, tried on the later cohort `test`: choose by those. `bounded=False` scores the raw fits.
    `features` names further ones beside the score: see `Cohort.features`.
    """
    earlier = Cohort.of(train)
    later = None if test is None else Cohort.of(test)
    if len(earlier) < 2 * FOLDS or not earlier.labels.any():
        raise SatwidgetError(f"Comparing models takes {2 * FOLDS} labelled records or more, with a positive.")
    if kinds is None:
        kinds = installed_kinds()
        if kinds != KINDS:
            warnings.warn('The neural model is left out. Install the "neural" extra for it.', stacklevel=2)

    scores, ratios = earlier.scores, _ratio_below(earlier)
    further = earlier.features(features)

    def part(chosen: NDArray[np.intp]) -> pd.DataFrame | None:
        return None if further is None else further.iloc[chosen]

    rows = {}
    for kind in kinds:
        model = SaturationModel(kind, bounded=bounded, seed=seed)
        folds = [
            _errors(
                ratios[held], model.fit_ratios(scores[kept], ratios[kept], part(kept)).predict(scores[held], part(held))
            )
            for kept, held in KFold(FOLDS, shuffle=True, random_state=seed).split(scores)
        ]
        rows[kind] = dict(zip(["cv_mse", "cv_r2"], np.mean(folds, axis=0), strict=True))
        if later is not None:
            predicted = model.fit_ratios(scores, ratios, further).predict(later.scores, later.features(features))
            errors = _errors(_ratio_below(later), predicted)
            rows[kind] |= dict(zip(["test_mse", "test_r2"], errors, strict=True))
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("kind")


def _ratio_below(cohort: Cohort) -> NDArray[np.float64]:
    return positive_ratios(cohort.scores, cohort.labels)["ratio_below"].to_numpy()


def _errors(actual: ArrayLike, predicted: ArrayLike) -> tuple[float, float]:
    return mean_squared_error(actual, predicted), r2_score(actual, predicted)
