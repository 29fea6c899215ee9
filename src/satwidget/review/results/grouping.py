"""The table of notes, summed up by group or by patient."""

import numpy as np
import pandas as pd

from satwidget.errors import SatwidgetError
from satwidget.review.results.frames import NoteTable
from satwidget.review.results.patients import by_patient


def summarise(table: NoteTable, by: str) -> pd.DataFrame:
    """One row for each group or patient, with its label and counts. By "note", the table as it is."""
    notes = table.notes
    if by not in ("note", "group", "patient"):
        raise SatwidgetError('by must be "note", "group" or "patient".')
    if (by == "group" and by not in notes) or (by == "patient" and table.patients.isna().all()):
        instead = 'If each group is a patient, use by="group"' if "group" in notes else "Leave by= out for a row each"
        cause = f"the review was created without {by}=, or that column is blank"
        raise SatwidgetError(f"These notes have no {by}: {cause}. {instead}.")
    if by == "patient" and "text" in notes:
        raise SatwidgetError('A patient has no one text. Leave text= out, or use by="group".')
    return notes if by == "note" else _by_group(table) if by == "group" else by_patient(table)


def _by_group(table: NoteTable) -> pd.DataFrame:
    """Each group as its deciding note, or else as its top note. A note without a group stands alone."""
    notes = table.notes
    group = notes["group"].factorize()[0]
    notes = notes.assign(key=np.where(group >= 0, group, -1 - notes.index))
    # A group outside the scope has no top note.
    order = pd.DataFrame({"deciding": table.is_deciding, "top": table.is_top, "score": notes.get("score", 0)})
    best = notes.loc[order.sort_values(list(order.columns), ascending=False).index].drop_duplicates("key")
    best = best.assign(notes=notes.groupby("key")["id"].transform("size")).sort_index()
    return best[["group", "notes", *notes.columns.drop(["group", "key"])]].reset_index(drop=True)
