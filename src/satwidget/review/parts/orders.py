"""The order of a review's records: by their scores, at random, or as a learner finds best.

These objects say what follows from each order. `queue/choosers.py` has what picks the next note in it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.stopping.curves import Ranking, Ties
from satwidget.stopping.ranks import Ranks


@dataclass(frozen=True)
class Order(ABC):
    #: The records in scope, and those of them that have a score.
    total: int
    scored: int
    #: Our own `SvmRanker` as it is stored, if that gave the scores.
    svm: Mapping[str, Any] | None = field(repr=False)

    #: Whether every record's rank is known before any is read.
    is_fixed: ClassVar[bool] = True
    at_random: ClassVar[bool] = False

    @property
    def has_phrases(self) -> bool:
        """Whether the phrases behind a note's place can be known."""
        return self.svm is not None

    def ranking(self, find_ties: Callable[[int], Ties]) -> Ranking:
        """`find_ties` looks for equal scores among so many records from the top."""
        return Ranking(self.total)

    def ranks(self, chosen: Sequence[int], learnt: Ranks) -> Ranks:
        """`chosen` are the records that this order has given out so far, and `learnt` is what passes have logged."""
        return Ranks()

    def head(self, chosen: int, open_places: NDArray[np.int64], first_undecided: int) -> int:
        """How many records at the top of the ranking are decided without a gap."""
        return first_undecided

    def outranked(self, old: pd.DataFrame, new: pd.DataFrame) -> "pd.Series[bool]":
        """Which of the `old` notes may no longer be the best of their group, now that the `new` are there."""
        return ~old["top"]

    def remark(self, found: int) -> str | None:
        """What the status should say about the order, once so many positives are found."""
        return None

    @abstractmethod
    def description(self) -> str:
        """For a methods section, to follow "They were read". It leaves out what was learnt from labels."""

    @property
    def scores_described(self) -> str:
        return "a model's scores" if self.svm is None else "the scores of a support vector machine"


class ScoreOrder(Order):
    def ranking(self, find_ties: Callable[[int], Ties]) -> Ranking:
        return Ranking(self.total, self.total - self.scored, find_ties(self.scored))

    def description(self) -> str:
        return f"in descending order of {self.scores_described}"


class RandomOrder(Order):
    at_random = True

    def ranking(self, find_ties: Callable[[int], Ties]) -> Ranking:
        return Ranking(self.total, ties=((0, self.total),))

    def remark(self, found: int) -> str:
        return "These notes have no scores, so they come in random order."

    def description(self) -> str:
        return "in random order"


@dataclass(frozen=True)
class LearntOrder(Order):
    """A record's rank is its place in the order in which the learner gave them out.

    The others follow as it had them when the audit's passes needed that, or else in the order that they started in.
    """

    #: Whether keywords or examples guide it before the first positive.
    has_hints: bool
    #: The criteria guide it too. The log says where they did, so its description leaves them out.
    has_criteria: bool

    is_fixed = False

    @property
    def has_phrases(self) -> bool:
        return True

    def ranks(self, chosen: Sequence[int], learnt: Ranks) -> Ranks:
        return Ranks(chosen, learnt)

    def head(self, chosen: int, open_places: NDArray[np.int64], first_undecided: int) -> int:
        return int(open_places.min(initial=chosen))

    def outranked(self, old: pd.DataFrame, new: pd.DataFrame) -> "pd.Series[bool]":
        """To a learner, any new note may be its group's best."""
        return old["record"].isin(new["record"].dropna())

    def remark(self, found: int) -> str | None:
        if found or self.scored or self.has_hints or self.has_criteria:
            return None
        return "Notes come at random until one is positive. Criteria, keywords or examples would find it sooner."

    def description(self) -> str:
        if self.scored:
            return f"in descending order of {self.scores_described}"
        return "in an order that keywords or example notes had set" if self.has_hints else "in random order"
