"""What all parts of a `Review` stand on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from satwidget.errors import SatwidgetError
from satwidget.review.assessment import Assessor
from satwidget.review.journal import Journal, Result
from satwidget.review.note import Note, case_seen_by, load_note
from satwidget.review.offers import Offers
from satwidget.review.settings import Settings
from satwidget.store import StoredNote, Transaction


class Handle:
    reviewer: str
    _journal: Journal
    _offers: Offers
    _assessor: Assessor

    @property
    def name(self) -> str:
        """What messages call the review: its file's name, or its database's without the password."""
        return self._journal.store.name

    @property
    def settings(self) -> Settings:
        """What the review was set up with."""
        with self._journal.transaction():
            return self._journal.settings

    @property
    def revision(self) -> int:
        """The number of events in the log. It grows whenever anything changes, in any program."""
        with self._journal.transaction():
            return self._journal.state.revision

    @property
    def closed(self) -> bool:
        return self._journal.closed

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """Commit the calls in the block together, at its end, or none of them. Other reviewers wait meanwhile.

        Without `write`, the block only reads, and sees the review as it stood at one moment.
        """
        with self._journal.transaction(write=write):
            yield

    def atomically(self, act: Callable[[], Result]) -> Result:
        """Call `act` in a `transaction`, and again if the connection to a database drops before that commits."""
        return self._journal.change(lambda _: act())

    def _load(self, stored: StoredNote) -> Note:
        with self._journal.transaction() as transaction:
            assert stored.record is not None
            case = case_seen_by(self.reviewer, stored.record, self._journal.state)
            return load_note(stored, transaction, case, self._journal.places)


def find_note(transaction: Transaction, id: object) -> StoredNote:
    stored = transaction.note_by_id(str(id))
    if stored is None:
        raise SatwidgetError("No note in this review has that id. Pass it as text, such as review.next().id.")
    if stored.record is None:
        raise SatwidgetError("That note is outside this review's scope. Review it under a wider one.")
    return stored
