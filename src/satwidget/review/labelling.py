"""Getting notes, and deciding them."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from satwidget.errors import SatwidgetError
from satwidget.review.cases import Case, fields_of
from satwidget.review.fields import check_values
from satwidget.review.handle import Handle, find_note
from satwidget.review.leases import holder
from satwidget.review.note import Note, case_seen_by
from satwidget.store import Event, EventKind, StoredNote, Transaction

if TYPE_CHECKING:
    from satwidget.matching.cards import Card
    from satwidget.ranking.phrases import Phrase

LONGEST_COMMENT = 10_000

Values = Mapping[str, Any] | None


class Labelling(Handle):
    def next(self, *, wait: bool = True) -> Note | None:
        """The note to read now: the same one until it is labelled or deferred, and nobody else's meanwhile.

        None once all are labelled or with other reviewers. Deferred notes come back when the queue is empty. With
        `wait`, a learner that needs only a moment gets to see the last label first.
        """
        self._offers.prepare()

        def offer(transaction: Transaction) -> Note | None:
            stored = self._offers.next(transaction, wait=wait)
            return None if stored is None else self._load(stored)

        return self._journal.change(offer)

    def held(self) -> Note | None:
        """The note that you have on lease, if any. Unlike `next`, this takes no new one."""
        with self._journal.transaction() as transaction:
            lease = self._offers.held()
            return lease and self._load(transaction.note_at(lease.note))

    def release(self) -> None:
        """Hand the note on offer back to the team. `close` does so too."""
        self._offers.release()

    def label(
        self, id: str, label: str, comment: str = "", *, fields: Values = None, revision: int | None = None
    ) -> None:
        """Label a note, and with it its group, or correct its label. Returns once that is on disk.

        `fields` has the values for the review's fields; without it, a correction keeps those that were there.
        With the `revision` of the note as it was read, this refuses if its label has changed since.
        """
        self._decide("labelled", id, label, comment, fields, revision)

    def adjudicate(
        self, id: str, label: str, comment: str = "", *, fields: Values = None, revision: int | None = None
    ) -> None:
        """Give the label that stands to a record that two reviewers have labelled. Theirs stay in the log."""
        self._decide("adjudicated", id, label, comment, fields, revision)

    def defer(self, id: str, comment: str = "", *, fields: Values = None, revision: int | None = None) -> None:
        """Put a note off until later. It counts as a missed positive until it is labelled."""
        self._decide("deferred", id, None, comment, fields, revision)

    def undo(self) -> Note | None:
        """Take back your last label or deferral, and return its note. None if there is nothing to undo."""

        def take_back(transaction: Transaction) -> Note | None:
            if not (work := self._journal.state.work.get(self.reviewer)):
                return None
            last = work[-1]
            self._journal.append(Event("undone", self.reviewer, last.note, undoes=last.number, detail=holder()))
            return self._load(transaction.note_at(last.note))

        return self._journal.change(take_back)

    def note(self, id: str) -> Note:
        with self._journal.transaction() as transaction:
            return self._load(find_note(transaction, id))

    def group(self, rank: int, *, limit: int | None = None) -> list[Note]:
        """The notes of the record at `rank` (from 1): the one that is offered, then the others by date."""
        with self._journal.transaction() as transaction:
            return [self._load(stored) for stored in transaction.record_notes(self._record_at(rank), limit)]

    def group_size(self, rank: int) -> int:
        with self._journal.transaction() as transaction:
            return transaction.record_size(self._record_at(rank))

    def awaits_you(self, rank: int) -> bool:
        """Whether the record at `rank` could come to you for its blind second label."""
        with self._journal.transaction():
            return self._journal.state.awaits(self._record_at(rank), self.reviewer)

    def card(self, id: str) -> "Card | None":
        """In a review of patients, one of them beside the enrolled. None for a note, or a patient below the top."""
        cards, note = self.settings.cards, self.note(id)
        if not cards or note.id != note.patient or not note.text:
            return None
        from satwidget.matching.cards import Card
        from satwidget.matching.matcher import Trait

        cohort = cards["cohorts"][(note.kind or "").partition(": ")[2]]
        return Card.of(note.text, list(map(Trait._make, cohort["traits"])))

    def why(self, id: str) -> "list[Phrase]":
        """Where the phrases lie that add most to a note's score, by the learner or the review's `SvmRanker`."""
        with self._journal.transaction() as transaction:
            position = find_note(transaction, id).position
            return self._offers.phrases(position, transaction.text(position) or "")

    def recent(self, count: int = 50, *, label: str | None = None, deferred: bool = False) -> list[Note]:
        """The notes decided last, latest first: all of them, those with one `label`, or the deferred."""
        with self._journal.transaction() as transaction:
            state = self._journal.state
            seen = filter(None, (case_seen_by(self.reviewer, record, state) for record in reversed(state.cases)))
            chosen = (case for case in seen if (case.deferred if deferred else label in (None, case.standing.label)))
            return [self._load(transaction.note_at(case.standing.note)) for case in islice(chosen, count)]

    def _record_at(self, rank: int) -> int:
        if not 1 <= rank <= self._journal.settings.total:
            raise SatwidgetError(f"Ranks run from 1 to {self._journal.settings.total:,} in this review.")
        return self._journal.places.record_at(int(rank) - 1)

    def _decide(
        self, kind: EventKind, id: str, label: str | None, comment: str, fields: Values, revision: int | None
    ) -> None:
        if not isinstance(comment, str) or len(comment) > LONGEST_COMMENT:
            raise SatwidgetError(f"A comment is text of at most {LONGEST_COMMENT:,} characters.")

        def decide(transaction: Transaction) -> None:
            names = dict(self._journal.settings.labels)
            if kind != "deferred" and (not isinstance(label, str) or label not in names):
                raise SatwidgetError(f"That is not a label of this review. Use {' or '.join(map(repr, names))}.")
            stored = find_note(transaction, id)
            assert stored.record is not None
            seen = case_seen_by(self.reviewer, stored.record, self._journal.state)
            _check_unchanged(seen, stored, revision)
            logged = self._kind_of(kind, stored.record)
            in_turn, detail = self._offers.turn_of(stored)
            if values := self._values(transaction, stored.record, fields, None if logged == "second label" else seen):
                detail["fields"] = values
            self._journal.append(
                Event(logged, self.reviewer, stored.position, label, comment, in_turn, detail=detail or None)
            )

        self._journal.change(decide)

    def _kind_of(self, asked: EventKind, record: int) -> EventKind:
        """What a decision is, given those before it."""
        state = self._journal.state
        case, lease = state.cases.get(record), state.leases.get(self.reviewer)
        if case and len(case.votes) == 2:
            if asked == "deferred":
                raise SatwidgetError("Two reviewers have labelled this record, so it cannot be deferred.")
            is_own = any(vote.reviewer == self.reviewer for vote in case.votes)
            return asked if is_own and case.standing.kind != "adjudicated" else "adjudicated"
        if asked == "adjudicated":
            raise SatwidgetError("Only a record that two reviewers have labelled can be adjudicated. Use label().")
        # Somebody else labelled it while this reviewer was reading it, which makes two independent labels.
        overtaken = (
            case is not None
            and lease is not None
            and lease.record == record
            and case.standing.kind == "labelled"
            and case.standing.reviewer != self.reviewer
            and lease.number < case.standing.number
        )
        if overtaken or state.awaits(record, self.reviewer):
            return "passed" if asked == "deferred" else "second label"
        return asked

    def _values(self, transaction: Transaction, record: int, fields: Values, seen: Case | None) -> dict[str, Any]:
        if fields is None:
            own = [event for event in (seen.events if seen else ()) if event.reviewer == self.reviewer]
            return fields_of(own[-1] if own else seen.standing) if seen else {}
        return check_values(
            fields,
            self._journal.settings.fields,
            lambda: (transaction.text(note.position) for note in transaction.record_notes(record, None)),
        )


def _check_unchanged(seen: Case | None, stored: StoredNote, revision: int | None) -> None:
    if revision is not None and revision != (seen.events[-1].number if seen else 0):
        raise SatwidgetError("This note's label was changed elsewhere meanwhile. Look at it again.")
    if seen and seen.standing.label is not None and seen.standing.note != stored.position and not stored.top:
        raise SatwidgetError(
            "This note's group was labelled on another of its notes. To correct that, label the top note."
        )
