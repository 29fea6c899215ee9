"""The table of what was altered on the way. The codebook has a section of its own."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from satwidget._wording import counted, percent
from satwidget.review.evidence.sample_status import widths_in_words
from satwidget.review.log.events import (
    AnswersSetAside,
    AuditSet,
    Configured,
    Created,
    DepthSet,
    Event,
    FlagsListed,
    NotesAdded,
    PassBegun,
    Preread,
    Rescored,
    SampleSized,
    ThresholdMoved,
    Withdrawn,
)
from satwidget.review.results.report_data import ReportData

#: The settings that bear on the order or on the evidence, and what to say when one changes.
_SETTINGS = {
    "known": "Known cases changed",
    "reference": "Reference review changed",
    "saturation_model": "Saturation model changed",
    "examples": "The learner's example notes changed",
    "embeddings": "The learner's sentence embeddings changed",
}


class Change(NamedTuple):
    time: datetime
    #: See `ReportData.read_before`.
    read: int
    what: str


def changes_of(data: ReportData) -> list[Change]:
    rows = sorted([*_single(data), *_moves(data), *_withdrawals(data)], key=lambda row: row[0].number)
    return [Change(event.time, data.read_before(event.number), what) for event, what in rows]


def _single(data: ReportData) -> Iterator[tuple[Event, str]]:
    has_drawn = has_known = False
    reading = None
    for event in data.events:
        match event:
            case SampleSized(goal=goal):
                ends = [f"at {goal.size:,}"] if goal.size else []
                ends += [f"once {widths_in_words(goal)}"] if goal.widths else []
                yield event, f"Sample set to end {', or '.join(ends)}"
            case FlagsListed():
                yield event, f"Flags of {counted(len(event.records), data.settings.unit)} listed"
            case Created() if data.settings.sample:
                yield event, "Order of the draws fixed"
            case Created():
                yield event, f"Target set to {percent(event.target)}"
                has_known = bool(event.settings.get("known"))
            case AuditSet():
                modes = {"auto": "set to automatic", 0: "switched off"}
                words = modes.get(event.mode) or f"set to draw {percent(float(event.mode))} of the records on offer"
                yield event, f"Random audit {words}"
            case PassBegun(draws=draws) if draws.anew or not has_drawn:
                yield event, "Random audit begun anew" if has_drawn else "First pass of the audit"
                has_drawn = True
            case NotesAdded():
                yield event, f"{counted(event.receipt['kept'], 'notes')} added"
            case Rescored():
                yield event, "Scores replaced"
            case Preread() if event.reading != reading:
                yield event, f"Answers of {event.model} {'imported' if event.is_imported else 'taken into use'}"
                reading = event.reading
            case AnswersSetAside():
                yield event, "The model's answers set aside"
                reading = None
            case Configured():
                phrases = _SETTINGS if has_known else _SETTINGS | {"known": "Known cases given"}
                parts = [phrase for name, phrase in phrases.items() if name in event.settings]
                if event.learn is not None:
                    parts.append(f"Active learning switched {'on' if event.learn else 'off'}")
                if parts:
                    yield event, ". ".join(parts)
                has_known = bool(event.settings.get("known", has_known))


def _runs(data: ReportData, *kinds: type[Event]) -> list[Sequence[Event]]:
    """The events of these kinds, together where no label lies between them."""
    runs: dict[int, list[Event]] = {}
    for event in data.events:
        if isinstance(event, kinds):
            runs.setdefault(data.stretches[event.number], []).append(event)
    return list(runs.values())


def _moves(data: ReportData) -> Iterator[tuple[Event, str]]:
    target = next(event.target for event in data.events if isinstance(event, Created))
    for run in _runs(data, ThresholdMoved, DepthSet):
        parts = []
        if targets := [event.target for event in run if isinstance(event, ThresholdMoved)]:
            before, target = target, targets[-1]
            way = "and put back" if target == before else f"from {percent(before)}"
            parts.append(f"Target moved {way} to {percent(target)}")
        if depths := [event.depth for event in run if isinstance(event, DepthSet)]:
            depth = depths[-1]
            parts.append(f"Depth set to {f'the top {depth:,}' if depth and depth < data.counts.total else 'all'}")
        yield run[-1], ". ".join(parts)


def _withdrawals(data: ReportData) -> Iterator[tuple[Event, str]]:
    for run in _runs(data, Withdrawn):
        yield run[-1], f"{counted(len(run), 'notes')} in scope withdrawn"
