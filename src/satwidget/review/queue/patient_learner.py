"""In a review of patients, the learner: those who are confirmed join the enrolled, and the ranking is fitted anew."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.matching import Cohorts
from satwidget.matching.profiles import patients_with
from satwidget.ranking.learner import Ranking
from satwidget.review.log.paging import PagedNotes
from satwidget.review.parts.records import NO_PROFILE, Patients


class PatientLearner:
    """Its rows are the `notes` in scope. The top patients trade places among themselves, and all others stay."""

    def __init__(self, kind: Patients, notes: pd.DataFrame, paged: PagedNotes) -> None:
        notes = notes.reset_index()
        tops = notes[notes["top"]]
        tops = tops.assign(profile=np.array(list(paged.profiles(tops["position"].tolist())), dtype=object))
        carded = tops[tops["profile"].notna() & (tops["profile"] != NO_PROFILE)]
        enrolled = {id: profile for cohort in kind.cohorts.values() for id, profile in cohort["enrolled"].items()}
        enrolled = {id: profile for id, profile in enrolled.items() if profile != NO_PROFILE}
        self._patients = patients_with([*carded["id"], *enrolled], [*carded["profile"], *enrolled.values()])
        self._enrolled = {
            name: self._patients.rows_of([id for id in cohort["enrolled"] if id in enrolled])
            for name, cohort in kind.cohorts.items()
        }
        # Any note of a patient may have been the one that was labelled.
        cohorts = carded.set_index("record")["kind"].map(kind.cohort_in)
        self._cohort = notes["record"].map(cohorts).fillna("").to_numpy(object)
        self._patient = self._patients.rows_of(notes["group"])
        self._scores = np.nan_to_num(notes["score"].to_numpy(np.float32), nan=-1e30)
        self._top = carded.index[carded["record"] < kind.top].to_numpy()
        self._last: tuple[bytes, Ranking] = b"", Ranking(self._scores, None, None)

    def rank(self, rows: NDArray[np.intp], labels: NDArray[np.bool_], unread: NDArray[np.bool_]) -> Ranking:
        confirmed = np.sort(rows[labels & (self._patient[rows] >= 0)])
        if confirmed.tobytes() != self._last[0]:
            cohorts = {
                name: np.union1d(enrolled, self._patient[confirmed[self._cohort[confirmed] == name]])
                for name, enrolled in self._enrolled.items()
            }
            # All of a cohort's enrolled may have been withdrawn.
            if not (cohorts := {name: members for name, members in cohorts.items() if len(members)}):
                return Ranking(self._scores, None, None)
            refined = Cohorts().fit_cohorts(self._patients, cohorts).scores_of(self._patients)
            scores = self._scores.copy()
            scores[self._top[np.argsort(refined[self._patient[self._top]], kind="stable")]] = np.sort(scores[self._top])
            self._last = confirmed.tobytes(), Ranking(scores, None, "PatientRanker")
        return self._last[1]
