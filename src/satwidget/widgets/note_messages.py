"""What a pane is told about notes. js/src/kernel/protocol.ts has the same shapes."""

from dataclasses import dataclass
from typing import Any

from satwidget.errors import SatwidgetError
from satwidget.review.chart.pages import Page
from satwidget.review.results.notes import Note, Vote
from satwidget.review.workspace import Offer, Workspace
from satwidget.widgets.card_messages import card_message
from satwidget.widgets.dates import shown_date
from satwidget.widgets.offsets import Offsets, Span
from satwidget.widgets.text_messages import Layout, title_of


@dataclass(frozen=True, repr=False)
class Draft:
    comment: str
    fields: dict[str, Any]


@dataclass(frozen=True, repr=False)
class Deciding:
    id: str
    title: str


@dataclass(frozen=True, repr=False)
class Suggested:
    """See `Suggestion`. The verdict is not sent until it is asked for."""

    model: str
    quote: Span | None
    fields: dict[str, Any]

    @classmethod
    def of(cls, page: Page) -> "Suggested | None":
        if (given := page.suggestion) is None:
            return None
        quotes = Offsets(page.note.text or "").for_browser([given.quote] if given.quote and not page.card else [])
        return cls(given.model, quotes[0] if quotes else None, given.fields)


@dataclass(frozen=True, repr=False)
class NoteView:
    id: str
    text: str | None
    layout: Layout
    date: str | None
    kind: str | None
    details: list[tuple[str, str]]
    #: Both are withheld while an audit or a second label has to stay unmarked.
    score: float | None
    rank: int | None
    label: str | None
    comment: str
    deferred: bool
    revision: int
    #: Who gave the label, if that was somebody else.
    reviewer: str | None
    fields: dict[str, Any]
    votes: tuple[Vote, ...]
    disputed: bool
    #: See `Page` for these.
    is_party: bool
    recheck: bool
    record: str
    chart: str
    chart_size: int
    deciding: Deciding | None
    voted_on: list[Deciding]
    taken_back: Draft | None
    card: dict[str, Any] | None
    suggested: Suggested | None

    @classmethod
    def of(cls, page: Page, you: str) -> "NoteView":
        note, deciding, taken_back = page.note, page.deciding, page.taken_back
        return cls(
            id=note.id,
            text=note.text,
            layout=Layout.of(page),
            date=shown_date(note.date),
            kind=note.kind,
            details=[(name, value) for name, value in page.details.items() if value],
            score=None if page.is_blind else note.score,
            rank=None if page.is_blind else note.rank,
            label=note.label,
            comment=note.comment,
            deferred=note.deferred,
            revision=note.revision,
            reviewer=None if note.reviewer == you else note.reviewer,
            fields=note.fields,
            votes=note.votes,
            disputed=note.disputed,
            is_party=page.is_party,
            recheck=page.is_recheck,
            record=page.record_name,
            chart=page.chart_name,
            chart_size=page.chart_size,
            deciding=Deciding(deciding.id, title_of(deciding)) if deciding else None,
            voted_on=[Deciding(one.id, title_of(one)) for one in page.voted_on],
            taken_back=Draft(taken_back.comment, dict(taken_back.fields)) if taken_back else None,
            card=card_message(page.card, is_blind=page.is_blind) if page.card else None,
            suggested=Suggested.of(page),
        )


@dataclass(frozen=True, repr=False)
class HistoryRow:
    id: str
    rank: int | None
    #: The label, or what stands in for one.
    title: str
    about: str

    @classmethod
    def of(cls, note: Note, you: str, *, is_blind: bool) -> "HistoryRow":
        other = None if note.reviewer in (None, you) else f"by {note.reviewer}"
        title = note.label or ("In dispute" if note.disputed else "Deferred")
        about = ", ".join(
            filter(None, [note.patient or note.group, other, note.comment, note.kind, shown_date(note.date), note.id])
        )
        return cls(note.id, None if is_blind else note.rank, title, about)


@dataclass(frozen=True, repr=False)
class Queue:
    """See `Offer`."""

    revision: int
    next: NoteView | None
    why_none: str
    retry: bool
    adjudicating: bool

    @classmethod
    def of(cls, offer: Offer, you: str, *, adjudicating: bool) -> "Queue":
        note = NoteView.of(offer.page, you) if offer.page else None
        return cls(offer.revision, note, offer.why_none, offer.may_retry, adjudicating)


@dataclass(frozen=True, repr=False)
class Undo:
    #: The note whose decision was taken back, if there was one.
    note: NoteView | None
    queue: Queue


@dataclass(frozen=True)
class Why:
    #: Where the phrases are, and what to say of them or of their absence.
    phrases: list[Span]
    remark: str

    @classmethod
    def of(cls, workspace: Workspace, id: str) -> "Why":
        page = workspace.page(id)
        if page.is_blind:
            return cls([], "Hidden for the audit.")
        try:
            phrases = workspace.why(id)
        except SatwidgetError as error:
            return cls([], str(error))
        remark = "The underlined phrases raised this note most." if phrases else "No phrase raised this note."
        return cls(Offsets(page.note.text or "").for_browser([(one.start, one.end) for one in phrases]), remark)


@dataclass(frozen=True)
class CopiesView:
    """See `Copies`."""

    labels: list[str]
    label: str | None
    takers: int

    @classmethod
    def of(cls, workspace: Workspace, id: str) -> "CopiesView":
        copies = workspace.copies(id)
        return cls(copies.labels, copies.label, len(copies.takers))
