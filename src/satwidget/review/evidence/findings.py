"""What each source of evidence says, in an analyst's words."""

import math
from dataclasses import dataclass
from typing import Literal

from satwidget._wording import about, percent, percent_down
from satwidget.review.evidence.assessment import Assessment
from satwidget.stopping.known import known_needed

#: A yield that rises by this many standard errors is worth a warning even before it holds up a stop.
PLAINLY_RISING = 3.5


@dataclass(frozen=True)
class Finding:
    topic: str
    #: "unused" where the review has no such evidence. A "warning" also shows with the status.
    tone: Literal["unused", "fine", "warning"]
    text: str


def findings_of(assessment: Assessment) -> tuple[Finding, ...]:
    return _ranking(assessment), _known(assessment), _audit(assessment), _reference(assessment)


def _ranking(assessment: Assessment) -> Finding:
    proven, topic = assessment.proven, "Ranking"
    withheld = proven.recall < assessment.target <= proven.claimed
    cure = "Check that a higher score means more likely positive. A random audit can confirm a stop all the same."
    if proven.doubt == "audit":
        text = "The audit finds more positives than the ranking should have left, so only its own draws can confirm."
        return Finding(topic, "warning", f"{text} Check that a higher score means more likely positive.")
    if proven.doubt == "rising" and math.isinf(proven.rise):
        text = "No positive has come up in its turn, so nothing shows that the ranking works."
        return Finding(topic, "warning", f"{text} {cure}") if withheld else Finding(topic, "fine", text)
    if proven.doubt == "rising" and (withheld or proven.rise > PLAINLY_RISING):
        return Finding(topic, "warning", f"The yield has risen down the ranking, which so confirms nothing. {cure}")
    if withheld:
        return Finding(topic, "warning", "Too many known cases are still unread for the ranking to confirm a stop.")
    if proven.doubt:
        return Finding(topic, "fine", "It proves nothing so far. Its proof grows as the yield falls.")
    text = f"Its falling yield proves at least {percent_down(proven.claimed)}, provided that no part of the ranking "
    text += "is worse than a random order."
    if assessment.settings.order.at_random:
        text = f"The order is random, which proves at least {percent_down(proven.claimed)} with no assumption."
    if proven.restarts:
        again = "More positives turned up late than the bound had allowed, so it began anew. "
        return Finding(topic, "warning", f"{again}Check that a higher score means more likely positive, or audit.")
    return Finding(topic, "fine", text)


def _known(assessment: Assessment) -> Finding:
    known, tally, topic = assessment.known, assessment.proven.known, "Known cases"
    confidence = assessment.settings.confidence
    if known is None and assessment.settings.known:
        return Finding(topic, "warning", "The known cases are set aside: they are no sample of the notes added since.")
    if known is None or tally is None:
        text = "None given. Positives known from a registry or from codes, if they are typical of all, are the "
        text += f"cheapest proof in a large cohort. {_needed(assessment.target, confidence)} Pass their ids as known= "
        return Finding(topic, "unused", text + "before the first label.")
    left_out = ""
    if tally.negative:
        left_out = f" Known cases labelled negative: {tally.negative:,}. They no longer count, so check the criteria."
    if tally.to_find is None:
        text = f"{tally.cases:,} known cases are too few to prove anything. {_needed(known.target, confidence)}"
        return Finding(topic, "warning", text + left_out)
    text = (
        f"{tally.found:,} of {tally.cases:,} known cases are found; {tally.to_find:,} confirm {percent(known.target)}."
    )
    if tally.unfit:
        text = "The known cases rank higher than the other positives, so they prove nothing about those. "
        return Finding(topic, "warning", text + "Was the ranker trained on them, or are they the obvious cases?")
    if tally.ceiling is not None and tally.ceiling < assessment.forecast.found:
        return Finding(
            topic, "warning", "More positives have turned up than the known cases allowed. They are set aside."
        )
    if assessment.target != known.target:
        text += " That was the target at the first label, and their proof cannot be moved."
    return Finding(topic, "warning" if left_out else "fine", text + left_out)


def _needed(target: float, confidence: float) -> str:
    if target > 0.999:
        return f"No set of them can confirm {percent(target)}."
    fewest, ample = (known_needed(target, confidence, spare=spare) for spare in (0, 2))
    return f"Confirming {percent(target)} takes {fewest:,} if all are found, or {ample:,} to leave two unread."


def _audit(assessment: Assessment) -> Finding:
    reading, by_audit, topic = assessment.reading, assessment.proven.by_audit, "Random audit"
    if by_audit is None:
        text = "Unread records are drawn at random and mixed in unmarked, to check the ranking."
        return Finding(topic, "fine", f"On. {text}") if assessment.audit else Finding(topic, "unused", f"Off. {text}")
    drawn = reading.positive[reading.drawn]
    # In steps of ten, or the count would give away which note had been drawn.
    count = f"About {10 * round(len(drawn) / 10):,}" if len(drawn) >= 10 else "A few"
    text = f"{count} drawn at random, {drawn.sum():,} of them positive. Alone, with no assumption about the ranking, "
    return Finding(topic, "fine", f"{text}they prove at least {percent_down(by_audit)}.")


def _reference(assessment: Assessment) -> Finding:
    reference, topic = assessment.reference, "Reference"
    if reference is None:
        return Finding(topic, "unused", "None given. An earlier review by the same ranker predicts from the start.")
    if assessment.drifted:
        sign = reference.score_drift or assessment.yield_drift
        what = "Scores here run" if reference.score_drift else "At like scores, the yield here is"
        text = f"{what} {'higher' if sign > 0 else 'lower'} than in the reference, so its model is set aside. "
        return Finding(
            topic, "warning", text + "Refit: use a review of recent notes, by this ranker, as the reference."
        )
    rank = reference.likely_rank(assessment.target, assessment.settings.confidence)
    text = f"No drift is seen. Its {reference.cohort.labels.sum():,} positives "
    if rank is None:
        return Finding(
            topic, "fine", f"{text}are too few, or it stopped too soon, to make {percent(assessment.target)} likely."
        )
    return Finding(topic, "fine", f"{text}make {percent(assessment.target)} likely by about rank {about(rank)}.")
