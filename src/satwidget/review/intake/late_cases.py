"""Known cases that are given once labelling has begun, when it is tempting to take them from the review itself."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from satwidget.errors import SatwidgetError
from satwidget.review.log.snapshot import Snapshot
from satwidget.stopping import Forecast
from satwidget.stopping.known import KnownCases
from satwidget.stopping.reading import Mark
from satwidget.stopping.yields import Yields

#: They are refused if the forecast gives so many of them being found already less chance than this.
IMPLAUSIBLE = 0.02
#: Or if all of them are found, and they are this share of all that are.
NEARLY_ALL = 0.9
_QUANTILES = ((np.arange(25) + 0.5) / 25).tolist()


def why_too_late(snapshot: Snapshot) -> str | None:
    """Why the review takes no known cases now, if it does not. Too few to prove anything may be replaced."""
    if snapshot.covers:
        return (
            "Known cases cannot be given once the audit has drawn, since the two proofs have to share the risk from "
            "the start. The review carries on without them. To read less, choose a depth."
        )
    if snapshot.has_begun and snapshot.design.known and snapshot.design.known.risk:
        return (
            "This review has its known cases, which cannot change once labelling has begun: a proof chosen after a "
            "look at the labels no longer holds. Carry on with those, or start a new review under another name."
        )
    return None


def check_late_cases(snapshot: Snapshot, records: NDArray[np.int64]) -> None:
    """Refusing a set can only prevent a stop, so the forecast's part in this has no bearing on the proof."""
    if reason := why_too_late(snapshot):
        raise SatwidgetError(reason)
    reading, design = snapshot.reading, snapshot.design
    found = reading.records[reading.has(Mark.POSITIVE) & ~reading.has(Mark.IMPORTED)]
    already = int(np.isin(records, found).sum())
    if not already or not KnownCases(records, design.target, design.confidence).risk:
        return
    forecast = Forecast(Yields(reading, design.ranking), reading.total)
    recalls = [forecast.found / (forecast.found + forecast.left_quantile(share)) for share in _QUANTILES]
    are_its_own = already == len(records) and already >= NEARLY_ALL * len(found)
    if are_its_own or bdtrc(already - 1, len(records), recalls).mean() < IMPLAUSIBLE:
        raise SatwidgetError(
            f"{already:,} of these {len(records):,} known cases are among the {len(found):,} positives that are "
            "found already. That is too many for a random sample of all positives, so they would prove nothing. "
            "Known cases have to come from elsewhere, such as a registry. Nothing was changed."
        )
