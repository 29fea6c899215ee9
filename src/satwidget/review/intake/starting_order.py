"""Numbering the records, in the order that a review starts with."""

from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.errors import Advice, SatwidgetError
from satwidget.review.intake.scope import in_scope
from satwidget.review.log.packing import packed
from satwidget.review.log.settings import Settings
from satwidget.store.withdrawn import is_withdrawn


def with_records(notes: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The notes with a `record` and `top` column, and the settings that count them."""
    inside = notes[in_scope(notes, settings.scope)] if settings.scope else notes
    return _counted(notes, inside, _numbered(inside), settings)


def with_records_anew(
    stored: pd.DataFrame, new: pd.DataFrame, settings: Settings
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """As `with_records`, for all a review's notes followed by new ones. A withdrawn note still gives its rank."""
    notes = pd.concat([stored.drop(columns=["record", "top"]), new])
    gone = is_withdrawn(notes)
    if not gone.any():
        return with_records(notes, settings)
    # A withdrawn note has lost its type and its date, so the scope is not applied to the stored notes again.
    inside = notes[np.append(stored["record"].notna(), _new_in_scope(notes, settings)[len(stored) :])]
    notes, totals = _counted(notes, inside, _numbered(_with_closed_groups(inside, stored)), settings)
    orphans = notes[~gone & notes["record"].isin(notes["record"][notes["top"] & gone])]
    return notes.assign(top=(notes["top"] & ~gone) | notes.index.isin(orphans.index[best_notes(orphans)])), totals


def renumbering(before: pd.DataFrame, after: pd.DataFrame) -> NDArray[np.int64]:
    """For each record of the notes `before`, the number that it has among the same notes `after`."""
    inside = before["record"].notna().to_numpy()
    old, new = (notes["record"][inside].to_numpy(np.int64) for notes in (before, after))
    numbers = np.zeros(old.max() + 1, dtype=np.int64)
    numbers[old] = new
    return numbers


def best_notes(notes: pd.DataFrame) -> NDArray[np.bool_]:
    """Which of them comes first in its group."""
    return _numbered(notes)["top"].reindex(notes.index).to_numpy(np.bool_)


def _counted(
    notes: pd.DataFrame, inside: pd.DataFrame, numbered: pd.DataFrame, settings: Settings
) -> tuple[pd.DataFrame, dict[str, Any]]:
    numbered = numbered.reindex(notes.index)
    top = numbered["top"].eq(True)
    totals: dict[str, Any] = {
        "total": int(top.sum()),
        "scored": int((notes["score"].notna() & top).sum()) if "score" in notes else 0,
        "records_left_out": _count_records(notes) - _count_records(inside) if len(inside) < len(notes) else 0,
        "notes_left_out": len(notes) - len(inside),
    }
    if settings.finds_patients:
        totals["owners"] = packed(_owners(notes, numbered["record"]))
    return notes.assign(record=numbered["record"], top=top), totals


def _new_in_scope(notes: pd.DataFrame, settings: Settings) -> NDArray[np.bool_]:
    """A type that the scope names may have gone with the withdrawn notes, and is then no typing error."""
    if not settings.scope:
        return np.ones(len(notes), np.bool_)
    named = pd.DataFrame({"kind": settings.scope.get("kinds", ())}, dtype="string")
    inside = in_scope(pd.concat([notes, named], ignore_index=True), settings.scope)
    return inside.to_numpy(np.bool_, na_value=False)[: len(notes)]


def _with_closed_groups(notes: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """A record whose notes were all withdrawn has left for good, so a later note of its group starts another."""
    records = stored["record"].dropna()
    closed = records[~records.isin(records[~is_withdrawn(stored)])]
    groups = pd.Series(pd.factorize(notes["group"])[0], notes.index, "Int64").where(notes["group"].notna())
    groups[closed.index] = len(notes) + closed
    return notes.assign(group=groups)


def _numbered(notes: pd.DataFrame) -> pd.DataFrame:
    """For each note its `record`, the place in that order from 0, and whether it is the `top` note offered.

    Higher scores come first and missing ones last. Ties go by a hash of the id: the file's own order, or the
    ids', may follow the date or the diagnosis, and the forecast takes equal scores to be in random order.
    """
    scores = notes["score"].to_numpy() if "score" in notes else np.zeros(len(notes))
    tied, hashes = pd.Index(scores).duplicated(keep=False), np.zeros(len(notes), dtype=np.uint64)
    digests = b"".join([sha256(id.encode()).digest()[:8] for id in notes["id"][tied].tolist()])
    hashes[tied] = np.frombuffer(digests, dtype=">u8")
    ranked = notes.filter(["group"]).iloc[np.lexsort((hashes, -scores))]

    groups = np.arange(len(ranked))
    if "group" in ranked:
        shared = pd.factorize(ranked["group"])[0]
        # Each note without a group is one of its own.
        groups = np.where(shared >= 0, shared, -1 - groups)
        groups = pd.factorize(groups)[0]
    top = np.diff(np.maximum.accumulate(groups), prepend=-1) > 0
    return pd.DataFrame({"record": pd.array(groups, dtype="Int64"), "top": top}, index=ranked.index)


def _owners(notes: pd.DataFrame, records: "pd.Series[int]") -> NDArray[np.int64]:
    """The number of each record's patient."""
    if "patient" not in notes:
        raise SatwidgetError(
            "To find patients, a review needs to know whose each note is.",
            Advice("patient", "Name that column with patient=."),
        )
    pairs = pd.DataFrame({"record": records, "patient": notes["patient"]}).dropna(subset="record")
    if blank := int(pairs["patient"].isna().sum()):
        raise SatwidgetError(
            f"To find patients, a review needs to know whose each note is, and {blank:,} have a blank patient. "
            "Fill those in, or leave them out."
        )
    pairs = pairs.drop_duplicates()
    if pairs["record"].duplicated().any():
        raise SatwidgetError(
            "Some groups have several patients, so the review cannot count them.", Advice("group", "Check group=.")
        )
    return pd.factorize(pairs.sort_values("record")["patient"])[0].astype(np.int64)


def _count_records(notes: pd.DataFrame) -> int:
    return int(notes["group"].nunique() + notes["group"].isna().sum()) if "group" in notes else len(notes)
