"""Choosing the note for a turn: the next of a fixed order, or the best by a learner."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.review.log.settings import Settings, thawed
from satwidget.review.log.state import State
from satwidget.review.log.transaction import LogTransaction
from satwidget.stopping.ledger import Integers

if TYPE_CHECKING:
    from satwidget.ranking.phrases import Phrase


class Pick(NamedTuple):
    """The record for a turn. Unless the audit drew it, a learner may put another in its place."""

    record: int
    drawn: bool


class Chooser:
    """Follows a fixed order. `training.LearningChooser` follows a learner."""

    @property
    def remark(self) -> str | None:
        """What the status should say of its work, such as why the order could not be brought up to date."""
        return None

    def fits(self, settings: Settings) -> bool:
        """Whether it is still the right one for a review with these settings."""
        return settings.order.is_fixed

    def follow(self, state: State, *, at_once: bool) -> None:
        """Start to take in any new labels, without waiting for that."""

    def is_worth_waiting_for(self) -> bool:
        """Whether a better order will be ready in a moment."""
        return False

    def wait(self) -> None:
        """Wait that moment. Never call this with a lock held."""

    def catch_up(self) -> None:
        """Wait until all that it was told to follow is taken in, however long that takes."""

    def wait_for_embeddings(self, notes: int | None) -> None:
        """Wait until so many notes have theirs, or all, and the order has taken them in."""
        raise SatwidgetError("This review learns from no embeddings. Open it with embeddings= and a model.")

    def choose(self, transaction: LogTransaction, reviewer: str, pick: Pick) -> tuple[int, int]:
        """The position of the note to offer, and its record."""
        return transaction.tables.top_note(pick.record).position, pick.record

    def best_records(self, count: int, among: NDArray[np.bool_]) -> Integers:
        """The first `count` of some records, as the order stands now."""
        return np.flatnonzero(among)[:count]

    def phrases(self, settings: Settings, position: int, text: str) -> "list[Phrase]":
        """The phrases that raised this note most."""
        if settings.order.svm is None:
            raise SatwidgetError("These scores were made elsewhere, so the phrases behind them are not known.")
        # Slow to load, and most reviews never need it.
        from satwidget.ranking import SvmRanker
        from satwidget.ranking.phrases import by_svm

        return by_svm(SvmRanker.from_dict(thawed(settings.order.svm)), text)

    def scores(self, positions: Sequence[int], stored: Sequence[float | None]) -> NDArray[np.floating]:
        """How the order rates some notes now, given the scores that are `stored` with them."""
        return np.array([-np.inf if score is None else score for score in stored])

    def stop(self) -> None:
        """Start no further work in the background."""


class IdleChooser(Chooser):
    """Stands in for a learner while every note is withdrawn."""

    def __init__(self, settings: Settings) -> None:
        self._additions = settings.additions

    def fits(self, settings: Settings) -> bool:
        return settings.additions == self._additions
