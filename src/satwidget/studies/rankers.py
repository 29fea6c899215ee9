"""Rankers side by side on a labelled set."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget import plots
from satwidget._checks import as_labels, as_target, as_texts
from satwidget.errors import SatwidgetError
from satwidget.ranking import simulate
from satwidget.widgets import Figure

POINTS = 150


class RankerComparison:
    """Plays a review with each of the `rankers`, by name. None stands for the default learner.

        RankerComparison(texts, labels, {"default": None, "naive Bayes": MultinomialNB()}, priors=[3, 8])

    The `options` are those of `ranking.simulate`.
    """

    def __init__(
        self, texts: Iterable[str | None], labels: ArrayLike, rankers: Mapping[str, Any], **options: Any
    ) -> None:
        if not isinstance(rankers, Mapping) or not rankers:
            raise SatwidgetError('Give the rankers by name, such as {"default": None, "mine": LogisticRegression()}.')
        notes, self._labels = as_texts(texts), as_labels(labels)
        #: For each ranker, the positions in the order read.
        self.orders = {str(name): simulate(notes, self._labels, ranker=one, **options) for name, one in rankers.items()}

    def __repr__(self) -> str:
        return repr(self.table())

    def table(self, targets: Sequence[float] = (0.5, 0.8, 0.9, 0.95)) -> pd.DataFrame:
        """The records read to reach each recall, a row a ranker. Empty past the recall that was played `until`."""
        wanted = [math.ceil(as_target(target) * self._labels.sum() - 1e-9) - 1 for target in targets]
        rows = {
            name: pd.Series(np.flatnonzero(self._labels[order]) + 1).reindex(wanted)
            for name, order in self.orders.items()
        }
        table = pd.DataFrame(
            {name: read.to_numpy() for name, read in rows.items()}, index=pd.Index(targets, name="recall")
        )
        return table.T.rename_axis("ranker").astype("Int64")

    def gain(self) -> Figure:
        """Positives found against records read, beside what a random order would find."""
        longest, parts = max(map(len, self.orders.values())), []
        for name, order in self.orders.items():
            k = np.unique(np.linspace(0, len(order), POINTS).round().astype(np.intp))
            parts.append(pd.DataFrame({"ranker": name, "k": k, "found": np.append(0, self._labels[order].cumsum())[k]}))
        parts.append(
            pd.DataFrame({"ranker": "random order", "k": [0, longest], "found": [0, longest * self._labels.mean()]})
        )
        return Figure(plots.yield_chart(pd.concat(parts), precision=False, series="ranker"))
