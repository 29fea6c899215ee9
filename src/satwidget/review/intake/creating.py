"""Creating a review from its notes."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from satwidget._progress import Advance, progress, tell
from satwidget.notes import NoteFormat, NoteReader, Source
from satwidget.review.intake.arguments import unit_for
from satwidget.review.intake.configuring import check_consistent, check_fit_for_validation
from satwidget.review.intake.drawing import with_sample
from satwidget.review.intake.keeping import store_kept, with_kept
from satwidget.review.intake.predictions import Predictions
from satwidget.review.intake.rankers import Ranker
from satwidget.review.intake.starting_order import with_records
from satwidget.review.log.events import Created, DepthSet, Event, SampleSized
from satwidget.review.log.paging import pages_of
from satwidget.review.log.settings import Settings, without_identifiers
from satwidget.review.log.state import State
from satwidget.review.log.transaction import numbered
from satwidget.store import Store, Transaction
from satwidget.validation.sizing import Goal

#: About this share of an import's time goes on reading. The rest is ranking and indexing.
READING_SHARE = 0.8


@dataclass(frozen=True)
class Cards:
    """What `review_patients` gives a review beside its notes."""

    #: The fields of `Patients`.
    patients: Mapping[str, Any] = field(repr=False)
    #: By patient's id.
    profiles: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Setup:
    """The checked arguments of `Review` that say what the review is."""

    notes: Source | None
    form: NoteFormat
    #: The settings that were given, in their stored form.
    settings: Mapping[str, Any]
    ranker: Ranker
    profiles: Mapping[str, str]
    predictions: Predictions | None = None

    def shown(self, kept: pd.DataFrame) -> pd.DataFrame:
        """Those of the further columns that are stored with the notes."""
        return self.predictions.shown(kept) if self.predictions else kept


def create_review(store: Store, source: Source, setup: Setup, reviewer: str) -> None:
    reader = NoteReader(source, setup.form)
    settings = Settings(**{"unit": unit_for(reader.named.get("group"), reader.named.get("patient")), **setup.settings})
    settings = with_kept(settings, setup.shown(reader.kept).columns)
    if setup.predictions:
        check_fit_for_validation(settings)
    with progress("Importing notes") as advance, store.create() as tables:
        notes = _store_texts(tables, reader, advance)
        store_kept(tables, settings, setup.shown(reader.kept))
        if setup.profiles:
            profiles = notes["id"].map(setup.profiles).dropna()
            tables.add_profiles(dict(zip(profiles.index.tolist(), profiles.tolist(), strict=True)))
            reader.counts.remarks["without text"] -= len(profiles)
        if settings.ranker:
            scores = setup.ranker.scores(settings, _stored_texts(tables, "Scoring notes", notes))
            notes = notes.assign(score=np.where(notes["checksum"] == 0, np.nan, scores))
        notes, totals = with_records(notes, settings)
        reader.counts.remarks["outside the scope"] += totals["notes_left_out"]
        receipt = reader.receipt(len(notes))
        found: dict[str, Any] = {
            **totals,
            "columns": reader.named,
            "id_column": reader.id_column,
            "sources": reader.paths,
            "has_all_markups": reader.markups.are_complete(notes["id"]),
            "receipt": asdict(receipt),
            "learn": setup.settings.get("learn", not totals["scored"] and bool(notes["checksum"].any())),
        }
        if setup.predictions:
            texts = partial(_stored_texts, tables, "Looking for the keywords")
            notes, sample = with_sample(notes, reader, setup.predictions, settings, texts)
            found |= sample
        settings = replace(settings, **found)
        tables.add_notes(notes)
        advance(0.9)
        check_consistent(tables, settings)
        _start_log(tables, settings, reviewer)
    if reader.worth_telling(receipt):
        tell(receipt)


def _start_log(tables: Transaction, settings: Settings, reviewer: str) -> None:
    stored = settings.stored()
    events: list[Event] = [Created(reviewer=reviewer, target=settings.target, settings=without_identifiers(stored))]
    if settings.audit != "auto":
        events.append(State(Settings()).audit_event(reviewer, settings.audit))
    if settings.depth:
        events.append(DepthSet(reviewer=reviewer, depth=settings.depth))
    if settings.goal:
        events.append(SampleSized(reviewer=reviewer, goal=Goal(**settings.goal)))
    tables.put_settings(stored)
    tables.append(numbered(events, 0, tables.now))


def _store_texts(tables: Transaction, reader: NoteReader, advance: Advance) -> pd.DataFrame:
    """Returns the rest of the notes."""
    written = [np.zeros(0, dtype=np.int64)]
    for batch in reader.texts():
        written.append(batch.positions)
        tables.add_texts(batch.positions, batch.encoded)
        tables.add_markups(batch.markups())
        advance(READING_SHARE * batch.done)
    notes, positions = reader.details(), np.concatenate(written)
    tables.drop_texts(positions[~np.isin(positions, notes.index, kind="table")])
    tables.add_markups(reader.markups.earlier(notes["id"]))
    return notes


def _stored_texts(tables: Transaction, title: str, notes: pd.DataFrame) -> Iterator[str | None]:
    with progress(title) as advance:
        for page in pages_of(notes.index.tolist()):
            yield from tables.texts_at(page)
            advance(page[0] / (notes.index[-1] + 1))
