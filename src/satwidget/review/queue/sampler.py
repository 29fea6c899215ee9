"""Which record gets the next turn: the best in the ranked queue, a draw of the audit, or the next of a sample.

The policy is asked only when its last step is over, so that nearly every key press costs a look-up and no more.
"""

from typing import NamedTuple

import numpy as np

from satwidget.review.evidence.assessment import Assessor
from satwidget.review.evidence.sample import Drawn
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.state import State
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.log.verdicts import Verdict
from satwidget.review.queue.choosers import Chooser, Pick
from satwidget.stopping.ledger import Integers
from satwidget.stopping.policy import Step, next_step
from satwidget.stopping.proof import Proof
from satwidget.stopping.reading import Mark

#: Without a depth, this much of a learner's order is logged for the passes. Further down the stakes hardly differ.
LEARNT_RECORDS = 20_000
#: A pass draws nothing in at most one of twenty cases, and then another follows.
MOST_EMPTY_PASSES = 10


class _Plan(NamedTuple):
    step: Step
    #: The revision that it was made at.
    revision: int
    #: The deferred records, if they are all that holds up the stop.
    recalled: list[int]


class Sampler:
    """For one reviewer. Colleagues plan for themselves, and all draw from the latest pass in the log."""

    def __init__(self, reviewer: str, assessor: Assessor) -> None:
        self._reviewer, self._assessor = reviewer, assessor
        self._plan: _Plan | None = None

    def recalled(self, state: State) -> list[Verdict]:
        """The deferred records that should come back ahead of the last `pick`. One that is deferred again does not."""
        verdicts = map(state.decisions.verdicts.get, self._plan.recalled if self._plan else [])
        return [verdict for verdict in verdicts if verdict and _is_deferred_once(verdict)]

    def pick(self, transaction: LogTransaction, chooser: Chooser) -> Pick | None:
        state, total = transaction.state, transaction.settings.total
        if transaction.settings.sample:
            record = Drawn(transaction.settings, state.goal, state.marks.copy(), state.turns.open).next()
            return None if record is None else Pick(record, drawn=True)
        mode, first = state.mixing.mode, state.first_in_queue
        if mode == 0:
            self._plan = None
        elif state.draws.owed:
            return Pick(min(state.draws.owed), drawn=True)
        elif mode == "auto" or first == total or state.mixing.draws(state.turns.count):
            record = self._draw(transaction, chooser)
            if record is not None:
                return Pick(record, drawn=True)
        return Pick(first, drawn=False) if first < total else None

    def _draw(self, transaction: LogTransaction, chooser: Chooser) -> int | None:
        state, plan = transaction.state, self._plan
        if plan and _still_holds(plan, transaction):
            if not plan.step.draws and state.first_in_queue < transaction.settings.total:
                return None
            if plan.step.draws and (record := _next_draw(state)) is not None:
                return record
        for _ in range(MOST_EMPTY_PASSES):
            if not self._plan_anew(transaction, chooser):
                break
            if (record := _next_draw(state)) is not None:
                return record
        return None

    def _plan_anew(self, transaction: LogTransaction, chooser: Chooser) -> bool:
        """Returns whether that began a pass."""
        state, snapshot = transaction.state, transaction.snapshot()
        assessment, reading = self._assessor.assess(snapshot), snapshot.reading
        proof, recalled = assessment.proof_if_kept, []
        # Most of them will be negative, and it is cheaper to ask once more than to draw enough to outweigh them.
        unsure = reading.records[reading.has(Mark.UNSURE)].tolist()
        if deferred := [record for record in unsure if _is_deferred_once(snapshot.verdicts[record])]:
            proof = Proof(snapshot.design, reading.supposing_negative(deferred), snapshot.covers)
            recalled = deferred if proof.is_confirmed and not assessment.proof_if_kept.is_confirmed else []
        step = next_step(proof, assessment.yields.gain(), state.turns.count, self._plan.step if self._plan else None)
        if step.draws and not _has_free_records(snapshot):
            step = Step(state.turns.count)
        if step.draws:
            transaction.append(state.pass_event(self._reviewer, step.draws, _learnt(state, snapshot, chooser)))
        self._plan = _Plan(step, transaction.revision, recalled)
        return step.draws is not None


def _still_holds(plan: _Plan, transaction: LogTransaction) -> bool:
    state = transaction.state
    is_current = state.redesigned_at <= plan.revision <= transaction.revision
    return is_current and not plan.recalled and plan.step.lasts(state.turns.count, state.marks.found)


def _next_draw(state: State) -> int | None:
    return next(state.draws.ledger.coming(state.is_free), None)


def _is_deferred_once(verdict: Verdict) -> bool:
    return verdict.deferred and sum(decision.label is None for decision in verdict.decisions) == 1


def _has_free_records(snapshot: Snapshot) -> bool:
    reading, depth = snapshot.reading, snapshot.design.claimed
    taken = np.append(reading.places[reading.has(Mark.UNSURE)], snapshot.ranks.places_of(list(snapshot.open)))
    return bool(reading.undecided(depth) > np.count_nonzero(taken < depth))


def _learnt(state: State, snapshot: Snapshot, chooser: Chooser) -> Integers | None:
    """What a pass has to add to the learner's logged order: the records that it gave out, and then its best."""
    design, logged = snapshot.design, state.draws.learnt
    if design.is_fixed:
        return None
    lacking = min(design.depth or LEARNT_RECORDS, design.claimed) - len(logged)
    if lacking <= 0:
        return logged[:0]
    chosen = np.array(state.turns.chosen, dtype=np.int64)
    chosen, others = chosen[~np.isin(chosen, logged)], np.ones(design.ranking.total, dtype=np.bool_)
    others[logged] = others[chosen] = False
    return np.append(chosen, chooser.best_records(max(lacking - len(chosen), 1), others))
