"""A whole validation on a cohort whose truth is known, with the design that a review would have."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget._checks import as_confidence, as_labels, as_scores
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.validation.estimates import Tally, frame_of
from satwidget.validation.sizing import FIRST_LOOK, LOOK_EVERY, Goal, allocated_for, as_share
from satwidget.validation.strata import stratify


@progress("Simulating")
def simulate(
    flags: ArrayLike,
    labels: ArrayLike,
    *,
    scores: ArrayLike | None = None,
    size: int | None = None,
    width: Any = None,
    flagged_share: float | None = None,
    confidence: float = 0.95,
    seed: int = 0,
) -> pd.DataFrame:
    """Validate an algorithm on a cohort that is labelled in full, reading only the sample that `validate` would draw.

    Parameters
    ----------
    flags : array of 0 and 1
        Whether the algorithm flags each record.
    labels : array of 0 and 1
        Whether each is a case.
    scores : array of float, optional
        They split the unflagged records into bands.
    size, width, flagged_share
        As in `validate`.
    confidence : float, default 0.95
        That of the intervals.
    seed : int, default 0
        The same seed gives the same sample.

    Returns
    -------
    pandas.DataFrame
        As `Review.accuracy` gives it. ``attrs["read"]`` is the size of the sample.

    Examples
    --------
    >>> import satwidget as sw
    >>> flags, labels = [1] * 100 + [0] * 900, [1] * 80 + [0] * 900 + [1] * 20
    >>> sw.validation.simulate(flags, labels, size=1000).loc["sensitivity"].tolist()
    [0.8, 0.8, 0.8]
    """
    flagged, truth, hints = as_labels(flags), as_labels(labels), None if scores is None else as_scores(scores)
    if not len(truth) or len(flagged) != len(truth) or (hints is not None and len(hints) != len(truth)):
        raise SatwidgetError("Give a flag and a label for each record, and a score for each or for none.")
    goal, confidence = Goal.of(size, width), as_confidence(confidence)
    share = None if flagged_share is None else as_share(flagged_share, "flagged_share", "flagged_share")
    strata, stratum_of = stratify(flagged[:, None], hints)
    strata = allocated_for(strata, goal, share, confidence)
    turns = strata.turns(str(seed))
    outcomes = np.zeros(len(truth), dtype=np.int64)
    outcomes[np.argsort(turns, kind="stable")] = truth[
        np.lexsort((np.random.default_rng(seed).random(len(truth)), stratum_of))
    ]

    def tally(drawn: int) -> Tally:
        return Tally.of(strata, turns[:drawn], outcomes[:drawn], confidence, by_width=bool(goal.widths))

    most = goal.most(len(truth))
    looks = (drawn for drawn in range(FIRST_LOOK, most, LOOK_EVERY) if goal.looks_at(drawn))
    read = next((drawn for drawn in looks if goal.is_reached_by(tally(drawn))), most)
    frame = frame_of(tally(read).accuracy(0))
    frame.attrs["read"] = read
    return frame
