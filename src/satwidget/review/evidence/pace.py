"""How long reviewers take, going by the times of their labels."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from satwidget.review.log.events import Decision

#: A longer gap between two labels is a break, unless the reviewer usually takes over a tenth as long.
BREAK_SECONDS = 300
PACE_LABELS = (5, 200)


def gaps_between(labels: Sequence[Decision]) -> NDArray[np.float64]:
    """The seconds from each of one reviewer's labels to the next, with breaks left out."""
    gaps = np.array([(after.time - before.time).total_seconds() for before, after in pairwise(labels)]).clip(0)
    return np.asarray(gaps[gaps <= max(BREAK_SECONDS, 10 * np.median(gaps))] if len(gaps) else gaps)


def pace_of(labels: Sequence[Decision]) -> float | None:
    """The mean seconds between the latest labels. None until there are a few."""
    fewest, most = PACE_LABELS
    pace = float(gaps_between(labels[-most - 1 :]).mean()) if len(labels) > fewest else 0.0
    # The labels of one transaction all have the same time.
    return pace or None
