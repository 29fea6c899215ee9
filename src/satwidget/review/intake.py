"""Taking notes in: into a new review, or to check that they are the ones an existing review has."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, NoteReader, Source, source_paths
from satwidget.review.known import known_records
from satwidget.review.queue import count_records, queue_of
from satwidget.review.scope import in_scope
from satwidget.review.settings import Settings, unit_for
from satwidget.review.state import State, audit_event
from satwidget.store import Event, Store


def create_review(path: Path, source: Source, form: NoteFormat, given: Mapping[str, Any], reviewer: str) -> None:
    reader = NoteReader(source, form)
    settings = Settings(**{"unit": unit_for(reader.named.get("group")), **given})
    with Store.create(path) as transaction:
        checksums: list[int] = []
        for batch in reader.texts():
            transaction.add_texts(len(checksums), batch)
            checksums += _checksums(batch)
        notes = reader.details()
        inside = notes[in_scope(notes, settings.scope)]
        queue = queue_of(inside)
        total = int(queue["top"].sum())
        settings = replace(
            settings,
            columns=reader.named,
            sources=[str(file.resolve()) for file in source_paths(source)],
            scored=int((inside["score"].notna() & queue["top"]).sum()) if "score" in inside else 0,
            total=total,
            records_left_out=count_records(notes) - total,
            notes_left_out=len(notes) - len(inside),
        )
        check_reference_applies(settings)
        top = queue["top"].reindex(notes.index, fill_value=False)
        transaction.add_notes(notes.assign(checksum=checksums, record=queue["record"], top=top))
        known_records(transaction, settings.known)
        transaction.put_settings(asdict(settings))
        transaction.append(Event("created", reviewer, target=settings.target, detail=loggable(asdict(settings))))
        if settings.audit:
            transaction.append(audit_event(State(), reviewer, settings.audit))


def check_reference_applies(settings: Settings) -> None:
    if settings.reference is not None and not settings.scored:
        raise SatwidgetError("A reference predicts from scores, and these notes have none. Name them with score=.")


def loggable(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as the log records them: the reference and the known cases by their sizes, and no paths."""
    logged = {name: value for name, value in settings.items() if name != "sources"}
    if reference := settings.get("reference"):
        logged["reference"] = {"read": len(reference["labels"]), "positive": sum(reference["labels"])}
    if "known" in settings:
        logged["known"] = len(settings["known"])
    return logged


def check_same_notes(path: Path, stored: pd.DataFrame, source: Source, form: NoteFormat) -> None:
    """The same notes may come in another order, or from another kind of file."""
    reader = NoteReader(source, form)
    checksums = [checksum for batch in reader.texts() for checksum in _checksums(batch)]
    given = reader.details().assign(checksum=checksums).set_index("id")
    stored = stored.set_index("id")

    differences = []
    if added := len(given.index.difference(stored.index)):
        differences.append(f"{added:,} new")
    if missing := len(stored.index.difference(given.index)):
        differences.append(f"{missing:,} missing")
    if not differences:
        given = given.reindex(stored.index)
        for column in ("checksum", "score", "group", "patient", "date", "kind"):
            if changed := _count_changes(stored[column], given.get(column)):
                differences.append(f"{changed:,} with another {'text' if column == 'checksum' else column}")
    if differences:
        raise SatwidgetError(
            f"These are not the notes that {path.name} was created with ({', '.join(differences)}). To carry on "
            "with that review, leave notes= out. To review these notes, give the new review another name."
        )


def _checksums(texts: Sequence[str | None]) -> list[int]:
    return [crc32((text or "").encode(errors="replace")) for text in texts]


def _count_changes(old: "pd.Series[Any]", new: "pd.Series[Any] | None") -> int:
    if new is None:
        return int(old.notna().sum())
    # A score may lose its last digits on the way through a spreadsheet.
    same = np.isclose(old, new, rtol=1e-12, atol=0) if old.name == "score" else (old == new).fillna(False)
    return int((~(same | (old.isna() & new.isna()))).sum())
