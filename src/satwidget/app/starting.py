"""Creating a review from what the form says."""

from contextlib import closing
from pathlib import Path

from satwidget.app.reading import Reading
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat
from satwidget.review.intake.creating import Setup
from satwidget.review.intake.rankers import Ranker
from satwidget.review.opening import create_if_absent, setup_of
from satwidget.store import store_at
from satwidget.widgets.codebook_drafts import CodebookDraft, typed_percent

_TARGET, _MODEL = "Positives to find", "Pretrained model"


def setup_from(notes: Path, reading: Reading, codebook: CodebookDraft, target: str, model: str) -> Setup:
    if not (share := typed_percent(target, _TARGET) / 100):
        raise SatwidgetError(f"“{_TARGET}” has to be above 0. Most studies take 80 or more.")
    arguments = codebook.arguments() | reading.settings() | {"target": share}
    return setup_of(notes, NoteFormat(**reading.arguments()), _ranker(model), None, arguments)


def _ranker(model: str) -> Ranker:
    """Windows puts quotation marks around a path that is copied."""
    if not (model := model.strip().strip('"')):
        return Ranker()
    # These libraries are slow to load, and most reviews have no model.
    from satwidget.ranking.encoder import check_at_hand, check_embeddings

    try:
        model = check_embeddings(model)
        check_at_hand(model)
    except SatwidgetError as error:
        raise SatwidgetError(f"“{_MODEL}” cannot be used. {error}") from None
    return Ranker(embeddings=model)


def create(path: Path, setup: Setup, reviewer: str) -> bool:
    """Returns False if the review is there by now. `Review` would then go on to give it the form's settings."""
    with closing(store_at(path, "The review")) as store:
        return create_if_absent(store, setup, reviewer)
