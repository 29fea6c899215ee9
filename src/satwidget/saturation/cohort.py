"""The records of one ranking that a person has read, from any of the layouts that hold them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget.checks import as_scored_labels, as_scores
from satwidget.columns import find_column, plain
from satwidget.errors import SatwidgetError

_TRUTH = {"1": True, "1.0": True, "true": True, "yes": True, "positive": True, "positives": True}
_TRUTH |= {"0": False, "0.0": False, "false": False, "no": False, "negative": False, "negatives": False}
_NOT_READ = {"", "automatic", "null", "na", "nan", "none"}
_LAYOUTS = (
    "Pass a review, a DataFrame with the columns score and label (0 or 1), or one in the authors' layout "
    "(Proc1SVM, Category, Category2). To read a file, use satwidget.read_table."
)


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    """Scores from high to low, with each record's label. Unread and automatic rows are not in it."""

    scores: NDArray[np.float64]
    labels: NDArray[np.bool_]
    #: The names of the labels, such as ESE and RSE.
    categories: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Cohort(read={len(self):,}, positive={self.labels.sum():,})"

    @classmethod
    def of(cls, source: Any) -> "Cohort":
        """From a review, a DataFrame in one of the known layouts, or a pair of scores and labels."""
        if isinstance(source, Cohort):
            return source
        if isinstance(source, tuple) and len(source) == 2:
            scores, labels = as_scored_labels(*source)
            source = pd.DataFrame({"score": scores, "label": labels})
        frame = source.to_frame() if hasattr(source, "to_frame") else source
        if not isinstance(frame, pd.DataFrame):
            raise SatwidgetError(f"This {type(source).__name__} is not a labelled table. {_LAYOUTS}")
        return cls._from_frame(frame)

    @classmethod
    def _from_frame(cls, frame: pd.DataFrame) -> "Cohort":
        header = [str(name) for name in frame.columns]
        at = {plain(name): position for position, name in enumerate(header)}
        score_at = find_column(header, "score", None, "the labelled table")
        truth_at = next((at[name] for name in ("category2", "positive", "label") if name in at), None)
        if score_at is None or truth_at is None:
            raise SatwidgetError(f"The table has no {'label' if score_at is not None else 'score'} column. {_LAYOUTS}")

        def words(position: int) -> "pd.Series[str]":
            return frame.iloc[:, position].astype("string").fillna("").str.strip().reset_index(drop=True)

        truth = words(truth_at).str.casefold()
        read = ~truth.isin(_NOT_READ)
        if "source" in at:
            read &= words(at["source"]) != "automatic"
        if (unknown := read & ~truth.isin(_TRUTH)).any():
            raise SatwidgetError(
                f"Column {header[truth_at]!r} is neither positive nor negative in data row "
                f"{unknown.argmax() + 1}. Use 1 and 0, or add a column called positive that holds them."
            )
        read &= words(score_at) != ""
        if not read.any():
            raise SatwidgetError("No record has both a score and a label. Label some scored records first.")

        scores = as_scores(frame.iloc[:, score_at].to_numpy()[read])
        labels = truth[read].map(_TRUTH).to_numpy(dtype=np.bool_)
        names = words(at.get("category", at.get("label", truth_at)))[read].to_numpy(dtype=np.str_)
        nameless = np.isin(np.char.lower(names), ["", "0", "1", "0.0", "1.0", "true", "false"])
        names = np.where(nameless, np.where(labels, "Positive", "Negative"), names)

        # Equal scores are shuffled from a canonical order, since a table may be sorted by its labels.
        canonical = np.lexsort((names, labels, scores))
        shuffled = canonical[np.random.default_rng(0).permutation(len(scores))]
        order = shuffled[np.argsort(-scores[shuffled], kind="stable")]
        return cls(scores[order], labels[order], names[order])
