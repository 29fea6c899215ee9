"""The audit trail: the log without identifiers, as JSON Lines in a chain of hashes. docs/report.md has the format."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from satwidget.review.evidence.counts import Counts
from satwidget.review.evidence.sample import Progress
from satwidget.review.evidence.sample_status import in_words
from satwidget.review.log.events import (
    Amendment,
    Annotated,
    AuditSet,
    Configured,
    Copied,
    Decision,
    Deferred,
    DepthSet,
    Event,
    FlagsListed,
    Imported,
    Labelled,
    Lease,
    NoteEvent,
    NotesAdded,
    Offered,
    PassBegun,
    Preread,
    RecheckAsked,
    Rescored,
    Retrained,
    SampleSized,
    Undone,
    Withdrawn,
)
from satwidget.review.log.rows import event_of, row_of
from satwidget.review.log.sample import without_levels
from satwidget.review.log.settings import Settings, thawed
from satwidget.review.results.report_data import ReportData
from satwidget.stopping.proof import Proof
from satwidget.store import EventRow

TRAIL_FORMAT = 2
#: The settings on a trail's first line.
SETTINGS = ("labels", "confidence", "total", "scored", "learn")

#: What a trail leaves out of an event's details, and a replay does not look at.
_STAND_INS: dict[str, dict[str, Any]] = {
    "created": {"double": 0.0},
    "imported": {"by": ""},
    "notes added": {"receipt": {}},
}


def trail_of(data: ReportData) -> list[dict[str, Any]]:
    """The settings, each event, and the result."""
    lines, last = [], ""
    for line in _lines(data):
        last = link(last, line)
        lines.append({**line, "hash": last})
    return lines


def fingerprint_of(trail: list[dict[str, Any]]) -> str:
    """The last event's hash, which stands for the settings and for every event."""
    return str(trail[-2]["hash"])


def link(previous: str, line: Mapping[str, Any]) -> str:
    content = {name: value for name, value in line.items() if name != "hash"}
    return sha256((previous + json.dumps(content, sort_keys=True, separators=(",", ":"))).encode()).hexdigest()


def result_of(proof: Proof, counts: Counts) -> dict[str, Any]:
    return {
        "decided": len(proof.reading.records),
        "read": counts.read,
        "found": counts.found,
        "target": proof.design.target,
        "depth": proof.design.claimed,
        "recall_bound": proof.recall,
        "proof": proof.route,
        "confirmed": proof.is_confirmed,
        "confirmed_depth": proof.confirmed_depth(),
    }


def sample_result(progress: Progress) -> tuple[dict[str, Any], str]:
    """That of a validation, and the same in words."""
    accuracy = progress.accuracy
    estimates = accuracy.of_all().astype(object)
    result = {
        "strata": accuracy.by_stratum().to_numpy().tolist(),
        "accuracy": estimates.where(estimates.notna(), None).to_numpy().tolist(),
        "complete": progress.is_read,
    }
    return result, f"{in_words(accuracy)} The sample is {'' if progress.is_read else 'not '}read to its end."


def pseudonyms(events: list[Event]) -> dict[str, str]:
    """Those who gave a label here are numbered first."""
    labels = (event for event in events if isinstance(event, Decision) and event.label is not None)
    labelling = (event.reviewer for event in labels if not isinstance(event, Imported))
    names = dict.fromkeys([*labelling, *(event.reviewer for event in events)])
    return {name: f"Reviewer {number}" for number, name in enumerate(names, 1)}


def event_on(line: Mapping[str, Any], settings: Settings) -> Event | None:
    """The event that a line of a trail records, or None if it has no bearing on the proof."""
    if line["kind"] in (Annotated.kind, Retrained.kind, Preread.kind):
        return None
    detail = _STAND_INS.get(line["kind"], {}) | line.get("detail", {})
    if "holder" in detail:
        detail["lease"] = Lease("", 0, None)._asdict()
    cells = {name: line.get(name) for name in EventRow._fields}
    return event_of(EventRow(**cells | {"time": datetime.fromisoformat(line["time"]), "detail": detail}), settings)  # type: ignore[arg-type]


