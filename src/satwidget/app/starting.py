"""Creating a review from what the form says."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from satwidget.app.reading import Reading
from satwidget.app.validating import ValidationDraft
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes import NoteFormat
from satwidget.review.intake.creating import Setup
from satwidget.review.intake.rankers import Ranker
from satwidget.review.opening import create_if_absent, setup_of
from satwidget.store import store_at
from satwidget.widgets.codebook_drafts import CodebookDraft, typed_percent

_TARGET = "Positives to find"


def validation_from(notes: Path, reading: Reading, codebook: CodebookDraft, validation: ValidationDraft) -> Setup:
    predictions, form = validation.predictions(notes, reading), NoteFormat(**reading.arguments())
    if form.score in validation.predicted:
        # The form may have guessed that. A prediction may be spelt in ways that a score may not.
        form = replace(form, score=False)
    return setup_of(predictions, form, Ranker(), None, codebook.arguments() | reading.settings())


def setup_from(notes: Path, reading: Reading, codebook: CodebookDraft, target: str, model: str) -> Setup:
    if not (share := typed_percent(target, _TARGET) / 100):
        raise SatwidgetError(f"“{_TARGET}” has to be above 0. Most studies take 80 or more.")
    arguments = codebook.arguments() | reading.settings() | {"target": share}
    return setup_of(notes, NoteFormat(**reading.arguments()), _ranker(model, notes.parent), None, arguments)


def _ranker(typed: str, study: Path) -> Ranker:
    """A folder may lie in that of the study. Windows puts quotation marks around a path that is copied."""
    model = typed.strip().strip('"')
    try:
        ranker = Ranker.of(None, (study / model if os.path.exists(study / model) else model) if model else None)
        ranker.check_model()
    except SatwidgetError as error:
        raise SatwidgetError(error.problem, Advice("model", "")) from None
    return ranker


def create(path: Path, setup: Setup, reviewer: str) -> bool:
    """Returns False if the review is there by now. `Review` would then go on to give it the form's settings."""
    with closing(store_at(path, "The review")) as store:
        return create_if_absent(store, setup, reviewer)
