"""Several cohorts of one trial, such as its arms, whose patients need not resemble each other."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd

from satwidget.errors import SatwidgetError
from satwidget.matching.matcher import Matcher, checked_enrolled, rows_with_data
from satwidget.matching.patients import Indices, Numbers, Patients
from satwidget.matching.ranker import PatientRanker


class Cohorts(Matcher):
    """Fits a copy of `model` to each cohort. A patient's score is that for the cohort which suits them best."""

    def __init__(self, model: Matcher | None = None) -> None:
        self._model = PatientRanker() if model is None else model
        super().__init__(until=self._model.until)

    def fit(self, events: Any, enrolled: Mapping[str, Iterable[Any]]) -> Self:  # type: ignore[override]
        """`enrolled` maps the name of each cohort to its patients' ids."""
        if not isinstance(enrolled, Mapping) or not enrolled:
            raise SatwidgetError(
                'enrolled must map each cohort to its ids, such as {"adults": [...], "children": [...]}.'
            )
        ids = {str(name): checked_enrolled(own) for name, own in enrolled.items()}
        patients = self.patients_of(events, [id for own in ids.values() for id in own])
        return self.fit_cohorts(patients, {name: rows_with_data(patients, own) for name, own in ids.items()})

    def fit_cohorts(self, patients: Patients, rows: Mapping[str, Indices]) -> Self:
        self.models_ = {name: deepcopy(self._model).fit_rows(patients, own) for name, own in rows.items()}
        self.enrolled_ = sorted({id for model in self.models_.values() for id in model.enrolled_})
        self.traits_ = [trait for model in self.models_.values() for trait in model.traits_]
        self.threshold = max(model.threshold for model in self.models_.values())
        return self

    def by_cohort(self, events: Any) -> pd.DataFrame:
        """A row for each patient, and a column of scores for each cohort. `idxmax(axis=1)` gives the best."""
        self.check_fitted()
        patients = self.patients_of(events)
        return pd.DataFrame({name: model.scores_of(patients) for name, model in self.models_.items()}, patients.ids)

    def scores_of(self, patients: Patients) -> Numbers:
        return np.asarray(np.max([model.scores_of(patients) for model in self.models_.values()], axis=0))

    def _fit(self, sample: Patients, enrolled: Indices) -> None:
        self.fit_cohorts(sample, {"all": enrolled})

    def _explain(self, patient: Patients) -> list[tuple[str, str, float, float, float]]:
        return max(self.models_.values(), key=lambda model: model.scores_of(patient)[0])._explain(patient)
