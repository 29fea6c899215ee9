"""Where a review stands, in numbers and in words."""

from dataclasses import dataclass, field
from typing import Literal

from satwidget._wording import percent, percent_down
from satwidget.review.evidence.assessment import Assessment
from satwidget.review.evidence.findings import Finding, findings_of
from satwidget.review.intake.scope import describe
from satwidget.review.log.settings import Settings
from satwidget.stopping.proof import Route

StopState = Literal["continue", "likely", "confirmed"]

# The reference's rule is set aside where the review's own labels give the target less chance than this.
IMPLAUSIBLE = 0.01
#: In a team a few labels are always waiting.
WORTH_TELLING = 20


@dataclass(frozen=True)
class Status:
    """Where a review stands. Printing it gives the message, the figures and the remarks.

    Counts are of records: groups, if the review has them, or else notes.

    Attributes
    ----------
    state : {"continue", "likely", "confirmed"}
        Whether the target is proven, only forecast, or neither.
    stop : bool
        True only when the state is "confirmed".
    reviewed : int
        The records that have a label.
    found : int
        Those of them that are positive.
    deferred : int
        The records that are put off. They count as missed positives.
    disputed : int
        The records that are labelled twice and differently, with no ruling yet.
    unchecked : int
        The records that are chosen for a second label, and still lack it.
    waiting : int
        The labels that the bound takes in only once a note that was given out before them is decided.
    imported : int
        Of those reviewed, the ones whose labels were made elsewhere.
    total : int
        The records in scope.
    target : float
        The recall to reach.
    confidence : float
        How sure the bound is.
    recall_estimate : float
        The recall by the forecast, which proves nothing.
    recall_interval : tuple of float
        The 90% interval of that forecast.
    recall_bound : float
        The recall that is proven, at `confidence`.
    proof : {"ranking", "known cases", "audit", "count"}
        What the bound rests on. A "count" takes every unread record as positive.
    audit_bound : float or None
        The recall that the audit's draws prove alone, if there are any.
    drifted : bool
        Whether the scores or the yield have departed from the reference.
    message : str
        The state in plain words, with its denominator.
    remarks : tuple of str
        What qualifies the message: where it comes from, warnings, and records that count as missed.
    findings : tuple
        What the ranking, the known cases, the audit and the reference each say, as a `topic`, `tone` and `text`.

    Examples
    --------
    >>> import satwidget as sw
    >>> with sw.Review("study.review", sw.demo.cohort(encounters=200), group="encounter_id") as review:
    ...     status = review.status()
    >>> status.state, status.reviewed, status.total
    ('continue', 0, 200)
    >>> status.message
    'Keep reading: the target is to find 80% of the positive encounters among these 200.'
    """

    state: StopState
    stop: bool
    reviewed: int
    found: int
    deferred: int
    disputed: int
    unchecked: int
    waiting: int
    imported: int
    total: int
    target: float
    confidence: float
    recall_estimate: float
    recall_interval: tuple[float, float]
    recall_bound: float
    proof: Route
    audit_bound: float | None
    drifted: bool
    message: str
    remarks: tuple[str, ...]
    findings: tuple[Finding, ...] = field(repr=False)

    def __str__(self) -> str:
        return "\n".join([self.message, self.figures, *self.remarks])

    @property
    def figures(self) -> str:
        """The counts, the forecast and the bound, in a line."""
        line = f"{self.reviewed:,} read, {self.found:,} positive."
        if not self.found:
            return line
        estimate, low, high, bound = map(percent_down, (self.recall_estimate, *self.recall_interval, self.recall_bound))
        return f"{line} Recall: about {estimate} ({low} to {high}) by the forecast, at least {bound} by the bound."


