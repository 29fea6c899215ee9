"""Regression of `ratio_below` on the score."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.utils.validation import check_is_fitted

from satwidget._checks import as_labels, as_scores
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.saturation.ratios import positive_ratios

KINDS = ("linear", "polynomial", "svr", "neural")
#: The rarer values of a feature share one category.
MOST_CATEGORIES = 20
_EPOCHS = 50


def check_kind(kind: str) -> str:
    if kind not in KINDS:
        raise SatwidgetError(f"The kind of saturation model must be one of {', '.join(KINDS)}.")
    return kind


class _Network(MLPRegressor):  # type: ignore[misc]
    def fit(self, inputs: NDArray[np.float64], ratios: NDArray[np.float64]) -> Self:
        # scikit-learn takes a fixed number of epochs for a failure to converge, and an interruption for the end.
        with warnings.catch_warnings(action="ignore"):
            super().fit(inputs, ratios)
        if self.n_iter_ < _EPOCHS:
            raise KeyboardInterrupt
        return self


class SaturationModel(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predict, from a record's score, the share of all positives that score lower (its `ratio_below`).

    Fit it to a finished review. In a later cohort that the same ranker has scored, it then says what share of the
    positives is still to come at each score. It is a scikit-learn regressor.

    Parameters
    ----------
    kind : {"polynomial", "linear", "svr", "neural"}, default "polynomial"
        The regression, which is fitted to standardised scores:

        - "polynomial": least squares of degree 2, the paper's choice.
        - "linear": least squares.
        - "svr": support vector regression with an RBF kernel, C = 1 and epsilon = 0.1.
        - "neural": a network of 32, 16 and 1 units with ReLU, trained by Adam for 50 epochs in batches of 32.
    bounded : bool, default True
        Whether to keep predictions from 0 to 1, and from rising as the score falls, by isotonic regression and
        clipping. False gives the raw fit, which can do both.
    seed : int, default 42
        The seed of the neural network. The other kinds use no randomness.

    Attributes
    ----------
    features_ : list
        After `fit`, the names of the further features.
    regressor_ : sklearn.pipeline.Pipeline
        After `fit`, the raw fit.

    References
    ----------
    Landschaft et al., "Predicting Annotation Yield in Artificial Intelligence-Ranked Electronic Health Record Cohorts"
    (2025).

    Examples
    --------
    >>> import satwidget as sw
    >>> scores = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2]
    >>> model = sw.saturation.SaturationModel().fit(scores, [1, 1, 1, 0, 1, 0, 0, 0])
    >>> model.predict([0.85, 0.65, 0.25]).round(2)
    array([0.61, 0.23, 0.  ])
    """

    def __init__(self, kind: str = "polynomial", *, bounded: bool = True, seed: int = 42) -> None:
        self.kind = kind
        self.bounded = bounded
        self.seed = seed

    def fit(self, scores: ArrayLike, labels: ArrayLike, features: pd.DataFrame | None = None) -> Self:
        """Fit the model to the records that a person read.

        Parameters
        ----------
        scores : array-like of float
            Each record's score. They must not all be equal.
        labels : array-like of 0 and 1
            Each record's label. At least one must be positive.
        features : pandas.DataFrame, optional
            Further features, with a row for each score. Numbers are standardised, and anything else is a category.
            By default the score is the only feature.

        Returns
        -------
        SaturationModel
            This model, fitted.
        """
        ratios = positive_ratios(scores, labels)["ratio_below"]
        if not as_labels(labels).any():
            raise SatwidgetError("A saturation model needs at least one positive label. Label more records.")
        return self.fit_ratios(as_scores(scores), ratios.to_numpy(), features)

    @progress("Fitting the model")
    def fit_ratios(
        self, scores: NDArray[np.float64], ratios: NDArray[np.float64], features: pd.DataFrame | None = None
    ) -> Self:
        """Fit the model to ratios that were worked out on a larger set, as cross-validation needs.

        Parameters
        ----------
        scores : ndarray of float
            Each record's score.
        ratios : ndarray of float
            Each record's `ratio_below`.
        features : pandas.DataFrame, optional
            Further features, as in `fit`. By default there are none.

        Returns
        -------
        SaturationModel
            This model, fitted.
        """
        low, high = scores.min(), scores.max()
        if low == high:
            raise SatwidgetError("A saturation model needs scores that differ. Check the score column.")
        encoder = make_column_transformer(
            (StandardScaler(), make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MOST_CATEGORIES),
            sparse_threshold=0,
        )
        self.features_ = [] if features is None else list(pd.DataFrame(features).columns)
        pipeline = make_pipeline(encoder, *self._steps(len(scores)))
        self.regressor_ = pipeline.fit(self._inputs(scores, features), ratios)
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
        """Predict the share of all positives that lie below each score.

        Parameters
        ----------
        scores : array-like of float
            The scores, in any order.
        features : pandas.DataFrame, optional
            The further features, if `fit` had any; by default none. A bounded prediction is then made monotone over
            the records of this call, so pass a whole cohort at once.

        Returns
        -------
        ndarray of float
            The predicted `ratio_below` for each score.
        """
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
        """Measure how well the model predicts the `ratio_below` of labelled records.

        Parameters
        ----------
        scores : array-like of float
            Each record's score.
        labels : array-like of 0 and 1
            Each record's label.
        features : pandas.DataFrame, optional
            The further features, if `fit` had any; by default none.

        Returns
        -------
        float
            R squared, which is 1 for a perfect prediction.
        """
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

    def _steps(self, count: int) -> list[Any]:
        match check_kind(self.kind):
            case "linear":
                return [LinearRegression()]
            case "polynomial":
                return [PolynomialFeatures(2, include_bias=False), LinearRegression()]
            case "svr":
                return [SVR(kernel="rbf", C=1, epsilon=0.1)]
            case _:
                return [
                    _Network(
                        hidden_layer_sizes=(32, 16),
                        alpha=0,
                        batch_size=min(32, count),
                        max_iter=_EPOCHS,
                        n_iter_no_change=_EPOCHS,
                        random_state=self.seed,
                    )
                ]
