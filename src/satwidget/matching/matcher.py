"""What the ways of ranking patients have in common."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.matching.layouts import LAB
from satwidget.matching.patients import Concept, Indices, Numbers, Patients
from satwidget.matching.reading import last_day, read_patients
from satwidget.tables.cells import id_texts

FEWEST_ENROLLED = 3
MOST_ENROLLED = 20_000
#: What is usual in the hospital is learnt from this many of its patients.
BACKGROUND = 20_000


class Trait(NamedTuple):
    """Something that marks the enrolled patients."""

    kind: str
    code: str
    unit: str
    name: str
    #: Of the enrolled, those who have it. For a test also their mean, and their lowest and highest if known.
    share: float | None
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    #: In a review, what it gives to the score of a patient who lacks it. On a card, what it gives to that patient.
    points: float | None = None


class Matcher(ABC):
    """The base of the models that rank patients by their likeness to a few enrolled ones."""

    #: The score from which a patient is a candidate.
    threshold: float
    #: The most distinctive first.
    traits_: list[Trait]
    enrolled_: list[str]

    def __init__(self, *, until: str | dt.date | None = None) -> None:
        last_day(until)
        self.until = until

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'fitted' if hasattr(self, 'traits_') else ''})"

    @progress("Fitting the model")
    def fit(self, events: Any, enrolled: Iterable[Any]) -> Self:
        """Learn what sets the enrolled patients apart from the rest of the hospital.

        Parameters
        ----------
        events : Patients, a source for `read_patients`, or a Spark DataFrame
            The events of the enrolled and of the hospital's other patients. What is usual is learnt from a sample of
            20,000 patients.
        enrolled : list
            The ids of 3 to 20,000 enrolled patients. Those without events are dropped, and it is an error if that
            leaves under two, or under a quarter of them.

        Returns
        -------
        Self
            This model, fitted.
        """
        ids = checked_enrolled(enrolled)
        patients = self.patients_of(events, ids)
        return self.fit_rows(patients, rows_with_data(patients, ids))

    def fit_rows(self, patients: Patients, rows: Indices) -> Self:
        """Do the work of `fit`, on patients who are read already.

        Parameters
        ----------
        patients : Patients
            The hospital's patients, with the enrolled among them.
        rows : ndarray of int
            The positions of the enrolled in `patients.ids`.

        Returns
        -------
        Self
            This model, fitted.
        """
        background = patients.sample(BACKGROUND)
        chosen = np.union1d(background, rows)
        sample = patients.select(chosen[np.argsort(patients.texts_of_ids[chosen])])
        self.enrolled_ = sorted(patients.texts_of_ids[rows])
        self._fit(sample, sample.rows_of(self.enrolled_))
        return self

    @progress("Scoring patients")
    def score(self, events: Any) -> Any:
        """Score patients by their likeness to the enrolled.

        Parameters
        ----------
        events : Patients, a source for `read_patients`, or a Spark DataFrame
            The patients' events.

        Returns
        -------
        pandas.Series or pyspark.sql.DataFrame
            The scores by patient, highest first, with the enrolled among them. For Spark events, an unsorted Spark
            DataFrame of `patient` (as text) and `score`.
        """
        self.check_fitted()
        if is_spark(events):
            from satwidget.matching.cluster import score_events

            return score_events(self, events)
        patients = self.patients_of(events)
        return pd.Series(self.scores_of(patients), patients.ids, name="score").sort_values(
            ascending=False, kind="stable"
        )

    def explain(self, events: Any, patient: Any) -> pd.DataFrame:
        """Show which concepts give a patient their score.

        Parameters
        ----------
        events : Patients, a source for `read_patients`, or a Spark DataFrame
            Events that include all of this patient's.
        patient : str or int
            The patient's id.

        Returns
        -------
        pandas.DataFrame
            A row for each concept that matters, with the most points first: its `kind`, the `concept`, the value of
            this `patient`, the `usual` value, and the `points` that it gives.

            For a `PatientRanker`, `usual` is the hospital's share or median, and points are counted from its average
            patient. For a `TargetPatient`, `usual` is the target's value, and the points add up to the score.
        """
        self.check_fitted()
        ids = id_texts([patient], "patient")
        patients = self.patients_of(events, ids, background=False)
        if not ids or (row := patients.rows_of(ids))[0] < 0:
            raise SatwidgetError("That patient has no events here. Check the id.")
        rows = pd.DataFrame(
            self._explain(patients.select(row)), columns=["kind", "concept", "patient", "usual", "points"]
        )
        return rows.sort_values("points", ascending=False, ignore_index=True)

    def check_fitted(self) -> None:
        """Raise a `SatwidgetError` unless the model is fitted."""
        if not hasattr(self, "traits_"):
            raise SatwidgetError("This model is not fitted. Call fit(events, enrolled) first.")

    def patients_of(
        self, events: Any, ids: Iterable[str] = (), *, background: bool = True, texts: bool = False
    ) -> Patients:
        """Read events up to this model's cut-off, unless they are read already.

        Parameters
        ----------
        events : Patients, a source for `read_patients`, or a Spark DataFrame
            The patients' events.
        ids : list of str, default ()
            The patients to fetch from a Spark DataFrame. Any other source is read whole.
        background : bool, default True
            Whether to fetch a sample of 20,000 patients from a Spark DataFrame too.
        texts : bool, default False
            Whether to keep the notes' text and the results' dates, which only a review shows.

        Returns
        -------
        Patients
            The events, ready for `fit_rows` and `scores_of`.
        """
        if is_spark(events):
            from satwidget.matching.cluster import fetch

            events = fetch(events, list(ids), BACKGROUND if background else 0)
        if not isinstance(events, Patients):
            return read_patients(events, until=self.until, texts=texts, result_dates=texts)
        if (day := last_day(self.until)) is not None and (events.until is None or events.until > day):
            raise SatwidgetError(
                "These patients were read past this model's cut-off. Pass until= to read_patients too."
            )
        return events

    @abstractmethod
    def scores_of(self, patients: Patients) -> Numbers:
        """Score patients who are read already.

        Parameters
        ----------
        patients : Patients
            The patients to score.

        Returns
        -------
        ndarray of float
            The scores, in the order of `patients.ids`.
        """

    @abstractmethod
    def points_of(self, patients: Patients) -> Numbers:
        """Give the points of `explain` for many patients at once, concept by concept.

        Parameters
        ----------
        patients : Patients
            The patients, read already.

        Returns
        -------
        ndarray of float
            For each patient and each concept that they have, in the order of `patients.cells()`, what it gives to
            their score. That is NaN where the model cannot say.
        """

    def points_without(self) -> Mapping[Concept, float]:
        """Give the points of `explain` for lacking a concept.

        Returns
        -------
        dict
            By concept. One that is left out gives none.
        """
        return {}

    @abstractmethod
    def _fit(self, sample: Patients, enrolled: Indices) -> None: ...

    @abstractmethod
    def _explain(self, patient: Patients) -> list[tuple[str, str, float, float, float]]: ...


def is_spark(table: object) -> bool:
    return type(table).__module__.startswith("pyspark.")


def checked_enrolled(enrolled: object) -> list[str]:
    ids = id_texts(enrolled, "enrolled")
    if not FEWEST_ENROLLED <= len(ids) <= MOST_ENROLLED:
        raise SatwidgetError(f"enrolled takes the ids of {FEWEST_ENROLLED} to {MOST_ENROLLED:,} patients.")
    return ids


def rows_with_data(patients: Patients, ids: list[str]) -> Indices:
    rows = patients.rows_of(ids)
    rows = rows[rows >= 0]
    rows = rows[np.unique(patients.select(rows).cells().patient)]
    if len(rows) < max(2, len(ids) / 4):
        raise SatwidgetError(
            f"Only {len(rows):,} of the {len(ids):,} enrolled patients have any events. Check their ids for lost "
            "leading zeros, and the cut-off."
        )
    return np.asarray(rows)


def traits_of(enrolled: Patients, concepts: Iterable[Concept]) -> list[Trait]:
    cells, numbers, traits = enrolled.cells(), {concept: at for at, concept in enumerate(enrolled.concepts)}, []
    for concept in concepts:
        own = cells.column == numbers[concept]
        results = cells.mean[own & (cells.numeric > 0)] if concept.kind == LAB else np.zeros(0)
        spread = (float(results.mean()), float(results.min()), float(results.max())) if len(results) else ()
        traits.append(Trait(*concept, enrolled.names[numbers[concept]][0], float(own.sum() / len(enrolled)), *spread))
    return traits
