"""What the ways of ranking patients have in common."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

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


class Matcher(ABC):
    """`events` is whatever `read_patients` takes or gives, or a Spark DataFrame. Events after `until` never count."""

    #: The score from which a patient is a candidate.
    threshold: float
    #: The most telling first.
    traits_: list[Trait]
    enrolled_: list[str]

    def __init__(self, *, until: str | dt.date | None = None) -> None:
        last_day(until)
        self.until = until

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'fitted' if hasattr(self, 'traits_') else ''})"

    def fit(self, events: Any, enrolled: Iterable[Any]) -> Self:
        """Learn from the ids of three or more `enrolled` patients. Those without any data are dropped."""
        ids = checked_enrolled(enrolled)
        patients = self.patients_of(events, ids)
        return self.fit_rows(patients, rows_with_data(patients, ids))

    def fit_rows(self, patients: Patients, rows: Indices) -> Self:
        background = patients.sample(BACKGROUND)
        chosen = np.union1d(background, rows)
        sample = patients.select(chosen[np.argsort(patients.texts_of_ids[chosen])])
        self.enrolled_ = sorted(patients.texts_of_ids[rows])
        self._fit(sample, sample.rows_of(self.enrolled_))
        return self

    def score(self, events: Any) -> Any:
        """A Series by patient, highest first, with the enrolled among them. Spark gets a DataFrame of its own."""
        self.check_fitted()
        if is_spark(events):
            from satwidget.matching.cluster import score_events

            return score_events(self, events)
        patients = self.patients_of(events)
        return pd.Series(self.scores_of(patients), patients.ids, name="score").sort_values(
            ascending=False, kind="stable"
        )

    def explain(self, events: Any, patient: Any) -> pd.DataFrame:
        """Why a patient ranks as they do: a row for each concept that matters, with the `points` that it gives."""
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
        if not hasattr(self, "traits_"):
            raise SatwidgetError("This model is not fitted. Call fit(events, enrolled) first.")

    def patients_of(
        self, events: Any, ids: Iterable[str] = (), *, background: bool = True, texts: bool = False
    ) -> Patients:
        """Of a Spark DataFrame, only those with these `ids` and a `background` sample are fetched."""
        if is_spark(events):
            from satwidget.matching.cluster import fetch

            events = fetch(events, list(ids), BACKGROUND if background else 0)
        if not isinstance(events, Patients):
            return read_patients(events, until=self.until, texts=texts)
        if (day := last_day(self.until)) is not None and (events.until is None or events.until > day):
            raise SatwidgetError(
                "These patients were read past this model's cut-off. Pass until= to read_patients too."
            )
        return events

    @abstractmethod
    def scores_of(self, patients: Patients) -> Numbers:
        """In the order of `patients.ids`."""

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
