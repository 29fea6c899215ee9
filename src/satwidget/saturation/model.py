"""Regression of `ratio_below` on the score."""

from importlib.util import find_spec
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.utils.validation import check_is_fitted

from satwidget._checks import as_labels, as_scores
from satwidget.errors import SatwidgetError
from satwidget.saturation.ratios import positive_ratios

KINDS = ("linear", "polynomial", "svr", "neural")
#: The rarer values of a feature share one category.
MOST_CATEGORIES = 20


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

    Further `features` are a frame with a row for each score. Numbers are standardised, and anything else is a
    category. The bounded prediction is then the isotonic regression over the records that are predicted.
    """

    def __init__(self, kind: str = "polynomial", *, bounded: bool = True, seed: int = 42) -> None:
        self.kind = kind
        self.bounded = bounded
        self.seed = seed

    def fit(self, scores: ArrayLike, labels: ArrayLike, features: pd.DataFrame | None = None) -> Self:
        """Fit to the records that a person read. `labels` are 0 or 1."""
        ratios = positive_ratios(scores, labels)["ratio_below"]
        if not as_labels(labels).any():
            raise SatwidgetError("A saturation model needs at least one positive label. Label more records.")
        return self.fit_ratios(as_scores(scores), ratios.to_numpy(), features)

    def fit_ratios(
        self, scores: NDArray[np.float64], ratios: NDArray[np.float64], features: pd.DataFrame | None = None
    ) -> Self:
        """Fit to ratios that were worked out on a larger set, as in cross-validation."""
        low, high = scores.min(), scores.max()
        if low == high:
            raise SatwidgetError("A saturation model needs scores that differ. Check the score column.")
        encoder = make_column_transformer(
            (StandardScaler(), make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MOST_CATEGORIES),
            sparse_threshold=0,
        )
        self.features_ = [] if features is None else list(pd.DataFrame(features).columns)
        self.regressor_ = make_pipeline(encoder, *self._steps()).fit(self._inputs(scores, features), ratios)
        if self.features_:
            return self

        # The grid carries the curve across gaps and past both ends, with too little weight to bend it.
        grid = np.linspace(2 * low - high, 2 * high - low, 3001)
        self.knots_, index = np.unique(np.concatenate([scores, grid]), return_inverse=True)
        weight = np.bincount(index[: len(scores)], minlength=len(self.knots_)) + 1e-12
        self.curve_ = isotonic_regression(
            self.regressor_.predict(self._inputs(self.knots_, None)), sample_weight=weight
        )
        return self

    def predict(self, scores: ArrayLike, features: pd.DataFrame | None = None) -> NDArray[np.float64]:
        check_is_fitted(self)
        values = as_scores(scores)
        inputs = self._inputs(values, features)
        if self.bounded and not self.features_:
            return np.asarray(np.clip(np.interp(values, self.knots_, self.curve_), 0, 1))
        predicted = np.asarray(self.regressor_.predict(inputs), dtype=np.float64)
        if self.bounded:
            order = np.argsort(-values, kind="stable")
            predicted[order] = isotonic_regression(predicted[order], increasing=False).clip(0, 1)
        return predicted

    def score(self, scores: ArrayLike, labels: ArrayLike, features: pd.DataFrame | None = None) -> float:
        """R squared of the prediction against the `ratio_below` of these records."""
        return float(r2_score(positive_ratios(scores, labels)["ratio_below"], self.predict(scores, features)))

    def _inputs(self, scores: NDArray[np.float64], features: pd.DataFrame | None) -> pd.DataFrame:
        given = pd.DataFrame(features, index=range(len(scores)) if features is None else None)
        if len(given) != len(scores) or set(given.columns) != set(self.features_):
            raise SatwidgetError(
                f"features must have a row for each score, and the columns of the fit: {self.features_}."
            )
        inputs: dict[str, Any] = {"score": scores}
        for at, name in enumerate(self.features_):
            column = given[name]
            numeric = pd.api.types.is_numeric_dtype(column)
            if numeric and not np.isfinite(column.astype(float)).all():
                raise SatwidgetError(f"The feature {name!r} has blanks. Fill them, or leave those records out.")
            inputs[f"feature {at}"] = (
                column.astype(float) if numeric else column.astype("string").fillna("")
            ).to_numpy()
        return pd.DataFrame(inputs)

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
