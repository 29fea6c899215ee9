"""From the labels so far to one of the three states."""

from dataclasses import dataclass
from functools import partial
from threading import Lock

import numpy as np

from satwidget.checks import threshold_of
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
        # Records without a score wait at the end of the queue, yet are as likely to be positive as any. So a
        # dry spell among the scored ones says nothing about them. With no scores at all, the order is random.
        ranked = settings.scored or settings.total
        unranked = settings.total - ranked - int((reading.records >= ranked).sum())
        bound, contradicted = self._recall_bound(reading, settings, ranked, unranked)
        forecast = _forecast(reading, settings.total, unranked)
        reference = self._reference(settings)
        state, remarks = _judge(bound, forecast, reference, reading, target, settings.confidence)

        found, deferred = int(reading.positive.sum()), int(reading.deferred.sum())
        caveats = {
            f"{deferred:,} deferred: counted as missed positives until labelled.": deferred,
            f"{unranked:,} without a score come last, and the bound counts them as missed until they are read. "
            "A new review with a min_score in its scope would leave them out.": unranked,
            "More positives turned up late than the bound allowed, so it now counts every unread record as "
            "positive. Check that a higher score means more likely positive.": contradicted,
            "These notes have no scores, so they come in random order.": not settings.scored,
        }
        remarks += [caveat for caveat, applies in caveats.items() if applies]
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

    def _recall_bound(self, reading: Reading, settings: Settings, ranked: int, unranked: int) -> tuple[float, bool]:
        """Bets cover the first `ranked` records. Any other is taken as positive until it is labelled negative."""
        covered, suspect = reading.records < ranked, reading.positive | reading.deferred
        with self._lock:
            self._bound = self._bound or Bound(ranked, settings.confidence)
            self._bound.update(suspect[covered], reading.in_turn[covered], int(reading.deferred[covered].sum()))
            ceiling = self._bound.ceiling + int(suspect[~covered].sum()) + unranked
            return int(reading.positive.sum()) / ceiling if ceiling else 1.0, self._bound.contradicted

    def _reference(self, settings: Settings) -> Reference | None:
        if settings.reference is None:
            return None
        if self._fitted is None or self._fitted[0] is not settings:
            with self._journal.transaction() as transaction:
                scores = transaction.record_scores()
            self._fitted = settings, Reference.fit(settings.reference, settings.saturation_model, scores)
        return self._fitted[1]


def _forecast(reading: Reading, total: int, unranked: int) -> Forecast:
    passed = reading.records < reading.head
    labels = np.zeros(reading.head, dtype=np.bool_)
    labels[reading.records[passed]] = reading.positive[passed]
    given = partial(Forecast, labels, total, further=reading.positive[~passed])
    missed = int(reading.deferred.sum())
    if unranked:
        missed += round(unranked * given().positives / (total - unranked))
    return given(missed=missed)


def _judge(
    bound: float, forecast: Forecast, reference: Reference | None, reading: Reading, target: float, confidence: float
) -> tuple[Verdict, list[str]]:
    """The state, with what there is to say about the reference's part in it."""
    if bound >= target:
        return "confirmed", []
    chance = forecast.probability(target)
    if chance >= confidence:
        return "likely", []
    if reference is None or reference.stopping_ranks(threshold_of(target)) > min(reading.head, len(reference.scores)):
        return "continue", []
    if chance < IMPLAUSIBLE:
        return "continue", ["The reference review's model would stop here, but your labels speak against it."]
    read, positive = len(reference.cohort), reference.cohort.labels.sum()
    return "likely", [f"This rests on the reference review, where {positive:,} of {read:,} read were positive."]
