"""Whether notes that are given again are the ones that the review has."""

from typing import Any

import numpy as np
import pandas as pd

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, NoteReader
from satwidget.review.log.settings import Settings
from satwidget.tables.cells import among

_COMPARED = ("checksum", "score", "group", "patient", "date", "kind")


def check_same_notes(name: str, stored: pd.DataFrame, settings: Settings, reader: NoteReader) -> None:
    """The same notes may come in another order, or from another kind of file. Those added later may be among them."""
    given = without_texts(reader)
    first = stored[stored.index < min(settings.additions, default=np.inf)]
    counts = {"new": (~among(given["id"], stored["id"])).sum(), "missing": (~among(first["id"], given["id"])).sum()}
    strangers = [f"{count:,} {word}" for word, count in counts.items() if count]
    if found := strangers or differences(stored, given, settings):
        raise SatwidgetError(
            f"These are not the notes that {name} was created with ({', '.join(found)}). To carry on "
            "with that review, leave notes= out; its add_notes takes further ones. To review these notes alone, "
            "give the new review another name."
        )


def check_same_columns(name: str, settings: Settings, form: NoteFormat) -> None:
    """For a review that is opened without its notes."""
    if other := form.named().items() - settings.columns.items():
        raise SatwidgetError(
            f"{name} was not created with this {min(other)[0]}=. Leave it out, or pass notes= under another name "
            "for a new review."
        )


def without_texts(reader: NoteReader) -> pd.DataFrame:
    """Reads the notes, and keeps of each text only its checksum."""
    with progress("Checking notes") as advance:
        for batch in reader.texts():
            advance(batch.done)
    return reader.details()


def differences(stored: pd.DataFrame, given: pd.DataFrame, settings: Settings) -> list[str]:
    """How the `given` notes differ from the stored ones with their ids."""
    new = given.set_index("id")
    old = stored.assign(checksum=settings.records.checksums(stored)).set_index("id").reindex(new.index)
    counts = {
        column: _count_changes(old[column], new.get(column))
        for column in _COMPARED
        if column != "score" or not settings.ranker
    }
    return [f"{count:,} with another {name.replace('checksum', 'text')}" for name, count in counts.items() if count]


def _count_changes(old: "pd.Series[Any]", new: "pd.Series[Any] | None") -> int:
    if new is None:
        return int(old.notna().sum())
    # A score may lose its last digits on the way through a spreadsheet.
    same = np.isclose(old, new, rtol=1e-12, atol=0) if old.name == "score" else (old == new).fillna(False)
    return int((~(same | (old.isna() & new.isna()))).sum())
