"""Regression of `ratio_below` on the score."""

from importlib.util import find_spec
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.utils.validation import check_is_fitted

from satwidget.checks import as_labels, as_scores
from satwidget.errors import SatwidgetError
from satwidget.saturation.ratios import positive_ratios

KINDS = ("linear", "polynomial", "svr", "neural")


def installed_kinds() -> tuple[str, ...]:
    return KINDS if find_spec("torch") else KINDS[:-1]


def check_kind(kind: str) -> str:
    if kind not in KINDS:
        raise SatwidgetError(f"The kind of saturation model must be one of {', '.join(KINDS)}.")
    if kind not in installed_kinds():
        raise SatwidgetError('The neural model needs PyTorch. Install the "neural" extra, or use another kind.')
    return kind


class SaturationModel(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts, from a record's score, the share of all positives that score lower.

    Every kind is fitted to standardised scores: "linear" by least squares, "polynomial" of degree 2, "svr"
    with an RBF kernel (C = 1, epsilon = 0.1), and "neural", a 32-16-1 network trained from `seed`.

    A raw fit can leave [0, 1] and turn upward again at low scores. With `bounded`, the prediction is the
    nearest curve that does neither: the isotonic regression of the raw fit over the training scores, clipped.
    """

    def __init__(self, kind: str = "polynomial", *, bounded: bool = True, seed: int = 42) -> None:
        self.kind = kind
        self.bounded = bounded
        self.seed = seed

    def fit(self, scores: ArrayLike, labels: ArrayLike) -> Self:
        """Fit to the records that a person read. `labels` are 0 or 1."""
        ratios = positive_ratios(scores, labels)["ratio_below"]
        if not as_labels(labels).any():
            raise SatwidgetError("A saturation model needs at least one positive label. Label more records.")
        return self.fit_ratios(as_scores(scores), ratios.to_numpy())

    def fit_ratios(self, scores: NDArray[np.float64], ratios: NDArray[np.float64]) -> Self:
        """Fit to ratios that were worked out on a larger set, as in cross-validation."""
        low, high = scores.min(), scores.max()
        if low == high:
            raise SatwidgetError("A saturation model needs scores that differ. Check the score column.")
        self.regressor_ = make_pipeline(StandardScaler(), *self._steps()).fit(scores[:, None], ratios)

        # The grid carries the curve across gaps and past both ends, with too little weight to bend it.
        grid = np.linspace(2 * low - high, 2 * high - low, 3001)
        self.knots_, index = np.unique(np.concatenate([scores, grid]), return_inverse=True)
        weight = np.bincount(index[: len(scores)], minlength=len(self.knots_)) + 1e-12
        self.curve_ = isotonic_regression(self.regressor_.predict(self.knots_[:, None]), sample_weight=weight)
        return self

    def predict(self, scores: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        values = as_scores(scores)
        if not self.bounded:
            return np.asarray(self.regressor_.predict(values[:, None]), dtype=np.float64)
        return np.asarray(np.clip(np.interp(values, self.knots_, self.curve_), 0, 1))

    def score(self, scores: ArrayLike, labels: ArrayLike) -> float:
        """R squared of the prediction against the `ratio_below` of these records."""
        return float(r2_score(positive_ratios(scores, labels)["ratio_below"], self.predict(scores)))

    def _steps(self) -> list[Any]:
        match check_kind(self.kind):
            case "linear":
                return [LinearRegression()]
            case "polynomial":
                return [PolynomialFeatures(2, include_bias=False), LinearRegression()]
            case "svr":
                return [SVR(kernel="rbf", C=1, epsilon=0.1)]
            case _:
                from satwidget.saturation.network import Network

                return [Network(self.seed)]
