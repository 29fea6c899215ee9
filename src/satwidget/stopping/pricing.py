"""What it is expected to cost to confirm a target, by the design of the review and from where it stands."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv

from satwidget._wording import rounded
from satwidget.stopping.gain import Gain
from satwidget.stopping.known import known_needed, known_to_find
from satwidget.stopping.policy import left_by_known_cases
from satwidget.stopping.proof import Proof
from satwidget.stopping.stakes import Bands, cheapest

#: Known cases that may stay unread in the sets that are suggested.
SPARE = 2


@dataclass(frozen=True, eq=False)
class Prices:
    """Each price is a number of records that are still to be read. The slider, the status and the plan all ask here."""

    proof: Proof
    #: The gain that is expected of the whole ranking.
    gain: Gain

    def to_confirm(self, target: float, depth: int) -> int:
        """By the audit or by the review's own known cases, whichever comes first."""
        by_audit, by_cases = self.by_audit(target, depth), self.by_own_cases(target)
        return by_audit if by_cases is None else min(by_audit, by_cases)

    def by_audit(self, target: float, depth: int) -> int:
        """With the ranked reading that goes before the draws, or between them."""
        if self.proof.recall_within(depth) >= target:
            return 0
        bands, mode = Bands.of(self.proof, self.gain.down_to(depth)), self.proof.design.audit
        spare = math.floor((bands.found + bands.positives.sum()) * (1 / target - 1))
        by_count = bands.records.sum() + bands.unsure - spare
        if mode == 0 or not len(bands.ends):
            by_draws = math.inf
        else:
            by_draws = cheapest(bands, target).cost if mode == "auto" else _with_share(bands, target, mode)
        return max(1, min(rounded(min(by_draws, by_count)), int(by_count)))

    def by_own_cases(self, target: float) -> int | None:
        design, tally, reading = self.proof.design, self.proof.tally, self.proof.reading
        if self.proof.route == "known cases" and self.proof.recall >= target:
            return 0
        if left_by_known_cases(self.proof, target) is None or not design.known or not tally or tally.last is None:
            return None
        if not design.is_fixed:
            return max(1, self.by_cases(tally.cases, design.known.target) or 1)
        # Rounded up, or it would give away that the record at that very rank is a known case.
        step = 10 ** max(1, math.floor(math.log10(tally.last + 1)) - 1)
        return max(1, int(reading.unread(min(reading.total, step * ((tally.last + 1) // step + 1)))))

    def by_cases(self, cases: int, target: float) -> int | None:
        """Down to the median rank of the case that completes the proof. None if they are too few, or too many."""
        to_find = known_to_find(cases, target, self.proof.design.confidence)
        if to_find is None or cases > self.gain.positives:
            return None
        rank = self.gain.reaching(betaincinv(to_find, cases - to_find + 1, 0.5))
        return rounded(int(self.proof.reading.unread(rank)))


def suggested_cases(target: float, confidence: float) -> int | None:
    return known_needed(target, confidence, spare=SPARE) if target <= 0.999 else None


def _with_share(bands: Bands, target: float, share: float) -> float:
    """The first number of turns whose draws are enough for what their ranked reading leaves."""
    above = np.append(0, np.cumsum(bands.records))
    found, whole = np.append(0, np.cumsum(bands.positives)), bands.merged()
    short, ample = 0.0, float(above[-1])
    while ample - short > max(1, ample / 200):
        turns = (short + ample) / 2
        ranked = (1 - share) * turns
        # The draws are spread over the time in which that is read, so they meet half of its positives.
        met = float(np.interp(ranked / 2, above, found))
        rest = replace(whole, records=whole.records - ranked, positives=whole.positives - met, found=whole.found + met)
        short, ample = (short, turns) if cheapest(rest, target).cost <= share * turns else (turns, ample)
    return ample
