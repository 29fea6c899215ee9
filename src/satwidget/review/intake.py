"""Taking notes in: into a new review, into a running one, or to check that they are the ones that it has."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from satwidget._progress import Advance, progress, tell
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, NoteReader, Receipt, Source
from satwidget.review.journal import Journal
from satwidget.review.rankers import Ranker, check_ranking
from satwidget.review.scope import in_scope
from satwidget.review.settings import Settings, unit_for
from satwidget.review.starting_order import count_records, queue_of
from satwidget.review.state import State
from satwidget.store import Event, Store, Transaction
from satwidget.tables.cells import among

_DETAILS = ("checksum", "score", "group", "patient", "date", "kind")
#: About this share of an import's time goes on reading. The rest is ranking and indexing.
_READING = 0.8


def create_review(
    store: Store, source: Source, form: NoteFormat, given: Mapping[str, Any], ranker: Ranker, reviewer: str
) -> None:
    reader = NoteReader(source, form)
    settings = Settings(**{"unit": unit_for(reader.named.get("group")), **given})
    with progress("Importing notes") as advance, store.create() as transaction:
        notes = ranker.score(transaction, settings, _store_texts(transaction, reader, advance))
        notes, totals = _queued(notes, settings)
        reader.counts.remarks["outside the scope"] += totals["notes_left_out"]
        receipt = reader.receipt(len(notes))
        origin = {"columns": reader.named, "id_column": reader.columns["id"], "sources": reader.paths}
        settings = replace(settings, **origin, **totals, receipt=asdict(receipt))  # type: ignore[arg-type]
        unranked = not settings.scored and bool(notes["checksum"].any())
        settings = replace(settings, learn=given.get("learn", unranked))
        transaction.add_notes(notes)
        advance(0.9)
        check_ranking(transaction, settings)
        transaction.put_settings(asdict(settings))
        transaction.append(Event("created", reviewer, target=settings.target, detail=loggable(asdict(settings))))
        if settings.audit:
            transaction.append(State().audit_event(reviewer, settings.audit))
    if reader.worth_telling(receipt):
        tell(receipt)


def add_notes(journal: Journal, source: Source, arguments: Mapping[str, Any], ranker: Ranker, reviewer: str) -> Receipt:
    """The source is read twice, so that nothing is written unless it is new."""
    with journal.transaction():
        columns = journal.settings.columns
        if journal.settings.cards:
            raise SatwidgetError("A review of patients takes no more. Start another for those that the alerts give.")
    form = NoteFormat.from_arguments({**columns, **arguments})
    source = list(source) if isinstance(source, Iterator) else source
    reader = NoteReader(source, form)
    if "group" in reader.named and "group" not in columns:
        raise SatwidgetError("This review has no groups, so added notes cannot have any. Leave group= out.")
    given = _without_texts(reader)
    with progress("Adding notes") as advance, journal.transaction(write=True) as transaction:
        settings, stored = journal.settings, transaction.notes_frame()
        is_old = among(given["id"], stored["id"])
        if changes := _changes(stored, given[is_old], settings):
            raise SatwidgetError(
                f"Some of these notes are in the review already, but differ ({', '.join(changes)}). A note cannot "
                "change under its label, so leave those out. Nothing was added."
            )
        reader.counts.left_out["in the review already"] += int(is_old.sum())
        if is_old.all():
            return reader.receipt(0)

        start, again, fresh = int(stored.index[-1]) + 1, NoteReader(source, form), given.index[~is_old]
        for batch in again.texts():
            wanted = fresh.get_indexer(pd.Index(batch.positions)) >= 0
            transaction.add_texts(start + batch.positions[wanted], list(compress(batch.encoded, wanted)))
            advance(_READING * batch.done)
        if not again.details().equals(given):
            raise SatwidgetError("The notes changed while they were read. Wait for the export to end, and try again.")
        new = ranker.score(transaction, settings, given[~is_old].set_axis(start + fresh))
        notes, totals = _queued(pd.concat([stored.drop(columns=["record", "top"]), new]), settings)
        old, new = notes.iloc[: len(stored)], notes.iloc[len(stored) :]
        # To a learner, any new note may be its group's best.
        outranked = old["record"].isin(new["record"].dropna()) if settings.learn else ~old["top"]
        reopened = _outranked(journal, stored["record"][stored["top"] & outranked])
        reader.counts.remarks["outside the scope"] += int(new["record"].isna().sum())
        reader.counts.remarks["negative group(s) with a new top note, which are offered again"] += len(reopened)
        transaction.move_notes(old[old["record"].notna()])
        transaction.add_notes(new)
        origin = {"sources": [*settings.sources, *reader.paths], "additions": [*settings.additions, start]}
        transaction.put_settings(totals | origin)
        receipt = reader.receipt(len(new))
        journal.append(
            Event("notes added", reviewer, detail={**totals, "receipt": asdict(receipt), "reopened": reopened})
        )
    return receipt


def check_same_notes(name: str, stored: pd.DataFrame, settings: Settings, source: Source, form: NoteFormat) -> None:
    """The same notes may come in another order, or from another kind of file. Those added later may be among them."""
    given = _without_texts(NoteReader(source, form))
    first = stored[stored.index < min(settings.additions, default=np.inf)]
    counts = {"new": (~among(given["id"], stored["id"])).sum(), "missing": (~among(first["id"], given["id"])).sum()}
    if differences := [f"{count:,} {word}" for word, count in counts.items() if count] or _changes(
        stored, given, settings
    ):
        raise SatwidgetError(
            f"These are not the notes that {name} was created with ({', '.join(differences)}). To carry on "
            "with that review, leave notes= out; its add_notes takes further ones. To review these notes alone, "
            "give the new review another name."
        )


def _without_texts(reader: NoteReader) -> pd.DataFrame:
    with progress("Checking notes") as advance:
        for batch in reader.texts():
            advance(batch.done)
    return reader.details()


def _store_texts(transaction: Transaction, reader: NoteReader, advance: Advance) -> pd.DataFrame:
    """Returns the rest of the notes."""
    written = [np.zeros(0, dtype=np.int64)]
    for batch in reader.texts():
        written.append(batch.positions)
        transaction.add_texts(batch.positions, batch.encoded)
        advance(_READING * batch.done)
    notes, positions = reader.details(), np.concatenate(written)
    transaction.drop_texts(positions[~np.isin(positions, notes.index, kind="table")])
    return notes


def _queued(notes: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, dict[str, int]]:
    """The notes with their places in the queue, and the settings that count them."""
    inside = notes[in_scope(notes, settings.scope)] if settings.scope else notes
    queue = queue_of(inside).reindex(notes.index)
    top, total = queue["top"].eq(True), int(queue["top"].sum())
    totals = {
        "total": total,
        "scored": int((notes["score"].notna() & top).sum()) if "score" in notes else 0,
        "records_left_out": count_records(notes) - total,
        "notes_left_out": len(notes) - len(inside),
    }
    return notes.assign(record=queue["record"], top=top), totals


def _outranked(journal: Journal, records: "pd.Series[int]") -> list[int]:
    """The notes on which those of `records` were labelled negative."""
    negative = {name for name, positive in journal.settings.labels if not positive}
    decisions = map(journal.state.decision, records.tolist())
    return [decision.note for decision in decisions if decision and decision.label in negative]


def loggable(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as the log records them: with no identifier, term or path."""
    logged = {name: value for name, value in settings.items() if name != "sources"}
    if reference := settings.get("reference"):
        logged["reference"] = {"read": len(reference["labels"]), "positive": sum(reference["labels"])}
    if model := settings.get("embeddings"):
        logged["embeddings"] = Path(model).name
    if cards := settings.get("cards"):
        logged["cards"] = {name: cards[name] for name in ("model", "enrolled", "top")}
    if ranker := settings.get("ranker"):
        logged["ranker"] = ranker.get("name", "SvmRanker")
    return logged | {name: len(settings[name]) for name in ("known", "examples", "terms") if name in settings}


def _changes(stored: pd.DataFrame, given: pd.DataFrame, settings: Settings) -> list[str]:
    """How the `given` notes differ from the stored ones with their ids."""
    new = given.set_index("id")
    old = stored.set_index("id").reindex(new.index)
    counts = {
        column: _count_changes(old[column], new.get(column))
        for column in _DETAILS
        if column != "score" or not settings.ranker
    }
    return [f"{count:,} with another {name.replace('checksum', 'text')}" for name, count in counts.items() if count]


def _count_changes(old: "pd.Series[Any]", new: "pd.Series[Any] | None") -> int:
    if new is None:
        return int(old.notna().sum())
    # A score may lose its last digits on the way through a spreadsheet.
    same = np.isclose(old, new, rtol=1e-12, atol=0) if old.name == "score" else (old == new).fillna(False)
    return int((~(same | (old.isna() & new.isna()))).sum())
