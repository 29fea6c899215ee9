"""What each source of evidence says, in an analyst's words."""

from dataclasses import dataclass
from typing import Literal

from satwidget._wording import percent, percent_down
from satwidget.review.evidence.assessment import Assessment
from satwidget.review.evidence.choices import can_take_known_cases
from satwidget.review.log.snapshot import Snapshot
from satwidget.stopping.known import known_needed

Tone = Literal["unused", "fine", "warning"]


@dataclass(frozen=True)
class Finding:
    topic: str
    #: "unused" where the review has no such evidence. A "warning" also shows with the status.
    tone: Tone
    text: str


@dataclass(frozen=True)
class Observation:
    """A finding in its two parts. A report gives the fact, and only a screen goes on to the advice."""

    topic: str
    tone: Tone
    fact: str
    advice: str = ""

    @property
    def finding(self) -> Finding:
        return Finding(self.topic, self.tone, f"{self.fact} {self.advice}".strip())


def findings_of(assessment: Assessment) -> tuple[Finding, ...]:
    return _audit(assessment), *(observation.finding for observation in outside_evidence(assessment))


def outside_evidence(assessment: Assessment) -> tuple[Observation, Observation]:
    """What the known cases and the reference say."""
    return _known(assessment), _reference(assessment)


def _audit(assessment: Assessment) -> Finding:
    proof, counts, mode, topic = assessment.proof, assessment.counts, assessment.design.audit, "Random audit"
    if proof.is_refuted:
        text = "More positives have turned up than its draws had allowed, which happens by chance in up to "
        return Finding(topic, "warning", f"{text}{percent(proof.design.risk)} of reviews. The audit begins anew.")
    if mode == 0 and not proof.is_confirmed and not assessment.design.known:
        return Finding(topic, "warning", "The audit is off, so only reading nearly every record can confirm a stop.")
    if proof.by_audit is None:
        texts = {
            "auto": "Not begun. Once reading in ranked order no longer pays, records are drawn at random, unmarked.",
            0: "Off. No record is drawn at random.",
        }
        return Finding(topic, "unused", texts.get(mode, "Records are drawn at random, and mixed in unmarked."))
    # In steps of ten and without the positives, or the count would give away which note had been drawn.
    count = f"About {10 * round(counts.drawn / 10):,}" if counts.drawn >= 10 else "A few"
    text = f"{count} drawn at random. With no assumption about the ranking, "
    text += f"they prove at least {percent_down(proof.by_audit)}."
    if assessment.snapshot.restarts:
        text += " Its earlier draws were refuted by positives that turned up later, so it has begun anew."
    return Finding(topic, "fine", text)


def _known(assessment: Assessment) -> Observation:
    design, tally, topic = assessment.design, assessment.proof.tally, "Known cases"
    known = design.known
    if known is None and assessment.settings.known:
        return Observation(topic, "warning", f"The known cases are set aside: {why_set_aside(assessment.snapshot)}.")
    if known is None or tally is None:
        if not can_take_known_cases(assessment):
            return Observation(topic, "unused", "None were given before the audit began to draw.")
        advice = "Positives known from a registry or from codes, if they are typical of all, are the cheapest proof in "
        advice += f"a large cohort. {_needed(design.target, design.confidence)} "
        return Observation(topic, "unused", "None given.", advice + "They can be given until the audit begins to draw.")
    left_out = check = ""
    if tally.negative:
        left_out = f" Known cases labelled negative: {tally.negative:,}. They no longer count."
        check = "Check the criteria."
    if tally.to_find is None:
        fact = f"{tally.cases:,} known cases are too few to prove anything."
        advice = _needed(known.target, design.confidence)
        advice += " You can still give a larger set." if can_take_known_cases(assessment) else ""
        return Observation(topic, "warning", fact + left_out, f"{check} {advice}".strip())
    fact = f"{tally.found:,} of {tally.cases:,} known cases have come up; {tally.to_find:,} confirm "
    fact += f"{percent(known.target)}."
    if tally.unfit:
        fact = "The known cases rank higher than the other positives, so they prove nothing about those."
        return Observation(topic, "warning", fact, "Was the ranker trained on them, or are they the obvious cases?")
    if tally.last is None and not assessment.proof.is_confirmed:
        fact += " Too many of the others were imported, deferred or read out of turn for that, so the audit takes over."
        return Observation(topic, "warning", fact + left_out, check)
    if tally.ceiling is not None and tally.ceiling < assessment.counts.found:
        fact = "More positives have turned up than the known cases allowed. They are set aside."
        return Observation(topic, "warning", fact)
    if design.target != known.target:
        fact += " That was the target when they began to count, and their proof cannot be moved."
    return Observation(topic, "warning" if left_out else "fine", fact + left_out, check)


def why_set_aside(snapshot: Snapshot) -> str:
    """For known cases that are no part of the design."""
    if not len(snapshot.cases):
        return "all were withdrawn"
    if snapshot.known_outdated:
        return "they are no sample of what the new criteria call positive"
    return "they are no sample of the notes added since"


def _needed(target: float, confidence: float) -> str:
    if target > 0.999:
        return f"No set of them can confirm {percent(target)}."
    fewest, ample = (known_needed(target, confidence, spare=spare) for spare in (0, 2))
    return f"Confirming {percent(target)} takes {fewest:,} if all are found, or {ample:,} to leave two unread."


def _reference(assessment: Assessment) -> Observation:
    reference, topic = assessment.reference, "Reference"
    if reference is None:
        advice = "An earlier review by the same ranker predicts from the start."
        return Observation(topic, "unused", "None given.", advice)
    if assessment.drifted:
        sign = reference.score_drift or assessment.yield_drift
        what = "Scores here run" if reference.score_drift else "At like scores, the yield here is"
        fact = f"{what} {'higher' if sign > 0 else 'lower'} than in the reference, so it is set aside."
        advice = "Refit: use a review of recent notes, by this ranker, as the reference."
        return Observation(topic, "warning", fact, advice)
    labels = f"Its {len(reference.cohort):,} labels, {reference.cohort.labels.sum():,} of them positive,"
    return Observation(topic, "fine", f"No drift is seen. {labels} go into the forecast beside this review's.")
