"""From the labels so far to the proof, the forecast and the prices."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from satwidget.review.evidence.claim import Claim
from satwidget.review.evidence.counts import Counts
from satwidget.review.evidence.reference import Reference
from satwidget.review.log.marks import OUTCOMES
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.stopping import Forecast
from satwidget.stopping.design import Design
from satwidget.stopping.pricing import Prices
from satwidget.stopping.proof import Proof
from satwidget.stopping.reading import Mark, Reading
from satwidget.stopping.yields import Outside, Yields


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """The statistics of a review as it stood at one moment. Each is worked out when it is first asked for."""

    snapshot: Snapshot
    reference: Reference | None
    #: What the learner has to say of its work, such as why a retraining failed.
    ranker_remark: str | None

    @property
    def settings(self) -> Settings:
        return self.snapshot.settings

    @property
    def design(self) -> Design:
        return self.snapshot.design

    @property
    def reading(self) -> Reading:
        return self.snapshot.reading

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(self.snapshot)

    @property
    def proof(self) -> Proof:
        return self.snapshot.proof

    @cached_property
    def proof_if_kept(self) -> Proof:
        """What would be proven if no label were outdated. The audit and the prices go by this."""
        return Proof(self.design, self.reading, self.snapshot.covers) if self.proof.is_suspended else self.proof

    @property
    def claim(self) -> Claim:
        return Claim.of(self.snapshot)

    @cached_property
    def yield_drift(self) -> int:
        """See `Reference.yield_drift`."""
        return self.reference.yield_drift(self.reading.by_rank(self.reading.head)) if self.reference else 0

    @property
    def drifted(self) -> bool:
        return self.reference is not None and bool(self.reference.score_drift or self.yield_drift)

    @property
    def trusted_reference(self) -> Reference | None:
        return None if self.drifted else self.reference

    @cached_property
    def yields(self) -> Yields:
        reference = self.trusted_reference
        outside = Outside.of(self.proof.tally, reference.labelled if reference else None)
        return Yields(self.reading, self.design.ranking, outside)

    @cached_property
    def forecast(self) -> Forecast:
        """Of the records that the claim is about."""
        return Forecast(self.yields, self.design.claimed)

    @property
    def has_forecast(self) -> bool:
        """Without a positive or a reference, it would be the prior's alone."""
        return bool(len(self.reading.positives) or self.trusted_reference)

    @cached_property
    def prices(self) -> Prices:
        total = self.reading.total
        whole = self.forecast if self.design.claimed == total else Forecast(self.yields, total)
        return Prices(self.proof_if_kept, whole.gain)

    def by_label(self) -> pd.DataFrame:
        """Each positive label as if it were the only one. Known cases do not say which label they have."""
        labels, reading, verdicts, rows = self.settings.is_positive, self.reading, self.snapshot.verdicts, {}
        suspects, design = reading.has(Mark.SUSPECT), replace(self.design, known=None)
        for name in filter(labels.get, labels):
            alone, marks = {other: other == name for other in labels}, reading.marks & ~np.uint16(Mark.SUSPECT)
            own = [OUTCOMES[verdicts[record].is_positive(alone)] for record in reading.records[suspects].tolist()]
            marks[suspects] |= np.array(own, dtype=np.uint16)
            proof = Proof(
                design, replace(reading, marks=marks), self.snapshot.covers, is_suspended=self.proof.is_suspended
            )
            forecast = Forecast(Yields(proof.reading, design.ranking), design.claimed)
            estimates = (max(recall, proof.recall) for recall in (forecast.recall, *forecast.interval))
            rows[name] = forecast.found, *estimates, proof.recall
        columns = ["found", "recall_estimate", "recall_low", "recall_high", "recall_bound"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("label")


class Assessor:
    """It keeps the reference from one snapshot to the next."""

    def __init__(self) -> None:
        self._fitted: tuple[Settings, Reference] | None = None

    def assess(self, snapshot: Snapshot, ranker_remark: str | None = None) -> Assessment:
        settings, fitted = snapshot.settings, self._fitted
        if settings.reference is None or snapshot.scores is None:
            return Assessment(snapshot, None, ranker_remark)
        if fitted is None or fitted[0] is not settings:
            fitted = self._fitted = settings, Reference.fit(settings.reference, snapshot.scores)
        return Assessment(snapshot, fitted[1], ranker_remark)

    def is_ready_for(self, settings: Settings) -> bool:
        """Whether an assessment is quick enough for a transaction. A reference's first loads slow libraries."""
        return settings.reference is None or self._fitted is not None

    def forget(self) -> None:
        self._fitted = None
