"""Reviewing a ranking of patients, and the plots of its evaluation."""

import json
from copy import deepcopy
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from satwidget._files import PathName
from satwidget._progress import progress, tell
from satwidget.api import Review
from satwidget.errors import SatwidgetError
from satwidget.matching import Cohorts, PatientRanker, Patients
from satwidget.matching.evaluation import MEASURES
from satwidget.matching.matcher import BACKGROUND, Matcher, is_spark, traits_of
from satwidget.matching.patients import Concept
from satwidget.matching.profiles import profiles_of
from satwidget.review.intake.cards import enrolled_in
from satwidget.review.intake.creating import Cards
from satwidget.review.parts import records

if TYPE_CHECKING:
    from satwidget.widgets import Figure

MOST_CARDS = 500_000


@progress("Opening the review")
def review_patients(path: PathName, events: Any, model: Matcher, *, top: int = 50_000, **options: Any) -> Review:
    """Create or reopen a review of all patients but the enrolled, in the order of a fitted model.

    With a `PatientRanker`, the patients whom you confirm refine the order, unless you pass ``learn=False``.

    A review keeps the patients and the model that it was created with. If more patients have been enrolled since, it
    reopens as it was, with all its labels.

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
    if not Review.exists(path):
        return _open(path, events, model, top, options, is_new=True)
    with Review(path, reviewer=options.get("reviewer")) as stored:
        earlier = _before_enrolling(model, events, enrolled_in(stored.settings.patients))
    review = _open(path, events, earlier, top, options, is_new=False)
    if newcomers := set(model.enrolled_) - set(earlier.enrolled_):
        tell(_about_newcomers(review, newcomers))
    return review


def evaluation_plot(results: pd.DataFrame) -> "Figure":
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
    # Altair is slow to load.
    from satwidget.plots import evaluation_chart
    from satwidget.widgets import Figure

    return Figure(evaluation_chart(rows))


def _open(path: PathName, events: Any, model: Matcher, top: int, options: dict[str, Any], *, is_new: bool) -> Review:
    scores = model.score(events)
    scores = scores.toArrow().to_pandas().set_index("patient")["score"] if is_spark(scores) else scores
    # Rounded, so that running the cell on another machine gives the same notes.
    scores = scores.round(6).set_axis(scores.index.astype("string")).drop(model.enrolled_, errors="ignore").sort_index()
    # Ties at the edge of the top are in it, since the review breaks ties in its own way.
    best = scores.nlargest(top, keep="all").index[: 2 * top]
    patients = model.patients_of(events, [*best, *model.enrolled_], texts=True)
    # The sample lets the review fit the model again by itself.
    carded = patients.select(np.union1d(patients.rows_of(best), patients.sample(BACKGROUND)))
    models = _models_of(model)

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
    columns: dict[str, Any] = {
        "group": "patient",
        "patient": "patient",
        "kind": "kind",
        "date": "date",
        "markup": False,
    }
    defaults: dict[str, Any] = {
        "labels": {"Eligible": True, "Not eligible": False},
        "unit": "patients",
        "learn": can_learn,
    }
    profiles = {}
    if is_new:
        options = defaults | options
        profiles = dict(zip(carded.texts_of_ids, profiles_of(carded, model.points_of(carded)), strict=True))
    return Review(path, notes, cards=Cards(json.loads(json.dumps(stored)), profiles), **(columns | options))


def _models_of(model: Matcher) -> dict[str, Matcher]:
    """By the name of their cohort."""
    return model.models_ if isinstance(model, Cohorts) else {"": model}


def _before_enrolling(model: Matcher, events: Any, earlier: dict[str, list[str]]) -> Matcher:
    """The model fitted to the `earlier` enrolled, if it differs from that only by having more. Otherwise itself.

    The stop rests on a review's patients and their ranks, so those stay. With this model they can still be checked.
    """
    now = {name: one.enrolled_ for name, one in _models_of(model).items()}
    if now == earlier or now.keys() != earlier.keys():
        return model
    if not all(ids and set(ids) <= set(now[name]) for name, ids in earlier.items()):
        return model
    patients = model.patients_of(events, model.enrolled_)
    rows = {name: patients.rows_of(earlier[name]) for name in now}
    if any((own < 0).any() for own in rows.values()):
        return model
    copy = deepcopy(model)
    return copy.fit_cohorts(patients, rows) if isinstance(copy, Cohorts) else copy.fit_rows(patients, rows[""])


def _about_newcomers(review: Review, newcomers: set[str]) -> str:
    labels = review.to_frame()
    confirmed = set(labels.loc[labels["positive"].fillna(False), "patient"])
    said = [
        f"The model has {len(newcomers):,} more enrolled patient(s) than when {review.name} was created. "
        "The review keeps its labels, its patients and its scores."
    ]
    if unconfirmed := newcomers - confirmed:
        said.append(f"{len(unconfirmed):,} of them count as found only once you label them positive in it.")
    if review.settings.learn:
        said.append("Those who are labelled positive refine its order already.")
    else:
        said.append("To rank by the new model, start a review under another name.")
    return " ".join(said)


def _notes_of(patients: Patients) -> pd.DataFrame:
    notes = patients.notes.dropna(subset="text")
    owners = pd.Series(patients.texts_of_ids[notes["patient"]], notes.index)
    ids = owners + " note " + (notes.groupby("patient").cumcount() + 1).astype("string")
    return pd.DataFrame({"id": ids, "patient": owners, "kind": "Note", "date": notes["date"], "text": notes["text"]})


def _cohort(model: Matcher, patients: Patients) -> dict[str, Any]:
    """A target from another site has its traits, but no patients."""
    rows, traits, profiles = patients.rows_of(model.enrolled_), model.traits_, {}
    if len(rows) and (rows >= 0).all():
        enrolled, known = patients.select(rows), set(patients.concepts)
        traits = traits_of(enrolled, [concept for trait in traits if (concept := Concept(*trait[:3])) in known])
        profiles = dict(zip(model.enrolled_, profiles_of(enrolled), strict=True))
    without = model.points_without()
    traits = [trait._replace(points=round(without.get(Concept(*trait[:3]), 0.0), 4)) for trait in traits]
    return {"traits": traits, "enrolled": profiles}
