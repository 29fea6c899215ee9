"""Which regressor to trust."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import KFold

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.saturation.cohort import Cohort
from satwidget.saturation.model import KINDS, SaturationModel
from satwidget.saturation.ratios import positive_ratios

FOLDS = 5


@progress("Comparing models")
def compare_models(
    train: Any,
    test: Any = None,
    *,
    kinds: Sequence[str] | None = None,
    features: Sequence[str] = (),
    bounded: bool = True,
    seed: int = 42,
) -> pd.DataFrame:
    """Compare the kinds of `SaturationModel` by their error on `ratio_below`.

    Choose by the figures on `test`. Cross-validation can flatter a model, because neighbours on a cumulative curve
    give each other away.

    Parameters
    ----------
    train : Review, DataFrame or (scores, labels)
        The earlier cohort, with ten labelled records or more. A DataFrame has `score` and `label` (0 or 1),
        or the paper's `Proc1SVM`, `Category` and `Category2`. Unread and automatically labelled rows take no part.
    test : Review, DataFrame or (scores, labels), optional
        A later cohort to try the models on. By default there is only the cross-validation.
    kinds : list of str, optional
        The kinds to compare. By default all four.
    features : list of str, default ()
        Further features beside the score: "ratio_above", or columns of the cohorts' tables.
    bounded : bool, default True
        False compares the raw fits. See `SaturationModel`.
    seed : int, default 42
        The seed of the folds and of the neural network.

    Returns
    -------
    pandas.DataFrame
        A row for each kind. `cv_mse` and `cv_r2` are the mean squared error and R squared, averaged over five
        shuffled folds of `train`. `test_mse` and `test_r2` are those on `test`, after a fit to all of `train`.

    Examples
    --------
    >>> import satwidget as sw
    >>> earlier = sw.demo.finished_review(2013, encounters=400, read=200)
    >>> later = sw.demo.finished_review(2020, encounters=400, read=200)
    >>> errors = sw.saturation.compare_models(earlier, later, kinds=["linear", "polynomial"])
    >>> errors[["cv_r2", "test_r2"]].round(2)
                cv_r2  test_r2
    kind
    linear       0.85     0.68
    polynomial   0.85     0.70
    """
    earlier = Cohort.of(train)
    later = None if test is None else Cohort.of(test)
    if len(earlier) < 2 * FOLDS or not earlier.labels.any():
        raise SatwidgetError(f"Comparing models takes {2 * FOLDS} labelled records or more, with a positive.")

    scores, ratios = earlier.scores, _ratio_below(earlier)
    further = earlier.features(features)

    def part(chosen: NDArray[np.intp]) -> pd.DataFrame | None:
        return None if further is None else further.iloc[chosen]

    rows = {}
    for kind in KINDS if kinds is None else kinds:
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
