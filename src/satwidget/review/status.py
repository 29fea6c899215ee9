"""Where a review stands, in numbers and in words."""

from dataclasses import dataclass, field
from typing import Literal

from satwidget._wording import percent, percent_down
from satwidget.review.assessment import Assessment
from satwidget.review.findings import Finding, findings_of
from satwidget.review.scope import describe
from satwidget.review.settings import Settings
from satwidget.stopping.proof import Route

Verdict = Literal["continue", "likely", "confirmed"]

# The reference's rule is set aside where the review's own labels give the target less chance than this.
IMPLAUSIBLE = 0.01
#: In a team a few labels are always waiting.
WORTH_TELLING = 20


@dataclass(frozen=True)
class Status:
    """Counts are of records: groups, if the review has them, or else notes."""

    state: Verdict
    #: True only when the state is "confirmed".
    stop: bool
    reviewed: int
    found: int
    deferred: int
    #: Labelled twice and differently, with no ruling yet, and chosen for a second label that they still lack.
    disputed: int
    unchecked: int
    #: Labels that place no bet until a note that was given out before them is decided.
    waiting: int
    #: Of those reviewed, the ones whose labels were made elsewhere.
    imported: int
    total: int
    target: float
    confidence: float
    recall_estimate: float
    #: The 90% interval of the forecast.
    recall_interval: tuple[float, float]
    recall_bound: float
    #: What the bound rests on: "ranking", "known cases", "audit", or a "count" of every unread record as positive.
    proof: Route
    #: The recall that the audit's draws prove alone, if there are any.
    audit_bound: float | None
    #: Whether the scores or the yield have departed from the reference.
    drifted: bool
    #: The state in plain words, with its denominator.
    message: str
    #: What qualifies the message: where it comes from, warnings, and records that count as missed.
    remarks: tuple[str, ...]
    #: What the ranking, the known cases, the audit and the reference each say.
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
    if settings.learn and not (found or settings.scored or settings.keywords or settings.examples):
        remarks.append("Notes come at random until one is positive. Keywords or examples would find it sooner.")
    if assessment.ranker_fault:
        remarks.append(f"Retraining failed, so the order is as before. {assessment.ranker_fault}")
    if settings.at_random:
        remarks.append("These notes have no scores, so they come in random order.")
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
        message=_message(state, assessment.target, found, settings),
        remarks=tuple(remarks),
        findings=findings,
    )


def _judge(assessment: Assessment) -> tuple[Verdict, list[str]]:
    """The state, with what there is to say about where it comes from."""
    proven, target, confidence = assessment.proven, assessment.target, assessment.settings.confidence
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


def _message(state: Verdict, target: float, found: int, settings: Settings) -> str:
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
    left_out = f"{settings.records_left_out:,} {settings.unit}"
    if "group" in settings.columns:
        left_out += f" ({settings.notes_left_out:,} notes)"
    return f"{message} The scope ({describe(settings.scope)}) leaves out {left_out}."
