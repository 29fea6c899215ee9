"""The queries on a model's answers. A `reading` is the key of one model with one question."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select, text

from satwidget.store.queries import Transaction
from satwidget.store.schema import answers


class StoredAnswer(NamedTuple):
    position: int
    probability: float
    #: Where its quote stands in the note.
    quote: tuple[int, int] | None
    fields: Mapping[str, Any]

    def __repr__(self) -> str:
        return "<answer>"


_OF_READING = answers.c.reading == bindparam("reading"), answers.c.probability.is_not(None)
_ALL = select(*answers.c[1:]).where(*_OF_READING).order_by(answers.c.position)
_ONE = _ALL.where(answers.c.position == bindparam("position"))
_PUT = text(
    "INSERT INTO answers (reading, position, probability, quote_start, quote_end, fields) "
    "VALUES (:reading, :position, :probability, :quote_start, :quote_end, :fields) "
    "ON CONFLICT (reading, position) DO UPDATE SET probability = excluded.probability, "
    "quote_start = excluded.quote_start, quote_end = excluded.quote_end, fields = excluded.fields"
)


def put_answers(tables: Transaction, reading: str, given: Sequence[StoredAnswer]) -> None:
    """They replace any that these notes have in this reading."""
    cells: dict[str, list[Any]] = {
        "reading": [reading] * len(given),
        "position": [one.position for one in given],
        "probability": [one.probability for one in given],
        "quote_start": [one.quote[0] if one.quote else None for one in given],
        "quote_end": [one.quote[1] if one.quote else None for one in given],
        "fields": [json.dumps(one.fields) if one.fields else None for one in given],
    }
    tables.run_for_each(_PUT, cells)


def answer_at(tables: Transaction, reading: str, position: int) -> StoredAnswer | None:
    row = tables.connection.execute(_ONE, {"reading": reading, "position": position}).first()
    return None if row is None else _answer(*row)


def answers_of(tables: Transaction, reading: str) -> list[StoredAnswer]:
    return [_answer(*row) for row in tables.connection.execute(_ALL, {"reading": reading})]


def probabilities_of(tables: Transaction, reading: str) -> dict[int, float]:
    """By position. Far quicker than `answers_of`."""
    query = select(answers.c.position, answers.c.probability).where(*_OF_READING)
    return {row[0]: row[1] for row in tables.connection.execute(query, {"reading": reading})}


def answer_count(tables: Transaction, reading: str) -> int:
    return int(tables.connection.scalar(select(func.count()).where(*_OF_READING), {"reading": reading}) or 0)


def _answer(position: int, probability: float, start: int | None, end: int, fields: str | None) -> StoredAnswer:
    return StoredAnswer(position, probability, None if start is None else (start, end), json.loads(fields or "{}"))
