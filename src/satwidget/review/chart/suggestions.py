"""What a reviewer may see of a model's answer without asking: its quote and its values for the fields."""

from dataclasses import dataclass, field
from typing import Any

from satwidget.review.intake.answers import fitting
from satwidget.review.log.decisions import Decisions
from satwidget.review.log.prereadings import in_use, renamed_since
from satwidget.review.log.transaction import LogTransaction
from satwidget.store import StoredNote
from satwidget.store.answers import StoredAnswer, answer_at


@dataclass(frozen=True)
class Suggestion:
    """What a model offers on a note, short of its verdict.

    Attributes
    ----------
    model : str
        The model's name.
    quote : tuple of int, or None
        The start and the end of its quote in the note's text.
    fields : dict
        Its values for the review's fields. None is saved unless you pass it to `Review.label`.
    """

    model: str
    quote: tuple[int, int] | None
    fields: dict[str, Any] = field(repr=False)


def why_hidden(transaction: LogTransaction, reviewer: str, record: int) -> str | None:
    """Why this reviewer may see nothing of an answer on this record, whether or not it has one."""
    state = transaction.state
    if in_use(state, transaction.settings) is None:
        return "No model has answered under the present criteria. Run review.preread first."
    # The best records have answers and most draws have none, so an answer would tell the two apart.
    if state.may_offer_draws and (record in state.turns.open or state.marks.is_unread(record)):
        return "The model's answers are hidden while the audit draws."
    if is_second_reviewer(state.decisions, reviewer, record):
        return "A second reviewer sees nothing of the model's answer."
    return None


def is_second_reviewer(decisions: Decisions, reviewer: str, record: int) -> bool:
    """Whether they could give the record its blind second label, or have."""
    pair = decisions.blind_pairs.get(record)
    return decisions.awaits(record, reviewer) or (pair is not None and pair[1].reviewer == reviewer)


def visible_answer(transaction: LogTransaction, reviewer: str, note: StoredNote) -> StoredAnswer | None:
    if (latest := transaction.state.prereading) is None or why_hidden(transaction, reviewer, note.its_record):
        return None
    return answer_at(transaction.tables, latest.reading, note.position)


def suggestion_for(transaction: LogTransaction, reviewer: str, note: StoredNote, text: str | None) -> Suggestion | None:
    answer, latest = visible_answer(transaction, reviewer, note), transaction.state.prereading
    if answer is None or latest is None:
        return None
    values = renamed_since(latest, transaction.state, answer.fields)
    # The fields' rules may have changed since, too.
    return Suggestion(latest.model, answer.quote, fitting(values, transaction.settings, text))
