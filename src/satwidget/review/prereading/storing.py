"""Where the answers of one model to one question are kept, and putting them to use."""

from collections.abc import Sequence

from satwidget._progress import tell
from satwidget.errors import SatwidgetError
from satwidget.review.intake import configuring
from satwidget.review.intake.amending import Change
from satwidget.review.intake.questions import question_of
from satwidget.review.log.events import Preread
from satwidget.review.log.log import Log
from satwidget.review.log.prereadings import criteria_key
from satwidget.review.log.transaction import LogTransaction
from satwidget.store.answers import StoredAnswer, probabilities_of, put_answers
from satwidget.store.index.keys import key_for
from satwidget.store.schema import answers


class Shelf:
    """For the question as it stands now. The first answer that is put here makes these the answers in use."""

    def __init__(self, log: Log, reviewer: str, model: str, *, learn: object, is_imported: bool = False) -> None:
        if not isinstance(learn, bool):
            raise SatwidgetError("learn must be True or False.")
        with log.transaction() as transaction:
            transaction.check_undamaged()
            self.settings = settings = transaction.settings
        settings.check_is_search(
            "shows no model's answers. Pre-read in another review, and pass its answers as predicted="
        )
        self.model, self._log, self._reviewer, self._learn = model, log, reviewer, learn
        reading = key_for(f"{model}\n{question_of(settings)}".encode())
        self._event = Preread(
            reviewer=reviewer, reading=reading, model=model, criteria=criteria_key(settings), is_imported=is_imported
        )
        self._has_begun = self._has_news = False

    def positions(self) -> list[int]:
        """Of the notes that have an answer."""
        with self._log.transaction() as transaction:
            is_known = self._event.reading in transaction.state.readings
            return list(probabilities_of(transaction.tables, self._event.reading)) if is_known else []

    def put(self, given: Sequence[StoredAnswer]) -> None:
        def write(transaction: LogTransaction) -> str | None:
            remark = None if self._has_begun else self._begin(transaction)
            staying = [one for one in given if one.position not in transaction.state.withdrawn]
            put_answers(transaction.tables, self._event.reading, staying)
            return remark

        remark = self._log.write(write)
        self._has_begun, self._has_news = True, self._has_begun
        if remark:
            tell(remark)

    def announce(self) -> None:
        """Has every learner take up the answers so far, unless it has them."""

        def write(transaction: LogTransaction) -> str | None:
            if not self._has_begun:
                return self._begin(transaction, is_news=False)
            # A colleague may have set them aside meanwhile, or begun with another model.
            if self._has_news and self._is_in_use(transaction):
                transaction.append(self._event)
            return None

        remark, self._has_news = self._log.write(write), False
        if remark:
            tell(remark)

    def _begin(self, transaction: LogTransaction, *, is_news: bool = True) -> str | None:
        """Returns what to tell the user about the order."""
        settings = transaction.settings
        if is_news or not self._is_in_use(transaction):
            transaction.tables.make_room_for(answers)
            transaction.append(self._event)
        if not (settings.order.is_fixed and self._learn):
            return None
        if settings.reference is not None:
            return "The order stays that of the scores, which the reference needs. The answers are only shown."
        if settings.known and transaction.state.has_begun:
            return "The order stays as it is, since the known cases prove that one. The answers are only shown."
        configuring.configure(transaction, self._reviewer, Change({"learn": True}))
        return "From now on the order is learnt from your labels, so that the answers can count in it."

    def _is_in_use(self, transaction: LogTransaction) -> bool:
        latest = transaction.state.prereading
        return latest is not None and latest.reading == self._event.reading
