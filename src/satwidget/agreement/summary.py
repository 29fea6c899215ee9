"""The agreement of a double review, in the figures and tables that a paper gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from satwidget.agreement.coefficients import Estimate, cohen_kappa, krippendorff_alpha

#: Agreement over time is in at most this many stretches, of at least this many records each.
STRETCHES = 10
STRETCH_RECORDS = 20


@dataclass(frozen=True, eq=False)
class Agreement:
    """Intervals are 95%. In each pair of reviewers, the first is the one whose name comes first."""

    #: A row for each record, in the order of their second labels: reviewer_1, label_1, reviewer_2, label_2, time.
    pairs: pd.DataFrame = field(repr=False)
    labels: Mapping[str, bool] = field(repr=False)
    records: int
    #: The share of the records whose two labels are the same.
    same: float
    kappa: Estimate
    alpha: Estimate

    @classmethod
    def of(cls, pairs: pd.DataFrame, labels: Mapping[str, bool]) -> "Agreement":
        mirrored = pairs.rename(columns=lambda name: name.translate(str.maketrans("12", "21")))
        in_order = pairs["reviewer_1"] <= pairs["reviewer_2"]
        pairs = pd.concat([pairs[in_order], mirrored[~in_order]]).sort_index()
        given = pairs["label_1"].tolist(), pairs["label_2"].tolist()
        return cls(pairs, labels, len(pairs), _same(pairs), cohen_kappa(*given), krippendorff_alpha(*given))

    def __str__(self) -> str:
        if not self.records:
            return "No record has two labels yet."
        return (
            f"{self.records:,} labelled twice, {self.same:.0%} of them alike. Cohen's kappa {self.kappa}, "
            f"Krippendorff's alpha {self.alpha}, with 95% intervals."
        )

    @cached_property
    def positive_kappa(self) -> Estimate:
        """On whether a record is positive, whichever label says so."""
        return cohen_kappa(self.pairs["label_1"].map(self.labels), self.pairs["label_2"].map(self.labels))

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """The first reviewer's labels down the side, and the second's along the top."""
        table = pd.crosstab(self.pairs["label_1"], self.pairs["label_2"])
        return table.reindex(index=list(self.labels), columns=list(self.labels), fill_value=0)

    @cached_property
    def by_pair(self) -> pd.DataFrame:
        """For each two reviewers."""
        rows = [(*names, *_figures(part)) for names, part in self.pairs.groupby(["reviewer_1", "reviewer_2"])]
        return pd.DataFrame(rows, columns=["reviewer_1", "reviewer_2", *_FIGURES])

    @cached_property
    def over_time(self) -> pd.DataFrame:
        """For successive stretches, each up to the double label number `until`, which was given at `time`."""
        count = int(np.clip(self.records // STRETCH_RECORDS, 1, STRETCHES))
        parts = self.pairs.reset_index(drop=True).groupby(np.arange(self.records) * count // max(self.records, 1))
        rows = [(part.index[-1] + 1, part["time"].iloc[-1], *_figures(part)) for _, part in parts]
        return pd.DataFrame(rows, columns=["until", "time", *_FIGURES])


_FIGURES = ["records", "same", "kappa", "low", "high"]


def _figures(pairs: pd.DataFrame) -> tuple[float, ...]:
    return len(pairs), _same(pairs), *cohen_kappa(pairs["label_1"], pairs["label_2"])


def _same(pairs: pd.DataFrame) -> float:
    return float((pairs["label_1"] == pairs["label_2"]).mean())
