"""The saturation paper's whole analysis, on finished cohorts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget import plots, saturation, stopping
from satwidget._checks import as_target
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.review.evidence.backtest import papers_stops
from satwidget.review.opening import read_cohort
from satwidget.saturation import Cohort, PermutationTest, SaturationModel
from satwidget.saturation.model import KINDS
from satwidget.stopping.backtesting import IN_A_ROW
from satwidget.widgets import Figure

POINTS = 150
HEAT_MAP_BINS = 40


class SaturationStudy:
    """The saturation paper's whole analysis of finished cohorts, as tables and plots.

    Models are fitted to the first cohort and tried on the last. Only records that a person read take part. Each plot
    is a widget that draws offline, and its `chart` is the Altair chart.

    Parameters
    ----------
    cohorts : dict
        The cohorts by name, earliest first. Each is a `Review` or its file, or a labelled table as a DataFrame, a
        path or a list of paths. A table has the columns `score` and `label` (0 or 1), or the authors' `Proc1SVM`,
        `Category` and `Category2`.
    features : list of str, default ()
        Further features for the models, beside the score: "ratio_above", or columns such as "kind".

    Attributes
    ----------
    cohorts : dict
        The labelled records of each cohort, by name.

    References
    ----------
    Landschaft et al., "Predicting Annotation Yield in Artificial Intelligence-Ranked Electronic Health Record Cohorts"
    (2025).

    Examples
    --------
    >>> import satwidget as sw
    >>> earlier = sw.demo.finished_review(2013, encounters=400, read=200)
    >>> later = sw.demo.finished_review(2020, encounters=400, read=200)
    >>> study = sw.SaturationStudy({"2013": earlier, "2020": later})
    >>> study.summary()[["read", "positive"]]
            read  positive
    cohort
    2013     200         9
    2020     200        15
    >>> study.stopping(thresholds=[0.2])[["records", "found", "positives_among_read"]]
               records  found  positives_among_read
    threshold
    0.2             31     15                    15
    >>> figure = study.saturation(threshold=0.2)
    """

    @progress("Reading the cohorts")
    def __init__(self, cohorts: Mapping[Any, Any], *, features: Sequence[str] = ()) -> None:
        if not isinstance(cohorts, Mapping) or not cohorts:
            raise SatwidgetError('Give the cohorts by name, earliest first: {"2013": earlier, "2020": later}.')
        self.cohorts = {str(name): read_cohort(source) for name, source in cohorts.items()}
        self._first, self._last = (list(self.cohorts.values())[at] for at in (0, -1))
        self._features = features
        self._models: dict[str, SaturationModel] = {}

    def __repr__(self) -> str:
        return f"SaturationStudy({self.cohorts})"

    def summary(self) -> pd.DataFrame:
        """Count the records and positives of each cohort, and give their mean score.

        Returns
        -------
        pandas.DataFrame
            A row for each cohort: `read`, `positive`, and `mean_score` with its 95% interval from `low_score` to
            `high_score`.
        """
        rows = {
            name: {"read": len(cohort), "positive": cohort.labels.sum()}
            | saturation.mean_score(cohort).add_suffix("_score").to_dict()
            for name, cohort in self.cohorts.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("cohort")

    def correlations(self, **options: Any) -> pd.DataFrame:
        """Give Pearson's r of the score with each ratio, in each cohort.

        Parameters
        ----------
        **options
            `confidence`, `draws` and `seed`, as in `saturation.correlations`.

        Returns
        -------
        pandas.DataFrame
            A row for each cohort and ratio, with `r` and its bootstrap interval from `low` to `high`.
        """
        tables = {name: saturation.correlations(cohort, **options) for name, cohort in self.cohorts.items()}
        return pd.concat(tables, names=["cohort"])

    def precision_test(self, **options: Any) -> PermutationTest:
        """Test whether the first and the last cohort differ in precision among their top records.

        Parameters
        ----------
        **options
            `k` (default 1000), `draws` and `seed`, as in `saturation.precision_test`.

        Returns
        -------
        PermutationTest
            Both precisions, their `difference` and the `p_value`.
        """
        if len(self.cohorts) < 2:
            raise SatwidgetError("The test compares two cohorts. Add a later one to the study.")
        return saturation.precision_test(self._first, self._last, **options)

    def compare_models(self, **options: Any) -> pd.DataFrame:
        """Compare the kinds of model, by cross-validation on the first cohort and by their error on the last.

        Parameters
        ----------
        **options
            `kinds`, `features`, `bounded` and `seed`, as in `saturation.compare_models`. By default the features are
            the study's.

        Returns
        -------
        pandas.DataFrame
            A row for each kind, with `cv_mse` and `cv_r2` and, if there is a later cohort, `test_mse` and `test_r2`.
        """
        later = self._last if len(self.cohorts) > 1 else None
        return saturation.compare_models(self._first, later, **{"features": self._features, **options})

    def stopping(self, kind: str = "polynomial", thresholds: Sequence[float] = (0.3, 0.2, 0.1)) -> pd.DataFrame:
        """Give what the paper's stopping rule would have read and found in the last cohort.

        Parameters
        ----------
        kind : str, default "polynomial"
            The kind of `SaturationModel`.
        thresholds : list of float, default (0.3, 0.2, 0.1)
            The shares of positives that may be left.

        Returns
        -------
        pandas.DataFrame
            A row for each threshold, as from `saturation.apply_rule`.
        """
        return saturation.apply_rule(self.model(kind), self._last, thresholds)

    @progress("Back-testing")
    def backtest(
        self,
        kind: str = "polynomial",
        *,
        target: float = 0.8,
        confidence: float = 0.95,
        in_a_row: int | Iterable[int] = IN_A_ROW,
    ) -> pd.DataFrame:
        """Give where each stopping rule would have stopped in the last cohort, with the paper's among them.

        Parameters
        ----------
        kind : str, default "polynomial"
            The kind of `SaturationModel`.
        target : float, default 0.8
            The recall that the rules aim for.
        confidence : float, default 0.95
            How sure the rules that state a confidence have to be.
        in_a_row : int or list of int, default (50, 200)
            For each number, a rule that stops after that many negatives in a row.

        Returns
        -------
        pandas.DataFrame
            The table of `stopping.backtest`, with rows for the paper's rule without and with its error bar.
        """
        last = self._last.top()
        careful = saturation.tolerance_stop(self._first, last.all_scores, target=target, confidence=confidence)
        others = papers_stops(self._predicted(kind)[: len(last)], as_target(target), careful)
        total = max(len(last), len(last.all_scores))
        return stopping.backtest(
            last.labels, total, target=target, confidence=confidence, in_a_row=in_a_row, others=others
        )

    def backtest_plot(self, kind: str = "polynomial", **options: Any) -> Figure:
        """Plot the `backtest`, with a bar for each rule that is as long as its reading.

        Parameters
        ----------
        kind : str, default "polynomial"
            The kind of `SaturationModel`.
        **options
            `target`, `confidence` and `in_a_row`, as in `backtest`.

        Returns
        -------
        Figure
            The plot, as a widget.
        """
        chart = plots.backtest_chart(self.backtest(kind, **options), len(self._last))
        return Figure(chart.properties(width=plots.SIZE["width"] - 180))

    def model(self, kind: str = "polynomial") -> SaturationModel:
        """Give a model that is fitted to the first cohort. Each kind is fitted once, and kept.

        Parameters
        ----------
        kind : str, default "polynomial"
            The kind of `SaturationModel`.

        Returns
        -------
        SaturationModel
            The fitted model.
        """
        if kind not in self._models:
            first = self._first
            self._models[kind] = SaturationModel(kind).fit(first.scores, first.labels, first.features(self._features))
        return self._models[kind]

    def heat_map(self) -> Figure:
        """Plot each label's share of the records along the ranking, for each cohort.

        Returns
        -------
        Figure
            The plot, as a widget.
        """
        rows = pd.concat([_binned(cohort).assign(cohort=name) for name, cohort in self.cohorts.items()])
        return Figure(plots.heat_map_chart(rows))

    def gain(self, *, precision: bool = False) -> Figure:
        """Plot the positives found among the first k records against k, for each cohort.

        Parameters
        ----------
        precision : bool, default False
            Whether to plot their share of the k records instead, which the paper calls "cumulative gain".

        Returns
        -------
        Figure
            The plot, as a widget.
        """
        parts = []
        for name, cohort in self.cohorts.items():
            at = _spread(cohort)
            found = np.cumsum(cohort.labels)[at]
            parts.append(pd.DataFrame({"cohort": name, "k": at + 1, "found": found, "precision": found / (at + 1)}))
        return Figure(plots.yield_chart(pd.concat(parts), precision=precision))

    def ratios(self) -> Figure:
        """Plot `ratio_above` and `ratio_below` against the score, in the first cohort.

        Returns
        -------
        Figure
            The plot, as a widget.
        """
        rows = _ratios(self._first).melt("score", var_name="ratio")
        return Figure(plots.ratios_chart(rows))

    def fits(self, kinds: Sequence[str] | None = None) -> Figure:
        """Plot each model's prediction against the score, beside the actual `ratio_below` of the last cohort.

        Parameters
        ----------
        kinds : list of str, optional
            The kinds of `SaturationModel` to show. By default all four.

        Returns
        -------
        Figure
            The plot, as a widget.
        """
        rows = _ratios(self._last).drop(columns="ratio_above").rename(columns={"ratio_below": "actual"})
        rows = rows.assign(**{kind: self._predicted(kind)[rows.index] for kind in kinds or KINDS})
        return Figure(plots.fits_chart(rows.melt("score", var_name="curve")))

    def saturation(self, kind: str = "polynomial", threshold: float = 0.2) -> Figure:
        """Plot the predicted and the actual `ratio_below` along the ranking of the last cohort.

        Parameters
        ----------
        kind : str, default "polynomial"
            The kind of `SaturationModel`.
        threshold : float, default 0.2
            The share of positives that may be left, which is drawn as a line.

        Returns
        -------
        Figure
            The plot, as a widget.
        """
        actual = _ratios(self._last)
        scores = actual["score"].to_numpy()
        low, predicted, high = saturation.band(self._first, scores, self._predicted(kind)[actual.index])
        curves = {"low": low, "predicted": predicted, "high": high, "observed": actual["ratio_below"]}
        chart = plots.saturation_chart(pd.DataFrame({"rank": actual.index + 1, **curves}), threshold)
        return Figure(chart.properties(**plots.SIZE))

    def _predicted(self, kind: str) -> NDArray[np.float64]:
        return self.model(kind).predict(self._last.scores, self._last.features(self._features))


def _spread(cohort: Cohort) -> NDArray[np.intp]:
    """Positions to plot: evenly spaced, and closer at the top, where the curves bend."""
    ranks = np.concatenate([np.linspace(1, len(cohort), POINTS // 2), np.geomspace(1, len(cohort), POINTS)])
    return np.unique(ranks.round().astype(np.intp)) - 1


def _ratios(cohort: Cohort) -> pd.DataFrame:
    ratios = saturation.positive_ratios(cohort.scores, cohort.labels)
    return ratios.assign(score=cohort.scores).iloc[_spread(cohort)]


def _binned(cohort: Cohort) -> pd.DataFrame:
    width = -(-len(cohort) // HEAT_MAP_BINS)
    counts = pd.crosstab(np.arange(len(cohort)) // width * width + 1, cohort.categories)
    positives_first = dict.fromkeys([*sorted(set(cohort.categories[cohort.labels])), *counts.columns])
    rows = counts[list(positives_first)].rename_axis(index="first", columns="category").T.stack()
    table = rows.rename("count").reset_index()  # type: ignore[call-overload]
    last = np.minimum(table["first"] + width - 1, len(cohort))
    return pd.DataFrame(table.assign(last=last, share=table["count"] / (last - table["first"] + 1)))
