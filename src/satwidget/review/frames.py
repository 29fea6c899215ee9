"""A review as tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from satwidget.review.state import State
from satwidget.store import LoggedEvent, Transaction


def labels_frame(transaction: Transaction, state: State, labels: Mapping[str, bool], text: bool) -> pd.DataFrame:
    notes = transaction.notes_frame(text=text)
    latest = pd.DataFrame([events[-1] for events in state.decisions.values()], columns=LoggedEvent._fields)
    decided = latest.set_index("record").reindex(notes["record"].fillna(-1).astype("int64")).set_axis(notes.index)
    own = decided["note"] == notes.index
    label = decided["label"].astype("string")
    source = pd.Series(np.where(own, "manual", "automatic"), index=notes.index, dtype="string")
    frame = pd.DataFrame(
        {
            "id": notes["id"],
            "label": label,
            "positive": label.map(labels).astype("boolean"),
            "source": source.where(label.notna()),
            "reviewer": decided["reviewer"].astype("string"),
            "time": _utc(decided["time"]),
            "comment": decided["comment"].astype("string").where(own),
            "deferred": decided["kind"] == "deferred",
            "in_scope": notes["record"].notna(),
            "rank": notes["record"] + 1,
        }
    )
    details = notes[["score", "group", "patient", "date", "kind"]].dropna(axis="columns", how="all")
    return pd.concat([frame, details, *([notes["text"]] if text else [])], axis="columns").reset_index(drop=True)


def history_frame(transaction: Transaction) -> pd.DataFrame:
    events = transaction.events_frame().rename(columns={"kind": "event"})
    types = dict.fromkeys(["reviewer", "event", "id", "label", "comment"], "string")
    events = events.astype(types | {"record": "Int64", "undoes": "Int64", "in_turn": "boolean", "target": "float64"})
    events = events.assign(time=_utc(events["time"]), rank=events["record"] + 1)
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


def _utc(times: "pd.Series[pd.Timestamp]") -> "pd.Series[pd.Timestamp]":
    return times.astype("datetime64[us]").dt.tz_localize("UTC")
