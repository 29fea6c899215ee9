"""Copying a review between a file and a database, in either direction."""

from collections.abc import Callable

import numpy as np
from sqlalchemy import select

from satwidget.store import schema
from satwidget.store.queries import Transaction

_ROWS_AT_ONCE = 1000


def copy_review(source: Transaction, copy: Transaction, advance: Callable[[float], object]) -> None:
    notes = source.notes_frame()
    for start in range(0, len(notes), _ROWS_AT_ONCE):
        positions = notes.index[start : start + _ROWS_AT_ONCE].to_numpy(np.int64)
        texts = source.texts_at(positions.tolist())
        copy.add_texts(positions, [None if text is None else text.encode() for text in texts])
        advance(start / len(notes))
    copy.add_notes(notes)
    copy.put_settings(source.settings())
    log = select(schema.events).order_by(schema.events.c.number).execution_options(yield_per=_ROWS_AT_ONCE)
    for rows in source.connection.execute(log).mappings().partitions():
        copy.connection.execute(schema.events.insert(), list(map(dict, rows)))
