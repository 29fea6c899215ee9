"""A random audit: which turns are drawn at random, which records they get, and what their labels say."""

from collections.abc import Container
from dataclasses import dataclass
from hashlib import sha256
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, pdtrc

#: The audit contradicts a ceiling under which so many positives would be drawn with less than this probability.
TOO_MANY = 0.05
#: And it contradicts the ranking if it outdoes that by a margin with less than this probability.
OUTDONE = 0.01


@dataclass(frozen=True)
class Audit:
    """A review's random audit. The default is none."""

    seed: str = ""
    #: Each share that it was set to, after the turn from which that share holds.
    shares: tuple[tuple[int, float], ...] = ()

    @property
    def share(self) -> float:
        """The share that it was last set to."""
        return self.shares[-1][1] if self.shares else 0.0

    def draws(self, turn: int) -> bool:
        """Whether the record for this turn is drawn at random."""
        return is_drawn(self.seed, turn, next((share for start, share in reversed(self.shares) if start <= turn), 0.0))


def is_drawn(seed: str, turn: int, share: float) -> bool:
    """Whether the record for this turn, counted from 0, comes from the audit and not from the ranking."""
    return share > 0 and _number(seed, turn, 0) < share * 2**64


def draw(seed: str, turn: int, total: int, taken: Container[int]) -> int:
    """One of `total` records, at random among those not `taken`. There must be one."""
    records = (_number(seed, turn, attempt) % total for attempt in count(1))
    return next(record for record in records if record not in taken)


def _number(seed: str, turn: int, attempt: int) -> int:
    # A hash and not a library's generator, so that any program can repeat the draw from the log.
    return int.from_bytes(sha256(f"{seed}:{turn}:{attempt}".encode()).digest()[:8], "big")


def exceeds(ceiling: int, total: int, positive: NDArray[np.bool_], drawn: NDArray[np.bool_]) -> bool:
    """Whether the `drawn` records hold more positives than they would if there were `ceiling` in all."""
    hits = int(positive[drawn].sum())
    found_before: NDArray[np.int64] = np.cumsum(positive) - positive
    expected = ((ceiling - found_before) / (total - np.arange(len(positive))))[drawn].sum()
    return hits > 0 and bool(pdtrc(hits - 1, expected) < TOO_MANY)


def outdoes_ranking(positive: NDArray[np.bool_], drawn: NDArray[np.bool_], ranked: NDArray[np.bool_]) -> bool:
    """Whether, while the audit ran, its records were positive more often than the `ranked` ones between them."""
    turns = np.flatnonzero(drawn)
    if not len(turns):
        return False
    during = slice(turns[0], turns[-1] + 1)
    between = positive[during][ranked[during]]
    hits = int(positive[turns].sum())
    share = len(turns) / (len(turns) + len(between))
    return hits > 0 and bool(bdtrc(hits - 1, hits + int(between.sum()), share) < OUTDONE)
