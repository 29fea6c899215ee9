"""Choosing notes by a learner that is retrained in a thread. The thread never touches the log."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from threading import Condition, Thread
from typing import NamedTuple
from weakref import WeakMethod, finalize

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.ranking.agreeing import weight_of, with_answers
from satwidget.ranking.learner import Ranking
from satwidget.ranking.packing import Floats
from satwidget.ranking.phrases import Phrase, by_learner
from satwidget.review.log.events import Copied, Preread, Retrained
from satwidget.review.log.prereadings import in_use
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.log.verdicts import Verdict
from satwidget.review.queue.choosers import Chooser, Pick
from satwidget.review.queue.embedder import Priorities
from satwidget.review.queue.learners import LiveLearner
from satwidget.stopping.ledger import Integers

#: How many notes a fit ranks. Only a script reads that many before the next.
QUEUE_NOTES = 2000
#: A caller who can wait does so only for a retraining that should end within this time.
PATIENCE_SECONDS = 0.25
#: For any other, the next note gets to the screen first.
SETTLE_SECONDS = 0.05
#: New embeddings alone lead to a retraining after this long, and after so many times as long as the last one took.
REFIT_SECONDS, REFIT_PAUSE = 2, 10


class _Inputs(NamedTuple):
    """What a fit takes from the state."""

    verdicts: list[Verdict]
    #: The records that those settle.
    settled: Integers
    is_positive: Mapping[str, bool]
    prereading: Preread | None


@dataclass(frozen=True, eq=False)
class _Fit:
    ranking: Ranking
    #: The best notes that were unread, as pairs of a position and its record.
    best: list[tuple[int, int]]
    #: As it is logged, but for the reviewer.
    event: Retrained


class LearningChooser(Chooser):
    def __init__(self, live: LiveLearner) -> None:
        self._live = live
        self._changed = Condition()
        #: What the thread is to fit next, and what it was last given, with the events that this is up to.
        self._waiting: _Inputs | None = None
        self._inputs: _Inputs | None = None
        self._followed_to = -1, -1
        self._answers: tuple[Preread, Floats] | None = None
        self._busy = False
        self._expected_seconds, self._fitted_at = 0.0, time.monotonic()
        self._latest: _Fit | None = None
        self._logged: Ranking | None = None
        self._fault = ""
        if live.embedder:
            # Weakly, so that a review that nobody refers to any more stops working. So does one at Python's exit.
            refit = WeakMethod(self._refit)
            finalize(self, live.embedder.stop)
            live.embedder.start(lambda is_due: (method := refit()) and method(is_due=is_due))

    @property
    def remark(self) -> str | None:
        failed = f"Retraining failed, so the order is as before. {self._fault}" if self._fault else ""
        return f"{failed} {self._live.embedder.remark if self._live.embedder else ''}".strip() or None

    def fits(self, settings: Settings) -> bool:
        return not settings.order.is_fixed and self._live.fits(settings)

    def follow(self, state: State, *, at_once: bool) -> None:
        moment = state.decisions.changed_at, state.prereading.number if state.prereading else 0
        with self._changed:
            if moment != self._followed_to:
                verdicts, prereading = list(state.decisions.verdicts.values()), in_use(state, self._live.settings)
                self._inputs = _Inputs(verdicts, state.settling.settled(), state.codes.is_positive, prereading)
                self._followed_to = moment
                self._start(0 if at_once else SETTLE_SECONDS)

    def is_worth_waiting_for(self) -> bool:
        return self._busy and self._expected_seconds < PATIENCE_SECONDS / 2

    def wait(self) -> None:
        """The first fit is waited for in full, unless it is by the user's own classifier, which may take any time."""
        in_full = self._latest is None and not self._live.is_users_own
        with self._changed:
            if not self._changed.wait_for(lambda: not self._busy, None if in_full else PATIENCE_SECONDS):
                self._expected_seconds = PATIENCE_SECONDS

    def catch_up(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._busy)

    def wait_for_embeddings(self, notes: int | None) -> None:
        if self._live.embedder is None:
            return super().wait_for_embeddings(notes)
        self._live.embedder.wait(notes)
        self._refit(is_due=True)
        return self.catch_up()

    def choose(self, transaction: LogTransaction, reviewer: str, pick: Pick) -> tuple[int, int]:
        """A model is logged when it first chooses a note."""
        if (fit := self._latest) is None:
            return super().choose(transaction, reviewer, pick)
        if fit.ranking is not self._logged and fit.ranking.name:
            transaction.append(replace(fit.event, reviewer=reviewer))
            self._logged = fit.ranking
        state = transaction.state
        if pick.drawn:
            best = self._best_note_of(pick.record, fit)
        else:
            best = next(filter(lambda pair: pair[1] not in state, _within_depth_first(fit.best, state)), None)
        return best or super().choose(transaction, reviewer, pick)

    def best_records(self, count: int, among: NDArray[np.bool_]) -> Integers:
        """A record goes by its best note."""
        if (fit := self._latest) is None:
            return super().best_records(count, among)
        scores = np.full(len(among), -np.inf, dtype=fit.ranking.scores.dtype)
        np.maximum.at(scores, self._live.records, fit.ranking.scores)
        return Ranking(scores, None, None).best(count, among, np.arange(len(among))).astype(np.int64)

    def phrases(self, settings: Settings, position: int, text: str) -> list[Phrase]:
        ranking = self._latest and self._latest.ranking
        if not (ranking and self._latest and self._latest.event.positive):
            raise SatwidgetError("Nothing is learnt before the first positive, so no phrase has a weight yet.")
        if ranking.model is None or self._live.features is None:
            raise SatwidgetError("This ranker does not say which phrases it weighs.")
        return by_learner(ranking.model, self._live.features, int(self._live.rows_of([position])[0]), text)

    def scores(self, positions: Sequence[int], stored: Sequence[float | None]) -> NDArray[np.floating]:
        fit = self._latest
        return fit.ranking.scores[self._live.rows_of(positions)] if fit else super().scores(positions, stored)

    def stop(self) -> None:
        with self._changed:
            self._waiting = self._inputs = None
        if self._live.embedder:
            self._live.embedder.stop()

    def _start(self, delay: float) -> None:
        """The caller holds the lock."""
        self._waiting = self._inputs
        if not self._busy:
            self._busy = True
            Thread(target=self._run, args=[delay], name="satwidget trainer", daemon=True).start()

    def _refit(self, *, is_due: bool) -> None:
        """There are more embeddings."""
        pause = max(REFIT_SECONDS, REFIT_PAUSE * self._expected_seconds)
        with self._changed:
            if is_due or (not self._busy and time.monotonic() > self._fitted_at + pause):
                self._start(0)

    def _best_note_of(self, record: int, fit: _Fit) -> tuple[int, int] | None:
        """The note that speaks most for `record`, if its notes differ."""
        rows = np.flatnonzero(self._live.records == record)
        scores = fit.ranking.scores[rows]
        return (int(self._live.positions[rows[scores.argmax()]]), record) if np.ptp(scores) else None

    def _run(self, delay: float) -> None:
        time.sleep(delay)
        while True:
            with self._changed:
                waiting, self._waiting = self._waiting, None
                if waiting is None:
                    self._busy = False
                    self._changed.notify_all()
                    return
            try:
                self._latest, self._fault = _fit(self._live, waiting, self._answers_for(waiting.prereading)), ""
                self._expected_seconds = self._latest.event.seconds
            except Exception as error:  # No cell would see it here, so the status has to.
                self._fault = str(error) if isinstance(error, SatwidgetError) else f"It met a {type(error).__name__}."
            self._fitted_at = time.monotonic()

    def _answers_for(self, prereading: Preread | None) -> Floats | None:
        if prereading is None:
            return None
        if self._answers is None or self._answers[0].number != prereading.number:
            self._answers = prereading, self._live.answers(prereading.reading)
        return self._answers[1]


