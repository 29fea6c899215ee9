"""Synthetic cohorts, scored by a classifier that was fitted to a separate synthetic year."""

import datetime as dt
from functools import cache
from random import Random

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from satwidget.demo.charting import KINDS, write_note
from satwidget.demo.stories import LABELS, story

TRAINING_YEAR = 2000
TRAINING_ENCOUNTERS = 1500


def cohort(year: int = 2020, encounters: int = 6000, seed: str | None = None) -> pd.DataFrame:
    """A year of scored synthetic notes, the same for each `seed`. `truth` is the encounter's right label."""
    notes = _notes(year, encounters, seed)
    return notes.assign(score=_ranker().decision_function(notes["text"]).round(4))


def finished_review(year: int = 2013, encounters: int = 6000, read: int = 1500) -> pd.DataFrame:
    """That year in the layout of the saturation paper's tables, with its top `read` encounters labelled."""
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
