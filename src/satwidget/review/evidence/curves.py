"""The numbers behind the live plots and the sliders: a few hundred rows, whatever the cohort's size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._checks import threshold_of
from satwidget._wording import rounded
from satwidget.review.evidence.assessment import Assessment
from satwidget.review.evidence.choices import round_depths
from satwidget.review.evidence.status import Status
from satwidget.stopping.curves import Numbers
from satwidget.stopping.planning import TARGETS
from satwidget.stopping.reading import Mark

POINTS = 120
#: Prices are worked out for these targets and for so many depths, and interpolated between them.
PRICED_TARGETS = (0.01, 0.5, 0.6, 0.85, 0.98, 1.0, *TARGETS)
PRICED_DEPTHS = 5
#: A second reviewer may see how many positives there are among this many records that await them.
FEWEST_HIDDEN = 10


@dataclass(frozen=True, eq=False)
class Outlook:
    """The status, with the tables that the plots and the sliders show."""

    status: Status
    #: Along the reading: read, rank, positive, found, precision, and the last two for a random order.
    gain: pd.DataFrame
    #: Along the ranking, the share of the positives within the depth that lie below:
    #: rank, low, predicted, high, observed.
    saturation: pd.DataFrame
    #: For each threshold, the rank at which its target is expected to be reached, and the records and hours left
    #: until then. The same for its confirmation, as confirmed_left and confirmed_hours. The draws that it takes are
    #: from all ranks, so confirmed_rank is the number of records that will have been read by then.
    stops: pd.DataFrame
    #: For some round depths and the review's own, what is left until the target is confirmed: depth, left, hours.
    depths: pd.DataFrame
    #: What the forecast has to go on: a "reference", the labels alone ("forecast"), or "none" before a positive.
    source: str
    #: The reviewer's pace, breaks left out. None before the sixth label.
    seconds_per_record: float | None


def outlook_of(assessment: Assessment, status: Status, pace: float | None, hidden: Sequence[int] = ()) -> Outlook:
    """The tables do not give away the label of any of the `hidden` records."""
    hours = np.nan if pace is None else pace / 3600
    source = "reference" if assessment.trusted_reference else "forecast" if assessment.has_forecast else "none"
    is_priced = assessment.has_forecast and not (assessment.snapshot.damage or status.outdated)
    stops, depths = _stops(assessment, hours, is_priced=is_priced), _depths(assessment, status, is_priced=is_priced)
    depths["hours"] = depths["left"] * hours
    return Outlook(status, _gain(assessment, hidden), _saturation(assessment, hidden), stops, depths, source, pace)


def _saturation(assessment: Assessment, hidden: Sequence[int]) -> pd.DataFrame:
    reading, forecast, depth = assessment.reading, assessment.forecast, assessment.design.claimed
    spread = np.geomspace(1, reading.total, POINTS).round().astype(np.int64)
    secret = np.sort(reading.ranks.places_of(list(hidden)))
    steps = _thin(np.setdiff1d(reading.positives, secret) + 1)
    ranks = np.unique(np.concatenate([spread, steps, [max(reading.head, 1), depth]]))
    curves = forecast.share_left(ranks) if assessment.has_forecast else np.full((3, len(ranks)), np.nan)
    if len(secret):
        shown = np.isin(ranks, _far_apart(ranks, secret))
        curves = np.array([np.interp(ranks, [0, *ranks[shown]], [1, *curve[shown]]) for curve in curves])
    low, predicted, high = np.where(ranks <= depth, curves, np.nan)
    observed = np.where((ranks <= reading.head) & (forecast.found > 0), predicted, np.nan)
    return pd.DataFrame({"rank": ranks, "low": low, "predicted": predicted, "high": high, "observed": observed})


def _far_apart(ranks: NDArray[np.int64], secret: NDArray[np.int64]) -> NDArray[np.int64]:
    """Some ranks, with no `secret` place or many from each to the next. A curve is drawn straight between them."""
    kept, passed = [], 0
    for rank, above in zip(ranks.tolist(), np.searchsorted(secret, ranks).tolist(), strict=True):
        if above == passed or above - passed >= FEWEST_HIDDEN or rank == ranks[-1]:
            kept.append(rank)
            passed = above
    return np.array(kept, dtype=np.int64)


def _stops(assessment: Assessment, hours: float, *, is_priced: bool) -> pd.DataFrame:
    design, read = assessment.design, assessment.counts.read
    thresholds = np.union1d(np.arange(100) / 100, [threshold_of(design.target)]) if is_priced else np.zeros(0)
    targets = np.round(1 - thresholds, 10)
    ranks = assessment.forecast.gain.reaching(targets)
    to_confirm = _by_target(assessment, targets) if is_priced else ranks
    left = np.minimum(assessment.forecast.gain.to_reach(targets), to_confirm)
    columns = {"threshold": thresholds, "rank": ranks, "left": left, "hours": left * hours}
    # A record in dispute is among those read, and may be among those left too.
    read_by_then = np.minimum(read + to_confirm, design.ranking.total)
    confirming = {"rank": read_by_then, "left": to_confirm, "hours": to_confirm * hours}
    return pd.DataFrame(columns | {f"confirmed_{name}": values for name, values in confirming.items()})


def _by_target(assessment: Assessment, targets: Numbers) -> NDArray[np.int64]:
    design, prices, proven = assessment.design, assessment.prices, assessment.proof_if_kept.recall
    priced = sorted({proven, *(target for target in (*PRICED_TARGETS, design.target) if target > proven)})
    left = _between(targets, priced, [prices.by_audit(target, design.claimed) for target in priced])
    if design.known and (by_cases := prices.by_own_cases(design.known.target)) is not None:
        left = np.where(targets <= design.known.target, np.minimum(left, by_cases), left)
    return np.where(targets <= proven, 0, np.maximum(left, 1))


def _depths(assessment: Assessment, status: Status, *, is_priced: bool) -> pd.DataFrame:
    design, total = assessment.design, status.total
    depths = np.unique([*round_depths(total), design.claimed, total])
    if not is_priced:
        return pd.DataFrame({"depth": depths, "left": np.nan})
    spread = np.geomspace(max(status.confirmed_depth, 1), total, PRICED_DEPTHS).round().astype(int).tolist()
    priced = sorted({*spread, design.claimed, *(choice.depth for choice in status.choices if choice.depth)})
    left = _between(depths, priced, [assessment.prices.to_confirm(design.target, depth) for depth in priced])
    return pd.DataFrame({"depth": depths, "left": np.where(np.isin(depths, priced) | (depths > priced[0]), left, 0)})


def _between(points: NDArray[Any], priced: Sequence[float], prices: list[int]) -> NDArray[np.int64]:
    between = np.interp(points, priced, prices)
    roughly = np.minimum([rounded(price) for price in between.tolist()], max(prices))
    return np.where(np.isin(points, priced), between, roughly).astype(np.int64)


def _gain(assessment: Assessment, hidden: Sequence[int]) -> pd.DataFrame:
    reading, verdicts = assessment.reading, assessment.snapshot.verdicts
    read = np.flatnonzero(assessment.counts.is_read & ~np.isin(reading.records, hidden))
    read = read[np.argsort([verdicts[record].entered for record in reading.records[read].tolist()], kind="stable")]
    positive, places = reading.has(Mark.POSITIVE)[read], reading.places[read]
    at = np.union1d(_thin(np.arange(len(positive))), _thin(np.flatnonzero(positive)))
    found = np.cumsum(positive)[at]
    prevalence = assessment.prices.gain.positives / reading.total if positive.any() else 0.0
    return pd.DataFrame(
        {
            "read": at + 1,
            "rank": places[at] + 1,
            "positive": positive[at],
            "found": found,
            "precision": found / (at + 1),
            "random_found": prevalence * (at + 1),
            "random_precision": prevalence,
        }
    )


def _thin(values: NDArray[np.int64]) -> NDArray[np.int64]:
    return values[np.linspace(0, len(values) - 1, min(len(values), POINTS)).round().astype(np.intp)]
