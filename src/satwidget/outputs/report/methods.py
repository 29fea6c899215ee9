"""The methods paragraph. Each sentence is there only if it is true of the review."""

from collections.abc import Iterator
from importlib.metadata import version

from satwidget._wording import percent, percent_down
from satwidget.review.evidence.status import Status
from satwidget.review.intake.scope import describe
from satwidget.review.log.events import Configured, Created, Retrained, ThresholdMoved
from satwidget.review.parts.records import Patients
from satwidget.review.results.report_data import ReportData

_SOURCES = {
    "bound": "Waudby-Smith I, Ramdas A. Confidence sequences for sampling without replacement. Advances in Neural "
    "Information Processing Systems 33, 2020.",
    "known": "Lewis DD, Yang E, Frieder O. Certifying one-phase technology-assisted reviews. Proceedings of the 30th "
    "ACM International Conference on Information and Knowledge Management, 2021.",
    "target": "Miotto R, Weng C. Case-based reasoning using electronic health records efficiently identifies eligible "
    "patients for clinical trials. Journal of the American Medical Informatics Association, 2015.",
    "kappa": "Cohen J. A coefficient of agreement for nominal scales. Educational and Psychological Measurement "
    "1960;20(1):37-46.",
    "alpha": "Krippendorff K. Content Analysis: An Introduction to Its Methodology. 2nd ed. Sage, 2004.",
}
_ASSUMPTIONS = {
    "ranking": "each record offered was at least as likely to be positive as a random unread one",
    "known cases": "the known cases are a random sample of all positives",
}


def assumption_of(data: ReportData, status: Status) -> str:
    """What the bound rests on, to follow "assumes that"."""
    is_random = status.proof == "ranking" and data.summary.snapshot.settings.order.at_random
    own = None if is_random else _ASSUMPTIONS.get(status.proof)
    return f"{own}, and that the labels are right" if own else "the labels are right, and nothing about the order"


class Methods:
    def __init__(self, data: ReportData, status: Status) -> None:
        self._data, self._status, self._settings = data, status, data.summary.assessment.settings
        #: In the order of their numbers.
        self.references: list[str] = []
        self.text = " ".join([*self._cohort(), *self._order(), *self._reading(), *self._agreement(), *self._stop()])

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
        yield f"We imported {notes:,} notes into satwidget {version('satwidget')}."
        if settings.scope:
            yield f"The scope ({describe(settings.scope)}) left out {settings.notes_left_out:,} of them."
        if settings.records.is_grouped:
            yield (
                f"The {notes - settings.notes_left_out:,} notes in scope formed {settings.total:,} {settings.unit}, "
                "each of which was offered as its highest-ranked note and given one label."
            )

    def _order(self) -> Iterator[str]:
        order, events = self._settings.order, self._data.events
        if any(isinstance(event, Retrained) for event in events):
            start = f", starting from {order.scores_described}" if order.scored else ""
            always = not any(isinstance(event, Configured) and event.learn is False for event in events)
            subject = "The order" if always else "For part of the review, the order"
            yield f"{subject} of reading was set by active learning, with a model refitted to the labels{start}."
        else:
            yield f"They were read {order.description()}."
        if drawn := int(self._data.summary.assessment.reading.drawn.sum()):
            yield f"As an audit, {drawn:,} were drawn at random from the unread ones and mixed in unmarked."
        if before := self._data.summary.assessment.counts.before_growth:
            yield f"Notes were added after {before:,} had been read, and the bound began anew from there."

    def _reading(self) -> Iterator[str]:
        status, team, unit = self._status, self._data.summary.team, self._settings.unit
        readers = int((team["labelled"] + team["second_labels"] > 0).sum())
        positive = " or ".join(f"“{name}”" for name, positive in self._settings.labels if positive)
        if readers:
            who = "One reviewer" if readers == 1 else f"A team of {readers} reviewers"
            yield f"{who} labelled {status.reviewed - status.imported:,} of the {status.total:,} {unit}."
        if status.imported:
            yield f"Labels for {status.imported:,} {unit} were made elsewhere and imported."
        yield f"In all, {status.found:,} were positive ({positive})."

    def _agreement(self) -> Iterator[str]:
        agreement, settled, status = self._data.summary.agreement, self._data.settled, self._status
        if agreement.records:
            pooled = ", pooled over pairs of reviewers," if len(agreement.by_pair) > 1 else ""
            yield (
                f"A second reviewer, blind to the first label, labelled {agreement.records:,} of them. The labels "
                f"were the same for {agreement.same:.1%}; Cohen's kappa {self._cite('kappa')}{pooled} was "
                f"{agreement.kappa}, and Krippendorff's alpha {self._cite('alpha')} was {agreement.alpha}, with 95% "
                "Bayesian intervals."
            )
        ends = [
            (settled["third"], "settled by a third reviewer"),
            (settled["between"], "settled by the two reviewers"),
            (status.disputed, "left open"),
        ]
        if parts := [f"{count:,} {'was' if count == 1 else 'were'} {end}" for count, end in ends if count]:
            yield f"Of the disagreements, {' and '.join(parts)}."
        if status.unchecked:
            yield f"Another {status.unchecked:,} had been chosen for a second label, but did not get one."

    def _stop(self) -> Iterator[str]:
        status, known = self._status, self._data.summary.assessment.proven.known
        if status.proof == "known cases" and known:
            yield (
                f"Recall was bounded by {known.cases:,} independently known positives, of which {known.found:,} were "
                f"found {self._cite('known')}."
            )
        elif status.proof == "count":
            unread = status.total > status.reviewed
            yield "Recall was bounded by taking every unread record as positive." if unread else "None was left unread."
        else:
            labels = "the audit's draws" if status.proof == "audit" else "the labels in the order offered"
            yield (
                f"Recall was bounded by a confidence sequence on {labels}, which stays valid however often it is "
                f"looked at {self._cite('bound')}."
            )
        targets = [event.target for event in self._data.events if isinstance(event, Created | ThresholdMoved)]
        changed = f" (at first {percent(targets[0])})" if targets[0] != status.target else ""
        yield (
            f"With {percent(status.confidence)} confidence, at least {percent_down(status.recall_bound)} of the "
            f"positive {self._settings.unit} in scope were found, so the target of {percent(status.target)}{changed} "
            f"was {'confirmed' if status.stop else 'not confirmed'}."
        )
        yield f"The bound assumes that {assumption_of(self._data, status)}."
