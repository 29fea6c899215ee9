"""A view of a review: the whole workbench, or one of its parts."""

import re
import time
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

import altair as alt
from sidecar import Sidecar

from satwidget._wording import percent
from satwidget.clinical import annotate
from satwidget.errors import SatwidgetError
from satwidget.plots import agreement_chart, cutoff_chart, gain_chart, narrowing_chart, saturation_chart, specification
from satwidget.review.annotations.versions import vocabulary_of
from satwidget.review.chart.hits import Marker
from satwidget.review.chart.pages import Page
from satwidget.review.chart.search.filters import Choices
from satwidget.review.codebook import edits
from satwidget.review.codebook.editor import Edit
from satwidget.review.codebook.withdrawing import Extent
from satwidget.review.log.events import Deferred, Labelled
from satwidget.review.queue.labelling import Answer
from satwidget.review.workspace import Offer, Wanted, Workspace
from satwidget.stopping import known_needed
from satwidget.stopping.design import AuditMode
from satwidget.widgets.channel import Channel, as_json
from satwidget.widgets.chart_messages import ChartView, PassagesView
from satwidget.widgets.codebook_messages import CodebookView, edits_of
from satwidget.widgets.conditions import ProblemsView, Statuses
from satwidget.widgets.field_messages import values_from_page
from satwidget.widgets.note_messages import CopiesView, HistoryRow, NoteView, Queue, Undo, Why
from satwidget.widgets.offsets import Span
from satwidget.widgets.panel_messages import BacktestView, PlanView, Setup
from satwidget.widgets.sample_messages import ErrorRow, GoalDraft, SamplePlan
from satwidget.widgets.search_messages import SearchView, matches
from satwidget.widgets.watcher import Push, Watcher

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
    "settings",
    "accuracy",
]
#: The parts that only a search for positives has.
_OF_A_SEARCH = ("threshold", "gain", "saturation", "evidence", "backtest")

#: After this long without a key, a pane takes no further note by itself, since the team's bound would wait for it.
AWAY_SECONDS = 300


@dataclass(frozen=True, repr=False)
class Welcome:
    setup: Setup
    #: None for a part without a pane.
    queue: Queue | None


