"""The table of notes, summed up by group or by patient."""

import numpy as np
import pandas as pd

from satwidget.errors import SatwidgetError


def summarise(notes: pd.DataFrame, by: str) -> pd.DataFrame:
    """One row for each group or patient, with its label and counts. By "note", the table as it is."""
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
