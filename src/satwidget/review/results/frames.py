"""A review's labels and its log, as tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from types import UnionType
from typing import Any

import numpy as np
import pandas as pd

from satwidget.review.log.events import Decision, Imported, Rechecked
from satwidget.review.log.paging import Texts, pages_of
from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.results.fields import fields_frame
from satwidget.stopping.ranks import Ranks
from satwidget.store import EventRow

#: The `source` of a label by the kind of its decision. Any other is "manual".
_SOURCES = {"imported": "imported", "copied": "copy"}


@dataclass(frozen=True, eq=False, repr=False)
class NoteTable:
    """The table by note, with what the tables by group and by patient need beside it."""

    notes: pd.DataFrame
    #: For each row, whether its record's standing decision was made on it, and whether it is the note that is offered.
    is_deciding: "pd.Series[bool]"
    is_top: "pd.Series[bool]"
    settings: Settings

    @property
    def patients(self) -> "pd.Series[str]":
        """Each note's patient, if it has one."""
        return self.settings.records.patients_of(self.notes)


def note_table(
    snapshot: Snapshot, notes: pd.DataFrame, kept: pd.DataFrame, texts: Texts | None, hidden: Sequence[int]
) -> NoteTable:
    """A row for each of `notes`, with the label that stands unless its record is `hidden`. `texts` adds their text."""
    snapshot = snapshot.without(hidden)
    settings, verdicts = snapshot.settings, snapshot.verdicts
    decisions = [*(verdict.standing for verdict in verdicts.values()), *snapshot.outranked.values()]
    # For each note, the place of its decision: its group's, or else its own from before the group got a new top note.
    row = pd.Index(list(verdicts), dtype="int64").get_indexer(pd.Index(notes["record"].fillna(-1)))
    outranked = pd.Index(list(snapshot.outranked)).get_indexer(notes.index)
    is_deciding = notes.index.isin([verdict.standing.note for verdict in verdicts.values()])
    row = np.where((outranked >= 0) & ~is_deciding, len(verdicts) + outranked, row)
    decided = _decisions_frame(decisions).reindex(row).set_axis(notes.index)
    own = decided["note"] == notes.index
    label = decided["label"].astype("string")
    disputes = {record: one.is_positive(settings.is_positive) for record, one in verdicts.items() if one.disputed}
    is_disputed = notes["record"].isin(list(disputes)).astype(bool)
    frame = pd.DataFrame(
        {
            "id": notes["id"],
            "label": label,
            "positive": label.map(settings.is_positive).astype("boolean"),
            "source": decided["source"].where(own, "automatic").astype("string").where(label.notna()),
            "reviewer": decided["reviewer"].astype("string"),
            "time": utc(decided["time"]),
            "comment": decided["comment"].astype("string").where(own & ~(is_disputed & label.isna())),
            "deferred": notes["record"].isin([record for record, one in verdicts.items() if one.deferred]).astype(bool),
            "in_scope": notes["record"].notna(),
            "rank": _ranks(notes["record"], snapshot.ranks),
        }
    )
    if disputes:
        frame["positive"] = frame["positive"].fillna(notes["record"].map(disputes).astype("boolean"))
    if settings.double or snapshot.blind_pairs or any(verdict.ruling for verdict in verdicts.values()):
        team = _team_columns(snapshot, notes["record"], is_disputed)
        frame = pd.concat([frame.iloc[:, :8], team, frame.iloc[:, 8:]], axis="columns")
    frame.loc[notes["record"].isin(hidden), "source"] = "hidden"
    fields = fields_frame(settings.definitions, decisions).reindex(row).set_axis(notes.index)
    details = notes[["score", "group", "patient", "date", "kind"]].dropna(axis="columns", how="all")
    frame = pd.concat([frame, fields.where(own & ~is_disputed, axis="index"), details, kept], axis="columns")
    if texts is not None:
        frame["text"] = _text_column(texts, notes.index.tolist())
    is_top = notes["top"].reset_index(drop=True)
    return NoteTable(frame.reset_index(drop=True), pd.Series(is_deciding), is_top, settings)


def _text_column(texts: Texts, positions: list[int]) -> Any:
    """A page at a time, or each text would be held three times over."""
    pages = [pd.Series(list(texts(page)), dtype="string") for page in pages_of(positions)]
    return pd.concat(pages or [pd.Series([], dtype="string")]).array


