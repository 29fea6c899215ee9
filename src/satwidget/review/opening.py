"""Opening a review: creating it if it is new, and otherwise checking and applying what was given."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, closing
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from satwidget._files import as_path
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes import NoteFormat, Source, is_table_path, read_table
from satwidget.review.intake.arguments import check_arguments, check_reviewer
from satwidget.review.intake.creating import Cards, Setup, create_review
from satwidget.review.intake.predictions import Predictions
from satwidget.review.intake.rankers import Ranker
from satwidget.review.log.log import Log
from satwidget.review.workspace import Workspace
from satwidget.store import Store, store_at

if TYPE_CHECKING:
    from satwidget.saturation import Cohort

_THE_PATH = "The first argument, the review's own file,"


def setup_of(
    notes: Source | Predictions | None,
    form: NoteFormat,
    ranker: Ranker,
    cards: Cards | None,
    settings: Mapping[str, Any],
) -> Setup:
    """`settings` are the arguments of `Review` that it stores, with None for those that were left out."""
    arguments, learn = dict(settings), settings.get("learn")
    if learn is None and settings.get("examples") is not None:
        arguments["learn"] = True
    if settings.get("reference") is not None:
        arguments["reference"] = read_cohort(settings["reference"])
    given = check_arguments(**arguments) | ranker.arguments(learn)
    if isinstance(notes, Predictions):
        goal = {"goal": notes.goal} if notes.goal else {}
        return Setup(notes.notes, notes.form(form), given | goal, ranker, {}, notes)
    if cards is None:
        return Setup(notes, form, given, ranker, {})
    if not isinstance(cards, Cards):
        raise SatwidgetError("cards= is for satwidget.review_patients to pass. Call that, or leave cards= out.")
    return Setup(notes, form, given | {"patients": cards.patients}, ranker, cards.profiles)


def open_workspace(path: object, setup: Setup, reviewer: str, lease_term: timedelta) -> Workspace:
    with ExitStack() as on_failure:
        store = on_failure.enter_context(closing(store_at(path, _THE_PATH)))
        is_new = create_if_absent(store, setup, reviewer)
        workspace = Workspace(Log(store), reviewer, setup.ranker, lease_term)
        on_failure.callback(workspace.close)
        if is_new:
            workspace.prepare()
        else:
            workspace.reopen_with(setup)
        on_failure.pop_all()
    return workspace


def exists(path: object) -> bool:
    with closing(store_at(path, _THE_PATH)) as store:
        return store.exists()


def read_cohort(source: Any) -> "Cohort":
    """The labelled records of a review, its file, a labelled table, or that table's files."""
    # scikit-learn is slow to load, and most reviews have no reference.
    from satwidget.saturation import Cohort

    if isinstance(source, str | os.PathLike):
        if not is_table_path(as_path(source, "A cohort")):
            as_it_is = Setup(None, NoteFormat(), {}, Ranker(), {})
            with closing(open_workspace(source, as_it_is, check_reviewer(None), timedelta())) as workspace:
                return Cohort.of(workspace)
        source = [source]
    if isinstance(source, list) or (isinstance(source, tuple) and all(np.ndim(part) == 0 for part in source)):
        source = read_table(source)
    return Cohort.of(source)


def create_if_absent(store: Store, setup: Setup, reviewer: str) -> bool:
    """Returns whether the review was created here."""
    is_there = store.exists()
    if store.path and (os.path.isdir(store.path) or (is_table_path(store.path) and not is_there)):
        raise SatwidgetError(
            f"The first argument names the review's own file, and {store.name} cannot be that.",
            Advice("notes", 'Write it like Review("study.review", notes="notes.csv").'),
        )
    if is_there:
        return False
    if setup.notes is None:
        raise SatwidgetError(
            f"There is no review {store.name}. Check the path.", Advice("notes", "Or pass notes= to create it.")
        )
    setup.ranker.check_model()
    try:
        create_review(store, setup.notes, setup, reviewer)
    except SatwidgetError:
        # A colleague who ran the same cell may have been quicker.
        if store.exists():
            return False
        raise
    return True
