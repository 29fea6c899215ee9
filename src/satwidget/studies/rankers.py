"""Rankers side by side on a labelled set."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget import plots
from satwidget._checks import as_labels, as_target, as_texts
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.ranking import simulate
from satwidget.widgets import Figure

POINTS = 150


class RankerComparison:
    """Compare rankers by simulating a review with each, on notes whose labels are all known.

    Parameters
    ----------
    texts : list or Series of str
        The notes.
    labels : array-like of 0 and 1
        Each note's true label.
    rankers : dict
        The rankers by name. Each is a scikit-learn classifier, or None for the default learner.
    **options
        `priors`, `seed`, `until`, `keywords`, `scores`, `criteria`, `embeddings` and `answers`, as in
        `ranking.simulate`. They hold for every ranker.

    Attributes
    ----------
    orders : dict of str to ndarray
        For each ranker, the positions of the notes in the order in which it had them read.

    Examples
    --------
    >>> import satwidget as sw
    >>> from sklearn.naive_bayes import MultinomialNB
    >>> texts = ["a long seizure at home", "ear pain at home", "cough and fever", "rash and fever"] * 5
    >>> rankers = {"default": None, "Bayes": MultinomialNB()}
    >>> comparison = sw.RankerComparison(texts, [1, 0, 0, 0] * 5, rankers, priors=[0, 1])
    >>> comparison.table(targets=[0.8, 1.0])
    recall   0.8  1.0
    ranker
    default    5    6
    Bayes      5    6
    """

    @progress("Simulating")
    def __init__(
        self, texts: Iterable[str | None], labels: ArrayLike, rankers: Mapping[str, Any], **options: Any
    ) -> None:
        if not isinstance(rankers, Mapping) or not rankers:
            raise SatwidgetError('Give the rankers by name, such as {"default": None, "mine": LogisticRegression()}.')
        notes, self._labels = as_texts(texts), as_labels(labels)
        self.orders = {str(name): simulate(notes, self._labels, ranker=one, **options) for name, one in rankers.items()}

    def __repr__(self) -> str:
        return repr(self.table())

    def table(self, targets: Sequence[float] = (0.5, 0.8, 0.9, 0.95)) -> pd.DataFrame:
        """Count the records that each ranker had read by the time that it reached each recall.

        Parameters
        ----------
        targets : list of float, default (0.5, 0.8, 0.9, 0.95)
            The recalls.

        Returns
        -------
        pandas.DataFrame
            A row for each ranker and a column for each recall. A cell is empty if the simulation ended, at `until`,
            before that recall.
        """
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
        """Plot the positives found against the records read, for each ranker and for a random order.

        Returns
        -------
        Figure
            A widget that draws offline. Its `chart` is the Altair chart.
        """
        longest, parts = max(map(len, self.orders.values())), []
        for name, order in self.orders.items():
            k = np.unique(np.linspace(0, len(order), POINTS).round().astype(np.intp))
            parts.append(pd.DataFrame({"ranker": name, "k": k, "found": np.append(0, self._labels[order].cumsum())[k]}))
        parts.append(
            pd.DataFrame({"ranker": "random order", "k": [0, longest], "found": [0, longest * self._labels.mean()]})
        )
        return Figure(plots.yield_chart(pd.concat(parts), precision=False, series="ranker"))
