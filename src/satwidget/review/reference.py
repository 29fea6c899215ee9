"""An earlier review, and what its saturation model predicts for this one.

scikit-learn is slow to load and most reviews have no reference, so `saturation` is imported where it is used.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._files import as_path
from satwidget.errors import SatwidgetError
from satwidget.notes import is_table_path, read_table

if TYPE_CHECKING:
    from satwidget.saturation import Cohort
    from satwidget.saturation.rule import ErrorBar

KEPT_SCORES = 2000


def read_cohort(source: Any) -> "Cohort":
    """The labelled records of a review, its file, a labelled table, or that table's files."""
    from satwidget.review.review import Review
    from satwidget.saturation import Cohort

    if isinstance(source, str | os.PathLike):
        if not is_table_path(as_path(source, "A cohort")):
            with Review(source) as review:
                return Cohort.of(review)
        source = [source]
    if isinstance(source, list) or (isinstance(source, tuple) and all(np.ndim(part) == 0 for part in source)):
        source = read_table(source)
    return Cohort.of(source)


def read_reference(source: Any) -> dict[str, Any]:
    cohort = read_cohort(source)
    if not cohort.labels.any() or np.ptp(cohort.scores) == 0:
        raise SatwidgetError("The reference needs a positive label, and scores that differ. Use a fuller one.")
    # Evenly spaced ones stand for a large cohort's scores. The lowest and the highest are among them.
    spaced = np.linspace(0, len(cohort.all_scores) - 1, min(len(cohort.all_scores), KEPT_SCORES)).round().astype(int)
    return {
        "scores": cohort.scores.tolist(),
        "labels": cohort.labels.astype(int).tolist(),
        "all_scores": cohort.all_scores[spaced].tolist(),
        "top": len(cohort.top()),
        "whole": cohort.whole,
    }


def check_model(kind: Any) -> str:
    from satwidget.saturation.model import check_kind

    return check_kind(kind)


@dataclass(frozen=True, eq=False)
class Reference:
    cohort: "Cohort"
    #: This review's scores in the order of its queue, and the `ratio_below` predicted for each.
    scores: NDArray[np.float64]
    predicted: NDArray[np.float64]
    #: The positives that the reference leads one to expect, down to each rank from 0.
    expected: NDArray[np.float64]
    #: 1 if this review's scores run higher than the reference's, -1 if lower, 0 if they agree.
    score_drift: int
    error_bar: "ErrorBar"
    _likely_ranks: dict[tuple[float, float], int | None] = field(default_factory=dict)

    @classmethod
    def fit(cls, stored: Mapping[str, Any], kind: str, scores: NDArray[np.float64]) -> "Reference":
        from satwidget.saturation import Cohort, SaturationModel, drift, rule

        cohort = Cohort.of((stored["scores"], stored["labels"]))
        predicted = SaturationModel(kind).fit(cohort.scores, cohort.labels).predict(scores)
        expected = np.append(0, np.cumsum(rule.expected_yield(cohort, scores)))
        drifted = drift.score_drift(np.array(stored["all_scores"]), scores, whole=stored["whole"])
        return cls(cohort, scores, predicted, expected, drifted, rule.ErrorBar(cohort.first(stored["top"]), scores))

    def yield_drift(self, labels: NDArray[np.bool_]) -> int:
        """Like `score_drift`, for the yield at a given score. `labels` are those of the top of the ranking."""
        from satwidget.saturation.drift import yield_drift

        return yield_drift(self.cohort, self.scores[: len(labels)], labels[: len(self.scores)])

    def likely_rank(self, target: float, confidence: float) -> int | None:
        """The paper's rule with its error bar. See `tolerance_stop`."""
        if (target, confidence) not in self._likely_ranks:
            self._likely_ranks[target, confidence] = self.error_bar.stop(target, confidence)
        return self._likely_ranks[target, confidence]

    def positives_by(self, ranks: NDArray[np.int64]) -> NDArray[np.float64]:
        """Records without a score are taken to be positive as often as the average one."""
        scored = len(self.scores)
        beyond = np.maximum(ranks - scored, 0) * self.expected[-1] / scored
        return np.asarray(self.expected[np.minimum(ranks, scored)] + beyond)

    def stopping_ranks(self, thresholds: ArrayLike) -> NDArray[np.intp]:
        from satwidget.saturation import stopping_ranks

        return stopping_ranks(self.predicted, thresholds)

    def share_left(self, ranks: NDArray[np.int64]) -> NDArray[np.float64]:
        """Rows of low, predicted and high. Records without a score take the last prediction."""
        from satwidget.saturation import band

        at = np.minimum(ranks, len(self.scores)) - 1
        return band(self.cohort, self.scores[at], self.predicted[at])
