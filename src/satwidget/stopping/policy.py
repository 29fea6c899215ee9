"""Whether to read on in ranked order or to draw, and at what stakes. It looks at labels, and never at a coin."""

import math
from dataclasses import dataclass, replace

import numpy as np

from satwidget.stopping.curves import Numbers
from satwidget.stopping.gain import Gain
from satwidget.stopping.passes import HIGHEST_LEVEL, LEAST_STAKE, Pass, chance_of_draw
from satwidget.stopping.proof import Proof
from satwidget.stopping.stakes import Bands, Scheme, cheapest

# These decide what a stop costs, and have no bearing on whether it is right.
#: The stakes are set for this share of the positives expected. A bold bet pays, as no loss costs more than all records.
BOLDNESS = 0.65
#: Ranked reading pays in a band whose best stake is no more than this.
RANKED_STAKE = 0.12
#: Draws hide the ranks and shut out known cases, so the first waits for a share of the cost, within these turns.
FIRST_SHARE, FIRST_TURNS = 0.05, (100, 2000)
#: A step in ranked order lasts for between these shares of the turns so far, and for no fewer than so many.
STEP_SHARES, FEWEST_TURNS = (0.03, 0.2), 5
#: A pass ends when the positives found have grown by this share, or after this share of the draws expected.
FOUND_GROWTH, PASS_SHARE = 0.03, 0.25
FEWEST_DRAWS, MOST_DRAWS = 20, 2000
#: The stake of a band in which nothing is left to draw. It matters only if a label there is taken back.
IDLE_STAKE = 0.9
#: Where the audit is a share, all records have one stake, which is at least this.
LEAST_EVEN_STAKE = 0.2
#: After a drawn positive, a learner gets this many turns to look for more of its kind.
FOLLOW_UP = 10


@dataclass(frozen=True)
class Step:
    """What to do until the review has given out `until_turn` records, or has found `until_found` positives."""

    until_turn: int
    until_found: float = math.inf
    #: The pass to draw from. Without one, the reading goes on in ranked order.
    draws: Pass | None = None

    def lasts(self, turn: int, found: int) -> bool:
        return turn < self.until_turn and found < self.until_found


def next_step(proof: Proof, gain: Gain, turn: int, last: Step | None) -> Step:
    """For a review that has given out `turn` records, and whose `last` step is over."""
    design, reading, found = proof.design, proof.reading, len(proof.reading.positives)
    shortest, longest = (max(FEWEST_TURNS, int(share * turn)) for share in STEP_SHARES)
    bands = Bands.of(proof, gain.down_to(design.claimed))
    if not len(bands.ends) or (proof.is_confirmed and design.audit == "auto"):
        return Step(turn + shortest)
    bands = replace(bands, positives=BOLDNESS * bands.positives)
    if design.audit != "auto":
        whole, draws = bands.merged(), min(max(longest, FEWEST_DRAWS), MOST_DRAWS)
        stakes = np.maximum(cheapest(whole, design.target).stakes.round(2), LEAST_EVEN_STAKE)
        return _drawing(proof, turn, draws, _level_for(draws, whole, stakes), ((design.claimed, float(stakes[0])),))

    scheme = cheapest(bands, design.target)
    if ranked := _worth_reading(proof, bands, scheme, turn):
        return Step(turn + min(max(ranked // 2, min(ranked, shortest)), longest))
    if not design.is_fixed and last and found >= last.until_found and reading.unread(design.claimed):
        return Step(turn + FOLLOW_UP, found + 1)
    draws = int(np.clip(PASS_SHARE * scheme.cost, FEWEST_DRAWS, MOST_DRAWS))
    stakes = np.maximum(scheme.stakes.round(2), LEAST_STAKE)
    return _drawing(proof, turn, draws, _level_for(draws, bands, stakes), _by_place(bands, stakes, design.claimed))


def left_by_known_cases(proof: Proof, target: float) -> int | None:
    """The records to read until the known cases confirm `target`, if they still can."""
    design, tally = proof.design, proof.tally
    if not design.known or not tally or tally.last is None or tally.ceiling is not None or tally.unfit:
        return None
    if target > design.known.target:
        return None
    # A learner's order must not depend on which records are known, so it is taken to be halfway there.
    return max(int(proof.reading.unread(tally.last + 1)) if design.is_fixed else proof.reading.head, 1)


def _worth_reading(proof: Proof, bands: Bands, scheme: Scheme, turn: int) -> int:
    """How many of the records in the ranked queue are better read in that order."""
    reading, by_cases = proof.reading, left_by_known_cases(proof, proof.design.target)
    if by_cases and by_cases <= scheme.cost:
        return min(by_cases, int(reading.unread(reading.total)))
    unread = reading.unread(bands.ends) - reading.unread(bands.starts)
    paying = unread[np.logical_and.accumulate((scheme.stakes <= RANKED_STAKE) | (unread == 0))].sum()
    early = 0 if proof.audit else min(math.ceil(np.clip(FIRST_SHARE * scheme.cost, *FIRST_TURNS)) - turn, unread.sum())
    return int(max(paying, early))


def _drawing(proof: Proof, turn: int, draws: int, level: float, stakes: tuple[tuple[int, float], ...]) -> Step:
    found = len(proof.reading.positives)
    growth = max(1, int(FOUND_GROWTH * found)) if proof.design.is_fixed else 1
    return Step(turn + draws, found + growth, Pass(level, stakes, anew=proof.is_refuted))


def _by_place(bands: Bands, stakes: Numbers, depth: int) -> tuple[tuple[int, float], ...]:
    """The stakes from the top down to `depth`, with equal neighbours joined."""
    by_end = dict.fromkeys([*bands.starts.tolist(), depth], IDLE_STAKE)
    by_end |= zip(bands.ends.tolist(), stakes.tolist(), strict=True)
    ends = sorted(by_end.keys() - {0})
    following = [*map(by_end.get, ends[1:]), None]
    return tuple((end, by_end[end]) for end, after in zip(ends, following, strict=True) if by_end[end] != after)


def _level_for(draws: int, bands: Bands, stakes: Numbers) -> float:
    """A level that gives ample draws. A pass may be ended at any of them, so it costs nothing to aim too high."""
    # At the last, nearly every record is drawn, even if the few with the least cover are all being read.
    levels = bands.covers.min() + np.geomspace(1e-7, np.ptp(bands.covers) + 3, 100)
    expected = chance_of_draw(np.maximum(levels[:, None] - bands.covers, 0), stakes) @ bands.records
    return min(float(levels[np.argmax(expected >= min(1.5 * draws + 10, expected[-1]))]), HIGHEST_LEVEL)
