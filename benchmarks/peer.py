"""Where buscarpy's hypergeometric test first gives p < 0.05, when it is asked after every label.

Calling it a million times would take days. So the place is searched for with the same test, worked out only for
the windows that can decide it, and `verify` has buscarpy itself confirm the result.
"""

from bisect import bisect_left
from itertools import pairwise

import numpy as np
from buscarpy import calculate_h0
from scipy.special import gammaln

LEVEL = 0.05


def buscar_stop(labels, target):
    total, places = len(labels), np.flatnonzero(labels)
    for found, (start, following) in enumerate(pairwise([0, *(places + 1), total + 1])):

        def fires(read, found=found):
            return _fires(places[:found], read, total, target)

        if fires(following - 1):
            return int(start + bisect_left(range(start, following - 1), True, key=fires))
    return total


def verify(labels, target, stop):
    """buscarpy gives no number once so few records are left that the target cannot be missed."""
    before, at = (calculate_h0(labels[:read].astype(int), len(labels), target) for read in (stop - 1, stop))
    # A p of exactly 0.05 may round either way.
    assert before >= LEVEL - 1e-9
    assert not at >= LEVEL + 1e-9


def _fires(places, read, total, target):
    found = len(places)
    missed = np.floor(found / target + 1) - found
    if missed > total - read:
        return True
    # Of the windows with equally many positives, the longest has the smallest p.
    starts, seen = np.append(0, places + 1), found - np.arange(found + 1)
    pool, positives, size = total - starts, missed + seen, read - starts

    def chance(count, at):
        ways = _log_choose(positives[at], count) + _log_choose(pool[at] - positives[at], size[at] - count)
        return np.exp(ways - _log_choose(pool[at], size[at]))

    hopeful = np.flatnonzero((seen * pool < size * positives) & (chance(seen, slice(None)) < LEVEL))[:, None]
    counts = np.arange(found + 1)
    return bool(
        (chance(np.minimum(counts, seen[hopeful]), hopeful).sum(axis=1, where=counts <= seen[hopeful]) < LEVEL).any()
    )


def _log_choose(count, chosen):
    return gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1)
