"""Copying a review to a new file or database."""

import numpy as np

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.review.log.log import Log
from satwidget.review.log.paging import PagedNotes
from satwidget.store import Store
from satwidget.store.answers import answers_of, put_answers


def copy_review(log: Log, destination: Store) -> None:
    """The copy has the log as it stood at the start. Colleagues may go on labelling while the notes are copied."""
    if destination.exists():
        raise SatwidgetError(f"{destination.name} is there already. Copy to another name.")
    with log.transaction() as transaction:
        transaction.check_undamaged()
        settings, rows = transaction.settings, transaction.tables.events_from(0)
        answers = {reading: answers_of(transaction.tables, reading) for reading in transaction.state.readings}
    paged = PagedNotes(log)
    notes = paged.frame(with_withdrawn=True)
    kept = [paged.kept_texts(number) for number in range(len(settings.kept))]
    with log.transaction() as transaction:
        transaction.check_no_notes_added(settings)
    with progress("Copying") as advance, destination.create() as copy:
        for page, texts, profiles in paged.as_stored(notes.index.tolist()):
            copy.add_texts(np.array(page), [None if text is None else text.encode() for text in texts])
            copy.add_profiles({at: profile for at, profile in zip(page, profiles, strict=False) if profile})
            copy.add_markups({at: markup for at, markup in zip(page, paged.markups(page), strict=True) if markup})
            advance(page[0] / (notes.index[-1] + 1))
        copy.add_notes(notes)
        for number, values in enumerate(kept):
            copy.add_kept(number, values)
        for reading, given in answers.items():
            put_answers(copy, reading, given)
        copy.put_settings(settings.stored())
        copy.append(rows)
        with log.transaction() as transaction:
            transaction.check_none_withdrawn(settings)
