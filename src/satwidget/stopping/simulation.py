"""A default review, played on a ranking whose labels are known."""

import math
from bisect import bisect_left
from copy import copy
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satwidget._checks import as_confidence, as_count, as_depth, as_labels, as_target
from satwidget._progress import progress
from satwidget.stopping.curves import Ranking
from satwidget.stopping.design import Design
from satwidget.stopping.ledger import Ledger
from satwidget.stopping.policy import Step, next_step
from satwidget.stopping.proof import Proof
from satwidget.stopping.ranks import Ranks
from satwidget.stopping.reading import Mark, Reading, marks_for
from satwidget.stopping.yields import Outside, Yields


@progress("Simulating")
def simulate(
    labels: ArrayLike, *, target: float = 0.8, confidence: float = 0.95, depth: int | None = None, seed: int = 0
) -> NDArray[np.intp]:
    """Play a default review on a whole ranking whose labels are known, until it confirms its target.

    It reads in ranked order while that pays and then draws at random, by the very rules of a live `Review`.

    Parameters
    ----------
    labels : array-like of 0 and 1
        The true label of every record, in the order of the ranking.
    target : float, default 0.8
        The recall to confirm.
    confidence : float, default 0.95
        How sure to be of it.
    depth : int, optional
        How many records from the top the claim is about. The default is all.
    seed : int, default 0
        Sets the coins of the audit.

    Returns
    -------
    numpy.ndarray of int
        The positions that are read, from 0, in the order in which they are.

    Examples
    --------
    >>> import numpy as np
    >>> import satwidget as sw
    >>> labels = np.array([1] * 100 + [0] * 1900)
    >>> read = sw.stopping.simulate(labels)
    >>> len(read) < 500, int(labels[read].sum())
    (True, 100)
    """
    positive = as_labels(labels)
    design = Design(Ranking(len(positive)), as_target(target), as_confidence(confidence), as_depth(depth))
    return play(positive, design, str(as_count(seed, "seed")))


def play(positive: NDArray[np.bool_], design: Design, seed: str, most: float = math.inf) -> NDArray[np.intp]:
    """The records that are read under an automatic audit. It gives up once they are over `most`.

    A step of the policy is taken whole, and only the one that confirms is gone through again.
    """
    review, step = _Review(positive, design, seed), None
    proof = review.proof()
    while not proof.is_confirmed and len(review.read) <= most:
        gain = Yields(proof.reading, design.ranking, Outside.of(proof.tally)).gain()
        step = next_step(proof, gain, len(review.read), step)
        records = review.begin(step)
        later = review.after(records, step)
        proof = later.proof()
        # The positives that refute the draws may come just after those have confirmed.
        if proof.is_confirmed or proof.is_refuted:
            later = review.after(records[: review.first_stop(records, step)], step)
            proof = later.proof()
        review = later
    return np.array(review.read, dtype=np.intp)


class _Review:
    def __init__(self, positive: NDArray[np.bool_], design: Design, seed: str) -> None:
        self._positive, self._design = positive, design
        self._marks, self._ledger = np.zeros(len(positive), dtype=np.uint16), Ledger(len(positive), seed)
        self.read: list[int] = []

    def is_free(self, record: int) -> bool:
        return not self._marks[record]

    def proof(self) -> Proof:
        head = int(np.argmin(np.append(self._marks, np.uint16(0)) != 0))
        return Proof(self._design, Reading.of(self._marks, head, Ranks()), self._ledger.covers())

    def begin(self, step: Step) -> NDArray[np.int64]:
        """The records that `step` will have read."""
        turns, found = step.until_turn - len(self.read), np.flatnonzero(self._marks & int(Mark.POSITIVE) != 0)
        if step.draws:
            self._ledger.begin(step.draws, None, found.tolist, self.is_free)
            records = np.array(list(islice(self._ledger.coming(self.is_free), turns)), dtype=np.int64)
        else:
            records = np.flatnonzero(self._marks[: len(self.read) + turns] == 0)[:turns]
        return records[: np.searchsorted(len(found) + np.cumsum(self._positive[records]), step.until_found) + 1]

    def after(self, records: NDArray[np.int64], step: Step) -> "_Review":
        later = copy(self)
        later._marks, later._ledger, later.read = self._marks.copy(), copy(self._ledger), self.read + records.tolist()
        later._marks[records] = marks_for(self._positive[records], Mark.DRAWN if step.draws else Mark.RANKED)
        if step.draws and len(records):
            later._ledger.draw_up_to(int(records[-1]))
        for record in records[self._positive[records]].tolist():
            later._ledger.leave(record)
        return later

    def first_stop(self, records: NDArray[np.int64], step: Step) -> int:
        """After how many of `records` the target is first confirmed, or the draws are refuted."""

        def stops(count: int) -> bool:
            proof = self.after(records[:count], step).proof()
            return proof.is_confirmed or proof.is_refuted

        return bisect_left(range(len(records)), True, lo=1, key=stops) if len(records) else 0
