"""Events as rows of the log, and back. What has no column of its own goes into the row's `detail`, as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

import numpy as np

from satwidget.review.log.events import (
    Adjudicated,
    Amendment,
    Annotated,
    AnswersSetAside,
    AuditSet,
    BadEventError,
    Configured,
    Copied,
    Created,
    Decision,
    Deferred,
    DepthSet,
    Event,
    FlagsListed,
    Imported,
    Labelled,
    LabelsKept,
    Lease,
    NoteEvent,
    NotesAdded,
    Offered,
    PassBegun,
    Passed,
    Preread,
    RecheckAsked,
    RecheckCancelled,
    Rechecked,
    Released,
    Renaming,
    Renumbered,
    Rescored,
    Retrained,
    SampleSized,
    SecondLabel,
    ThresholdMoved,
    Undone,
    VerdictShown,
    VerdictsListed,
    Withdrawn,
)
from satwidget.review.log.fields import are_values
from satwidget.review.log.packing import packed, unpacked
from satwidget.review.log.settings import Settings, without_identifiers
from satwidget.stopping.design import AuditMode
from satwidget.stopping.ledger import Integers
from satwidget.stopping.passes import Pass
from satwidget.store import EventRow
from satwidget.validation.sizing import Goal

Value = TypeVar("Value")

_DECISIONS = {
    kind.kind: kind for kind in (Labelled, Deferred, SecondLabel, Passed, Adjudicated, Rechecked, Imported, Copied)
}
_OTHER_NOTE_EVENTS = {kind.kind for kind in (Offered, Released, Undone, Annotated, Withdrawn, VerdictShown)}
_BARE_EVENTS = {kind.kind: kind for kind in (RecheckCancelled, LabelsKept, AnswersSetAside, VerdictsListed)}
#: The kinds of `Renumbered`.
RENUMBERING = NotesAdded.kind, Rescored.kind


def row_of(event: Event) -> EventRow:
    row = EventRow(event.number, event.time, event.reviewer, event.kind, detail=_detail_of(event) or None)
    if isinstance(event, NoteEvent):
        row = row._replace(note=event.note, record=event.record)
    match event:
        case Created() | ThresholdMoved():
            return row._replace(target=event.target)
        case Decision():
            return row._replace(label=event.label, comment=event.comment, in_turn=event.in_turn)
        case Undone():
            return row._replace(undoes=event.undoes)
    return row


def _detail_of(event: Event) -> dict[str, Any]:
    match event:
        case Configured():
            return {**event.settings, **_without_blanks(amendment=event.amendment and event.amendment._asdict())}
        case RecheckAsked():
            return {"decisions": packed(event.decisions)}
        case Withdrawn():
            return _without_blanks(last=event.is_last)
        case AuditSet():
            # A share of 0 has always meant that the review draws no fixed share.
            share = 0.0 if event.mode == "auto" else event.mode
            return {"share": share, "turn": event.turn, "seed": event.seed, **_without_blanks(never=event.mode == 0)}
        case DepthSet():
            return {"depth": event.depth}
        case SampleSized():
            return {"size": event.goal.size, "widths": dict(event.goal.widths)}
        case FlagsListed():
            return {"records": packed(event.records)}
        case PassBegun(draws=draws):
            detail = {"seed": event.seed, "level": draws.level, "stakes": list(map(list, draws.stakes))}
            return detail | _without_blanks(anew=draws.anew, learnt=packed(event.learnt))
        case Renumbered():
            added = {"receipt": event.receipt, "reopened": event.reopened} if isinstance(event, NotesAdded) else {}
            return without_identifiers(event.totals) | added | _without_blanks(renumbered=packed(event.renumbered))
        case Retrained():
            fit = {"model": event.model, "labels": event.labels, "positive": event.positive, "seconds": event.seconds}
            return fit | _without_blanks(embedded=event.embedded, answers_weight=event.answers_weight)
        case Preread():
            keys = {"model": event.model, "reading": event.reading, "criteria": event.criteria}
            return keys | _without_blanks(imported=event.is_imported)
        case Offered():
            return _without_blanks(lease=event.lease and event.lease._asdict(), drawn=event.drawn)
        case Copied():
            return _without_blanks(original=event.original, fields=event.fields)
        case Imported():
            return _without_blanks(
                by=event.imported_by, trusted=event.trusted, second=event.second, fields=event.fields
            )
        case Decision():
            return _without_blanks(drawn=event.drawn, fields=event.fields)
        case Undone():
            return _without_blanks(lease=event.lease and event.lease._asdict())
        case Annotated():
            edits = {"put": event.put, "drop": event.drop, "link": event.link, "unlink": event.unlink}
            return {**edits, "confirmed": event.confirmed, "ruling": event.ruling}
    return {}


def _without_blanks(**details: object) -> dict[str, Any]:
    return {name: value for name, value in details.items() if value}


def event_of(row: EventRow, settings: Settings) -> Event:
    """Raises `BadEventError` for a row that no review with these settings could have written."""
    try:
        detail = _typed(row.detail or {}, dict)
        if not (isinstance(row.target, int | float | None) and isinstance(row.undoes, int | None)):
            raise TypeError
        common: dict[str, Any] = {
            "number": row.number,
            "time": _typed(row.time, datetime),
            "reviewer": _typed(row.reviewer, str),
        }
        if row.kind not in _DECISIONS and row.kind not in _OTHER_NOTE_EVENTS:
            return _review_event(row, detail, common)
        if row.record is None or not 0 <= row.record < settings.total:
            raise BadEventError("is about a note that is not in this review's scope")
        common["note"], common["record"] = _typed(row.note, int), row.record
        if row.kind in _DECISIONS:
            return _decision(row, detail, common)
        return _note_event(row, detail, common)
    except (LookupError, TypeError, ValueError, OverflowError):
        raise BadEventError("is incomplete or garbled") from None


def renumberings_in(rows: Iterable[EventRow], settings: Settings) -> Iterator[Integers | None]:
    """What a `State` has to know beforehand. An event that is bad is left out here, as it will be there."""
    for row in rows:
        if row.kind in RENUMBERING:
            with suppress(BadEventError):
                yield _typed(event_of(row, settings), Renumbered).renumbered


def _decision(row: EventRow, detail: Mapping[str, Any], common: dict[str, Any]) -> Decision:
    kind = _DECISIONS[row.kind]
    if not (row.label is None if kind in (Deferred, Passed) else isinstance(row.label, str)):
        raise BadEventError("has a label that this review does not have")
    if not are_values(fields := _typed(detail.get("fields", {}), dict)):
        raise TypeError
    if kind is Imported:
        common |= {"imported_by": _typed(detail["by"], str), "trusted": "trusted" in detail}
        common["second"] = "second" in detail
    elif kind is Copied:
        common |= {"imported_by": row.reviewer, "original": _typed(detail["original"], int)}
    comment = _typed(row.comment or "", str)
    return kind(
        **common, label=row.label, comment=comment, fields=fields, in_turn=bool(row.in_turn), drawn="drawn" in detail
    )


def _note_event(row: EventRow, detail: Mapping[str, Any], common: dict[str, Any]) -> NoteEvent:
    match row.kind:
        case Offered.kind:
            return Offered(**common, lease=_lease(detail), drawn="drawn" in detail)
        case Undone.kind:
            return Undone(**common, undoes=_typed(row.undoes, int), lease=_lease(detail))
        case Released.kind:
            return Released(**common)
        case VerdictShown.kind:
            return VerdictShown(**common)
        case Withdrawn.kind:
            return Withdrawn(**common, is_last="last" in detail)
    return Annotated(
        **common,
        put=tuple(
            (int(id), kind, int(start), int(end), dict(marked)) for id, kind, start, end, marked in detail["put"]
        ),
        drop=tuple(map(int, detail["drop"])),
        link=tuple((int(source), int(target), str(role)) for source, target, role in detail["link"]),
        unlink=tuple((int(source), int(target), str(role)) for source, target, role in detail["unlink"]),
        confirmed=bool(detail["confirmed"]),
        ruling=bool(detail["ruling"]),
    )


def _review_event(row: EventRow, detail: Mapping[str, Any], common: dict[str, Any]) -> Event:
    match row.kind:
        case Created.kind:
            _share(detail["double"])
            _check_labels(detail)
            return Created(**common, settings=detail, target=_target(row.target))
        case Configured.kind:
            _share(detail.get("double", 0))
            _check_labels(detail)
            settings = dict(detail)
            amendment = settings.pop("amendment", None)
            return Configured(**common, settings=settings, amendment=amendment and _amendment(**amendment))
        case RecheckAsked.kind:
            return RecheckAsked(**common, decisions=_typed(unpacked(detail["decisions"]), np.ndarray))
        case kind if kind in _BARE_EVENTS:
            return _BARE_EVENTS[kind](**common)
        case ThresholdMoved.kind:
            return ThresholdMoved(**common, target=_target(row.target))
        case AuditSet.kind:
            turn, seed = _typed(detail["turn"], int), _typed(detail["seed"], str)
            mode: AuditMode = 0.0 if "never" in detail else _share(detail["share"]) or "auto"
            return AuditSet(**common, mode=mode, turn=turn, seed=seed)
        case DepthSet.kind:
            if detail["depth"] is not None and _typed(detail["depth"], int) < 1:
                raise ValueError
            return DepthSet(**common, depth=detail["depth"])
        case SampleSized.kind:
            return SampleSized(**common, goal=Goal.of(detail["size"], detail["widths"] or None))
        case FlagsListed.kind:
            return FlagsListed(**common, records=_typed(unpacked(detail["records"]), np.ndarray))
        case PassBegun.kind:
            stakes = tuple((_typed(end, int), _typed(stake, float)) for end, stake in detail["stakes"])
            if not (draws := Pass(float(detail["level"]), stakes, "anew" in detail)).is_sound():
                raise ValueError
            learnt = unpacked(detail.get("learnt"))
            return PassBegun(**common, draws=draws, seed=_typed(detail["seed"], str), learnt=learnt)
        case NotesAdded.kind:
            totals = dict(detail)
            receipt, reopened = dict(totals.pop("receipt")), tuple(map(int, totals.pop("reopened")))
            renumbered = unpacked(totals.pop("renumbered", None))
            return NotesAdded(**common, totals=totals, receipt=receipt, reopened=reopened, renumbered=renumbered)
        case Rescored.kind:
            totals = dict(detail)
            return Rescored(**common, renumbered=unpacked(totals.pop("renumbered", None)), totals=totals)
        case Preread.kind:
            keys: dict[str, Any] = {name: _typed(detail[name], str) for name in ("reading", "criteria", "model")}
            return Preread(**common, **keys, is_imported="imported" in detail)
        case Retrained.kind:
            return Retrained(**common, **detail)
    raise BadEventError("is of a kind that this satwidget does not know")


def _check_labels(settings: Mapping[str, Any]) -> None:
    for name, positive in settings.get("labels", []):
        _typed(name, str), _typed(positive, bool)


def _amendment(renaming: list[Any] | None = None, **flags: bool) -> Amendment:
    if renaming is None:
        return Amendment(**flags, renaming=None)
    of, old, new, field = renaming
    return Amendment(**flags, renaming=Renaming(of, _typed(old, str), _typed(new, str), field))


def _lease(detail: Mapping[str, Any]) -> Lease | None:
    if (lease := detail.get("lease")) is None:
        return None
    if not 0 <= _typed(lease["process"], int) < 2**32:
        raise ValueError
    return Lease(lease["machine"], lease["process"], None if lease["uptime"] is None else float(lease["uptime"]))


def _share(value: Any) -> float:
    if not 0 <= value <= 1:
        raise ValueError
    return float(value)


def _target(value: Any) -> float:
    if not _share(value):
        raise ValueError
    return float(value)


def _typed(value: object, kind: type[Value]) -> Value:
    if not isinstance(value, kind):
        raise TypeError
    return value
