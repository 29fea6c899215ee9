"""A view of a review: the whole workbench, or one of its parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from typing import Any, Literal

import altair as alt

from satwidget.charts import gain_chart, saturation_chart
from satwidget.review import Note, Review
from satwidget.widgets.channel import Channel
from satwidget.widgets.figure import specification
from satwidget.widgets.messages import BacktestView, HistoryRow, NoteView, Overview, PlanView, Queue, Setup, Why
from satwidget.widgets.watcher import Watcher

Part = Literal["workbench", "pane", "threshold", "gain", "saturation", "status", "evidence", "plan", "backtest"]
Reply = dict[str, Any]

MOST_GROUP_NOTES = 200


class ReviewWidget(Channel):
    def __init__(self, review: Review, part: Part) -> None:
        super().__init__(part)
        self.review = review
        self._views: set[str] = set()
        self._has_pane = part in ("workbench", "pane")

    def answer_hello(self, view: str) -> Reply:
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

    def answer_decide(self, id: str, label: str | None, comment: str, revision: int) -> Reply | None:
        with self._change():
            if label is None:
                self.review.defer(id, comment, revision=revision)
            else:
                self.review.label(id, label, comment, revision=revision)
            return self._queue()

    def answer_undo(self) -> Reply:
        with self._change():
            note = self.review.undo()
            return {"note": note and self._view(note), "queue": self._queue()}

    def answer_threshold(self, threshold: float) -> int:
        with self._change():
            self.review.target = 1 - threshold
            return self.review.revision

    def answer_audit(self, share: float) -> None:
        with self._change():
            self.review.audit = share

    def answer_plan(self, **given: Any) -> Reply:
        return asdict(PlanView.of(self.review.plan(**given)))

    def answer_backtest(self) -> Reply:
        return vars(BacktestView.of(self.review))

    def answer_note(self, id: str) -> Reply:
        return self._view(self.review.note(id))

    def answer_why(self, id: str) -> Reply:
        return asdict(Why.of(self.review, id))

    def answer_rank(self, rank: int) -> Reply:
        return self._view(self.review.group(rank, limit=1)[0])

    def answer_group(self, id: str) -> list[Reply]:
        with self.review.transaction():
            return list(map(self._view, self.review.group(self.review.note(id).rank, limit=MOST_GROUP_NOTES)))

    def answer_history(self, count: int, label: str | None, deferred: bool) -> list[Reply]:
        with self.review.transaction():
            notes = self.review.recent(count, label=label, deferred=deferred)
            return [asdict(HistoryRow.of(self.review, note)) for note in notes]

    @contextmanager
    def _change(self) -> Iterator[None]:
        """One commit for the whole request, before its reply is sent."""
        with self.review.transaction():
            yield
        Watcher.listen(self.review, self._push)

    def _push(self, news: Overview | str) -> None:
        if isinstance(news, str):
            self.send({"fault": news})
        else:
            self.send({"overview": {**vars(news), "setup": vars(news.setup)}, "queue": self._queue()})

    def _queue(self) -> Reply | None:
        return asdict(Queue.of(self.review)) if self._has_pane else None

    def _view(self, note: Note) -> Reply:
        return asdict(NoteView.of(self.review, note))


@cache
def _live_charts() -> Reply:
    """Built once, without data: Altair is slow, and only the rows change."""
    rows = alt.NamedData(name="rows")
    return {
        "found": specification(gain_chart(rows)),
        "precision": specification(gain_chart(rows, precision=True)),
        "saturation": specification(saturation_chart(rows)),
    }
