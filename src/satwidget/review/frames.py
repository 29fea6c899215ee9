"""A review as tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from satwidget.errors import SatwidgetError
from satwidget.review.fields import fields_frame
from satwidget.review.places import Places
from satwidget.review.settings import Settings
from satwidget.review.state import State
from satwidget.store import LoggedEvent, Transaction


def labels_frame(
    transaction: Transaction, state: State, places: Places, settings: Settings, text: bool
) -> pd.DataFrame:
    labels = dict(settings.labels)
    notes = transaction.notes_frame(text=text)
    standing = [case.standing for case in state.cases.values()]
    events = pd.DataFrame([*standing, *state.outranked.values()], columns=LoggedEvent._fields)
    # For each note, its event's row: its group's, or else its own from before the group got a new top note.
    row = pd.Index(events["record"][: len(standing)]).get_indexer(pd.Index(notes["record"].fillna(-1)))
    outranked = pd.Index(list(state.outranked)).get_indexer(notes.index)
    relabelled = notes.index.isin(events["note"][: len(standing)])
    row = np.where((outranked >= 0) & ~relabelled, len(standing) + outranked, row)
    decided = events.reindex(row).set_axis(notes.index)
    own = decided["note"] == notes.index
    label = decided["label"].astype("string")
    made = np.where(decided["kind"] == "imported", "imported", "manual")
    source = pd.Series(np.where(own, made, "automatic"), index=notes.index, dtype="string")
    frame = pd.DataFrame(
        {
            "id": notes["id"],
            "label": label,
            "positive": label.map(labels).astype("boolean"),
            "source": source.where(label.notna()),
            "reviewer": decided["reviewer"].astype("string"),
            "time": utc(decided["time"]),
            "comment": decided["comment"].astype("string").where(own),
            "deferred": notes["record"].isin([record for record, case in state.cases.items() if case.deferred]),
            "in_scope": notes["record"].notna(),
            "rank": _ranks(notes["record"], places),
        }
    )
    frame["deferred"] = frame["deferred"].astype(bool)
    if disputes := {record: case.sense(labels) for record, case in state.cases.items() if case.disputed}:
        frame["positive"] = frame["positive"].fillna(notes["record"].map(disputes).astype("boolean"))
    if settings.double or any(len(case.votes) == 2 for case in state.cases.values()):
        frame.insert(8, "disputed", notes["record"].isin(list(disputes)).astype(bool))
    extras = fields_frame(settings.fields, [*standing, *state.outranked.values()]).reindex(row).set_axis(notes.index)
    frame = pd.concat([frame, extras.where(own & ~notes["record"].isin(list(disputes)), axis="index")], axis="columns")
    details = notes[["score", "group", "patient", "date", "kind"]].dropna(axis="columns", how="all")
    return pd.concat([frame, details, *([notes["text"]] if text else [])], axis="columns").reset_index(drop=True)


def summarise(notes: pd.DataFrame, by: str) -> pd.DataFrame:
    """From the frame of the notes."""
    if by not in ("note", "group", "patient"):
        raise SatwidgetError('by must be "note", "group" or "patient".')
    if by != "note" and by not in notes:
        raise SatwidgetError(f"These notes have no {by}. Name that column with {by}= when you create the review.")
    if by == "patient" and "text" in notes:
        raise SatwidgetError('A patient has no one text. Leave text= out, or use by="group".')
    return notes if by == "note" else _by_group(notes) if by == "group" else _by_patient(notes)


def _by_group(notes: pd.DataFrame) -> pd.DataFrame:
    """Each group as the note that it was labelled on, or else as its top note. A note without one stands alone."""
    group = notes["group"].factorize()[0]
    notes = notes.assign(key=np.where(group >= 0, group, -1 - notes.index))
    grouped = notes.groupby("key")
    # A note that a later one has outranked keeps its label, but that is no longer its group's.
    is_open = (notes["in_scope"] & notes["label"].isna()).groupby(notes["key"]).transform("any")
    own = notes["source"].isin(["manual", "imported"]) & ~is_open
    order = pd.DataFrame({"own": own, "time": notes["time"].where(own), "in_scope": notes["in_scope"]})
    order = order.assign(open=notes["label"].isna(), score=notes.get("score", 0))
    best = notes.loc[order.sort_values(list(order.columns), ascending=False).index].drop_duplicates("key")
    best = best.assign(notes=grouped["id"].transform("size")).sort_index()
    return best[["group", "notes", *notes.columns.drop(["group", "key"])]].reset_index(drop=True)


def _by_patient(notes: pd.DataFrame) -> pd.DataFrame:
    """A patient is negative only once all their records in scope are read. Notes without a patient are left out."""
    positive = notes["positive"].fillna(False)
    parts = {
        "records": notes["rank"],
        "unread": notes["rank"].where(notes["label"].isna()),
        "found": notes["rank"].where(positive),
    }
    counts = pd.DataFrame(parts).groupby(notes["patient"], sort=False).nunique()
    settled = (counts["found"] > 0) | ((counts["unread"] == 0) & (counts["records"] > 0))
    given = notes[["patient", "label"]].dropna().drop_duplicates().sort_values("label")
    patients = pd.DataFrame(
        {
            "positive": (counts["found"] > 0).astype("boolean").where(settled),
            "labels": given.groupby("patient")["label"].agg("; ".join).reindex(counts.index).astype("string"),
            "records": counts["records"],
            "read": counts["records"] - counts["unread"],
            "found": counts["found"],
        }
    )
    if "date" in notes:
        patients["first_positive"] = notes["date"].where(positive).groupby(notes["patient"]).min()
    return patients.reset_index()


def manual_frame(transaction: Transaction, state: State, labels: Mapping[str, bool]) -> pd.DataFrame:
    decided = [*(case.standing for case in state.cases.values()), *state.outranked.values()]
    manual = {event.note: event.label for event in reversed(decided) if event.kind != "imported" and event.label}
    rows = [
        (
            note.id,
            transaction.text(note.position),
            manual[note.position],
            labels[manual[note.position]],
            note.group,
            note.patient,
        )
        for note in map(transaction.note_at, sorted(manual))
    ]
    return pd.DataFrame(rows, columns=["id", "text", "label", "positive", "group", "patient"])


def history_frame(transaction: Transaction, places: Places) -> pd.DataFrame:
    events = transaction.events_frame().rename(columns={"kind": "event"})
    types = dict.fromkeys(["reviewer", "event", "id", "label", "comment"], "string")
    events = events.astype(types | {"record": "Int64", "undoes": "Int64", "in_turn": "boolean", "target": "float64"})
    events = events.assign(time=utc(events["time"]), rank=_ranks(events["record"], places))
    return events[
        [
            "number",
            "time",
            "reviewer",
            "event",
            "id",
            "rank",
            "label",
            "comment",
            "in_turn",
            "undoes",
            "target",
            "detail",
        ]
    ]


def _ranks(records: "pd.Series[int]", places: Places) -> "pd.Series[int]":
    return pd.Series(places.of(records.fillna(0)) + 1, records.index, dtype="Int64").where(records.notna())


def utc(times: "pd.Series[pd.Timestamp]") -> "pd.Series[pd.Timestamp]":
    return times.astype("datetime64[us]").dt.tz_localize("UTC")
