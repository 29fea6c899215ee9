"""Splitting a cohort into strata, and the order in which they take turns in the sample."""

from dataclasses import dataclass
from hashlib import shake_256

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
Numbers = NDArray[np.float64]

#: The unflagged are split into at most so many bands. Each has this many times the records of the one above it.
MOST_BANDS, BAND_GROWTH = 4, 3
#: At most this share of the unflagged draws follows the hints. The rest is spread evenly, since some cases give none.
HINTED_SHARE = 0.5
#: A draw comes up to about so many turns late, so that no rhythm tells the strata apart.
SHUFFLED_TURNS = 20
#: However small its share, a stratum has its first draw after about so many turns.
FIRST_TURNS = 30


@dataclass(frozen=True, eq=False)
class Strata:
    """Each array has a row for each stratum."""

    sizes: Integers
    #: A column for each algorithm. Strata that are alike in this are bands, with the likeliest cases first.
    flags: Flags
    #: Its share of the draws, until it runs out.
    shares: Numbers

    @property
    def is_flagged(self) -> Flags:
        """By any of the algorithms."""
        return np.asarray(self.flags.any(axis=1))

    @property
    def flagged_part(self) -> float:
        """Of the cohort."""
        return float(self.sizes[self.is_flagged].sum() / self.sizes.sum())

    def allocated(self, size: int, flagged_share: float | None = None) -> "Strata":
        """The same strata, with the shares that suit a sample of about this size.

        By default the flagged get three times their part of the cohort, which the PPV repays, and more in a small
        sample. The rest goes to the unflagged, since the sensitivity and the prevalence hang on the few cases there.
        """
        flagged, part = self.is_flagged, self.flagged_part
        share = flagged_share or max(min(3.1 * part, 0.3 + 0.4 * part), min(2.2 / size**0.5, 0.5), 0.08)
        shares = np.zeros(len(self.sizes))
        # By the square root, which favours the few records on which algorithms differ.
        shares[flagged] = share * _as_shares(np.sqrt(self.sizes[flagged]))
        # While hardly a missed case is expected, the interval is set by the band that is read least.
        hinted, bands = HINTED_SHARE * size * part / (size * part + 10), self.sizes[~flagged]
        shares[~flagged] = (1 - share) * ((1 - hinted) * _as_shares(bands) + hinted * _as_shares(np.ones(len(bands))))
        return self._with(shares)

    def spread_over(self, size: int) -> "Strata":
        """The same sample of this size, in an order in which no stratum runs out long before its end.

        Otherwise a reviewer would know that the later draws are all unflagged.
        """
        draws = self.expected_draws(max(size - 2 * SHUFFLED_TURNS, size // 2))
        return self._with(draws) if (draws >= self.sizes)[self.sizes > 1].any() else self

    def turns(self, seed: str) -> Integers:
        """The stratum of each draw, until all records are drawn.

        Reviews and trails store only the seed, so this may never change. docs/statistics.md has it in words.
        """
        times = []
        for stratum, (size, share) in enumerate(zip(self.sizes.tolist(), self.shares.tolist(), strict=True)):
            chances = np.frombuffer(shake_256(f"{seed}:{stratum}".encode()).digest(4 * size), ">u4") / 2**32
            waits = np.full(size, 1 / share)
            waits[:1] = min(1 / share, FIRST_TURNS)
            times.append(np.arange(size) / share + chances * (waits + SHUFFLED_TURNS))
        return np.repeat(np.arange(len(self.sizes)), self.sizes)[np.argsort(np.concatenate(times), kind="stable")]

    def expected_draws(self, size: int) -> Numbers:
        """How many of the first `size` draws each stratum gets, on average."""
        ends = np.append(0, np.sort(self.sizes / self.shares))
        totals = np.minimum(np.outer(ends, self.shares), self.sizes).sum(axis=1)
        draws: Numbers = np.minimum(np.interp(size, totals, ends) * self.shares, self.sizes).clip(1)
        return draws

    def _with(self, parts: Numbers) -> "Strata":
        return Strata(self.sizes, self.flags, _as_shares(parts).round(6).clip(1e-6))


def stratify(flags: Flags, hints: Numbers | None) -> tuple[Strata, Integers]:
    """The strata, yet to be `allocated`, and that of each record.

    `flags` has a row for each record, and higher `hints` are likelier cases.
    """
    is_flagged, bands = flags.any(axis=1), np.zeros(len(flags), dtype=np.int64)
    if hints is not None and not is_flagged.all():
        bands[~is_flagged] = _bands(hints[~is_flagged], int(is_flagged.sum()))
    _, firsts, strata, sizes = np.unique(
        patterns_of(flags) * MOST_BANDS + bands, return_index=True, return_inverse=True, return_counts=True
    )
    return Strata(sizes, flags[firsts], _as_shares(sizes)), strata


def patterns_of(flags: Flags) -> Integers:
    """A number for each row, from 0 for one that is flagged by all."""
    return np.asarray(~flags @ (1 << np.arange(flags.shape[1])[::-1]))


def _as_shares(parts: Numbers | Integers) -> Numbers:
    return np.asarray(parts / parts.sum())


def _bands(hints: Numbers, flagged: int) -> Integers:
    """From 0 for the highest. Records with equal hints stay together, and those without one come last."""
    _, places, counts = np.unique(-np.nan_to_num(hints, nan=-np.inf), return_inverse=True, return_counts=True)
    if len(counts) == 1:
        return np.zeros(len(hints), dtype=np.int64)
    wanted = np.cumsum(max(flagged, len(hints) / 200) * BAND_GROWTH ** np.arange(MOST_BANDS - 1))
    wanted = np.unique(np.minimum(wanted, len(hints) / 2))
    ends = np.log(np.cumsum(counts)[:-1])
    return np.searchsorted(np.unique([np.abs(ends - end).argmin() for end in np.log(wanted)]), places)