def _within_depth_first(best: list[tuple[int, int]], state: State) -> Iterator[tuple[int, int]]:
    """Once passes have fixed which records are the top, a record from below would enter it without any cover."""
    if state.depth and len(state.draws.learnt) >= state.depth:
        yield from compress(best, state.draws.learnt_ranks.places_of([record for _, record in best]) < state.depth)
    yield from best


def _fit(live: LiveLearner, inputs: _Inputs, answers: Floats | None) -> _Fit:
    start, (verdicts, settled, is_positive, _) = time.monotonic(), inputs
    decided = [verdict.standing.record for verdict in verdicts] + settled.tolist()
    unread = ~np.isin(live.records, decided, kind="table" if decided else None)
    # A known case that comes in its turn is a label like any other, or the order would depend on which are known.
    training_set = [
        verdict.standing
        for verdict in verdicts
        if verdict.standing.label
        and (verdict.turn or verdict.standing.record not in live.known)
        and not isinstance(verdict.standing, Copied)
    ]
    examples = live.rows_of(live.examples)
    examples = examples[unread[examples]]
    rows = np.append(examples, live.rows_of([decision.note for decision in training_set]))
    labels = np.array([True] * len(examples) + [is_positive[str(one.label)] for one in training_set], dtype=np.bool_)
    embedded = int(np.count_nonzero(live.embedder.embeddings.has)) if live.embedder and labels.any() else 0
    ranking, weight = live.learner.rank(rows, labels, unread), 0.0
    if answers is not None and (weight := weight_of(answers, rows, labels)):
        ranking = Ranking(
            with_answers(ranking.scores, unread, answers, weight), ranking.model, ranking.name or "answers"
        )
    if live.embedder:
        live.embedder.follow(Priorities(rows[np.argsort(~labels, kind="stable")], ranking, unread))
    best = []
    if ranking.name or np.ptp(ranking.scores):
        top = ranking.best(QUEUE_NOTES, unread, live.records)
        best = list(zip(live.positions[top].tolist(), live.records[top].tolist(), strict=True))
    event = Retrained(
        reviewer="",
        model=ranking.name or "",
        labels=len(labels),
        positive=int(labels.sum()),
        seconds=round(time.monotonic() - start, 3),
        embedded=embedded,
        answers_weight=round(weight, 2),
    )
    return _Fit(ranking, best, event)
