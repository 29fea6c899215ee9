"""In a review of patients, the learner: those who are confirmed join the enrolled, and the ranking is fitted anew."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satwidget.matching import Cohorts
from satwidget.matching.cards import CARD, patients_on
from satwidget.ranking.learner import Ranking
from satwidget.store import Transaction


class PatientLearner:
    """Its rows are the notes in scope. The top patients trade places among themselves, and all others stay."""

    def __init__(self, transaction: Transaction, cards: Mapping[str, Any]) -> None:
        notes = transaction.notes_frame().dropna(subset="record").reset_index()
        carded = notes[notes["top"] & (notes["checksum"] != 0)]
        texts = [
            text
            for text, is_card in zip(transaction.texts_in_scope(), notes.index.isin(carded.index), strict=True)
            if is_card
        ]
        enrolled = {id: text for cohort in cards["cohorts"].values() for id, text in cohort["enrolled"].items()}
        self._patients = patients_on([*carded["id"], *enrolled], [*texts, *enrolled.values()])
        self._enrolled = {name: self._patients.rows_of(one["enrolled"]) for name, one in cards["cohorts"].items()}
        # Any note of a patient may have been the one that was labelled.
        own = notes["record"].map(carded.set_index("record")["kind"]).fillna(CARD)
        self._cohort = own.str.removeprefix(CARD).str.removeprefix(": ").to_numpy(object)
        self._patient = self._patients.rows_of(notes["group"])
        self._scores = np.nan_to_num(notes["score"].to_numpy(np.float32), nan=-1e30)
        self._top = carded.index[carded["record"] < cards["top"]].to_numpy()
        self._last: tuple[bytes, Ranking] = b"", Ranking(self._scores, None, None)

    def rank(self, rows: NDArray[np.intp], labels: NDArray[np.bool_]) -> Ranking:
        confirmed = np.sort(rows[labels & (self._patient[rows] >= 0)])
        if confirmed.tobytes() != self._last[0]:
            cohorts = {
                name: np.union1d(enrolled, self._patient[confirmed[self._cohort[confirmed] == name]])
                for name, enrolled in self._enrolled.items()
            }
            refined = Cohorts().fit_cohorts(self._patients, cohorts).scores_of(self._patients)
            scores = self._scores.copy()
            scores[self._top[np.argsort(refined[self._patient[self._top]], kind="stable")]] = np.sort(scores[self._top])
            self._last = confirmed.tobytes(), Ranking(scores, None, "PatientRanker")
        return self._last[1]
