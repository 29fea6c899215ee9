"""From the labels so far to the proof, the forecast and the drift."""

from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock

import numpy as np
import pandas as pd

from satwidget.review.journal import Journal
from satwidget.review.known import known_records
from satwidget.review.reference import Reference
from satwidget.review.settings import Settings
from satwidget.stopping import Forecast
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
    #: None also once notes were added, of which they are no sample.
    known: KnownCases | None
    reference: Reference | None
    #: See `Reference.yield_drift`.
    yield_drift: int
    #: The records whose labels were made elsewhere, and those that were decided before the last notes were added.
    imported: int
    before_growth: int
    ranker_fault: str | None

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
    """Does its sums outside the journal's lock, so that they never hold up a label."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = Lock()
        #: For the review (None) and for each positive label: a running proof, and what it was set up for.
        self._proofs: dict[str | None, tuple[Hashable, Proof]] = {}
        self._known: tuple[Settings, np.ndarray] | None = None
        self._fitted: tuple[Settings, Reference] | None = None

    def assess(self, ranker_fault: str | None = None) -> Assessment:
        with self._journal.transaction() as transaction:
            settings, state = self._journal.settings, self._journal.state
            target, first_target, audit = state.target, state.first_target, state.audit
            reading, places = self._reading(), self._journal.places
            if self._known is None or self._known[0] is not settings:
                self._known = settings, known_records(transaction, settings.known)
            cases = self._known[1][: 0 if state.known_outgrown else None]
            counts = state.imported(), sum(events[0].number < state.grown_at for events in state.decisions.values())
        at = np.sort(places.of(cases))
        if settings.learn:
            # A learner's order never comes to a record that was decided out of turn.
            at = np.setdiff1d(at, reading.records[reading.records >= reading.head])
        known = (
            KnownCases(at, first_target or target, settings.confidence, len(cases) - len(at)) if len(cases) else None
        )
        proven, wealth = self._prove(None, reading, settings, known)
        reference = self._reference(settings)
        drift = reference.yield_drift(reading.by_rank(reading.positive)) if reference else 0
        forecast = _forecast(reading, settings, proven)
        return Assessment(
            settings, target, audit, reading, proven, wealth, forecast, known, reference, drift, *counts, ranker_fault
        )

    def by_label(self) -> pd.DataFrame:
        """Each positive label as if it were the only one. Known cases do not say which label they have."""
        with self._journal.transaction():
            settings = self._journal.settings
            reading = self._reading()
            given = np.array(self._journal.state.labels(), dtype=object)
        rows = {}
        for name in (name for name, positive in settings.labels if positive):
            alone = replace(reading, positive=given == name)
            proven, _ = self._prove(name, alone, settings, None)
            forecast = _forecast(alone, settings, proven)
            estimates = (max(recall, proven.recall) for recall in (forecast.recall, *forecast.interval))
            rows[name] = forecast.found, *estimates, proven.recall
        columns = ["found", "recall_estimate", "recall_low", "recall_high", "recall_bound"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("label")

    def _reading(self) -> Reading:
        reading, places = self._journal.state.reading(dict(self._journal.settings.labels)), self._journal.places
        return replace(reading, records=places.of(reading.records), head=places.head)

    def _prove(
        self, label: str | None, reading: Reading, settings: Settings, known: KnownCases | None
    ) -> tuple[Proven, Wealth]:
        set_up = settings.total, settings.ranked, settings.at_random, known and known.risk
        with self._lock:
            if label not in self._proofs or self._proofs[label][0] != set_up:
                proof = Proof(settings.total, settings.ranked, settings.confidence, known, at_random=settings.at_random)
                self._proofs[label] = set_up, proof
            proof = self._proofs[label][1]
            proof.known = known
            return proof.update(reading), copy(proof.bound.wealth)

    def _reference(self, settings: Settings) -> Reference | None:
        if settings.reference is None:
            return None
        if self._fitted is None or self._fitted[0] is not settings:
            with self._journal.transaction() as transaction:
                scores = transaction.record_scores()
            self._fitted = settings, Reference.fit(settings.reference, settings.saturation_model, scores)
        return self._fitted[1]


def _unranked(reading: Reading, settings: Settings) -> int:
    return settings.total - settings.ranked - int((reading.records >= settings.ranked).sum())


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
        at_random=settings.at_random,
    )
    missed = int(reading.deferred.sum())
    if unranked := _unranked(reading, settings):
        missed += round(unranked * given().positives / (settings.total - unranked))
    return given(missed=missed)
