"""A view of a review: the whole workbench, or one of its parts."""

import time
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import Any, Literal, TypeVar

import altair as alt

from satwidget.errors import SatwidgetError
from satwidget.plots import agreement_chart, gain_chart, saturation_chart, specification
from satwidget.review import Note, Review
from satwidget.widgets.channel import Channel
from satwidget.widgets.conditions import ProblemsView, keyword_statuses
from satwidget.widgets.messages import BacktestView, HistoryRow, NoteView, Overview, PlanView, Queue, Setup, Why
from satwidget.widgets.offsets import Span
from satwidget.widgets.watcher import Watcher

Part = Literal[
    "workbench",
    "pane",
    "adjudication",
    "threshold",
    "gain",
    "saturation",
    "status",
    "evidence",
    "plan",
    "backtest",
    "team",
]
Reply = dict[str, Any]
Result = TypeVar("Result")

MOST_GROUP_NOTES = 200
#: After this long without a key, a pane takes no further note by itself, since the team's bound would wait for it.
AWAY_SECONDS = 300


class ReviewWidget(Channel):
    def __init__(self, review: Review, part: Part) -> None:
        super().__init__(part)
        self.review = review
        self._views: set[str] = set()
        self._has_pane = part in ("workbench", "pane", "adjudication")
        self._adjudicating = part == "adjudication"
        self._active_at = time.monotonic()

    def answer_hello(self, view: str) -> Reply:
        self._active_at = time.monotonic()
        reply = {"setup": asdict(Setup.of(self.review)), "queue": self._queue()}
        self._views.add(view)
        Watcher.listen(self.review, self._push)
        return reply

    def answer_goodbye(self, view: str) -> None:
        self._views.discard(view)
        if not self._views:
            Watcher.leave(self.review, self._push)

    def answer_charts(self) -> Reply:
        return _live_charts()

    def answer_queue(self, adjudicating: bool) -> Reply | None:
        self._adjudicating = adjudicating
        if adjudicating:
            self.review.release()
        return self._change(self._queue)

    def answer_decide(self, id: str, label: str | None, comment: str, fields: Reply, revision: int) -> Reply | None:
        def decide() -> Reply | None:
            if label is None:
                self.review.defer(id, comment, fields=fields, revision=revision)
            else:
                act = self.review.adjudicate if self._adjudicating and self.review.note(id).votes else self.review.label
                act(id, label, comment, fields=fields, revision=revision)
            return self._queue()

        return self._change(decide)

    def answer_undo(self) -> Reply:
        def undo() -> Reply:
            note = self.review.undo()
            return {"note": note and self._view(note), "queue": self._queue()}

        return self._change(undo)

    def answer_threshold(self, threshold: float) -> int:
        def move() -> int:
            self.review.target = 1 - threshold
            return self.review.revision

        return self._change(move)

    def answer_audit(self, share: float) -> None:
        self._change(lambda: setattr(self.review, "audit", share))

    def answer_plan(self, **given: Any) -> Reply:
        return asdict(PlanView.of(self.review.plan(**given)))

    def answer_backtest(self) -> Reply:
        return vars(BacktestView.of(self.review))

    def answer_note(self, id: str) -> Reply:
        return self._view(self.review.note(id))

    def answer_why(self, id: str) -> Reply:
        return asdict(Why.of(self.review, id))

    def answer_statuses(self, id: str, keywords: list[Span]) -> list[str]:
        return keyword_statuses(self.review, id, keywords)

    def answer_problems(self, id: str) -> Reply:
        return asdict(ProblemsView.of(self.review, id))

    def answer_rank(self, rank: int) -> Reply:
        if self.review.awaits_you(rank):
            raise SatwidgetError("That record may come to you for its blind second label, so it cannot be opened.")
        return self._view(self.review.group(rank, limit=1)[0])

    def answer_group(self, id: str) -> list[Reply]:
        with self.review.transaction(write=False):
            return list(map(self._view, self.review.group(self.review.note(id).rank, limit=MOST_GROUP_NOTES)))

    def answer_history(self, count: int, label: str | None, deferred: bool) -> list[Reply]:
        with self.review.transaction(write=False):
            notes = self.review.recent(count, label=label, deferred=deferred)
            return [asdict(HistoryRow.of(self.review, note)) for note in notes]

    def _change(self, act: Callable[[], Result]) -> Result:
        """One commit for the whole request, before its reply is sent."""
        self._active_at = time.monotonic()
        result = self.review.atomically(act)
        Watcher.listen(self.review, self._push)
        return result

    def _push(self, news: Overview | str) -> None:
        if isinstance(news, str):
            self.send({"fault": news})
        else:
            self.send({"overview": {**vars(news), "setup": vars(news.setup)}, "queue": self._queue()})

    def _queue(self) -> Reply | None:
        if not self._has_pane:
            return None
        is_idle = time.monotonic() - self._active_at > AWAY_SECONDS
        away = is_idle and not self.review.team().index.difference([self.review.reviewer]).empty
        return self.review.atomically(lambda: asdict(Queue.of(self.review, adjudicating=self._adjudicating, away=away)))

    def _view(self, note: Note) -> Reply:
        return asdict(NoteView.of(self.review, note))


@cache
def _live_charts() -> Reply:
    """Built once, without data: Altair is slow, and only the rows change."""
    rows = alt.NamedData(name="rows")
    return {
        "found": specification(gain_chart(rows)),
        "precision": specification(gain_chart(rows, precision=True)),
        "agreement": specification(agreement_chart(rows)),
        "saturation": specification(saturation_chart(rows)),
    }
