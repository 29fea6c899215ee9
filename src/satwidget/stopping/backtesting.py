"""A finished review, replayed under each stopping rule."""

from collections.abc import Iterable, Mapping
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget._checks import as_labels, as_target
from satwidget.errors import SatwidgetError
from satwidget.stopping.rules import first_dry_spell, first_stop

IN_A_ROW = (50, 200)


def backtest(
    labels: ArrayLike,
    total: int,
    *,
    target: float = 0.8,
    confidence: float = 0.95,
    in_a_row: int | Iterable[int] = IN_A_ROW,
    known: ArrayLike | None = None,
    others: Mapping[str, int | None] | None = None,
) -> pd.DataFrame:
    """Where each rule stops on `labels`, which are 0 or 1 in ranking order, a row a rule.

    `others` adds rules by their names and stops. A rule that does not fire within `labels` has an empty row.
    Recall is among the positives in `labels`: any that nobody read are not in it.
    """
    read, target = as_labels(labels), as_target(target)
    lengths = list(in_a_row) if isinstance(in_a_row, Iterable) else [in_a_row]
    if not all(isinstance(length, Integral) and length > 0 for length in lengths):
        raise SatwidgetError("in_a_row takes whole numbers above 0, such as [50, 200].")
    if not read.any():
        raise SatwidgetError("A back-test needs a positive among the records read. Read further first.")
    found = np.append(0, np.cumsum(read))
    stops = {"Confirmed": first_stop(read, total, target=target, confidence=confidence)}
    if known is not None:
        stops["With known cases"] = first_stop(read, total, target=target, confidence=confidence, known=known)
    stops["Likely"] = first_stop(read, total, target=target, confidence=confidence, rule="forecast")
    stops |= others or {}
    stops |= {f"{length:,} negatives in a row": first_dry_spell(read, int(length)) for length in lengths}
    stops["With hindsight"] = int(np.argmax(found / found[-1] >= target))

    fired = pd.Series({rule: stop for rule, stop in stops.items() if stop is not None and stop <= len(read)})
    table = pd.DataFrame({"records": fired, "found": found[fired]}, dtype="Int64").reindex(list(stops))
    recall = table["found"] / found[-1]
    return table.assign(recall_among_read=recall, reached=recall >= target).rename_axis("rule")
