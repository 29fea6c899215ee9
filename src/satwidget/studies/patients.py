"""Reviewing a ranking of patients, and the plots of its evaluation."""

import json
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from satwidget._files import PathName
from satwidget.errors import SatwidgetError
from satwidget.matching import Cohorts, PatientRanker, Patients
from satwidget.matching.cards import CARD, card_texts
from satwidget.matching.evaluation import MEASURES
from satwidget.matching.matcher import BACKGROUND, Matcher, is_spark, traits_of
from satwidget.matching.patients import Concept
from satwidget.plots import evaluation_chart
from satwidget.review import Review
from satwidget.widgets import Figure

MOST_CARDS = 500_000


def review_patients(path: PathName, events: Any, model: Matcher, *, top: int = 50_000, **options: Any) -> Review:
    """A `Review` of all patients but the enrolled, in the order of a fitted `model`. `options` are those of `Review`.

    The `top` patients get a card and their notes. All count in the denominator. With a `PatientRanker`, confirmed
    patients refine the order, unless you pass learn=False.
    """
    if not isinstance(model, Matcher) or not isinstance(top, Integral) or not 0 < top <= MOST_CARDS:
        raise SatwidgetError(f"Give a fitted model from sw.matching, and a top of 1 to {MOST_CARDS:,} patients.")
    events = events if is_spark(events) else model.patients_of(events, texts=True)
    scores = model.score(events)
    scores = scores.toArrow().to_pandas().set_index("patient")["score"] if is_spark(scores) else scores
    # Rounded, so that running the cell on another machine gives the same notes.
    scores = scores.round(6).set_axis(scores.index.astype("string")).drop(model.enrolled_, errors="ignore").sort_index()
    # Ties at the edge of the top are in it, since the review breaks ties in its own way.
    best = scores.nlargest(top, keep="all").index[: 2 * top]
    patients = model.patients_of(events, [*best, *model.enrolled_], texts=True)
    # The sample lets the review fit the model again by itself.
    carded = patients.select(np.union1d(patients.rows_of(best), patients.sample(BACKGROUND)))
    models = model.models_ if isinstance(model, Cohorts) else {"": model}

    cards = pd.DataFrame({"text": card_texts(carded), "kind": CARD}, carded.texts_of_ids)
    if isinstance(model, Cohorts):
        cards["kind"] = f"{CARD}: " + model.by_cohort(carded).idxmax(axis="columns").to_numpy(object)
    cards = (
        cards.reindex(scores.index).assign(score=scores, id=scores.index, patient=scores.index).fillna({"kind": CARD})
    )
    notes = pd.concat([cards, _notes_of(patients.select(patients.rows_of(best)))], ignore_index=True)
    cohorts = {name: _cohort(one, patients) for name, one in models.items()}
    can_learn = all(isinstance(one, PatientRanker) and cohorts[name]["enrolled"] for name, one in models.items())
    if options.get("learn") and not can_learn:
        raise SatwidgetError("Only a PatientRanker whose enrolled patients are among these events can learn.")
    stored = {"model": type(next(iter(models.values()))).__name__, "top": len(best), "cohorts": cohorts}
    stored["enrolled"] = sum(len(one.enrolled_) or getattr(one, "participants_", 0) for one in models.values())
    columns = {"group": "patient", "patient": "patient", "kind": "kind", "date": "date", "markup": False}
    defaults = {"labels": {"Eligible": True, "Not eligible": False}, "unit": "patients", "learn": can_learn}
    if Review.exists(path):
        defaults = {}
    return Review(path, notes, cards=json.loads(json.dumps(stored)), **(defaults | columns | options))


def evaluation_plot(results: pd.DataFrame) -> Figure:
    """What `matching.evaluate` gives: for each measure and method, each trial as a dot and their mean as a bar."""
    if not isinstance(results, pd.DataFrame) or list(results.index.names) != ["method", "trial"]:
        raise SatwidgetError("Give the table that sw.matching.evaluate returns.")
    rows = results[MEASURES].reset_index().astype({"trial": str}).melt(["method", "trial"], var_name="measure")
    return Figure(evaluation_chart(rows))


def _notes_of(patients: Patients) -> pd.DataFrame:
    notes = patients.notes.dropna(subset="text")
    owners = pd.Series(patients.texts_of_ids[notes["patient"]], notes.index)
    ids = owners + " note " + (notes.groupby("patient").cumcount() + 1).astype("string")
    return pd.DataFrame({"id": ids, "patient": owners, "kind": "Note", "date": notes["date"], "text": notes["text"]})


def _cohort(model: Matcher, patients: Patients) -> dict[str, Any]:
    """A target from another site has its traits, but no patients."""
    rows = patients.rows_of(model.enrolled_)
    if not len(rows) or (rows < 0).any():
        return {"traits": model.traits_, "enrolled": {}}
    enrolled, known = patients.select(rows), set(patients.concepts)
    traits = traits_of(enrolled, [concept for trait in model.traits_ if (concept := Concept(*trait[:3])) in known])
    return {"traits": traits, "enrolled": dict(zip(model.enrolled_, card_texts(enrolled), strict=True))}
