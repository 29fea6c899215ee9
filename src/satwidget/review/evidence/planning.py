"""What is left to do in a review, or what it will cost, from whatever is known of its yield."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.review.evidence.assessment import Assessment
from satwidget.stopping import Plan, plan
from satwidget.stopping.curves import Numbers, ranks_across
from satwidget.stopping.planning import USUAL_AUC, cheaper_route, plan_for
from satwidget.stopping.projection import POINTS, Gain, first_reaching

#: With fewer records left than this, reading on is quicker than setting up another proof.
WORTH_ADVICE = 2000


def plan_of(
    assessment: Assessment, prevalence: float | None, auc: float | None, known: int | None, budget: dict[str, Any]
) -> Plan:
    settings, target = assessment.settings, assessment.target
    if known is None and assessment.known is not None:
        known = len(assessment.known.places)
    if prevalence is not None:
        auc = (0.5 if settings.order.at_random else USUAL_AUC) if auc is None else auc
        confidence = settings.confidence
        return plan(settings.total, prevalence, auc=auc, target=target, confidence=confidence, known=known, **budget)
    gain = _expected_gain(assessment, 0)
    if gain is None or auc is not None:
        raise SatwidgetError("Give the prevalence that you expect: the share of all records that is positive.")
    basis = "the reference review" if assessment.trusted_reference else "your labels so far"
    return plan_for(gain, basis, target, settings.confidence, known, budget)


def confirmation(assessment: Assessment, targets: Numbers) -> tuple[NDArray[np.int64], tuple[str, ...]]:
    """The rank at which each target is expected to be confirmed, and advice if that is far down for the review's."""
    reading, proven, total = assessment.reading, assessment.proven, assessment.settings.total
    ahead = _expected_gain(assessment, reading.head)
    if ahead is None:
        return np.full(len(targets), total), ()
    scored = ahead.ranks <= assessment.settings.order.ranked
    bound = np.where(ahead.ranks < total, 0.0, 1.0)
    if scored.any():
        by_bets = Gain(ahead.ranks[scored], ahead.found[scored])
        bound[scored] = by_bets.bound_by_bets(assessment.wealth, assessment.unranked)
    if proven.doubt == "audit":
        found = assessment.forecast.found + ahead.found - ahead.found[0]
        bound = found / np.maximum(found + total - ahead.ranks, 1)
    ranks = first_reaching(ahead.ranks, bound, targets)

    # Nobody knows when a learner will come to the known cases.
    fixed = assessment.settings.order.is_fixed
    if fixed and assessment.known and proven.known and proven.known.last is not None and not proven.known.unfit:
        # Rounded up, or it would give away that the record at that very rank is a known case.
        step = 10 ** max(1, math.floor(math.log10(proven.known.last + 1)) - 1)
        by_known = min(total, step * ((proven.known.last + 1) // step + 1))
        if proven.known.ceiling is None:
            ranks = np.where(targets <= assessment.known.target, np.minimum(ranks, by_known), ranks)
    ranks = np.where(targets <= proven.recall, 0, np.maximum(ranks, min(reading.head + 1, total)))

    rank = float(ranks[np.abs(targets - assessment.target).argmin()])
    whole = _expected_gain(assessment, 0) if rank - reading.head > WORTH_ADVICE and not assessment.known else None
    advice = cheaper_route(whole, assessment.target, assessment.settings.confidence, rank) if whole else []
    return ranks.astype(np.int64), tuple(advice)


def _expected_gain(assessment: Assessment, start: int) -> Gain | None:
    source = assessment.trusted_reference or (assessment.forecast if assessment.forecast.found else None)
    ranks = ranks_across(assessment.settings.total, POINTS, start)
    return Gain(ranks, source.positives_by(ranks)) if source else None
