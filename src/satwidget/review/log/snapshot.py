"""A review at one moment, to work on after its transaction has ended, while colleagues go on labelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satwidget.review.log.events import Decision
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.review.log.turns import Turn
from satwidget.review.log.verdicts import Verdict
from satwidget.review.parts.ranks import Ranks
from satwidget.stopping.design import Design


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """Shallow copies of the parts of a `State`, which explains them."""

    revision: int
    settings: Settings
    design: Design
    target: float
    first_target: float | None
    verdicts: Mapping[int, Verdict]
    by_reviewer: Mapping[str, Sequence[Decision]]
    outranked: Mapping[int, Decision]
    unchecked: int
    open: Mapping[int, Turn]
    #: How many records the order has given out.
    chosen: int
    ranks: Ranks
    first_undecided: int
    grown_at: int
    #: The records of the known cases, and whether notes were added since they were given.
    known: NDArray[np.int64]
    known_outgrown: bool
    #: The records' scores from high to low, if the review has a reference to apply to them.
    scores: NDArray[np.float64] | None
    #: What is wrong with the log, if anything.
    damage: str | None

    @classmethod
    def of(
        cls,
        state: State,
        settings: Settings,
        known: NDArray[np.int64],
        scores: NDArray[np.float64] | None = None,
        revision: int = 0,
        damage: str | None = None,
    ) -> "Snapshot":
        decisions = state.decisions
        return cls(
            revision=revision,
            settings=settings,
            design=state.design(settings),
            target=state.target,
            first_target=state.first_target,
            verdicts=decisions.verdicts.copy(),
            by_reviewer={name: list(own.values()) for name, own in decisions.by_reviewer.items() if own},
            outranked=decisions.outranked.copy(),
            unchecked=len(decisions.unchecked),
            open=state.turns.open.copy(),
            chosen=len(state.turns.chosen),
            ranks=settings.order.ranks(state.turns.chosen),
            first_undecided=state.first_undecided,
            grown_at=state.grown_at,
            known=known,
            known_outgrown=state.known_outgrown,
            scores=scores,
            damage=damage,
        )
