"""Retraining the learner in a thread. It never touches the log: a result is taken up when the next note is chosen."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.ranking.embeddings import with_embeddings
from satwidget.ranking.estimators import EstimatorLearner
from satwidget.ranking.hints import score_hints
from satwidget.ranking.learner import Learner, Ranking
from satwidget.ranking.phrases import Phrase, by_learner
from satwidget.review.cases import Case
from satwidget.review.known import known_records
from satwidget.review.queue.cache import Cache
from satwidget.review.rankers import Ranker
from satwidget.review.refining import PatientLearner
from satwidget.review.settings import Settings
from satwidget.review.state import State
from satwidget.store import Store, Transaction

#: How many notes a result ranks. Only a script reads that many before the next.
QUEUE_NOTES = 2000
#: A caller who can wait does so only for a retraining that should end within this time.
PATIENCE_SECONDS = 0.25
#: For any other, the next note gets to the screen first.
SETTLE_SECONDS = 0.05

_TEXTS_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Trained:
    ranking: Ranking
    #: The best notes that were unread, as pairs of a position and its record.
    queue: list[tuple[int, int]]
    #: For the log.
    detail: dict[str, Any]


class Trainer:
    """For the notes and the settings that a review has now."""

    def __init__(self, store: Store, transaction: Transaction, settings: Settings, ranker: Ranker) -> None:
        notes = transaction.notes_in_scope()
        self.settings = settings
        #: Why the last retraining failed, if it did.
        self.fault: str | None = None
        self._store, self._positions = store, notes.index.to_numpy()
        self._records = notes["record"].to_numpy(np.int64)
        self._known = set(known_records(transaction, settings.known).tolist())
        self._examples = self._rows([transaction.note_by_id(id).position for id in settings.examples])  # type: ignore[union-attr]

        self._learner: Learner | EstimatorLearner | PatientLearner
        if settings.cards:
            self._learner = PatientLearner(transaction, settings.cards)
        else:
            self._learner = self._text_learner(Cache(store, notes, transaction.texts_in_scope), notes, ranker)

        self._changed = Condition()
        self._waiting: list[Case] | None = None
        self._taught_at, self._busy, self._seconds = -1, False, 0.0
        self._latest: Trained | None = None

    def teach(self, state: State, *, wait: bool) -> Trained | None:
        """Start on the labels of `state`, if they are new, and return the latest result. The first is waited for."""
        with self._changed:
            first = self._taught_at < 0
            if state.decided_at != self._taught_at:
                self._taught_at = state.decided_at
                self._waiting = list(state.cases.values())
                if not self._busy:
                    self._busy, delay = True, 0 if first or wait else SETTLE_SECONDS
                    Thread(target=self._run, args=[delay], name="satwidget trainer", daemon=True).start()
            limit = None if first and not isinstance(self._learner, EstimatorLearner) else PATIENCE_SECONDS
            worth_it = first or (wait and self._seconds < PATIENCE_SECONDS / 2)
            if worth_it and not self._changed.wait_for(lambda: not self._busy, limit):
                self._seconds = PATIENCE_SECONDS
            return self._latest

    def best_note(self, record: int) -> int | None:
        """The position of the note that speaks most for `record`, once there is anything to go by."""
        rows = np.flatnonzero(self._records == record)
        scores = self._latest.ranking.scores[rows] if self._latest else np.zeros(1)
        return int(self._positions[rows[scores.argmax()]]) if np.ptp(scores) else None

    def phrases(self, position: int, text: str) -> list[Phrase]:
        ranking = self._latest and self._latest.ranking
        if not ranking or ranking.name is None:
            raise SatwidgetError("Nothing is learnt before the first positive. Keywords, scores or chance decide.")
        if ranking.model is None:
            raise SatwidgetError("This ranker does not say which phrases it weighs.")
        return by_learner(ranking.model, self._features, int(self._rows([position])[0]), text)

    def stop(self) -> None:
        with self._changed:
            self._waiting = None

    def _text_learner(self, cache: Cache, notes: pd.DataFrame, ranker: Ranker) -> Learner | EstimatorLearner:
        settings, self._features = self.settings, cache.features()
        if settings.embeddings:
            vectors = cache.embeddings(settings.embeddings, named=settings.embeddings == ranker.embeddings)
            self._features = with_embeddings(self._features, vectors)
        hints = score_hints(notes["score"].to_numpy(np.float64))
        hints += cache.keyword_hints(settings.keywords) if settings.keywords else 0
        if ranker.learning is None:
            return Learner(self._features, hints)
        return EstimatorLearner(ranker.learning, self._features, hints, self._texts)

    def _run(self, delay: float) -> None:
        time.sleep(delay)
        while True:
            with self._changed:
                cases, self._waiting = self._waiting, None
                if cases is None:
                    self._busy = False
                    self._changed.notify_all()
                    return
            try:
                self._latest, self.fault = self._train(cases), None
            except Exception as error:  # No cell would see it here, so the status has to.
                self.fault = str(error) if isinstance(error, SatwidgetError) else f"It met a {type(error).__name__}."

    def _train(self, cases: list[Case]) -> Trained:
        start, positive = time.monotonic(), dict(self.settings.labels)
        unread = ~np.isin(self._records, [case.standing.record for case in cases], kind="table" if cases else None)
        # A known case that comes in its turn is a label like any other, or the order would depend on which are known.
        lessons = [
            case.standing
            for case in cases
            if case.standing.label and (case.turn or case.standing.record not in self._known)
        ]
        examples = self._examples[unread[self._examples]]
        rows = np.append(examples, self._rows([lesson.note for lesson in lessons]))
        labels = np.array([True] * len(examples) + [positive[lesson.label] for lesson in lessons], dtype=np.bool_)
        ranking = self._learner.rank(rows, labels)
        queue = []
        if ranking.name or np.ptp(ranking.scores):
            best = ranking.best(QUEUE_NOTES, unread, self._records)
            queue = list(zip(self._positions[best].tolist(), self._records[best].tolist(), strict=True))
        self._seconds = time.monotonic() - start
        counts = {"labels": len(labels), "positive": int(labels.sum()), "seconds": round(self._seconds, 3)}
        return Trained(ranking, queue, {"model": ranking.name, **counts})

    def _rows(self, positions: Sequence[int]) -> NDArray[np.intp]:
        return np.searchsorted(self._positions, np.array(positions, dtype=np.int64))

    def _texts(self, rows: NDArray[np.intp] | None) -> Iterator[str | None]:
        """In short transactions of its own, since a reader holds up the commit of a label."""
        positions = (self._positions if rows is None else self._positions[rows]).tolist()
        for start in range(0, len(positions), _TEXTS_AT_ONCE):
            with self._store.transaction() as transaction:
                texts = transaction.texts_at(positions[start : start + _TEXTS_AT_ONCE])
            yield from texts
