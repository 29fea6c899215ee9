"""An earlier review, and what its saturation model predicts for this one.

scikit-learn is slow to load and most reviews have no reference, so `saturation` is imported where it is used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from satwidget.saturation import Cohort
    from satwidget.saturation.rule import ErrorBar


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
