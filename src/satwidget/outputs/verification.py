"""Recomputing a stop, or the estimates of a validation, from its audit trail alone."""

import json
import math
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from satwidget._files import PathName, as_path
from satwidget._progress import progress
from satwidget._wording import percent, percent_down
from satwidget.errors import SatwidgetError
from satwidget.notes.scan import MOST_ROWS
from satwidget.outputs import first_trails
from satwidget.outputs.trail import SETTINGS, TRAIL_FORMAT, event_on, fingerprint_of, link, result_of, sample_result
from satwidget.review.evidence.claim import Claim
from satwidget.review.evidence.counts import Counts
from satwidget.review.evidence.sample import Drawn, Progress
from satwidget.review.log.events import (
    Amendment,
    BadEventError,
    Configured,
    Decision,
    Event,
    Imported,
    Lease,
    Offered,
    Renumbered,
)
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.state import State
from satwidget.stopping.curves import Ranking
from satwidget.tables.sources import refusing
from satwidget.validation.sizing import Goal

#: A report may be checked against the first characters of its fingerprint, if there are this many.
SHORTEST_FINGERPRINT = 16
#: The parts of a result that format 1 lacked.
_NEW_RESULTS = ("read", "depth", "confirmed_depth")


@dataclass(frozen=True)
class Verification:
    """What `verify` found. Printing it says the same in words."""

    events: int
    total: int
    decided: int
    #: Of those decided, the ones that were labelled in the review, and not deferred or imported.
    read: int
    found: int
    target: float
    #: How many records from the top the claim is about, and the most for which the target is confirmed.
    depth: int
    confirmed_depth: int
    confidence: float
    recall_bound: float
    proof: str
    confirmed: bool
    #: What is proven, with its denominator and all that it assumes.
    claim: str
    fingerprint: str
    #: How many events came after the fingerprint that was asked for.
    later_events: int
    #: Of a validation, as `Review.accuracy` gives it.
    accuracy: pd.DataFrame | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        later = f" {self.later_events:,} of them came after that fingerprint." if self.later_events else ""
        claim = self.claim.replace("not confirmed", "NOT confirmed")
        return (
            f"The trail is whole: {self.events:,} events.{later}\n"
            f"{self.read:,} of {self.total:,} records read, {self.found:,} positive. {claim}\n"
            f"Fingerprint: {self.fingerprint}"
        )


@progress("Verifying")
def verify(path: PathName, *, fingerprint: str | None = None) -> Verification:
    """Check an audit trail, and recompute its stop or, for a validation, its estimates.

    It checks that no line was changed or lost, replays the events with every coin of the audit, and compares the
    result with the one that the trail claims. A trail from satwidget 0.3.0 is checked by the rules of that version.

    Parameters
    ----------
    path : str or path
        The file that `Review.export_trail` wrote.
    fingerprint : str, optional
        The fingerprint that a report prints, or at least its first 16 characters. Anybody can write a new chain of
        hashes, so only this ties the trail to that report.

    Returns
    -------
    Verification
        With `confirmed`, `recall_bound`, `proof`, `target`, `confidence`, `depth`, `confirmed_depth`, the `claim` in
        words, the counts `events`, `total`, `decided`, `read` and `found`, the `fingerprint`,
        and the number of `later_events` than the one that you gave. For a validation it has the `accuracy`, `confirmed`
        says whether the sample is read to its end, and the target and the bound are NaN.

    Raises
    ------
    SatwidgetError
        If a check fails. The message names the place.

    Examples
    --------
    >>> import satwidget as sw
    >>> with sw.Review("study.review", sw.demo.cohort(encounters=200)) as review:
    ...     review.label(review.next().id, "Yes")
    ...     files = review.export_trail("trail.jsonl")
    >>> checked = sw.verify("trail.jsonl")
    >>> checked.found, checked.confirmed
    (1, False)
    """
    file = as_path(path, "The trail")
    with refusing(file.name, "an audit trail", UnicodeError):
        text = file.read_text(encoding="utf-8-sig")
    lines = _chain(text, file.name)
    head, events, claimed = lines[0], lines[1:-1], lines[-1]
    try:
        is_first_format = head["satwidget_trail"] == 1
        snapshot = _replay(head, events, is_first_format=is_first_format)
        if "sample" in head:
            result, claim = sample_result(progress := Progress(snapshot))
        else:
            result = result_of(snapshot.proof, Counts.of(snapshot))
            claim = replace(Claim.of(snapshot), unit="records").bound()
        if is_first_format:
            result, claim = _as_it_was(result, claimed["result"]["proof"], snapshot)
        stated = claimed["result"] | {name: result[name] for name in _NEW_RESULTS if is_first_format}
        differing = [name for name, value in result.items() if not _is_same(value, stated[name])]
    except SatwidgetError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, BadEventError):
        raise SatwidgetError(f"The events of {file.name} cannot have come from a review.") from None
    if differing:
        other = claimed.get("satwidget") != version("satwidget")
        cure = " It was written by another version of satwidget, so try that one." if other else ""
        raise SatwidgetError(f"The result in {file.name} does not follow from its events: see {differing[0]}.{cure}")
    later = 0 if fingerprint is None else _events_after(head, events, fingerprint)
    sizes: dict[str, Any] = {"events": len(events), "total": head["total"], "confidence": head["confidence"]}
    result = _of_validation(progress) if "sample" in head else result
    return Verification(**sizes, **result, claim=claim, fingerprint=fingerprint_of(lines), later_events=later)


