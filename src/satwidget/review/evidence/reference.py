"""An earlier review, whose labels tell the forecast what yield to expect at each score.

scikit-learn is slow to load and most reviews have no reference, so `saturation` is imported where it is used.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from satwidget.stopping.yields import Labelled

if TYPE_CHECKING:
    from satwidget.saturation import Cohort


@dataclass(frozen=True, eq=False)
class Reference:
    cohort: "Cohort"
    #: How many of its records were read almost without a gap.
    top: int
    #: This review's scores in the order of its queue.
    scores: NDArray[np.float64]
    #: The places that the reference's records would have among those, with their labels.
    labelled: Labelled
    #: 1 if this review's scores run higher than the reference's, -1 if lower, 0 if they agree.
    score_drift: int

    @classmethod
    def fit(cls, stored: Mapping[str, Any], scores: NDArray[np.float64]) -> "Reference":
        from satwidget.saturation import Cohort, drift

        cohort = Cohort.of((stored["scores"], stored["labels"]))
        # A score that many of this review's records have stands in the middle of them.
        above, down_to = (np.searchsorted(-scores, -cohort.scores, side=side) for side in ("left", "right"))
        places = np.minimum((above + down_to) // 2, len(scores) - 1)
        drifted = drift.score_drift(np.array(stored["all_scores"]), scores, whole=stored["whole"])
        return cls(cohort, stored["top"], scores, (places, cohort.labels), drifted)

    def yield_drift(self, labels: NDArray[np.bool_]) -> int:
        """Like `score_drift`, for the yield at a given score. `labels` are those of the top of the ranking."""
        from satwidget.saturation.drift import yield_drift

        return yield_drift(self.cohort, self.scores[: len(labels)], labels[: len(self.scores)])
