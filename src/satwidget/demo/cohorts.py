"""Synthetic cohorts, scored by a classifier that was fitted to a separate synthetic year."""

import datetime as dt
from functools import cache
from random import Random

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from satwidget._progress import progress
from satwidget.demo.charting import KINDS, write_note
from satwidget.demo.stories import LABELS, story

TRAINING_YEAR = 2000
TRAINING_ENCOUNTERS = 1500


@progress("Making synthetic notes")
def cohort(year: int = 2020, encounters: int = 6000, seed: str | None = None) -> pd.DataFrame:
    """Make a year of synthetic emergency notes about children, a few of whom had status epilepticus.

    Each encounter has one to three notes. They are scored by a classifier that was fitted to another synthetic year.

    Parameters
    ----------
    year : int, default 2020
        The year of the dates and in the ids.
    encounters : int, default 6000
        The number of encounters.
    seed : str, optional
        The same seed always gives the same notes. By default the year is the seed.

    Returns
    -------
    pandas.DataFrame
        A row for each note: `note_id`, `encounter_id`, `date`, `note_type`, `text`, `score`, and `truth`, which is
        the encounter's right label among `demo.LABELS`.

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = sw.demo.cohort(encounters=100)
    >>> notes[["note_id", "note_type", "truth"]].head(3)
                note_id         note_type          truth
    0  SYN-2020-00001-1  ED provider note     No seizure
    1  SYN-2020-00002-1      Consult note  Brief seizure
    2  SYN-2020-00002-2      Nursing note  Brief seizure
    """
    notes = _notes(year, encounters, seed)
    return notes.assign(score=_ranker().decision_function(notes["text"]).round(4))


def finished_review(year: int = 2013, encounters: int = 6000, read: int = 1500) -> pd.DataFrame:
    """Make the table of a synthetic review that was stopped part of the way, in the saturation paper's layout.

    Use it as a review's `reference`, or as a cohort of a `SaturationStudy`.

    Parameters
    ----------
    year : int, default 2013
        The year of the `cohort` that was reviewed.
    encounters : int, default 6000
        The number of encounters.
    read : int, default 1500
        How many of them, from the top, have their label.

    Returns
    -------
    pandas.DataFrame
        A row for each note, from the highest score down: the encounter (`ED_ENC_NUM`), the score (`Proc1SVM`) and the
        label (`Category`). `Category2` is "positives" or "negatives" for an encounter's top note, and "automatic" for
        its others. The last two columns are empty for unread encounters.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.demo.finished_review(encounters=100, read=30)["Category2"].value_counts().to_dict()
    {'automatic': 40, 'negatives': 29, 'positives': 1}
    """
    notes = cohort(year, encounters).sort_values("score", ascending=False, kind="stable", ignore_index=True)
    labelled = pd.factorize(notes["encounter_id"])[0] < read
    verdict = np.where(notes["truth"].map(LABELS), "positives", "negatives")
    source = pd.Series(np.where(notes["encounter_id"].duplicated(), "automatic", verdict))
    return pd.DataFrame(
        {
            "ED_ENC_NUM": notes["encounter_id"],
            "Proc1SVM": notes["score"],
            "Category": notes["truth"].where(labelled),
            "Category2": source.where(labelled),
        }
    )


def _notes(year: int, encounters: int, seed: str | None = None) -> pd.DataFrame:
    random = Random(seed or year)
    rows = []
    for number in range(1, encounters + 1):
        told = story(random)
        child = f"{random.randint(2, 17)}-year-old {random.choice(['girl', 'boy'])}"
        day = dt.date(year, 1, 1) + dt.timedelta(days=random.randrange(365))
        encounter = f"SYN-{year}-{number:05}"
        for at, kind in enumerate(random.sample(KINDS, random.randint(1, 3)), 1):
            rows.append((f"{encounter}-{at}", encounter, day, kind, write_note(told, kind, child, random), told.label))
    return pd.DataFrame(rows, columns=["note_id", "encounter_id", "date", "note_type", "text", "truth"])


@cache
def _ranker() -> Pipeline:
    notes = _notes(TRAINING_YEAR, TRAINING_ENCOUNTERS)
    classifier = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=3), RidgeClassifier(alpha=3))
    return classifier.fit(notes["text"], notes["truth"].map(LABELS))