def _of_validation(progress: Progress) -> dict[str, Any]:
    accuracy = progress.accuracy
    negative, positive, _ = accuracy.tally.counts.sum(axis=1).astype(int).tolist()
    counts = {"decided": len(accuracy.records), "read": negative + positive, "found": positive}
    no_stop = {
        "target": math.nan,
        "recall_bound": math.nan,
        "depth": progress.snapshot.settings.total,
        "confirmed_depth": 0,
    }
    return counts | no_stop | {"proof": "sample", "confirmed": progress.is_read, "accuracy": accuracy.of_all()}


def _chain(text: str, name: str) -> list[dict[str, Any]]:
    lines: list[dict[str, Any]] = []
    for number, written in ((number, written) for number, written in enumerate(text.split("\n"), 1) if written.strip()):
        try:
            line = json.loads(written)
        except (ValueError, RecursionError):
            line = None
        if not lines and not (isinstance(line, dict) and line.get("satwidget_trail") in (1, TRAIL_FORMAT)):
            raise SatwidgetError(f"{name} does not begin as an audit trail of this satwidget does.")
        if isinstance(line, dict) and line.get("number", len(lines)) != len(lines):
            raise SatwidgetError(f"Event {len(lines):,} is missing from {name}, or out of its place.")
        if not isinstance(line, dict) or line.get("hash") != link(lines[-1]["hash"] if lines else "", line):
            raise SatwidgetError(f"Line {number:,} of {name} was changed, or one before it was removed.")
        lines.append(line)
    if len(lines) < 3 or "result" not in lines[-1]:
        raise SatwidgetError(f"{name} is cut short: its last events, or its result, are missing.")
    return lines


