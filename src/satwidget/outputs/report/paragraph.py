"""What every methods paragraph has: its references, and the sentences on the cohort and on agreement."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain

from satwidget._wording import counted, times, were
from satwidget.review.evidence.status import Status
from satwidget.review.intake.scope import describe
from satwidget.review.log.events import NotesAdded
from satwidget.review.parts.records import Patients
from satwidget.review.results.report_data import ReportData

_SOURCES = {
    "ville": "Ville J. Étude critique de la notion de collectif. Gauthier-Villars, 1939.",
    "known": "Lewis DD, Yang E, Frieder O. Certifying one-phase technology-assisted reviews. Proceedings of the 30th "
    "ACM International Conference on Information and Knowledge Management, 2021.",
    "target": "Miotto R, Weng C. Case-based reasoning using electronic health records efficiently identifies eligible "
    "patients for clinical trials. Journal of the American Medical Informatics Association, 2015.",
    "kappa": "Cohen J. A coefficient of agreement for nominal scales. Educational and Psychological Measurement "
    "1960;20(1):37-46.",
    "alpha": "Krippendorff K. Content Analysis: An Introduction to Its Methodology. 2nd ed. Sage, 2004.",
    "begg": "Begg CB, Greenes RA. Assessment of diagnostic tests when disease verification is subject to selection "
    "bias. Biometrics 1983;39(1):207-215.",
    "exact": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the "
    "binomial. Biometrika 1934;26(4):404-413.",
    "mid-p": "Berry G, Armitage P. Mid-P confidence intervals: a brief review. The Statistician 1995;44(4):417-423.",
}


class Paragraph(ABC):
    def __init__(self, data: ReportData, status: Status) -> None:
        self._data, self._status, self._assessment = data, status, data.summary.assessment
        self._settings, self._counts = self._assessment.settings, self._assessment.counts
        #: In the order of their numbers.
        self.references: list[str] = []
        self.text = " ".join(chain(*self._parts()))

    @abstractmethod
    def _parts(self) -> list[Iterable[str]]:
        """Its sentences, by subject."""

    @abstractmethod
    def _grouping(self) -> str:
        """A sentence on how a group of notes was read."""

    def _follows_those_read(self) -> bool:
        """Whether the sentence before that on the second reviewer is about the records that were read."""
        return False

    @property
    def _readers(self) -> str:
        roles = self._data.summary.team[["labelled", "second_labels", "rechecked", "corrected"]]
        count = int(roles.any(axis="columns").sum())
        return "One reviewer" if count == 1 else f"A team of {count} reviewers"

    def _cite(self, source: str) -> str:
        if _SOURCES[source] not in self.references:
            self.references.append(_SOURCES[source])
        return f"[{self.references.index(_SOURCES[source]) + 1}]"

    def _cohort(self) -> Iterator[str]:
        settings, notes = self._settings, self._data.notes
        if isinstance(patients := settings.records, Patients):
            method = (
                f"the method of Miotto and Weng {self._cite('target')}"
                if patients.model == "TargetPatient"
                else "its default model"
            )
            ranked = settings.total + settings.records_left_out
            yield (
                f"With satwidget {version('satwidget')} and {method}, we scored {ranked:,} patients by their likeness "
                f"to {patients.enrolled:,} enrolled ones."
            )
            if settings.scope:
                yield f"The scope ({describe(settings.scope)}) left {settings.total:,}."
            return
        yield f"We imported {counted(notes, 'notes')} into satwidget {version('satwidget')}."
        if added := sum(event.receipt["kept"] for event in self._data.events if isinstance(event, NotesAdded)):
            yield f"Of those, {were(added)} added after the review had been set up."
        if settings.rescorings:
            yield f"Their scores were replaced {times(settings.rescorings)}."
        if settings.scope:
            yield f"The scope ({describe(settings.scope)}) left out {settings.notes_left_out:,} of them."
        if settings.records.is_grouped:
            yield (
                f"The {notes - settings.notes_left_out:,} notes in scope formed {settings.total:,} {settings.unit}. "
                f"{self._grouping()}"
            )
        if settings.finds_patients:
            yield (
                f"The {settings.total:,} {settings.unit} belonged to {settings.patient_count:,} patients. Once one was "
                "positive, its patient counted as found, and their others were no longer offered."
            )

    def _withdrawals(self) -> Iterator[str]:
        settings, emptied = self._settings, self._counts.withdrawn
        outside = settings.withdrawn_left_out
        if notes := len(self._assessment.snapshot.withdrawn_notes) + outside:
            where = f", {outside:,} of them outside the scope" if outside else ""
            yield f"Of the notes, {were(notes)} withdrawn{where}, and any label on those is in no count here."
        if emptied and settings.records.is_grouped:
            yield f"That left {emptied:,} of the {settings.unit} with no note."

    def _agreement(self) -> Iterator[str]:
        data, agreement, unit = self._data, self._data.summary.agreement, self._settings.unit
        pairs = data.pairs
        if pairs.blind:
            are_read = all(second.record in data.roles.first for second in data.roles.blind_second)
            which = "them" if are_read and self._follows_those_read() else f"the {unit}"
            yield f"A second reviewer, blind to the first label, labelled {pairs.blind:,} of {which}."
        if pairs.half_imported:
            yield f"For {pairs.half_imported:,} of the {unit}, a label was imported beside one that was made here."
        if pairs.imported:
            yield f"For {pairs.imported:,} of the {unit}, the labels of two reviewers were imported."
        if agreement.records:
            pooled = ", pooled over pairs of reviewers," if len(agreement.by_pair) > 1 else ""
            yield (
                f"The labels were the same for {agreement.same:.1%}; Cohen's kappa {self._cite('kappa')}{pooled} was "
                f"{agreement.kappa}, and Krippendorff's alpha {self._cite('alpha')} was {agreement.alpha}, with 95% "
                "Bayesian intervals."
            )
            if any(edition.merges for edition in data.editions):
                yield "Labels were merged during the study, and these figures treat the merged ones as alike."
            if data.redefinitions:
                count = f"{pairs.straddling:,}" if pairs.straddling else "none"
                yield f"Of those pairs of labels, {count} straddled a change of the criteria."
