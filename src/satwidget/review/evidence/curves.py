"""The numbers behind the live plots and the threshold: a few hundred rows, whatever the cohort's size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._checks import threshold_of
from satwidget.review.evidence.assessment import Assessment
from satwidget.review.evidence.planning import confirmation
from satwidget.review.evidence.status import Status, status_of
from satwidget.stopping.projection import first_reaching

POINTS = 120


@dataclass(frozen=True, eq=False)
class Outlook:
    """The status, with the tables that the plots and the threshold show."""

    status: Status
    #: Along the reading: read, rank, positive, found, precision, and the last two for a random order.
    gain: pd.DataFrame
    #: Along the ranking, the share of positives below: rank, low, predicted, high, observed.
    saturation: pd.DataFrame
    #: For each threshold, the rank at which its target is expected to be reached, and the records and hours left
    #: until then. The same for its confirmation, as confirmed_rank, confirmed_left and confirmed_hours.
    stops: pd.DataFrame
    #: Where the prediction comes from: "reference", "forecast", or "none" before the first positive.
    source: str
    #: The reviewer's pace, breaks left out. None before the sixth label.
    seconds_per_record: float | None
    #: A cheaper route, if confirming the target will take most of the cohort.
    advice: tuple[str, ...]


def outlook_of(assessment: Assessment, pace: float | None) -> Outlook:
    status, reading, reference = status_of(assessment), assessment.reading, assessment.trusted_reference
    positive_ranks = np.sort(reading.records[reading.positive]) + 1
    spread = np.geomspace(1, status.total, POINTS).round().astype(np.int64)
    ranks = np.unique(np.concatenate([spread, _thin(positive_ranks), [max(reading.head, 1)]]))
    thresholds = np.union1d(np.arange(100) / 100, [threshold_of(status.target)])

    if reference is not None:
        source, curves = "reference", reference.share_left(ranks)
        stops = reference.stopping_ranks(thresholds)
        stops = np.where(stops > len(reference.scores), status.total, stops)
    elif status.found:
        source, curves = "forecast", assessment.forecast.share_left(ranks)
        stops = first_reaching(ranks, -curves[1], -thresholds).astype(np.intp)
    else:
        source, curves = "none", np.full((3, len(ranks)), np.nan)
        thresholds, stops = thresholds[:0], ranks[:0]

    found = np.searchsorted(positive_ranks, ranks, side="right")
    shown = (ranks <= reading.head) & (status.found > 0)
    observed = np.where(shown, 1 - found / max(assessment.forecast.positives, 1), np.nan)
    saturation = {"rank": ranks, "low": curves[0], "predicted": curves[1], "high": curves[2], "observed": observed}

    confirmed, advice = confirmation(assessment, np.round(1 - thresholds, 10))
    # A target cannot be confirmed before it is reached, and the two come from different models.
    confirmed = np.where(confirmed > reading.head, np.maximum(confirmed, stops), confirmed)
    stop_table = pd.DataFrame({"threshold": thresholds})
    labelled = np.sort(reading.records[~reading.deferred])
    for prefix, at in [("", stops), ("confirmed_", confirmed)]:
        left = at - np.searchsorted(labelled, at)
        hours = left * (np.nan if pace is None else pace / 3600)
        stop_table[[f"{prefix}rank", f"{prefix}left", f"{prefix}hours"]] = pd.DataFrame({0: at, 1: left, 2: hours})
    if assessment.damage:
        stop_table, advice = stop_table[:0], ()
    return Outlook(status, _gain(assessment), pd.DataFrame(saturation), stop_table, source, pace, advice)


def _gain(assessment: Assessment) -> pd.DataFrame:
    labelled = ~assessment.reading.deferred
    positive, records = assessment.reading.positive[labelled], assessment.reading.records[labelled]
    at = np.union1d(_thin(np.arange(len(positive))), _thin(np.flatnonzero(positive)))
    found = np.cumsum(positive)[at]
    prevalence = assessment.forecast.positives / assessment.settings.total if positive.any() else 0.0
    return pd.DataFrame(
        {
            "read": at + 1,
            "rank": records[at] + 1,
            "positive": positive[at],
            "found": found,
            "precision": found / (at + 1),
            "random_found": prevalence * (at + 1),
            "random_precision": prevalence,
        }
    )


def _thin(values: NDArray[np.int64]) -> NDArray[np.int64]:
    return values[np.linspace(0, len(values) - 1, min(len(values), POINTS)).round().astype(np.intp)]
