"""How large a sample has to be: beforehand by what is expected, and on the way by the widths that it has reached."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from satwidget._columns import plain
from satwidget.errors import Advice, SatwidgetError
from satwidget.validation.estimates import DRAWS, FEW_DRAWS, MEASURES, NEGATIVE, POSITIVE, UNSURE, Tally
from satwidget.validation.strata import Numbers, Strata

USUAL_SIZE = 400
#: What a plan expects of the PPV and of the sensitivity, unless it is told or the labels say otherwise.
USUAL_ACCURACY = 0.8
#: The widths are looked at after every so many draws, and not before the first number of them.
LOOK_EVERY, FIRST_LOOK = 20, 60
#: The shares for the flagged that a goal with widths may get. A fifth stays unflagged, to keep the reviewers blind.
_SHARES = (0.1, 0.2, 0.35, 0.5, 0.8)
#: With so many draws, a width that is this many times the goal is surely too wide.
_ROUGH_LOOKS = (500, 1.2), (FEW_DRAWS, 1.06)


@dataclass(frozen=True)
class Goal:
    """The sample ends at its size or on reaching its widths, whichever comes first."""

    size: int | None = None
    #: By measure, from the low end of its interval to the high end.
    widths: Mapping[str, float] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, size: object, width: object) -> "Goal":
        """From a user's arguments."""
        if size is not None and (isinstance(size, bool) or not isinstance(size, Integral) or int(size) < 1):
            raise SatwidgetError(
                "The size of the sample is a whole number, 1 or more.", Advice("size", "Try size=400.")
            )
        widths = {} if width is None else _as_widths(width)
        return cls(None if widths else USUAL_SIZE, widths) if size is None else cls(int(size), widths)

    def most(self, total: int) -> int:
        return min(self.size or total, total)

    def looks_at(self, drawn: int) -> bool:
        """Whether the widths may end the sample after this many draws."""
        return bool(self.widths) and drawn >= FIRST_LOOK and drawn % LOOK_EVERY == 0

    def is_reached_by(self, tally: Tally, draws: int = DRAWS) -> bool:
        """By every algorithm. Unsure records are left aside, since further draws would not settle them."""
        counts = tally.counts.copy()
        counts[UNSURE] = 0
        tally = replace(tally, counts=counts, by_width=True)

        def are_within(draws: int, slack: float) -> bool:
            reached = widths_of(tally, draws)
            return all(reached[name] <= slack * width for name, width in self.widths.items())

        # Most looks are far from the goal, which a rough one shows.
        return all(are_within(rough, slack) for rough, slack in _ROUGH_LOOKS if rough < draws) and are_within(draws, 1)


def widths_of(tally: Tally, draws: int = DRAWS) -> dict[str, float]:
    """For each measure, the widest of the algorithms' intervals."""
    ends = np.array([tally.accuracy(algorithm, draws) for algorithm in range(tally.strata.flags.shape[1])])
    return dict(zip(MEASURES, (ends[..., 2] - ends[..., 1]).max(axis=0).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Expectation:
    """What a sample will find."""

    strata: Strata
    #: The share of cases in each stratum.
    rates: Numbers
    confidence: float

    @classmethod
    def assuming(cls, strata: Strata, ppv: float, sensitivity: float, confidence: float) -> "Expectation":
        flagged, rates = strata.is_flagged, ppv * strata.flags.mean(axis=1)
        missed = rates @ strata.sizes * (1 - sensitivity) / sensitivity
        rates[~flagged] = min(missed / max(strata.sizes[~flagged].sum(), 1), 0.5)
        return cls(strata, rates, confidence)

    def after(self, tally: Tally) -> "Expectation":
        """What was assumed counts as ten records of a stratum, or as many as hold one case."""
        worth = np.maximum(10, 1 / self.rates.clip(1e-6))
        positive, negative = tally.counts[POSITIVE], tally.counts[NEGATIVE]
        return replace(self, rates=(positive + worth * self.rates) / (positive + negative + worth))

    def tally(self, size: int, *, by_width: bool = False) -> Tally:
        draws = self.strata.expected_draws(size)
        counts = np.array([draws * (1 - self.rates), draws * self.rates, np.zeros(len(draws))])
        return Tally(self.strata, counts, self.confidence, by_width)

    def size_for(self, goal: Goal) -> int:
        most = goal.most(int(self.strata.sizes.sum()))
        sizes = range(FIRST_LOOK, most, LOOK_EVERY) if goal.widths else range(0)
        at = bisect_left(sizes, True, key=lambda size: goal.is_reached_by(self.tally(size), FEW_DRAWS))
        return sizes[at] if at < len(sizes) else most


def allocated_for(strata: Strata, goal: Goal, flagged_share: float | None, confidence: float) -> Strata:
    """A goal with widths gets the share for the flagged that is expected to reach them soonest."""

    def size_with(share: float) -> int:
        trial = strata.allocated(USUAL_SIZE, share)
        return Expectation.assuming(trial, USUAL_ACCURACY, USUAL_ACCURACY, confidence).size_for(Goal(None, goal.widths))

    if goal.widths:
        shares = [flagged_share] if flagged_share else _SHARES
        size, flagged_share = min((size_with(share), share) for share in shares)
        size = min(size, goal.size or size)
    else:
        size = goal.most(int(strata.sizes.sum()))
    return strata.allocated(size, flagged_share).spread_over(size)


def as_share(share: Any, name: str, argument: str) -> float:
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 < float(share) < 1:
        raise SatwidgetError(f"{name} is a share above 0 and below 1.", Advice(argument, "For 10%, write 0.1."))
    return float(share)


def _as_widths(width: object) -> dict[str, float]:
    given = width if isinstance(width, Mapping) else dict.fromkeys(MEASURES, width)
    if not given or not all(plain(name) in MEASURES for name in given):
        raise SatwidgetError(f'A dict for width= is like {{"ppv": 0.1}}, and may name {", ".join(MEASURES)}.')
    return {plain(name): as_share(value, "The width of an interval", "width") for name, value in given.items()}
