"""From the labels so far to the proof, the forecast and the drift."""

from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.review.journal import Journal
from satwidget.review.known import known_records
from satwidget.review.places import Places
from satwidget.review.reference import Reference
from satwidget.review.settings import Settings
from satwidget.review.state import State
from satwidget.stopping import Forecast
from satwidget.stopping.forecasting import Samples
from satwidget.stopping.known import KnownCases
from satwidget.stopping.proof import Proof, Proven, Reading
from satwidget.stopping.wealth import Wealth


@dataclass(frozen=True)
class Counts:
    """Records whose labels are not plain ones."""

    deferred: int
    disputed: int
    #: Chosen for a double review, with one label so far.
    unchecked: int
    #: See `State.reading`.
    waiting: int
    imported: int
    #: Decided before the last notes were added.
    before_growth: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the proof takes from the log."""

    reading: Reading
    #: None also once notes were added, of which they are no sample.
    known: KnownCases | None
    counts: Counts

    @classmethod
    def of(cls, state: State, settings: Settings, known: NDArray[np.int64], labels: Mapping[str, bool]) -> "Evidence":
        """`known` are the records of the known cases, and `labels` say which labels count as positive."""
        (reading, waiting), places = state.reading(labels), Places(state, settings)
        reading = replace(reading, records=places.of(reading.records), head=places.head)
        unsettled = [case for case in state.cases.values() if case.standing.label is None]
        disputed = sum(case.disputed for case in unsettled)
        imported = sum(case.standing.kind == "imported" for case in state.cases.values())
        before = sum(case.entered < state.grown_at for case in state.cases.values()) if state.grown_at else 0
        counts = Counts(len(unsettled) - disputed, disputed, len(state.unchecked), waiting, imported, before)
        if state.known_outgrown or not len(known):
            return cls(reading, None, counts)
        at = np.sort(places.of(known))
        if settings.learn:
            # A learner's order never comes to a record that was decided out of turn.
            at = np.setdiff1d(at, reading.records[reading.records >= len(state.sequence)])
        target = state.first_target or state.target
        return cls(reading, KnownCases(at, target, settings.confidence, len(known) - len(at)), counts)


def new_proof(settings: Settings, known: KnownCases | None) -> Proof:
    return Proof(settings.total, settings.ranked, settings.confidence, known, at_random=settings.at_random)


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
            if self._known is None or self._known[0] is not settings:
                self._known = settings, known_records(transaction, settings.known)
            evidence = Evidence.of(state, settings, self._known[1], dict(settings.labels))
            in_force = state.target, state.audit
        reading, known = evidence.reading, evidence.known
        proven, wealth = self._prove(None, reading, settings, known)
        reference = self._reference(settings)
        drift = reference.yield_drift(reading.by_rank(reading.positive)) if reference else 0
        forecast = _forecast(reading, settings, proven)
        return Assessment(
            settings,
            *in_force,
            reading,
            proven,
            wealth,
            forecast,
            known,
            reference,
            drift,
            evidence.counts,
            ranker_fault,
        )

    def by_label(self) -> pd.DataFrame:
        """Each positive label as if it were the only one. Known cases do not say which label they have."""
        with self._journal.transaction():
            settings = self._journal.settings
            state, names = self._journal.state, dict(settings.labels)
            readings = {
                name: Evidence.of(state, settings, np.zeros(0, np.int64), {other: other == name for other in names})
                for name in filter(names.get, names)
            }
        rows = {}
        for name, evidence in readings.items():
            alone = evidence.reading
            proven, _ = self._prove(name, alone, settings, None)
            forecast = _forecast(alone, settings, proven)
            estimates = (max(recall, proven.recall) for recall in (forecast.recall, *forecast.interval))
            rows[name] = forecast.found, *estimates, proven.recall
        columns = ["found", "recall_estimate", "recall_low", "recall_high", "recall_bound"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("label")

    def _prove(
        self, label: str | None, reading: Reading, settings: Settings, known: KnownCases | None
    ) -> tuple[Proven, Wealth]:
        set_up = settings.total, settings.ranked, settings.at_random, known and known.risk
        with self._lock:
            if label not in self._proofs or self._proofs[label][0] != set_up:
                self._proofs[label] = set_up, new_proof(settings, known)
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
