"""From the labels so far to the proof, the forecast and the drift."""

from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock

import pandas as pd

from satwidget.review.evidence.reading import Counts, design_of, reading_of
from satwidget.review.evidence.reference import Reference
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.stopping import Forecast
from satwidget.stopping.design import Design
from satwidget.stopping.forecasting import Samples
from satwidget.stopping.known import KnownCases
from satwidget.stopping.proof import Proof, Proven, Reading
from satwidget.stopping.wealth import Wealth


@dataclass(frozen=True, eq=False)
class Assessment:
    """The statistics of a review as it stood at one moment."""

    settings: Settings
    target: float
    #: The audit's share in force.
    audit: float
    reading: Reading
    proven: Proven
    #: The bets as they stand, to project from.
    wealth: Wealth
    forecast: Forecast
    known: KnownCases | None
    reference: Reference | None
    #: See `Reference.yield_drift`.
    yield_drift: int
    counts: Counts
    #: Why the last retraining failed, and what is wrong with the log, if anything.
    ranker_fault: str | None
    damage: str | None

    @property
    def drifted(self) -> bool:
        return self.reference is not None and bool(self.reference.score_drift or self.yield_drift)

    @property
    def trusted_reference(self) -> Reference | None:
        return None if self.drifted else self.reference

    @property
    def unranked(self) -> int:
        """The unread records without a score, where others have one."""
        return _unranked(self.reading, self.settings)


class Assessor:
    """Works on snapshots, so its sums never hold up a label. It keeps what can be carried from one to the next."""

    def __init__(self) -> None:
        self._lock = Lock()
        #: For the review (None) and for each positive label, a running proof with its design.
        self._proofs: dict[str | None, tuple[Design, Proof]] = {}
        self._fitted: tuple[Settings, Reference] | None = None

    def assess(self, snapshot: Snapshot, ranker_fault: str | None = None) -> Assessment:
        settings = snapshot.settings
        reading, waiting = reading_of(snapshot, settings.is_positive)
        design = design_of(snapshot, reading)
        proven, wealth = self._prove(None, design, reading)
        reference = self._reference(snapshot)
        return Assessment(
            settings=settings,
            target=snapshot.target,
            audit=design.audit.share,
            reading=reading,
            proven=proven,
            wealth=wealth,
            forecast=_forecast(reading, settings, proven),
            known=design.known,
            reference=reference,
            yield_drift=reference.yield_drift(reading.by_rank(reading.positive)) if reference else 0,
            counts=Counts.of(snapshot, waiting),
            ranker_fault=ranker_fault,
            damage=snapshot.damage,
        )

    def by_label(self, snapshot: Snapshot) -> pd.DataFrame:
        """Each positive label as if it were the only one. Known cases do not say which label they have."""
        labels, rows = snapshot.settings.is_positive, {}
        for name in filter(labels.get, labels):
            alone, _ = reading_of(snapshot, {other: other == name for other in labels})
            proven, _ = self._prove(name, snapshot.design, alone)
            forecast = _forecast(alone, snapshot.settings, proven)
            estimates = (max(recall, proven.recall) for recall in (forecast.recall, *forecast.interval))
            rows[name] = forecast.found, *estimates, proven.recall
        columns = ["found", "recall_estimate", "recall_low", "recall_high", "recall_bound"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("label")

    def _prove(self, label: str | None, design: Design, reading: Reading) -> tuple[Proven, Wealth]:
        with self._lock:
            proof = design.continued(*self._proofs[label]) if label in self._proofs else design.new_proof()
            self._proofs[label] = design, proof
            return proof.update(reading), copy(proof.bound.wealth)

    def _reference(self, snapshot: Snapshot) -> Reference | None:
        settings = snapshot.settings
        if settings.reference is None or snapshot.scores is None:
            return None
        if self._fitted is None or self._fitted[0] is not settings:
            self._fitted = settings, Reference.fit(settings.reference, settings.saturation_model, snapshot.scores)
        return self._fitted[1]


def _unranked(reading: Reading, settings: Settings) -> int:
    return settings.total - settings.order.ranked - int((reading.records >= settings.order.ranked).sum())


def _forecast(reading: Reading, settings: Settings, proven: Proven) -> Forecast:
    below = reading.records >= reading.head
    drawn = reading.positive[below & reading.drawn]
    samples = Samples(drawn=len(drawn), drawn_positive=int(drawn.sum()))
    if (tally := proven.known) and not tally.unfit:
        samples = replace(samples, known_above=tally.found, known_below=tally.cases - tally.found)
    given = partial(
        Forecast,
        reading.by_rank(reading.positive),
        settings.total,
        further=reading.positive[below],
        samples=samples,
        at_random=settings.order.at_random,
    )
    missed = int(reading.deferred.sum())
    if unranked := _unranked(reading, settings):
        missed += round(unranked * given().positives / (settings.total - unranked))
    return given(missed=missed)