def _team_columns(snapshot: Snapshot, records: "pd.Series[int]", is_disputed: "pd.Series[bool]") -> pd.DataFrame:
    """Whether each note's label is a ruling or follows a re-check, and the two blind labels of its record."""
    pairs = snapshot.blind_pairs
    rows = [(one.reviewer, one.label, other.reviewer, other.label) for one, other in pairs.values()]
    columns = ["first_reviewer", "first_label", "second_reviewer", "second_label"]
    both = pd.DataFrame(rows, pd.Index(list(pairs), dtype="int64"), columns, dtype="string")
    ruled = records.isin([record for record, verdict in snapshot.verdicts.items() if verdict.ruling]).astype(bool)
    again = [
        record
        for record, verdict in snapshot.verdicts.items()
        if any(isinstance(one, Rechecked) for one in verdict.decisions)
    ]
    flags = pd.DataFrame(
        {"disputed": is_disputed, "adjudicated": ruled, "checked_again": records.isin(again).astype(bool)}
    )
    if snapshot.settings.definitions:
        flags["fields_differ"] = records.isin(with_other_fields(snapshot)).astype(bool)
    return pd.concat([flags, both.reindex(records.fillna(-1)).set_axis(records.index)], axis="columns")


def with_other_fields(snapshot: Snapshot) -> list[int]:
    """The records that got the same label twice, but with other values in their fields."""
    pairs = snapshot.blind_pairs.items()
    return [record for record, (one, other) in pairs if one.label == other.label and one.fields != other.fields]


def manual_frame(snapshot: Snapshot, notes: pd.DataFrame, texts: Texts) -> pd.DataFrame:
    """A row for each of `notes` that a person labelled here, with its text."""
    decisions = [*snapshot.outranked.values(), *(verdict.standing for verdict in snapshot.verdicts.values())]
    labels = {one.note: one.label for one in decisions if one.label and not isinstance(one, Imported)}
    positions = sorted(labels)
    named = notes.loc[positions, ["id", "group", "patient"]].astype(object)
    named = named.where(named.notna(), None)
    columns = {
        "id": named["id"].tolist(),
        "text": list(texts(positions)),
        "label": [labels[position] for position in positions],
        "positive": [snapshot.settings.is_positive[labels[position]] for position in positions],
        "group": named["group"].tolist(),
        "patient": named["patient"].tolist(),
    }
    return pd.DataFrame(columns)


def history_frame(
    rows: Sequence[EventRow], ids: Mapping[int, str], ranks: Ranks, hidden: Collection[int]
) -> pd.DataFrame:
    """The log as it is stored, bad events too. Cells that are garbled, or about `hidden` records, come out empty."""
    rows = [
        row._replace(note=None, record=None, label=None, comment=None, detail=None) if row.record in hidden else row
        for row in rows
    ]

    def column(name: str, kind: type | UnionType, dtype: str) -> "pd.Series[Any]":
        cells = map(attrgetter(name), rows)
        return pd.Series([cell if isinstance(cell, kind) else None for cell in cells], dtype=dtype)

    columns = {
        "number": column("number", int, "int64"),
        "time": utc(column("time", datetime, "object")),
        "reviewer": column("reviewer", str, "string"),
        "event": column("kind", str, "string"),
        "id": column("note", int, "object").map(ids).astype("string"),
        "rank": _ranks(column("record", int, "Int64"), ranks),
        "label": column("label", str, "string"),
        "comment": column("comment", str, "string"),
        "in_turn": column("in_turn", bool, "boolean"),
        "undoes": column("undoes", int, "Int64"),
        "target": column("target", int | float, "float64"),
        "detail": pd.Series([_readable(row.detail) for row in rows], dtype=object),
    }
    return pd.DataFrame(columns)


def utc(times: "pd.Series[pd.Timestamp]") -> "pd.Series[pd.Timestamp]":
    return times.astype("datetime64[us]").dt.tz_localize("UTC")


def _readable(detail: Any) -> Any:
    """A lease's reading of the monotonic clock says nothing to a person, and nor do packed numbers and keys."""
    match detail:
        case {"lease": {"uptime": _, **holder}}:
            return {**detail, "lease": holder}
        case {"learnt": _, **others} | {"renumbered": _, **others}:
            return others
        case {"reading": _, "criteria": _, **others}:
            return others
    return detail


def _decisions_frame(decisions: Sequence[Decision]) -> pd.DataFrame:
    rows = [(one.note, one.label, _source_of(one), one.reviewer, one.time, one.comment) for one in decisions]
    return pd.DataFrame(rows, columns=["note", "label", "source", "reviewer", "time", "comment"])


def _source_of(decision: Decision) -> str:
    return _SOURCES.get(decision.kind, "manual")


def _ranks(records: "pd.Series[int]", ranks: Ranks) -> "pd.Series[int]":
    return pd.Series(ranks.places_of(records.fillna(0)) + 1, records.index, dtype="Int64").where(records.notna())
