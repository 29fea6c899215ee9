"""Where a review stands, in numbers and in words."""

from dataclasses import dataclass, field
from typing import Literal

from satwidget._wording import percent, percent_down
from satwidget.review.evidence.assessment import Assessment
from satwidget.review.evidence.choices import Choice, choices_of
from satwidget.review.evidence.findings import Finding, findings_of
from satwidget.review.intake.scope import describe
from satwidget.stopping.proof import Proof, Route
from satwidget.stopping.reading import Mark

StopState = Literal["continue", "likely", "confirmed"]

#: In a team a few labels are always waiting.
WORTH_TELLING = 20
#: With fewer records left than this, the choices wait until the stop is likely.
WORTH_CHOOSING = 2000


@dataclass(frozen=True)
class Status:
    """Where a review stands. Printing it gives the message, the figures, the remarks and the choices.

    Counts are of records: groups, if the review has them, or else notes.

    Attributes
    ----------
    state : {"continue", "likely", "confirmed"}
        Whether the target is proven, only forecast, or neither.
    stop : bool
        True only when the state is "confirmed".
    reviewed : int
        The records that were read and labelled here.
    found : int
        The positives, whether labelled here or imported. With ``find="patients"``, the patients who have one.
    deferred : int
        The records that are put off. They count as missed positives.
    disputed : int
        The records that are labelled twice and differently, with no ruling yet.
    unchecked : int
        The records that are chosen for a second label, and still lack it.
    outdated : int
        The records whose label is from before the criteria changed, and was neither checked again nor said to stand.
        While there are any, nothing is proven.
    to_recheck : int
        The records that are queued to be read again.
    withdrawn : int
        The records whose notes were all withdrawn. They are among the `total`, but no claim covers them.
    waiting : int
        The draws that are labelled, but count in full only once an earlier draw is.
    imported : int
        The records whose only label was made elsewhere. They are not among those reviewed.
    copied : int
        The notes that have their label only as an exact copy of another. They are not among those reviewed either.
    total : int
        The records in scope.
    patients : int or None
        With ``find="patients"``, how many patients those belong to. The figures of recall are then about patients.
    depth : int or None
        How many of them, from the top, the state and the figures of recall are about. None stands for all.
    confirmed_depth : int
        The most records from the top for which the target is confirmed, whatever `depth` is.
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
    proof : {"audit", "known cases", "count"}
        What the bound rests on. A "count" takes every unread record as positive.
    audit_bound : float or None
        The recall that the audit's draws prove alone, once it has begun.
    drifted : bool
        Whether the scores or the yield have departed from the reference.
    message : str
        The state in plain words, with its denominator.
    remarks : tuple of str
        What qualifies the message: where it comes from, warnings, and records that count as missed.
    choices : tuple
        Once the target is probably reached, the ways to confirm it. Each has its `kind` ("everything", "depth" or
        "known cases"), its `depth` or number of `cases`, and the `records` and `hours` that it is expected to take.
    findings : tuple
        What the audit, the known cases and the reference each say, as a `topic`, `tone` and `text`.
    size : int or None
        In a validation, how many records the sample has. The state is then "confirmed" once all have their labels, and
        "likely" while only deferrals, disputes, second labels or re-checks are left. `reviewed` and `found` count the
        sample, the `proof` is "sample", and the target and the figures of recall are NaN.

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
    outdated: int
    to_recheck: int
    withdrawn: int
    waiting: int
    imported: int
    copied: int
    total: int
    patients: int | None
    depth: int | None
    confirmed_depth: int
    target: float
    confidence: float
    recall_estimate: float
    recall_interval: tuple[float, float]
    recall_bound: float
    proof: Route | Literal["sample"]
    audit_bound: float | None
    drifted: bool
    message: str
    remarks: tuple[str, ...]
    choices: tuple[Choice, ...] = field(repr=False)
    findings: tuple[Finding, ...] = field(repr=False)
    size: int | None = None

    def __str__(self) -> str:
        ways = (f"Expected reading to confirm it for {choice.title}: {choice.price}." for choice in self.choices)
        return "\n".join([self.message, self.figures, *self.remarks, *ways])

    @property
    def figures(self) -> str:
        """The counts, the forecast and the bound, in a line."""
        if self.size is not None:
            return f"{self.reviewed:,} of {self.size:,} read, {self.found:,} positive."
        imported = f" {self.imported:,} imported," if self.imported else ""
        copied = f" {self.copied:,} labelled as copies," if self.copied else ""
        among = f" of {self.patients:,} patients" if self.patients else ""
        line = f"{self.reviewed:,} read,{imported}{copied} {self.found:,}{among} positive."
        if not self.found or self.outdated:
            return line
        estimate, low, high, bound = map(percent_down, (self.recall_estimate, *self.recall_interval, self.recall_bound))
        recall = f"Recall in the top {self.depth:,}" if self.depth else "Recall"
        return f"{line} {recall}: about {estimate} ({low} to {high}) by the forecast, at least {bound} by the bound."


def status_of(assessment: Assessment, pace: float | None) -> Status:
    """`pace` is the reviewer's seconds for a record, if that is known."""
    design, proof, counts, forecast = assessment.design, assessment.proof, assessment.counts, assessment.forecast
    damage, findings, chance = assessment.snapshot.damage, findings_of(assessment), forecast.probability(design.target)
    state: StopState = "confirmed" if proof.is_confirmed else "likely" if chance >= design.confidence else "continue"
    outdated = assessment.snapshot.outdated
    if damage or outdated:
        state = "continue"
    remarks = [finding.text for finding in findings if finding.tone == "warning"] + _remarks(assessment)
    choices: tuple[Choice, ...] = ()
    if state == "likely":
        choices = choices_of(assessment, pace)
    elif state == "continue" and not (damage or outdated) and chance >= 0.5 and _has_choices_to_make(assessment):
        choices = choices_of(assessment, pace)
        remarks.insert(
            0, f"The target is probably reached: the forecast gives that a chance of {percent_down(chance)}."
        )
    if choices and design.audit not in ("auto", 0, 1):
        remarks.append("Only the draws are evidence, so the automatic audit would confirm sooner than a fixed share.")
    low, high = forecast.interval
    return Status(
        state=state,
        stop=state == "confirmed",
        reviewed=counts.read,
        found=counts.found,
        deferred=counts.deferred,
        disputed=counts.disputed,
        unchecked=counts.unchecked,
        outdated=outdated,
        to_recheck=assessment.snapshot.to_recheck,
        withdrawn=counts.withdrawn,
        waiting=counts.waiting,
        imported=counts.imported,
        copied=counts.copied,
        total=design.ranking.total,
        patients=assessment.settings.patient_count,
        depth=design.claimed if design.claimed < design.ranking.total else None,
        confirmed_depth=0 if damage else proof.confirmed_depth(),
        target=design.target,
        confidence=design.confidence,
        # A forecast below what is proven would only confuse.
        recall_estimate=max(forecast.recall, proof.recall),
        recall_interval=(max(low, proof.recall), max(high, proof.recall)),
        recall_bound=proof.recall,
        proof=proof.route,
        audit_bound=proof.by_audit,
        drifted=assessment.drifted,
        message=damage or _message(state, assessment),
        remarks=tuple(remarks),
        choices=choices,
        findings=findings,
    )