def _lines(data: ReportData) -> Iterator[dict[str, Any]]:
    snapshot, assessment, names = data.summary.snapshot, data.summary.assessment, pseudonyms(data.events)
    # A note's position is its row in the user's file, so the notes are numbered anew.
    positions = dict.fromkeys(event.note if isinstance(event, NoteEvent) else None for event in data.events)
    notes = {position: number for number, position in enumerate(positions)}
    # An amendment has a line that says what it did. Earlier changes have none, so the first line stands in for theirs.
    plain = [event for event in snapshot.codebook_changes if event.amendment is None]
    redefined = [event.number for event in plain[1:] if event.redefines]
    yield {
        "satwidget_trail": TRAIL_FORMAT,
        **{name: getattr(snapshot.settings, name) for name in SETTINGS},
        "labels": next(one.settings["labels"] for one in reversed(plain) if "labels" in one.settings),
        "known": snapshot.known.tolist(),
        **({"owners": snapshot.settings.owners} if snapshot.settings.finds_patients else {}),
        **({"sample": thawed(without_levels(sample))} if (sample := snapshot.settings.sample) else {}),
        **({"redefined": redefined} if redefined else {}),
    }
    for event in data.events:
        row = row_of(event)
        line = {
            "number": row.number,
            "time": row.time.isoformat(),
            "reviewer": names[row.reviewer],
            "kind": row.kind,
            "note": None if row.note is None else notes[row.note],
            "record": row.record,
            "label": row.label,
            "in_turn": row.in_turn,
            "undoes": row.undoes,
            "target": row.target,
            "detail": _detail_of(event, row.detail or {}, notes) or None,
        }
        yield {name: value for name, value in line.items() if value is not None}
    if snapshot.settings.sample:
        result, claim = sample_result(data.summary.progress)
    else:
        result, claim = (
            result_of(assessment.proof, assessment.counts),
            replace(assessment.claim, unit="records").bound(),
        )
    yield {"result": result, "claim": claim, "satwidget": version("satwidget")}


def _detail_of(event: Event, stored: dict[str, Any], notes: Mapping[int | None, int]) -> dict[str, Any]:
    """The only details that leave the review are those that a replay needs."""
    match event:
        case AuditSet() | DepthSet() | FlagsListed() | PassBegun() | RecheckAsked() | SampleSized() | Withdrawn():
            return stored
        case Copied():
            return {"original": event.original}
        case Imported():
            return {name: True for name in ("trusted", "second") if name in stored}
        case Offered(lease=Lease(), drawn=True):
            return {"drawn": True, "holder": True}
        case Offered(lease=Lease()) | Undone(lease=Lease()):
            return {"holder": True}
        case Offered(drawn=True) | Labelled(drawn=True) | Deferred(drawn=True):
            return {"drawn": True}
        case Configured():
            flags = {name: bool(event.settings[name]) for name in ("known", "learn") if name in event.settings}
            return flags | (_amendment_of(event, event.amendment) if event.amendment else {})
        case Rescored():
            return {name: stored[name] for name in stored.keys() & {"renumbered"}}
        case NotesAdded():
            renumbered = {name: stored[name] for name in stored.keys() & {"renumbered"}}
            return {"reopened": [notes[note] for note in event.reopened], **renumbered}
    return {}


def _amendment_of(event: Configured, amendment: Amendment) -> dict[str, Any]:
    """What it did to the labels, and whether it changed what a positive is. Criteria and fields stay behind."""
    renaming = amendment.renaming if amendment.renaming and amendment.renaming.of == "label" else None
    labels = {"labels": event.settings["labels"]} if "labels" in event.settings else {}
    return {**labels, "amendment": {"redefines": amendment.redefines, "renaming": renaming}}
