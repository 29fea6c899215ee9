"""Reviewing a ranking of patients, and the plots of its evaluation."""

import json
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from satwidget._files import PathName
from satwidget.api import Review
from satwidget.errors import SatwidgetError
from satwidget.matching import Cohorts, PatientRanker, Patients
from satwidget.matching.cards import profiles_of
from satwidget.matching.evaluation import MEASURES
from satwidget.matching.matcher import BACKGROUND, Matcher, is_spark, traits_of
from satwidget.matching.patients import Concept
from satwidget.plots import evaluation_chart
from satwidget.review.intake.creating import Cards
from satwidget.review.parts import records
from satwidget.widgets import Figure

MOST_CARDS = 500_000


def review_patients(path: PathName, events: Any, model: Matcher, *, top: int = 50_000, **options: Any) -> Review:
    """Create or reopen a review of all patients but the enrolled, in the order of a fitted model.

    With a `PatientRanker`, the patients whom you confirm refine the order, unless you pass ``learn=False``.

    Parameters
    ----------
    path : str or path
        The review's own file, or a "postgresql://" address.
    events : path, DataFrame, Patients or Spark DataFrame
        The patients' events. See `matching.read_patients`.
    model : PatientRanker, TargetPatient or Cohorts
        A fitted model.
    top : int, default 50,000
        How many of the best patients get a card and their notes. All count in the denominator.
    **options
        Further arguments of `Review`.

    Returns
    -------
    Review
        Its labels are "Eligible" and "Not eligible", unless you name others.

    Examples
    --------
    >>> import satwidget as sw
    >>> events, eligible = sw.demo.hospital(300)
    >>> model = sw.matching.PatientRanker().fit(events, eligible[:3])
    >>> with sw.review_patients("trial.review", events, model, learn=False) as review:
    ...     review.label(review.next().id, "Eligible")
    ...     review.status().total
    297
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

    rows = pd.DataFrame({"id": scores.index, "patient": scores.index, "score": scores}, scores.index)
    rows["kind"] = records.Patients.kind_for(None)
    if isinstance(model, Cohorts):
        nearest = model.by_cohort(carded).idxmax(axis="columns").set_axis(carded.texts_of_ids)
        rows["kind"] = nearest.map(records.Patients.kind_for).reindex(rows.index).fillna(rows["kind"])
    notes = pd.concat([rows, _notes_of(patients.select(patients.rows_of(best)))], ignore_index=True)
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
    cards = Cards(json.loads(json.dumps(stored)), dict(zip(carded.texts_of_ids, profiles_of(carded), strict=True)))
    return Review(path, notes, cards=cards, **(defaults | columns | options))


def evaluation_plot(results: pd.DataFrame) -> Figure:
    """Plot an evaluation: for each measure and method, each trial as a dot and their mean as a bar.

    Parameters
    ----------
    results : pandas.DataFrame
        What `matching.evaluate` returns.

    Returns
    -------
    Figure
        A widget. Its `chart` is the Altair chart.

    Examples
    --------
    >>> import satwidget as sw
    >>> events, eligible = sw.demo.hospital(300)
    >>> figure = sw.evaluation_plot(sw.matching.evaluate(events, {"trial": eligible}))
    """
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
    return {"traits": traits, "enrolled": dict(zip(model.enrolled_, profiles_of(enrolled), strict=True))}
