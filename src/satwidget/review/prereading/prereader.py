"""One reviewer's requests about pre-reading. Each opens its own transactions."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from satwidget._checks import as_count
from satwidget._progress import tell
from satwidget.errors import SatwidgetError
from satwidget.notes import Receipt, Source
from satwidget.prereading.asking import check_name, name_of
from satwidget.review.chart.suggestions import (
    Suggestion,
    is_second_reviewer,
    suggestion_for,
    visible_answer,
    why_hidden,
)
from satwidget.review.intake.answers import AnswerTable
from satwidget.review.log.events import AnswersSetAside, VerdictShown, VerdictsListed
from satwidget.review.log.log import Log
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.prereadings import in_use, renamed_since
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.prereading.running import Outcome, preread
from satwidget.review.prereading.storing import Shelf
from satwidget.review.queue.choosers import Chooser
from satwidget.store.answers import StoredAnswer, answers_of


class Prereader:
    def __init__(self, log: Log, reviewer: str, caught_up: Callable[[], Chooser]) -> None:
        """`caught_up` brings the order up to date with all labels and answers."""
        self._log, self._reviewer, self._caught_up = log, reviewer, caught_up

    def run(self, reader: Any, top: object, name: object, learn: object) -> Outcome:
        model, count = name_of(reader, name), as_count(top, "top")
        if self._log.is_in_transaction():
            raise SatwidgetError("A pre-reading cannot be part of a larger transaction. Move it out of the block.")
        shelf = Shelf(self._log, self._reviewer, model, learn=learn)
        outcome = preread(self._log, shelf, self._caught_up(), reader, count)
        self._caught_up()
        with self._log.transaction() as transaction:
            if transaction.state.may_offer_draws:
                tell("The audit draws records, so the pane shows no answer on an unread one.")
        return outcome

    def import_answers(
        self, source: Source, model: object, learn: object, named: Mapping[str, Any], options: Mapping[str, Any]
    ) -> Receipt:
        shelf = Shelf(self._log, self._reviewer, check_name(model), learn=learn, is_imported=True)
        answers, receipt = AnswerTable(source, named, options, shelf.settings).answers(PagedNotes(self._log))
        if answers:
            shelf.put(answers)
            if not self._log.is_in_transaction():
                self._caught_up()
        return receipt

    def model(self) -> str | None:
        with self._log.transaction() as transaction:
            latest = in_use(transaction.state, transaction.settings)
        return latest.model if latest else None

    def set_aside(self) -> None:
        def write(transaction: LogTransaction) -> None:
            if transaction.state.prereading:
                transaction.append(AnswersSetAside(reviewer=self._reviewer))

        self._log.write(write)

    def suggestion(self, id: str) -> Suggestion | None:
        with self._log.transaction() as transaction:
            note = transaction.find_note(id)
            return suggestion_for(transaction, self._reviewer, note, transaction.texts_at([note.position])[0])

    def verdict(self, id: str) -> float | None:
        def show(transaction: LogTransaction) -> float | None:
            note = transaction.find_note(id)
            if reason := why_hidden(transaction, self._reviewer, note.its_record):
                raise SatwidgetError(reason)
            if (answer := visible_answer(transaction, self._reviewer, note)) is None:
                return None
            transaction.append(VerdictShown(reviewer=self._reviewer, note=note.position, record=note.its_record))
            return answer.probability

        return self._log.write(show)

    def to_frame(self, *, text: bool) -> pd.DataFrame:
        paged = PagedNotes(self._log)

        def fetch(transaction: LogTransaction) -> tuple[list[StoredAnswer], list[int]]:
            if (latest := in_use(transaction.state, transaction.settings)) is None:
                return [], []
            transaction.append(VerdictsListed(reviewer=self._reviewer))
            decisions = transaction.state.decisions
            records = {*decisions.unchecked, *decisions.blind_pairs}
            hidden = [record for record in records if is_second_reviewer(decisions, self._reviewer, record)]
            stored = answers_of(transaction.tables, latest.reading)
            if text:
                stored = [one._replace(fields=renamed_since(latest, transaction.state, one.fields)) for one in stored]
            return stored, hidden

        answers, hidden = self._log.write(fetch)
        notes = paged.frame(["id", "record"])
        ids = notes["id"][~notes["record"].isin(hidden)]
        shown = set(ids.index.intersection([one.position for one in answers]))
        answers = [one for one in answers if one.position in shown]
        columns: dict[str, Any] = {
            "id": ids[[one.position for one in answers]].array,
            "probability": pd.array([one.probability for one in answers], "float64"),
        }
        if text:
            quoting = [one for one in answers if one.quote]
            texts = dict(
                zip((one.position for one in quoting), paged.texts([one.position for one in quoting]), strict=True)
            )
            quotes = [(texts[one.position] or "")[slice(*one.quote)] if one.quote else None for one in answers]
            columns |= {"quote": pd.array(quotes, "string"), "fields": [dict(one.fields) for one in answers]}
        return pd.DataFrame(columns)
