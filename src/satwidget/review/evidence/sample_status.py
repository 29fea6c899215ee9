"""Where a validation stands, in words. While any record waits for a label, nothing here depends on its flag."""

import math
from collections.abc import Iterator

import numpy as np

from satwidget._wording import listed, percent
from satwidget.review.evidence.accuracy import Accuracy
from satwidget.review.evidence.assessment import Assessment
from satwidget.review.evidence.sample import Progress
from satwidget.review.evidence.status import Status, StopState
from satwidget.review.intake.scope import describe
from satwidget.validation.estimates import MEASURES, NAMES, POSITIVE, UNSURE
from satwidget.validation.sizing import Goal


def sample_status(assessment: Assessment, progress: Progress) -> Status:
    snapshot, counts, outcomes = assessment.snapshot, assessment.counts, progress.drawn.accuracy.outcomes
    is_open = not progress.is_read or snapshot.damage or snapshot.outdated
    state: StopState = "confirmed" if progress.is_settled else "continue" if is_open else "likely"
    deferred = sum(snapshot.verdicts[record].deferred for record in progress.accuracy.records.tolist())
    return Status(
        state=state,
        stop=state == "confirmed",
        reviewed=len(outcomes) - deferred,
        found=int(np.count_nonzero(outcomes == POSITIVE)),
        deferred=deferred,
        disputed=counts.disputed,
        unchecked=counts.unchecked,
        outdated=snapshot.outdated,
        to_recheck=snapshot.to_recheck,
        withdrawn=counts.withdrawn,
        waiting=0,
        imported=counts.imported,
        copied=counts.copied,
        total=counts.total,
        patients=None,
        depth=None,
        confirmed_depth=0,
        target=math.nan,
        confidence=snapshot.settings.confidence,
        recall_estimate=math.nan,
        recall_interval=(math.nan, math.nan),
        recall_bound=math.nan,
        proof="sample",
        audit_bound=None,
        drifted=False,
        message=snapshot.damage or _message(state, assessment, progress),
        remarks=tuple(_remarks(assessment, progress, deferred)),
        choices=(),
        findings=(),
        size=progress.size,
    )


def with_interval(estimate: float, low: float, high: float, *, signed: bool = False) -> str:
    """As in "79.1% (71.8% to 85.0%)". Where a digit would not tell the ends apart from 0% or 100%, there are two."""
    if math.isnan(estimate):
        return "not known"
    digits = 2 if (high < 0.02 and not signed) or low > 0.98 else 1
    if signed:
        return f"{100 * estimate:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})".replace("-", "\N{MINUS SIGN}")
    return f"{estimate:.{digits}%} ({low:.{digits}%} to {high:.{digits}%})"


def in_words(accuracy: Accuracy) -> str:
    """The PPV and the sensitivity of each algorithm, and the prevalence."""
    names, sentences = accuracy.design.names, []
    for at, name in enumerate(names):
        frame = accuracy.of_one(at)
        parts = [f"the {NAMES[measure]} is {with_interval(*frame.loc[measure])}" for measure in ("ppv", "sensitivity")]
        sentences.append(f"For “{name}”, {listed(parts)}.")
    return " ".join([*sentences, f"The prevalence is {with_interval(*frame.loc['prevalence'])}."])


def widths_in_words(goal: Goal, verb: str = "is") -> str:
    """To follow "until"."""
    if len(goal.widths) == len(MEASURES) and len(set(goal.widths.values())) == 1:
        return f"every interval {verb} at most {_points(goal.widths['ppv'])} wide"
    return listed(
        [f"the interval of the {NAMES[name]} {verb} at most {_points(one)} wide" for name, one in goal.widths.items()]
    )


def _points(width: float) -> str:
    return f"{percent(width).removesuffix('%')} point{'' if width == 0.01 else 's'}"


def _message(state: StopState, assessment: Assessment, progress: Progress) -> str:
    settings, goal = assessment.settings, progress.snapshot.goal
    if progress.snapshot.outdated:
        return f"Nothing can be estimated yet. {assessment.claim.suspension}"
    sample = f"random sample of {progress.size:,} of these {settings.total:,} {settings.unit}"
    way = f"this is a blind, {sample}"
    if goal.widths:
        way = f"these {settings.total:,} {settings.unit} are drawn at random until {widths_in_words(goal)}"
    message = {
        "continue": f"Keep reading: {way}.",
        "likely": f"Nearly complete: the {sample} is read, but some still wait for a label.",
        "confirmed": f"Complete: the {sample} is read.",
    }[state]
    if not settings.scope:
        return message
    left_out = settings.records.count(settings.records_left_out, settings.notes_left_out)
    return f"{message} The scope ({describe(settings.scope)}) leaves out {left_out}."


def _remarks(assessment: Assessment, progress: Progress, deferred: int) -> Iterator[str]:
    snapshot, counts, accuracy = assessment.snapshot, assessment.counts, progress.drawn.accuracy
    if progress.is_settled:
        yield in_words(accuracy)
        if snapshot.goal.widths and not snapshot.goal.is_reached_by(accuracy.tally):
            yield "It ended at its size, with wider intervals than you asked for."
    elif snapshot.goal.widths and not progress.is_read:
        yield "That size is a forecast, which follows the labels."
    if snapshot.to_recheck:
        yield f"{snapshot.to_recheck:,} queued to be checked again."
    if deferred:
        yield f"{deferred:,} deferred: the intervals allow for either label, and are wider until one is given."
    if disputed := int(np.count_nonzero(accuracy.outcomes == UNSURE)) - deferred:
        yield f"{disputed:,} in dispute: the intervals allow for either label until a ruling."
    if counts.unchecked and progress.is_read:
        yield f"{counts.unchecked:,} still waiting for a second reviewer."
    if outside := sum(record >= progress.drawn.end for record in snapshot.verdicts):
        yield f"{outside:,} labelled outside the sample: in no estimate, unless the draws come to them."
