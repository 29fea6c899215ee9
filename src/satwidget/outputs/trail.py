"""The audit trail: the log without identifiers, as JSON Lines in a chain of hashes. docs/report.md has the format."""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from satwidget.review.dossier import Dossier
from satwidget.stopping.proof import Proven, Reading
from satwidget.store import LoggedEvent

TRAIL_FORMAT = 1

#: The only details that leave the review, each for the events that need it in a replay.
_DETAILS = {
    "audit set": ("share", "turn", "seed"),
    "offered": ("drawn",),
    "labelled": ("drawn",),
    "deferred": ("drawn",),
}


def trail_of(dossier: Dossier) -> list[dict[str, Any]]:
    """The settings, each event, and the result."""
    lines, last = [], ""
    for line in _lines(dossier):
        last = link(last, line)
        lines.append({**line, "hash": last})
    return lines


def fingerprint_of(trail: list[dict[str, Any]]) -> str:
    """The last event's hash, which stands for the settings and for every event."""
    return str(trail[-2]["hash"])


def link(previous: str, line: Mapping[str, Any]) -> str:
    content = {name: value for name, value in line.items() if name != "hash"}
    return sha256((previous + json.dumps(content, sort_keys=True, separators=(",", ":"))).encode()).hexdigest()


def result_of(reading: Reading, proven: Proven, target: float) -> dict[str, Any]:
    return {
        "decided": len(reading.records),
        "found": int(reading.positive.sum()),
        "target": target,
        "recall_bound": proven.recall,
        "proof": proven.route,
        "confirmed": bool(proven.recall >= target),
    }


def pseudonyms(events: list[LoggedEvent]) -> dict[str, str]:
    """Those who decided something are numbered first."""
    deciding = (event.reviewer for event in events if event.label is not None and event.kind != "imported")
    names = dict.fromkeys([*deciding, *(event.reviewer for event in events)])
    return {name: f"Reviewer {number}" for number, name in enumerate(names, 1)}


def _lines(dossier: Dossier) -> Iterator[dict[str, Any]]:
    assessment, settings = dossier.assessment, dossier.assessment.settings
    names = pseudonyms(dossier.events)
    # A note's position is its row in the user's file, so the notes are numbered anew.
    notes = {note: number for number, note in enumerate(dict.fromkeys(event.note for event in dossier.events))}
    yield {
        "satwidget_trail": TRAIL_FORMAT,
        **{name: getattr(settings, name) for name in ("labels", "confidence", "total", "scored", "learn")},
        "known": dossier.known,
    }
    for event in dossier.events:
        detail = event.detail or {}
        kept = {name: detail[name] for name in _DETAILS.get(event.kind, ()) if name in detail}
        kept |= {name: bool(detail[name]) for name in ("holder", "known", "learn") if name in detail}
        if event.kind == "notes added":
            kept["reopened"] = [notes[note] for note in detail["reopened"]]
        line = event._asdict() | {"time": event.time.isoformat(), "reviewer": names[event.reviewer], "comment": None}
        line |= {"note": None if event.note is None else notes[event.note], "detail": kept or None}
        yield {name: value for name, value in line.items() if value is not None}
    result = result_of(assessment.reading, assessment.proven, assessment.target)
    yield {"result": result, "satwidget": version("satwidget")}