def _has_choices_to_make(assessment: Assessment) -> bool:
    """Whether the stop is far off, or a choice has been made already, which should stay in sight."""
    design = assessment.design
    if design.claimed < design.ranking.total or design.known:
        return True
    if assessment.reading.undecided(design.claimed) < WORTH_CHOOSING:
        return False
    return assessment.prices.to_confirm(design.target, design.claimed) >= max(WORTH_CHOOSING, assessment.counts.read)


def _remarks(assessment: Assessment) -> list[str]:
    counts, is_confirmed, remarks = assessment.counts, assessment.proof.is_confirmed, []
    if to_recheck := assessment.snapshot.to_recheck:
        remarks.append(f"{to_recheck:,} queued to be checked again.")
    if counts.deferred:
        remarks.append(f"{counts.deferred:,} deferred: counted as missed positives until labelled.")
    if counts.disputed:
        remarks.append(f"{counts.disputed:,} in dispute: whichever label is worse for the stop counts, until a ruling.")
    if not is_confirmed and _is_held_up(assessment):
        remarks.append("They are all that holds up the stop.")
    if counts.waiting >= WORTH_TELLING and not is_confirmed:
        remarks.append(f"The last {counts.waiting:,} labels count in full once an earlier note is decided.")
    if counts.unchecked and is_confirmed:
        remarks.append(f"{counts.unchecked:,} still await their second reviewer.")
    if counts.presumed and not is_confirmed:
        remarks.append(f"{counts.presumed:,} imported negatives count as unread, and the audit may offer them.")
    if counts.copied_negative and not is_confirmed:
        remarks.append(f"{counts.copied_negative:,} negative copies count as unread, and the audit may offer them.")
    if counts.once_presumed_positive:
        which = "Imported or copied" if assessment.reading.count(Mark.COPIED) else "Imported"
        remarks.append(f"{which} negatives that turned out positive: {counts.once_presumed_positive:,}.")
    if not assessment.snapshot.is_preread and (on_order := assessment.settings.order.remark(counts.found)):
        remarks.append(on_order)
    if assessment.ranker_remark:
        remarks.append(assessment.ranker_remark)
    return remarks


def _is_held_up(assessment: Assessment) -> bool:
    """Whether the stop would be confirmed if the deferred and the disputed were negative."""
    reading = assessment.reading
    if assessment.proof.is_suspended or not (unsure := reading.records[reading.has(Mark.UNSURE)].tolist()):
        return False
    return Proof(assessment.design, reading.supposing_negative(unsure), assessment.snapshot.covers).is_confirmed


def _message(state: StopState, assessment: Assessment) -> str:
    settings, target = assessment.settings, assessment.design.target
    claim, share = assessment.claim, "all" if target == 1 else percent(target)
    if claim.outdated:
        return f"No stop can be confirmed yet. {claim.suspension}"
    first = {
        "confirmed": claim.confirmed(),
        "likely": f"Likely reached: {share} of {claim.positives} are probably found. Read on to be sure.",
        "continue": f"Keep reading: the target is to find {share} of {claim.positives}.",
    }
    sentences = [first[state], *claim.limits]
    if settings.scope:
        left_out = settings.records.count(settings.records_left_out, settings.notes_left_out)
        sentences.append(f"The scope ({describe(settings.scope)}) leaves out {left_out}.")
    return " ".join(sentences)
