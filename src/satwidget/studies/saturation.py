"""The saturation paper's whole analysis, on finished cohorts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget import plots, saturation, stopping
from satwidget._checks import as_target
from satwidget.errors import SatwidgetError
from satwidget.review.evidence.backtest import papers_stops
from satwidget.review.opening import read_cohort
from satwidget.saturation import Cohort, PermutationTest, SaturationModel
from satwidget.saturation.model import installed_kinds
from satwidget.stopping.backtesting import IN_A_ROW
from satwidget.widgets import Figure

POINTS = 150
HEAT_MAP_BINS = 40


class SaturationStudy:
    """Tables and plots for cohorts given by name, earliest first. Models are fitted to the first cohort and
    tried on the last.

    A cohort is a review, a labelled DataFrame, or the path or paths of either:

        SaturationStudy({"2013": ["2013-q1.xlsx", "2013-q2.xlsx"], "2020": "2020.review"})

    `features` names further ones for the models, beside the score: "ratio_above", or columns such as "kind".
    """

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
        """Records read, positives among them, and the mean score with its 95% interval."""
        rows = {
            name: {"read": len(cohort), "positive": cohort.labels.sum()}
            | saturation.mean_score(cohort).add_suffix("_score").to_dict()
            for name, cohort in self.cohorts.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("cohort")

    def correlations(self, **options: Any) -> pd.DataFrame:
        """See `saturation.correlations`."""
        tables = {name: saturation.correlations(cohort, **options) for name, cohort in self.cohorts.items()}
        return pd.concat(tables, names=["cohort"])

    def precision_test(self, **options: Any) -> PermutationTest:
        """See `saturation.precision_test`."""
        if len(self.cohorts) < 2:
            raise SatwidgetError("The test compares two cohorts. Add a later one to the study.")
        return saturation.precision_test(self._first, self._last, **options)

    def compare_models(self, **options: Any) -> pd.DataFrame:
        """See `saturation.compare_models`."""
        later = self._last if len(self.cohorts) > 1 else None
        return saturation.compare_models(self._first, later, **{"features": self._features, **options})

    def stopping(self, kind: str = "polynomial", thresholds: Sequence[float] = (0.3, 0.2, 0.1)) -> pd.DataFrame:
        """See `saturation.apply_rule`."""
        return saturation.apply_rule(self.model(kind), self._last, thresholds)

    def backtest(
        self,
        kind: str = "polynomial",
        *,
        target: float = 0.8,
        confidence: float = 0.95,
        in_a_row: int | Iterable[int] = IN_A_ROW,
    ) -> pd.DataFrame:
        """Where each rule would have stopped on the last cohort. See `stopping.backtest`."""
        last = self._last.top()
        careful = saturation.tolerance_stop(self._first, last.all_scores, target=target, confidence=confidence)
        others = papers_stops(self._predicted(kind)[: len(last)], as_target(target), careful)
        total = max(len(last), len(last.all_scores))
        return stopping.backtest(
            last.labels, total, target=target, confidence=confidence, in_a_row=in_a_row, others=others
        )

    def backtest_plot(self, kind: str = "polynomial", **options: Any) -> Figure:
        """`backtest`, as a bar for each rule."""
        chart = plots.backtest_chart(self.backtest(kind, **options), len(self._last))
        return Figure(chart.properties(width=plots.SIZE["width"] - 180))

    def model(self, kind: str = "polynomial") -> SaturationModel:
        if kind not in self._models:
            first = self._first
            self._models[kind] = SaturationModel(kind).fit(first.scores, first.labels, first.features(self._features))
        return self._models[kind]

    def heat_map(self) -> Figure:
        """Each label's share of the records, along the ranking of each cohort."""
        rows = pd.concat([_binned(cohort).assign(cohort=name) for name, cohort in self.cohorts.items()])
        return Figure(plots.heat_map_chart(rows))

    def gain(self, *, precision: bool = False) -> Figure:
        """Positives found among the first k or, as the paper's "cumulative gain" has it, their share of k."""
        parts = []
        for name, cohort in self.cohorts.items():
            at = _spread(cohort)
            found = np.cumsum(cohort.labels)[at]
            parts.append(pd.DataFrame({"cohort": name, "k": at + 1, "found": found, "precision": found / (at + 1)}))
        return Figure(plots.yield_chart(pd.concat(parts), precision=precision))

    def ratios(self) -> Figure:
        """Both ratios against the score, in the first cohort."""
        rows = _ratios(self._first).melt("score", var_name="ratio")
        return Figure(plots.ratios_chart(rows))

    def fits(self, kinds: Sequence[str] | None = None) -> Figure:
        """Each model's prediction against the score, beside the actual `ratio_below` of the last cohort."""
        rows = _ratios(self._last).drop(columns="ratio_above").rename(columns={"ratio_below": "actual"})
        rows = rows.assign(**{kind: self._predicted(kind)[rows.index] for kind in kinds or installed_kinds()})
        return Figure(plots.fits_chart(rows.melt("score", var_name="curve")))

    def saturation(self, kind: str = "polynomial", threshold: float = 0.2) -> Figure:
        """Predicted and actual `ratio_below` along the ranking of the last cohort, with the threshold."""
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
