"""The labelled records of a validation's sample, each with its flags."""

import numpy as np
import pandas as pd

from satwidget.review.evidence.sample import Progress
from satwidget.validation.estimates import POSITIVE


def sample_frame(progress: Progress) -> pd.DataFrame:
    """A row for each algorithm and record that nobody is still to label blind. `note` is where its label was given."""
    accuracy, shown = progress.accuracy, progress.with_flags_open
    records, is_positive = accuracy.records[shown], accuracy.outcomes[shown] == POSITIVE
    strata = accuracy.design.stratum_of[records]
    decisions = [progress.snapshot.verdicts[record].standing for record in records.tolist()]
    columns = {
        "note": np.array([decision.note for decision in decisions], dtype=np.int64),
        "label": pd.array([decision.label for decision in decisions], dtype="string"),
        "positive": is_positive,
        "comment": pd.array([decision.comment for decision in decisions], dtype="string"),
        "stratum": pd.array(np.array(accuracy.stratum_names)[strata], dtype="string"),
        "weight": accuracy.strata.sizes[strata] / np.bincount(strata)[strata],
    }
    frames = []
    for name, flagged in zip(accuracy.design.names, accuracy.strata.flags[strata].T, strict=True):
        kinds = np.char.add(
            np.where(flagged == is_positive, "true ", "false "), np.where(flagged, "positive", "negative")
        )
        frames.append(pd.DataFrame(columns).assign(algorithm=name, flagged=flagged, result=kinds))
    frame = pd.concat(frames, ignore_index=True).astype({"algorithm": "string", "result": "string"})
    return frame[["note", "algorithm", "result", "flagged", "positive", "label", "comment", "stratum", "weight"]]
