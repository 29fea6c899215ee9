"""An earlier review, and what its saturation model predicts for this one.

scikit-learn is slow to load and most reviews have no reference, so `saturation` is imported where it is used.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget.errors import SatwidgetError
from satwidget.files import as_path
from satwidget.notes import is_table_path, read_table

if TYPE_CHECKING:
    from satwidget.saturation import Cohort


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


def read_reference(source: Any) -> dict[str, list[Any]]:
    cohort = read_cohort(source)
    if not cohort.labels.any() or np.ptp(cohort.scores) == 0:
        raise SatwidgetError("The reference needs a positive label, and scores that differ. Use a fuller one.")
    return {"scores": cohort.scores.tolist(), "labels": cohort.labels.astype(int).tolist()}


def check_model(kind: Any) -> str:
    from satwidget.saturation.model import check_kind

    return check_kind(kind)


@dataclass(frozen=True, eq=False)
class Reference:
    cohort: "Cohort"
    #: This review's scores in the order of its queue, and the `ratio_below` predicted for each.
    scores: NDArray[np.float64]
    predicted: NDArray[np.float64]

    @classmethod
    def fit(cls, stored: Mapping[str, list[Any]], kind: str, scores: NDArray[np.float64]) -> "Reference":
        from satwidget.saturation import Cohort, SaturationModel

        cohort = Cohort.of((stored["scores"], stored["labels"]))
        return cls(cohort, scores, SaturationModel(kind).fit(cohort.scores, cohort.labels).predict(scores))

    def stopping_ranks(self, thresholds: ArrayLike) -> NDArray[np.intp]:
        from satwidget.saturation import stopping_ranks

        return stopping_ranks(self.predicted, thresholds)

    def share_left(self, ranks: NDArray[np.int64]) -> NDArray[np.float64]:
        """Rows of low, predicted and high. Records without a score take the last prediction."""
        from satwidget.saturation import band

        at = np.minimum(ranks, len(self.scores)) - 1
        return band(self.cohort, self.scores[at], self.predicted[at])
