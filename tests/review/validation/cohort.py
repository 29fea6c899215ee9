"""A synthetic cohort with an algorithm's flags and scores, and its truth."""

import numpy as np
import pandas as pd

from tests.samples import SECRET


def flagged_notes(count=400):
    """Three notes in a row are a patient's. The id of a note ends in its row's number."""
    random = np.random.default_rng(0)
    truth = random.random(count) < 0.15
    risk = (1 / (1 + np.exp(2.5 - 4 * truth - 1.3 * random.normal(size=count)))).round(4)
    notes = {
        "id": [f"{SECRET}-{at}" for at in range(count)],
        "text": [f"{SECRET} text {at}" for at in range(count)],
        "mrn": [f"{SECRET}-P{at // 3}" for at in range(count)],
    }
    return pd.DataFrame({**notes, "flag": risk >= 0.5, "risk": risk, "truth": truth})


def read(study, notes, count=None):
    """Gives the true label to so many, or to all that are offered, and returns their ids."""
    truth, ids = notes.set_index("id").truth, []
    with study.transaction():
        while len(ids) != count and (note := study.next()):
            study.label(note.id, "Yes" if truth[note.id] else "No")
            ids.append(note.id)
    return ids
