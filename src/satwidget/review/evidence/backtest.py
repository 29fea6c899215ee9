"""The back-test of a review, with the saturation paper's rule beside ours."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._checks import as_target, threshold_of
from satwidget.review.evidence.assessment import Assessment
from satwidget.stopping.backtesting import backtest_of


def backtest_review(
    assessment: Assessment, scores: NDArray[np.float64], target: float | None, in_a_row: int | Iterable[int]
) -> pd.DataFrame:
    """`scores` are all the review's, from high to low. A learner's order is replayed as if it had been fixed."""
    design, reading = assessment.design, assessment.reading
    target = design.target if target is None else as_target(target)
    known = design.known and replace(design.known, records=reading.ranks.places_of(design.known.records), target=target)
    design = replace(design, target=target, audit="auto", known=known, is_fixed=True)
    return backtest_of(reading, design, in_a_row, _by_the_paper(assessment, scores, target))


def papers_stops(predicted: NDArray[np.float64], target: float, with_error_bar: int | None) -> dict[str, int | None]:
    """The paper's two rows of a back-test, from a model's predictions along the ranking."""
    from satwidget.saturation import stopping_ranks

    stop = int(stopping_ranks(predicted, threshold_of(target)))
    return {"Paper's rule": stop if stop <= len(predicted) else None, "Paper's rule, error bar": with_error_bar}


def _by_the_paper(assessment: Assessment, scores: NDArray[np.float64], target: float) -> dict[str, int | None]:
    from satwidget.saturation import SaturationModel
    from satwidget.saturation.rule import ErrorBar

    settings, reference, reading = assessment.settings, assessment.reference, assessment.reading
    model = SaturationModel(settings.saturation_model)
    if reference is not None:
        cohort = reference.cohort
        careful = ErrorBar(cohort.first(reference.top), scores).stop(target, settings.confidence)
        return papers_stops(model.fit(cohort.scores, cohort.labels).predict(scores), target, careful)
    labels = reading.by_rank(min(reading.head, len(scores)))
    if not settings.order.is_fixed or not labels.any() or np.ptp(scores[: len(labels)]) == 0:
        return {}
    predicted = model.fit(scores[: len(labels)], labels).predict(scores)
    return {"Paper's rule, self-fitted": papers_stops(predicted, target, None)["Paper's rule"]}