def _replay(head: dict[str, Any], lines: list[dict[str, Any]], *, is_first_format: bool) -> Snapshot:
    settings = Settings(**{name: head[name] for name in SETTINGS}, sample=head.get("sample"))
    if "owners" in head:
        settings = replace(settings, find="patients", owners=head["owners"])
    if not 0 <= settings.scored <= settings.total <= MOST_ROWS or not 0.5 <= settings.confidence < 1:
        raise ValueError
    events = list(filter(None, (event_on(line, settings) for line in lines)))
    if is_first_format:
        events = [replace(event, trusted=True) if isinstance(event, Imported) else event for event in events]
    redefined = Amendment(redefines=True)
    events = [replace(one, amendment=redefined) if one.number in head.get("redefined", []) else one for one in events]  # type: ignore[call-arg]
    # The order of a learner cannot be checked without the notes, nor can that from before notes were added or rescored.
    is_fixed = settings.order.is_fixed and not any(isinstance(event, Configured) and event.learn for event in events)
    renumberings = [event for event in events if isinstance(event, Renumbered)]
    state = State(settings, [event.renumbered for event in renumberings])
    for event in events:
        if is_fixed and event.number > (renumberings[-1].number if renumberings else 0):
            _check_turn(event, state, settings, is_first_format=is_first_format)
        try:
            state.apply(event)
        except BadEventError as error:
            raise SatwidgetError(f"Event {event.number:,} cannot have come from a review: it {error}.") from None
    known = np.unique(np.array(head["known"], dtype=np.int64))
    settings = replace(settings, labels=tuple(state.codes.is_positive.items()))
    return Snapshot.of(state, settings, Ranking(settings.total), known)


def _check_turn(event: Event, state: State, settings: Settings, *, is_first_format: bool) -> None:
    """A record that gets its turn has to be the queue's next. The replay itself checks the draws of a pass."""
    match event:
        case Offered(drawn=True) if settings.sample:
            # Whether the widths were reached is left aside, as reading on does no harm.
            if event.record != Drawn(settings, Goal(), state.marks.copy(), state.turns.open).next():
                raise SatwidgetError(f"Event {event.number:,} gives out a record that was not the sample's next.")
        case Offered(lease=Lease()) | Decision(in_turn=True) if event.record not in state:
            if is_first_format:
                is_next = first_trails.next_turn(state, settings) == (event.record, event.drawn)
            else:
                is_next = event.drawn or event.record == state.first_in_queue
            if not is_next:
                raise SatwidgetError(f"Event {event.number:,} is in turn, but its record was not the queue's next.")


def _as_it_was(result: dict[str, Any], proof: str, snapshot: Snapshot) -> tuple[dict[str, Any], str]:
    """The result and the claim of a trail of format 1."""
    recall, design = first_trails.recall_by(proof, snapshot), snapshot.design
    confirmed = recall >= design.target
    assumed = f", assuming that {first_trails.ASSUMPTIONS[proof]}" if proof in first_trails.ASSUMPTIONS else ""
    claim = (
        f"By the rules of satwidget 0.3.0, recall is at least {percent_down(recall)} at {percent(design.confidence)} "
        f"confidence{assumed}, so the target of {percent(design.target)} is {'' if confirmed else 'not '}confirmed. "
        "Those rules took imported labels as right."
    )
    depth = {"confirmed_depth": design.claimed if confirmed else 0}
    return result | depth | {"recall_bound": recall, "proof": proof, "confirmed": confirmed}, claim


def _events_after(head: dict[str, Any], events: list[dict[str, Any]], fingerprint: str) -> int:
    """The first line was another when a report was made in format 1, or before known cases were given."""
    wanted = "".join(str(fingerprint).split()).lower()
    if len(wanted) < SHORTEST_FINGERPRINT:
        raise SatwidgetError(f"Give at least the first {SHORTEST_FINGERPRINT} characters of the fingerprint.")
    for number, known in product([head["satwidget_trail"], 1], [head["known"], []]):
        first = head | {"satwidget_trail": number, "known": known}
        last = link("", {name: value for name, value in first.items() if (name, number) != ("redefined", 1)})
        for count, event in enumerate(events, 1):
            if (last := link(last, event)).startswith(wanted):
                return len(events) - count
    raise SatwidgetError("This trail is whole in itself, but it is not the one with that fingerprint.")


def _is_same(value: object, claimed: object) -> bool:
    if isinstance(value, list) and isinstance(claimed, list):
        # The ends of an interval are simulated, and another processor may round a draw the other way.
        return np.shape(value) == np.shape(claimed) and np.allclose(
            np.array(value, float), np.array(claimed, float), 0, 0.005, equal_nan=True
        )
    return math.isclose(value, claimed) if isinstance(value, float) and isinstance(claimed, float) else value == claimed