class ReviewWidget(Channel):
    slow_requests = frozenset(
        {"plan", "sample_plan", "backtest", "chart", "passages", "copies", "search", "filters", "codebook"}
    )

    def __init__(self, workspace: Workspace, part: Part) -> None:
        if part == "accuracy":
            workspace.settings.sample_design()
        elif part in _OF_A_SEARCH:
            workspace.settings.check_is_search("has no such widget. Its estimates are in review.sample.panel()")
        if part in ("workbench", "pane"):
            # No key should wait for these, and here a progress bar has a cell to show in.
            workspace.prepare()
            if (settings := workspace.settings).keywords:
                Marker.of(settings)
                annotate("", terms=vocabulary_of(settings))
        workspace.watch_counts()
        super().__init__(f"sample {part}" if workspace.settings.sample and part in ("workbench", "plan") else part)
        self._workspace = workspace
        self._views: set[str] = set()
        self._has_pane = part in ("workbench", "pane", "adjudication")
        self._wanted = Wanted.DISPUTE if part == "adjudication" else Wanted.NEXT
        self._active_at = time.monotonic()

    def answer_hello(self, view: str) -> Welcome:
        self._active_at = time.monotonic()
        setup = Setup.of(self._workspace.settings, self._workspace.key)
        queue = self._queue(self._workspace.offer(self._wanted)) if self._has_pane else None
        self._views.add(view)
        Watcher.listen(self._workspace, self._push)
        return Welcome(setup, queue)

    def answer_goodbye(self, view: str) -> None:
        self._views.discard(view)
        if not self._views:
            Watcher.leave(self._workspace, self._push)

    def dock(self) -> None:
        """Show this widget in a tab of JupyterLab."""
        Sidecar(title=self._workspace.name, anchor="tab-after").append_display_data(self)

    def answer_dock(self) -> None:
        self.dock()

    def answer_charts(self) -> dict[str, Any]:
        return _live_charts()

    def answer_queue(self, adjudicating: bool) -> Queue:
        self._wanted = Wanted.DISPUTE if adjudicating else Wanted.NEXT
        if adjudicating:
            self._workspace.release()
        offer = self._workspace.offer(self._wanted)
        self._acted()
        return self._queue(offer)

    def answer_refresh(self) -> Queue:
        """The pane has heard of a change that it did not make, and asks whether its note is still the one."""
        is_away = self._wanted is Wanted.NEXT and time.monotonic() - self._active_at > AWAY_SECONDS
        return self._queue(self._workspace.offer(Wanted.NEXT_WHILE_AWAY if is_away else self._wanted))

    def answer_decide(
        self, id: str, label: str | None, comment: str, fields: dict[str, Any], revision: int, copies: bool = False
    ) -> Queue:
        values = values_from_page(fields)
        answer = Answer(Deferred if label is None else Labelled, id, label, comment, values, revision, copies)
        offer = self._workspace.decide_and_offer(answer, self._wanted)
        self._acted()
        return self._queue(offer)

    def answer_undo(self) -> Undo:
        page, offer = self._workspace.undo_and_offer(self._wanted)
        self._acted()
        return Undo(self._view(page) if page else None, self._queue(offer))

    def answer_threshold(self, threshold: float) -> int:
        revision = self._workspace.set_target(1 - threshold)
        self._acted()
        return revision

    def answer_depth(self, depth: int) -> int:
        """The end of the slider stands for all records, also those that may be added."""
        revision = self._workspace.set_depth(None if depth >= self._workspace.settings.total else depth)
        self._acted()
        return revision

    def answer_audit(self, mode: AuditMode) -> None:
        self._workspace.set_audit(mode)
        self._acted()

    def answer_known(self, ids: str) -> None:
        if not (listed := _pasted(ids)):
            raise SatwidgetError("Paste the ids of the known cases first, one to a line.")
        target, confidence = self._workspace.target, self._workspace.settings.confidence
        if len(set(listed)) < (fewest := known_needed(target, confidence)):
            raise SatwidgetError(f"It takes at least {fewest:,} known cases to confirm {percent(target)}.")
        self._workspace.set_known(listed)
        self._acted()

    def answer_codebook(self) -> CodebookView:
        return CodebookView.of(self._workspace.summary().snapshot, self._workspace.reviewer)

    def answer_amend(self, since: int, draft: dict[str, Any], renamings: list[list[Any]]) -> None:
        self._edit(since, *edits_of(draft, renamings, self._workspace.settings))

    def answer_merge(self, since: int, old: str, field: str | None, into: str) -> None:
        self._edit(since, partial(edits.rename, old=old, new=into, field=field))

    def answer_split(self, since: int, old: str, field: str | None, into: list[str]) -> int:
        return self._edit(since, partial(edits.split, old=old, into=into, field=field))

    def answer_keep_labels(self) -> int:
        return self._told(self._workspace.editor.keep_labels())

    def answer_recheck(self, labels: list[str], reviewer: str | None, doubted: int | None) -> int:
        return self._told(self._workspace.editor.recheck(labels, reviewer, doubted))

    def answer_cancel_recheck(self) -> int:
        return self._told(self._workspace.editor.cancel_recheck())

    def answer_withdrawal(self, ids: str, patients: bool) -> Extent:
        listed = _pasted(ids)
        return self._workspace.withdrawal(None if patients else listed, listed if patients else None)

    def answer_withdraw(self, ids: str, patients: bool) -> int:
        listed = _pasted(ids)
        return self._told(self._workspace.withdraw(None if patients else listed, listed if patients else None))

    def answer_plan(self, percent_positive: float | None = None, **given: Any) -> PlanView:
        if percent_positive is not None and not 0 < percent_positive < 100:
            raise SatwidgetError("The prevalence is in percent, above 0 and below 100. For one in 200, type 0.5.")
        return PlanView.of(self._workspace.summary().plan(percent_positive and percent_positive / 100, **given))

    def answer_sample_plan(self) -> SamplePlan:
        return SamplePlan.of(self._workspace.summary())

    def answer_resize(self, **goal: str) -> None:
        self._workspace.sampling.resize(GoalDraft(**goal).goal())
        self._acted()

    def answer_errors(self) -> list[ErrorRow]:
        return ErrorRow.all_of(self._workspace.sampling.labelled(only_errors=True))

    def answer_backtest(self) -> BacktestView:
        return BacktestView.of(*self._workspace.backtest())

    def answer_note(self, id: str) -> NoteView:
        return self._view(self._workspace.page(id))

    def answer_why(self, id: str) -> Why:
        return Why.of(self._workspace, id)

    def answer_verdict(self, id: str) -> float | None:
        return self._workspace.prereader.verdict(id)

    def answer_statuses(self, id: str, keywords: list[Span]) -> Statuses:
        return Statuses.of(self._workspace.versions(id), keywords)

    def answer_problems(self, id: str) -> ProblemsView:
        return ProblemsView.of(self._workspace.versions(id))

    def answer_rank(self, rank: int) -> NoteView:
        return self._view(self._workspace.page_at_rank(rank))

    def answer_chart(self, id: str) -> ChartView:
        return ChartView.of(self._workspace, id)

    def answer_passages(self, id: str) -> PassagesView:
        return PassagesView.of(self._workspace, id)

    def answer_copies(self, id: str) -> CopiesView:
        return CopiesView.of(self._workspace, id)

    def answer_search(self, **query: Any) -> SearchView:
        return SearchView.of(self._workspace, **query)

    def answer_filters(self) -> Choices:
        return self._workspace.searcher.choices()

    def answer_matches(self, id: str, query: str) -> list[Span]:
        return matches(query, self._workspace.note(id).text or "")

    def answer_history(self, count: int, label: str | None, deferred: bool) -> list[HistoryRow]:
        notes, is_blind = self._workspace.recent(count, label, deferred)
        return [HistoryRow.of(note, self._workspace.reviewer, is_blind=is_blind) for note in notes]

    def _acted(self) -> None:
        """The reviewer is here, and the views should hear of their change soon."""
        self._active_at = time.monotonic()
        Watcher.listen(self._workspace, self._push)

    def _edit(self, since: int, *changes: Edit) -> int:
        return self._told(self._workspace.editor.apply(*changes, since=since))

    def _told(self, count: int) -> int:
        self._acted()
        return count

    def _push(self, push: Push) -> None:
        self._outbox.push(as_json(push))

    def _queue(self, offer: Offer) -> Queue:
        return Queue.of(offer, self._workspace.reviewer, adjudicating=self._wanted is Wanted.DISPUTE)

    def _view(self, page: Page) -> NoteView:
        return NoteView.of(page, self._workspace.reviewer)


def _pasted(ids: str) -> list[str]:
    """From a column, or typed in a row."""
    return [id.strip() for id in re.split(r"[\n\r\t,;]", ids) if id.strip()]


@cache
def _live_charts() -> dict[str, Any]:
    """Built once, without data: Altair is slow, and only the rows change."""
    rows = alt.NamedData(name="rows")
    return {
        "found": specification(gain_chart(rows)),
        "precision": specification(gain_chart(rows, precision=True)),
        "agreement": specification(agreement_chart(rows)),
        "narrowing": specification(narrowing_chart(rows)),
        "cutoff": specification(cutoff_chart(rows)),
        "saturation": specification(saturation_chart(rows)),
    }
