"""A note with all else that goes on the screen beside it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from satwidget.review.chart.hits import Marker
from satwidget.review.chart.suggestions import Suggestion, suggestion_for
from satwidget.review.log.decisions import Decisions
from satwidget.review.log.events import Decision
from satwidget.review.log.members import chart_key
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.results.notes import Note, note_for
from satwidget.store import StoredNote
from satwidget.store.charts import ChartKey, ChartNote, chart_outline, notes_at

if TYPE_CHECKING:
    from satwidget.matching.cards import Card

#: Copied text is looked for in so many notes before this one, and in as many of its own type.
EARLIER_NOTES = 8


class Earlier(NamedTuple):
    note: ChartNote
    text: str


@dataclass(frozen=True, repr=False)
class Page:
    note: Note
    #: Its identifiers and kept columns, by name.
    details: dict[str, str | None]
    card: "Card | None"
    marker: Marker
    #: Whether its rank and its score have to stay hidden.
    is_blind: bool
    #: What tells its record and its chart from others. Unlike a record's number, neither gives a rank away.
    record_name: str
    chart_name: str
    chart_size: int
    #: The notes of its chart that it may have copied from, latest first.
    earlier: list[Earlier]
    #: The note on which its group was labelled, or by which its patient was found, if that is another.
    deciding: StoredNote | None
    #: The note on which each of `Note.votes` was given, if its record has several.
    voted_on: list[ChartNote]
    #: What the reviewer had said and then taken back, if nothing else stands. In a dispute, their own label.
    taken_back: Decision | None
    #: Whether one of its record's two labels is the reviewer's, and whether that is queued to be checked again.
    is_party: bool
    is_recheck: bool
    #: What a model offers on it, if it has an answer that the reviewer may see.
    suggestion: Suggestion | None


def page_for(transaction: LogTransaction, reviewer: str, stored: StoredNote) -> Page:
    settings, state = transaction.settings, transaction.state
    note, key = note_for(transaction, reviewer, stored), chart_key(settings, stored)
    outline = chart_outline(transaction.tables, key) if key else {stored.position: stored.kind}
    record_name = f"note {stored.id}" if stored.group is None else f"group {stored.group}"
    return Page(
        note=note,
        details=settings.records.identifiers(stored) | transaction.kept_at([stored.position])[0],
        card=settings.records.card(stored, transaction.profiles_at),
        marker=Marker.of(settings),
        is_blind=transaction.is_blind,
        record_name=record_name,
        chart_name=f"patient {stored.patient}" if key == ChartKey("patient", str(stored.patient)) else record_name,
        chart_size=len(outline),
        earlier=_earlier(transaction, stored, outline),
        deciding=_deciding_note(transaction, reviewer, stored),
        voted_on=_voted_on(transaction, stored) if note.votes and settings.records.is_grouped else [],
        taken_back=_own_words(state.decisions, reviewer, stored.its_record, note),
        is_party=state.decisions.is_party(reviewer, stored.its_record),
        is_recheck=state.may_recheck(reviewer, stored.its_record),
        suggestion=suggestion_for(transaction, reviewer, stored, note.text),
    )


def _own_words(decisions: Decisions, reviewer: str, record: int, note: Note) -> Decision | None:
    if note.disputed:
        return decisions.verdicts[record].vote_of(reviewer)
    return None if note.revision else decisions.taken_back.get((reviewer, record))


def _earlier(transaction: LogTransaction, stored: StoredNote, outline: dict[int, str | None]) -> list[Earlier]:
    positions = list(outline)
    before = positions[: positions.index(stored.position)][::-1]
    alike = [position for position in before if outline[position] == stored.kind]
    if not (chosen := list(dict.fromkeys(before[:EARLIER_NOTES] + alike[:EARLIER_NOTES]))):
        return []
    pairs = zip(notes_at(transaction.tables, chosen), transaction.tables.texts_at(chosen), strict=True)
    return [Earlier(note, text) for note, text in pairs if text]


def _voted_on(transaction: LogTransaction, stored: StoredNote) -> list[ChartNote]:
    votes = transaction.state.decisions.verdicts[stored.its_record].votes
    return notes_at(transaction.tables, [vote.note for vote in votes])


def _deciding_note(transaction: LogTransaction, reviewer: str, stored: StoredNote) -> StoredNote | None:
    state = transaction.state
    for record in [stored.its_record, *sorted(state.settling.positives_beside(stored.its_record))]:
        if (verdict := state.seen_by(reviewer, record)) and verdict.standing.label is not None:
            position = verdict.standing.note
            return None if position == stored.position else transaction.tables.note_at(position)
    return None
