"""From the labels so far to one of the three states."""

from dataclasses import dataclass
from threading import Lock

import numpy as np

from satwidget.review.journal import Journal
from satwidget.review.reference import Reference
from satwidget.review.settings import Settings
from satwidget.review.state import Reading
from satwidget.review.status import Status, Verdict, message_for
from satwidget.stopping import Bound, Forecast

# The reference's rule is set aside where the review's own labels give the target less chance than this.
IMPLAUSIBLE = 0.01


@dataclass(frozen=True, eq=False)
class Assessment:
    status: Status
    reading: Reading
    forecast: Forecast
    reference: Reference | None


class Assessor:
    """Does its sums outside the journal's lock, so that they never hold up a label."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = Lock()
        self._bound: Bound | None = None
        self._fitted: tuple[Settings, Reference] | None = None

    def assess(self) -> Assessment:
        with self._journal.transaction():
            settings, target = self._journal.settings, self._journal.state.target
            reading = self._journal.state.reading(dict(settings.labels))
        reference = self._reference(settings)
        found, deferred = int(reading.positive.sum()), int(reading.deferred.sum())
        with self._lock:
            self._bound = self._bound or Bound(settings.total, settings.confidence)
            self._bound.update(reading.positive | reading.deferred, reading.in_turn, deferred)
            bound, contradicted = self._bound.recall, self._bound.contradicted
        forecast = _forecast(reading, settings.total)
        chance = forecast.probability(target)

        remarks = []
        state: Verdict = "confirmed" if bound >= target else "likely" if chance >= settings.confidence else "continue"
        if state == "continue" and reference is not None and _passed(reference, reading, target):
            if chance >= IMPLAUSIBLE:
                state = "likely"
                read, positive = len(reference.cohort), reference.cohort.labels.sum()
                remarks.append(
                    f"This rests on the reference review, where {positive:,} of {read:,} read were positive."
                )
            else:
                remarks.append("The reference review's model would stop here, but your labels speak against it.")
        if deferred:
            remarks.append(f"{deferred:,} deferred: counted as missed positives until labelled.")
        if contradicted:
            remarks.append(
                "More positives turned up late than the bound allowed, so it now counts every unread record "
                "as positive. Check that a higher score means more likely positive."
            )
        if not settings.scored:
            remarks.append("These notes have no scores, so they come in random order.")

        low, high = forecast.interval
        status = Status(
            state=state,
            stop=state == "confirmed",
            reviewed=len(reading.records) - deferred,
            found=found,
            deferred=deferred,
            total=settings.total,
            target=target,
            confidence=settings.confidence,
            # A forecast below what is proven would only confuse.
            recall_estimate=max(forecast.recall, bound),
            recall_interval=(max(low, bound), max(high, bound)),
            recall_bound=bound,
            message=message_for(state, target, found, settings),
            remarks=tuple(remarks),
        )
        return Assessment(status, reading, forecast, reference)

    def _reference(self, settings: Settings) -> Reference | None:
        if settings.reference is None:
            return None
        if self._fitted is None or self._fitted[0] is not settings:
            with self._journal.transaction() as transaction:
                scores = transaction.record_scores()
            self._fitted = settings, Reference.fit(settings.reference, settings.saturation_model, scores)
        return self._fitted[1]


def _forecast(reading: Reading, total: int) -> Forecast:
    passed = reading.records < reading.head
    labels = np.zeros(reading.head, dtype=np.bool_)
    labels[reading.records[passed]] = reading.positive[passed]
    return Forecast(labels, total, deferred=int(reading.deferred.sum()), further=reading.positive[~passed])


def _passed(reference: Reference, reading: Reading, target: float) -> bool:
    rank = int(reference.stopping_ranks(round(1 - target, 10)))
    return rank <= min(reading.head, len(reference.scores))
