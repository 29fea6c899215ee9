"""The back-test of a labelled ranking, with the saturation paper's rule beside ours."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._checks import as_target, threshold_of
from satwidget.review.evidence.assessment import Assessment
from satwidget.stopping import backtest


def backtest_of(
    assessment: Assessment, scores: NDArray[np.float64], target: float | None, in_a_row: int | Iterable[int]
) -> pd.DataFrame:
    """On the top of the ranking that has been read without a gap. `scores` are all the review's, high to low."""
    from satwidget.saturation import SaturationModel

    settings, reference = assessment.settings, assessment.reference
    target = assessment.target if target is None else as_target(target)
    labels = assessment.reading.by_rank(assessment.reading.positive)
    read = scores[: len(labels)], labels[: len(scores)]
    others = {}
    if reference is not None:
        others = papers_stops(reference.predicted, target, reference.likely_rank(target, settings.confidence))
    elif settings.order.is_fixed and read[1].any() and np.ptp(read[0]) > 0:
        predicted = SaturationModel(settings.saturation_model).fit(*read).predict(scores)
        others = {"Paper's rule, self-fitted": papers_stops(predicted, target, None)["Paper's rule"]}
    known = assessment.known.places if assessment.known else None
    return backtest(
        labels,
        settings.total,
        target=target,
        confidence=settings.confidence,
        in_a_row=in_a_row,
        known=known,
        others=others,
    )


def papers_stops(predicted: NDArray[np.float64], target: float, with_error_bar: int | None) -> dict[str, int | None]:
    """The paper's two rows of a back-test, from a model's predictions along the ranking."""
    from satwidget.saturation import stopping_ranks

    stop = int(stopping_ranks(predicted, threshold_of(target)))
    return {"Paper's rule": stop if stop <= len(predicted) else None, "Paper's rule, error bar": with_error_bar}
