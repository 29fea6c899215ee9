"""The learner of a live review, made from its notes. That may take minutes, during which no transaction stays open."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.ranking.assembly import TextLearner, text_learner
from satwidget.ranking.features import Features
from satwidget.ranking.packing import Floats, Rows
from satwidget.review.intake.rankers import Ranker
from satwidget.review.log.log import Log
from satwidget.review.log.paging import PagedNotes, texts_for_thread
from satwidget.review.log.settings import Settings
from satwidget.review.log.transaction import WithdrawnError
from satwidget.review.parts.records import Patients
from satwidget.review.queue.cache import Cache
from satwidget.review.queue.embedder import Embedder
from satwidget.review.queue.embedding_files import EmbeddingFiles
from satwidget.review.queue.purging import purge_cache
from satwidget.store import Store
from satwidget.store.answers import probabilities_of

if TYPE_CHECKING:
    from satwidget.review.queue.patient_learner import PatientLearner


@dataclass(frozen=True, eq=False, repr=False)
class LiveLearner:
    """A learner has a row for each note in scope that is not withdrawn."""

    #: The settings that it was made for.
    settings: Settings
    learner: "TextLearner | PatientLearner"
    #: The features that a linear model's weights apply to. Patients have none.
    features: Features | None
    #: Each row's note and record.
    positions: NDArray[np.int64]
    records: NDArray[np.int64]
    #: The positions of the examples, and the records of the known cases.
    examples: list[int]
    known: frozenset[int]
    #: It has yet to be started.
    embedder: Embedder | None
    store: Store
    #: Whether it fits a classifier that the user gave.
    is_users_own: bool

    def answers(self, reading: str) -> Floats:
        """For each row, the probability that a pre-reading gave it, or NaN. It is read by a connection of its own."""
        with self.store.transaction() as tables:
            by_position = probabilities_of(tables, reading)
        return pd.Series(by_position, dtype=np.float32).reindex(self.positions).to_numpy()

    def rows_of(self, positions: Sequence[int]) -> NDArray[np.intp]:
        return np.searchsorted(self.positions, np.array(positions, dtype=np.int64))

    def fits(self, settings: Settings) -> bool:
        """Whether all that it was made from is still the same."""
        names = "keywords", "examples", "embeddings", "known", "additions", "withdrawals", "rescorings", "criteria"
        return settings is self.settings or all(
            getattr(settings, name) == getattr(self.settings, name) for name in names
        )


def learner_for(log: Log, ranker: Ranker) -> LiveLearner | None:
    """None if every note is withdrawn. It starts again if one is withdrawn meanwhile."""
    paged = PagedNotes(log)
    while True:
        withdrawals = paged.settings().withdrawals
        try:
            with suppress(WithdrawnError):
                return _learner_now(log, ranker)
        finally:
            # Whoever withdrew it may have cleared the cache before this had written there.
            with suppress(SatwidgetError):
                if paged.settings().withdrawals != withdrawals:
                    purge_cache(log.store)


def _learner_now(log: Log, ranker: Ranker) -> LiveLearner | None:
    with log.transaction() as transaction:
        settings, known = transaction.settings, frozenset(transaction.known_records().tolist())
        given = filter(None, map(transaction.tables.note_by_id, settings.examples))
        examples = [note.position for note in given if note.position not in transaction.state.withdrawn]
    paged, kind = PagedNotes(log), settings.records
    notes = (paged.frame() if kind.has_cards else paged.frame(["record", "score", "checksum"])).dropna(subset="record")
    if notes.empty:
        return None
    learner: TextLearner | PatientLearner
    if isinstance(kind, Patients):
        # The methods for patients are slow to load.
        from satwidget.review.queue import patient_learner

        learner, features, embedder = patient_learner.PatientLearner(kind, notes, paged), None, None
    else:
        learner, features, embedder = _text_learner(log, notes, settings, ranker)
    positions, records = notes.index.to_numpy(np.int64), notes["record"].to_numpy(np.int64)
    is_users_own = features is not None and ranker.learning is not None
    return LiveLearner(
        settings, learner, features, positions, records, examples, known, embedder, log.store, is_users_own
    )


def _text_learner(
    log: Log, notes: pd.DataFrame, settings: Settings, ranker: Ranker
) -> tuple[TextLearner, Features, Embedder | None]:
    paged, positions, store = PagedNotes(log), notes.index.to_numpy(np.int64), log.store
    cache = Cache(
        store, notes, lambda row: paged.texts_to_keep(positions[row:].tolist(), settings), settings.withdrawals
    )

    def texts(rows: Rows | None) -> Iterable[str | None]:
        return texts_for_thread(store, (positions if rows is None else positions[rows]).tolist())

    features, embedder = cache.features(), None
    if model := settings.embeddings:
        files, records = EmbeddingFiles(store, notes, model), notes["record"].to_numpy(np.int64)
        embedder = Embedder(model, files, texts, records, may_download=model == ranker.embeddings)
    learner = text_learner(
        features,
        texts,
        scores=notes["score"].to_numpy(np.float64),
        by_keywords=cache.keyword_hints(settings.keywords) if settings.keywords else None,
        criteria=settings.criteria,
        embeddings=embedder.embeddings if embedder else None,
        estimator=ranker.learning,
    )
    return learner, features, embedder
