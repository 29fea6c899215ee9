"""Recomputing a stop from its audit trail alone."""

import json
import math
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from satwidget._files import PathName, as_path
from satwidget._wording import percent, percent_down
from satwidget.errors import SatwidgetError
from satwidget.notes.scan import MOST_ROWS
from satwidget.outputs.trail import SETTINGS, TRAIL_FORMAT, event_on, fingerprint_of, link, result_of
from satwidget.review.evidence.reading import design_of, reading_of
from satwidget.review.log.events import BadEventError, Configured, Decision, Event, Lease, NotesAdded, Offered
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.state import State
from satwidget.tables.sources import refusing

#: A report may be checked against the first characters of its fingerprint, if there are this many.
SHORTEST_FINGERPRINT = 16


@dataclass(frozen=True)
class Verification:
    """What `verify` found. Printing it says the same in words."""

    events: int
    total: int
    decided: int
    found: int
    target: float
    confidence: float
    recall_bound: float
    proof: str
    confirmed: bool
    fingerprint: str
    #: How many events came after the fingerprint that was asked for.
    later_events: int

    def __str__(self) -> str:
        later = f" {self.later_events:,} of them came after that fingerprint." if self.later_events else ""
        return (
            f"The trail is whole: {self.events:,} events.{later}\n"
            f"{self.decided:,} of {self.total:,} records read, {self.found:,} positive. Recall is at least "
            f"{percent_down(self.recall_bound)} at {percent(self.confidence)} confidence, so the target of "
            f"{percent(self.target)} is {'confirmed' if self.confirmed else 'NOT confirmed'}.\n"
            f"Fingerprint: {self.fingerprint}"
        )


def verify(path: PathName, *, fingerprint: str | None = None) -> Verification:
    """Check an audit trail, and recompute its stop.

    It checks that no line was changed or lost, replays the events, and compares the result with the one that the
    trail claims.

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
        With `confirmed`, `recall_bound`, `proof`, `target`, `confidence`, the counts `events`, `total`, `decided`
        and `found`, the `fingerprint`, and the number of `later_events` than the one that you gave.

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
        state, settings = _replay(head, events)
        snapshot = Snapshot.of(state, settings, np.array(head["known"], np.int64))
        reading, _ = reading_of(snapshot, settings.is_positive)
        result = result_of(reading, design_of(snapshot, reading).new_proof().update(reading), state.target)
        differing = [name for name, value in result.items() if not _is_same(value, claimed["result"][name])]
    except SatwidgetError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, BadEventError):
        raise SatwidgetError(f"The events of {file.name} cannot have come from a review.") from None
    if differing:
        other = claimed.get("satwidget") != version("satwidget")
        cure = " It was written by another version of satwidget, so try that one." if other else ""
        raise SatwidgetError(f"The result in {file.name} does not follow from its events: see {differing[0]}.{cure}")
    later = 0 if fingerprint is None else _events_after(events, fingerprint)
    sizes = {"events": len(events), "total": settings.total, "confidence": settings.confidence}
    return Verification(**sizes, **result, fingerprint=fingerprint_of(lines), later_events=later)  # type: ignore[arg-type]


def _chain(text: str, name: str) -> list[dict[str, Any]]:
    lines: list[dict[str, Any]] = []
    for number, written in ((number, written) for number, written in enumerate(text.split("\n"), 1) if written.strip()):
        try:
            line = json.loads(written)
        except (ValueError, RecursionError):
            line = None
        if not lines and not (isinstance(line, dict) and line.get("satwidget_trail") == TRAIL_FORMAT):
            raise SatwidgetError(f"{name} does not begin as an audit trail of this satwidget does.")
        if isinstance(line, dict) and line.get("number", len(lines)) != len(lines):
            raise SatwidgetError(f"Event {len(lines):,} is missing from {name}, or out of its place.")
        if not isinstance(line, dict) or line.get("hash") != link(lines[-1]["hash"] if lines else "", line):
            raise SatwidgetError(f"Line {number:,} of {name} was changed, or one before it was removed.")
        lines.append(line)
    if len(lines) < 3 or "result" not in lines[-1]:
        raise SatwidgetError(f"{name} is cut short: its last events, or its result, are missing.")
    return lines


def _replay(head: dict[str, Any], lines: list[dict[str, Any]]) -> tuple[State, Settings]:
    settings = Settings(**{name: head[name] for name in SETTINGS})
    if not 0 <= settings.scored <= settings.total <= MOST_ROWS or not 0.5 <= settings.confidence < 1:
        raise ValueError
    events = list(filter(None, (event_on(line, settings) for line in lines)))
    # The order of a learner cannot be checked without the notes, nor can that from before notes were added.
    is_fixed = settings.order.is_fixed and not any(isinstance(event, Configured) and event.learn for event in events)
    grown_at = max((event.number for event in events if isinstance(event, NotesAdded)), default=0)
    state = State()
    for event in events:
        if is_fixed and event.number > grown_at:
            _check_turn(event, state, settings)
        state.apply(event)
    return state, settings


def _check_turn(event: Event, state: State, settings: Settings) -> None:
    """An event that gives a record its turn has to be about the one that the design picks."""
    match event:
        case Offered(lease=Lease()) | Decision(in_turn=True) if event.record not in state:
            if state.next_pick(settings) != (event.record, event.drawn):
                raise SatwidgetError(
                    f"Event {event.number:,} counts as evidence, but its record was not the queue's next."
                )


def _events_after(events: list[dict[str, Any]], fingerprint: str) -> int:
    wanted = "".join(str(fingerprint).split()).lower()
    if len(wanted) < SHORTEST_FINGERPRINT:
        raise SatwidgetError(f"Give at least the first {SHORTEST_FINGERPRINT} characters of the fingerprint.")
    for later, event in enumerate(reversed(events)):
        if event["hash"].startswith(wanted):
            return later
    raise SatwidgetError("This trail is whole in itself, but it is not the one with that fingerprint.")


def _is_same(value: object, claimed: object) -> bool:
    return math.isclose(value, claimed) if isinstance(value, float) and isinstance(claimed, float) else value == claimed