def status_of(assessment: Assessment) -> Status:
    settings, reading, proven = assessment.settings, assessment.reading, assessment.proven
    state, remarks = _judge(assessment)
    findings = findings_of(assessment)
    found, counts = int(reading.positive.sum()), assessment.counts
    remarks += [finding.text for finding in findings if finding.tone == "warning"]
    if counts.deferred:
        remarks.append(f"{counts.deferred:,} deferred: counted as missed positives until labelled.")
    if counts.disputed:
        remarks.append(f"{counts.disputed:,} in dispute: whichever label is worse for the stop counts, until a ruling.")
    if counts.waiting >= WORTH_TELLING and state != "confirmed":
        remarks.append(f"The bound takes in the last {counts.waiting:,} labels once an earlier note is decided.")
    if counts.unchecked and state == "confirmed":
        remarks.append(f"{counts.unchecked:,} still await their second reviewer.")
    if counts.imported:
        remarks.append(f"{counts.imported:,} labels are imported: taken as right, but no evidence about the rest.")
    if counts.before_growth and state != "confirmed":
        remarks.append(f"Notes were added, so the bound began anew after {counts.before_growth:,} records.")
    if assessment.unranked and proven.route != "known cases":
        remarks.append(
            f"{assessment.unranked:,} without a score come last, and the bound counts them as missed until they are "
            "read. A new review with a min_score in its scope would leave them out."
        )
    if on_order := settings.order.remark(found):
        remarks.append(on_order)
    if assessment.ranker_fault:
        remarks.append(f"Retraining failed, so the order is as before. {assessment.ranker_fault}")
    low, high = assessment.forecast.interval
    return Status(
        state=state,
        stop=state == "confirmed",
        reviewed=len(reading.records) - counts.deferred,
        found=found,
        deferred=counts.deferred,
        disputed=counts.disputed,
        unchecked=counts.unchecked,
        waiting=counts.waiting,
        imported=counts.imported,
        total=settings.total,
        target=assessment.target,
        confidence=settings.confidence,
        # A forecast below what is proven would only confuse.
        recall_estimate=max(assessment.forecast.recall, proven.recall),
        recall_interval=(max(low, proven.recall), max(high, proven.recall)),
        recall_bound=proven.recall,
        proof=proven.route,
        audit_bound=proven.by_audit,
        drifted=assessment.drifted,
        message=assessment.damage or _message(state, assessment.target, found, settings),
        remarks=tuple(remarks),
        findings=findings,
    )


def _judge(assessment: Assessment) -> tuple[StopState, list[str]]:
    """The state, with what there is to say about where it comes from."""
    proven, target, confidence = assessment.proven, assessment.target, assessment.settings.confidence
    if assessment.damage:
        return "continue", []
    if proven.recall >= target:
        grounds = {
            "known cases": ["This rests on the known cases being typical of all positives."],
            "audit": ["This rests on the random audit alone."],
        }
        return "confirmed", grounds.get(proven.route, [])
    if proven.doubt in ("rising", "audit"):
        return "continue", []
    chance = assessment.forecast.probability(target)
    if chance >= confidence:
        return "likely", []
    reference = assessment.trusted_reference
    rank = reference.likely_rank(target, confidence) if reference else None
    if reference is None or rank is None or rank > assessment.reading.head:
        return "continue", []
    if chance < IMPLAUSIBLE:
        return "continue", ["The reference review would stop here, but your labels speak against it."]
    read, positive = len(reference.cohort), reference.cohort.labels.sum()
    return "likely", [f"This rests on the reference review, where {positive:,} of {read:,} read were positive."]


def _message(state: StopState, target: float, found: int, settings: Settings) -> str:
    positives = f"the positive {settings.unit} among these {settings.total:,}"
    confidence = f"({percent(settings.confidence)} confidence)"
    if state == "confirmed" and not found:
        message = f"Confirmed: none of these {settings.total:,} {settings.unit} is positive {confidence}."
    elif state == "confirmed":
        message = f"Confirmed: at least {percent(target)} of {positives} are found {confidence}."
    elif state == "likely":
        message = f"Likely reached: {percent(target)} of {positives} are probably found. Read on to be sure."
    else:
        message = f"Keep reading: the target is to find {percent(target)} of {positives}."
    if not settings.scope:
        return message
    left_out = settings.records.count(settings.records_left_out, settings.notes_left_out)
    return f"{message} The scope ({describe(settings.scope)}) leaves out {left_out}."
