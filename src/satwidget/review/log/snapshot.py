"""A review at one moment, to work on after its transaction has ended, while colleagues go on labelling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from satwidget.review.log.events import Configured, Decision
from satwidget.review.log.prereadings import in_use
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.review.log.turns import Turn
from satwidget.review.log.verdicts import Verdict
from satwidget.stopping.curves import Ranking
from satwidget.stopping.design import Design
from satwidget.stopping.known import KnownCases
from satwidget.stopping.ledger import Covers
from satwidget.stopping.proof import Proof
from satwidget.stopping.ranks import Ranks
from satwidget.stopping.reading import Marked, Reading
from satwidget.validation.sizing import Goal


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """Shallow copies of the parts of a `State`, which explains them."""

    revision: int
    settings: Settings
    design: Design
    goal: Goal
    verdicts: Mapping[int, Verdict]
    by_reviewer: Mapping[str, Sequence[Decision]]
    outranked: Mapping[int, Decision]
    unchecked: int
    secrets: Mapping[int, str]
    blind_pairs: Mapping[int, tuple[Decision, Decision]]
    #: The events that set the codebook, from the creation on.
    codebook_changes: Sequence[Configured]
    #: How many records have a label from before the criteria last changed: outdated, and said to stand.
    outdated: int
    kept: int
    #: The records that wait for a re-check.
    due_again: frozenset[int]
    withdrawn_notes: frozenset[int]
    open: Mapping[int, Turn]
    marks: Marked
    ranks: Ranks
    head: int
    has_begun: bool
    grown_at: int
    #: The audit's books, if it has had a pass, and how often it began anew.
    covers: Covers | None
    restarts: int
    #: The records of the known cases, also where the design has set them aside.
    known: NDArray[np.int64]
    #: The same, with one record for each patient if those are what the review finds.
    cases: NDArray[np.int64]
    #: Whether the criteria have changed since they were given.
    known_outdated: bool
    #: Whether a model's answers are in use.
    is_preread: bool
    #: The records' scores from high to low, if the review has a reference to apply to them.
    scores: NDArray[np.float64] | None
    #: What is wrong with the log, if anything.
    damage: str | None

    @classmethod
    def of(
        cls,
        state: State,
        settings: Settings,
        ranking: Ranking,
        known: NDArray[np.int64],
        scores: NDArray[np.float64] | None = None,
        revision: int = 0,
        damage: str | None = None,
    ) -> "Snapshot":
        decisions, order, marks, sample = state.decisions, settings.order, state.counted_marks(), None
        cases = state.settling.one_each(known, marks)
        earlier = state.earlier_labels()
        outdated = sum(map(state.rechecks.is_outdated, earlier))
        if len(cases) and not (state.known_outgrown or state.known_outdated):
            sample = KnownCases(cases, state.known_target or state.target, settings.confidence)
        ranks = order.ranks(state.turns.chosen, state.draws.learnt_ranks)
        open_places = ranks.places_of(list(state.turns.open))
        return cls(
            revision=revision,
            settings=settings,
            design=Design(
                ranking, state.target, settings.confidence, state.depth, state.mixing.mode, sample, order.is_fixed
            ),
            goal=state.goal,
            verdicts=decisions.verdicts.copy(),
            by_reviewer={name: list(own.values()) for name, own in decisions.by_reviewer.items() if own},
            outranked=decisions.outranked.copy(),
            unchecked=len(decisions.unchecked),
            secrets=decisions.secrets(),
            blind_pairs=decisions.blind_pairs.copy(),
            codebook_changes=state.codes.changes.copy(),
            outdated=outdated,
            kept=len(earlier) - outdated,
            due_again=frozenset(state.rechecks.queue),
            withdrawn_notes=frozenset(state.withdrawn),
            open=state.turns.open.copy(),
            marks=marks,
            ranks=ranks,
            head=order.head(len(state.turns.chosen), open_places, state.first_undecided),
            has_begun=state.has_begun,
            grown_at=state.grown_at,
            covers=state.draws.ledger.covers(),
            restarts=state.draws.ledger.restarts,
            known=known,
            cases=cases,
            known_outdated=state.known_outdated,
            is_preread=in_use(state, settings) is not None,
            scores=scores,
            damage=damage,
        )

    @property
    def to_recheck(self) -> int:
        return len(self.due_again)

    @cached_property
    def reading(self) -> Reading:
        return Reading.of(self.marks, self.head, self.ranks)

    @cached_property
    def proof(self) -> Proof:
        return Proof(self.design, self.reading, self.covers, is_suspended=self.outdated > 0)

    def hidden_from(self, reviewer: str) -> list[int]:
        """The records whose label this reviewer must not see, as they could give a second one to that text."""
        return [record for record, first in self.secrets.items() if first != reviewer]

    def without(self, records: Iterable[int]) -> "Snapshot":
        """For a table that must not show the decisions on these records. Its statistics stay those of all."""
        if not (hidden := set(records)):
            return self
        verdicts = {record: one for record, one in self.verdicts.items() if record not in hidden}
        pairs = {record: pair for record, pair in self.blind_pairs.items() if record not in hidden}
        return replace(self, verdicts=verdicts, blind_pairs=pairs)
