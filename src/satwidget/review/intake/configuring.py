"""Changing a review's settings when its cell is run again, and refusing the changes that would falsify it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from satwidget.errors import Advice, SatwidgetError
from satwidget.review.intake.amending import Change, amendment_of, completed, out_of_date
from satwidget.review.intake.fields import check_kept_names
from satwidget.review.intake.late_cases import check_late_cases
from satwidget.review.log.events import Configured, DepthSet, SampleSized, ThresholdMoved
from satwidget.review.log.known import known_records
from satwidget.review.log.settings import Settings, frozen, without_identifiers
from satwidget.review.log.settling import Settling
from satwidget.review.log.state import State
from satwidget.review.log.transaction import LogTransaction
from satwidget.stopping.design import AuditMode
from satwidget.store import Transaction
from satwidget.validation.sizing import Goal

#: What may not change once the review is created, and why.
_FIXED = {
    "confidence": "a confidence chosen after a look at the labels no longer holds",
    "scope": "the scope decides the queue and the denominator",
    "find": "it decides what the stop counts",
    "ranker": "its scores decide the queue",
}


#: The arguments that steer a search for positives, and so have no place in a validation.
_FOR_A_SEARCH = ("target", "depth", "audit", "known", "reference", "examples", "embeddings", "ranker", "learn", "find")
_NO_STOP = "has no target, depth or audit. To change its size, call review.sample.resize"


def changes_to(settings: Settings, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the `given` settings that differ from the stored ones."""
    return {name: value for name, value in given.items() if getattr(settings, name) != frozen(value)}


def to_apply(transaction: LogTransaction, reviewer: str, given: Mapping[str, Any]) -> tuple[Change | None, list[str]]:
    """What the arguments of a cell change, if anything, and the names of those that are out of date."""
    settings, state = transaction.settings, transaction.state
    stale = out_of_date(given, settings, state.configurations, reviewer)
    change = Change({name: value for name, value in given.items() if name not in stale}, by_argument=True)
    return change if changes_to(settings, completed(change, settings, state)) else None, stale


def configure(transaction: LogTransaction, reviewer: str, change: Change) -> None:
    settings, state = transaction.settings, transaction.state
    if not (changes := changes_to(settings, completed(change, settings, state))):
        return
    changed = replace(settings, **changes)
    if changes.keys() & {"labels", "retired"}:
        changes |= {"labels": changed.labels, "retired": changed.retired}
    amendment = amendment_of(change, settings, changed, state)
    _check_allowed(settings, changed, state)
    check_consistent(transaction.tables, changed)
    if "known" in changes:
        snapshot, records = transaction.snapshot(), known_records(transaction.tables, changed)
        check_late_cases(snapshot, transaction.state.settling.one_each(records, snapshot.marks))
    # First, since known cases that are given now prove the target that is in force.
    if "target" in changes:
        set_target(transaction, reviewer, changed.target)
    event = Configured(reviewer=reviewer, settings=without_identifiers(changes), amendment=amendment)
    transaction.append(event, settings=changes)
    if "depth" in changes:
        set_depth(transaction, reviewer, changed.depth)
    if "audit" in changes:
        set_audit(transaction, reviewer, changed.audit)
    if changed.goal and "goal" in changes:
        set_goal(transaction, reviewer, Goal(**changed.goal))


def set_goal(transaction: LogTransaction, reviewer: str, goal: Goal) -> None:
    transaction.settings.sample_design()
    if goal != transaction.state.goal:
        transaction.append(SampleSized(reviewer=reviewer, goal=goal))


def set_target(transaction: LogTransaction, reviewer: str, target: float) -> int:
    """Returns the revision that has it."""
    transaction.settings.check_is_search(_NO_STOP)
    if target != transaction.state.target:
        transaction.append(ThresholdMoved(reviewer=reviewer, target=target))
    return transaction.revision


def set_depth(transaction: LogTransaction, reviewer: str, depth: int | None) -> int:
    """Returns the revision that has it."""
    transaction.settings.check_is_search(_NO_STOP)
    if depth != transaction.state.depth:
        transaction.append(DepthSet(reviewer=reviewer, depth=depth))
    return transaction.revision


def set_audit(transaction: LogTransaction, reviewer: str, mode: AuditMode) -> None:
    transaction.settings.check_is_search(_NO_STOP)
    if mode != transaction.state.mixing.mode:
        transaction.append(transaction.state.audit_event(reviewer, mode))


def check_fit_for_validation(settings: Settings) -> None:
    if name := next((name for name in _FOR_A_SEARCH if getattr(settings, name) != getattr(Settings, name)), None):
        cure = "To draw patients, name their column with group=." if name == "find" else f"Leave {name}= out."
        raise SatwidgetError(f"A validation reads a random sample, so {name}= has no place in it. {cure}")


def check_consistent(tables: Transaction, settings: Settings) -> None:
    """Refuses settings that do not go together, or that name notes which the review lacks."""
    if settings.sample:
        check_fit_for_validation(settings)
    learns = not settings.order.is_fixed
    known = Settling(settings.owner_numbers).with_siblings(known_records(tables, settings))
    if settings.reference is not None and not settings.scored:
        raise SatwidgetError("A reference predicts from scores, and these notes have none. Name them with score=.")
    if settings.reference is not None and learns:
        raise SatwidgetError("A reference predicts along the scores' order, which a learner leaves. Use only one.")
    if settings.reference is not None and settings.finds_patients:
        raise SatwidgetError('A reference predicts records, which find="patients" does not count. Use only one.')
    if (learns or settings.ranker) and not (settings.records.has_cards or tables.has_text()):
        raise SatwidgetError(
            "A ranker needs the text of the notes, and these have none.", Advice("text", "Name it with text=.")
        )
    if settings.examples and learns:
        records = [record for _, record in tables.records_of("id", settings.examples) if record is not None]
        if missing := len(settings.examples) - len(records):
            raise SatwidgetError(f"{missing:,} of the examples are not ids of notes in this review's scope.")
        if np.isin(records, known).any():
            raise SatwidgetError("A known case proves nothing once the ranker has seen it. Take it out of examples=.")


def _check_allowed(old: Settings, new: Settings, state: State) -> None:
    check_kept_names(new.kept, new.definitions)
    for name, reason in _FIXED.items():
        if getattr(old, name) != getattr(new, name):
            raise SatwidgetError(
                f"This review was created with another {name}, which cannot change: {reason}. "
                f"Leave {name}= out, or start a new review under another name."
            )
    if state.has_begun and old.known and old.order.is_fixed != new.order.is_fixed:
        raise SatwidgetError(
            "learn= cannot change once labelling has begun, since the known cases prove one order of reading. "
            "Leave learn= and ranker= out, or start a new review under another name."
        )
