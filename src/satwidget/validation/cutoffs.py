"""The other cut-offs at which a score is judged, beside the one that the sample was drawn for."""

import numpy as np

from satwidget.validation.strata import Numbers

STEPS = 24
#: They flag from this many times fewer records than the chosen one, to this many times more.
_REACH = 10


def cutoffs_around(scores: Numbers, chosen: float) -> Numbers:
    """In ascending order, with `chosen` among them. Each flags other records, and none flags all or none."""
    ranked = np.sort(scores)
    flagged = len(ranked) - int(np.searchsorted(ranked, chosen))
    candidates = np.unique(ranked)
    if len(candidates) > STEPS:
        counts = np.geomspace(max(flagged / _REACH, 1), min(flagged * _REACH, 0.9 * len(ranked)), STEPS)
        candidates = ranked[-counts.round().astype(np.int64)]
        # Round numbers are easier to quote, as long as they still tell the steps apart.
        for digits in range(2, 9):
            short = np.array([float(f"{value:.{digits}g}") for value in candidates])
            if len(np.unique(np.searchsorted(ranked, short))) >= 0.8 * len(np.unique(candidates)):
                candidates = short
                break
    candidates = np.append(chosen, candidates)
    below, firsts = np.unique(np.searchsorted(ranked, candidates), return_index=True)
    return np.asarray(candidates[firsts[(below > 0) & (below < len(ranked))]], dtype=np.float64)
