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
    """Replay a labelled ranking, to see where each stopping rule would have stopped and what it would have found.

    The rules are "Confirmed" (`recall_bound`), "Likely" (`forecast`), a run of negatives in a row, and
    "With hindsight", which stops at the very record that reaches the target.

    Parameters
    ----------
    labels : array-like of 0 and 1
        The labels of the records that were read, in the order of the ranking. At least one must be positive.
    total : int
        The number of records, read or not.
    target : float, default 0.8
        The recall that the rules aim for.
    confidence : float, default 0.95
        How sure "Confirmed" and "Likely" have to be.
    in_a_row : int or list of int, default (50, 200)
        For each number, a rule that stops after that many negatives in a row.
    known : array-like of int, optional
        The positions of known cases in the ranking, from 0. They add the rule "With known cases". By default, none.
    others : dict of str to int or None, optional
        Further rules by name, each with the number of records at which it stops, or None. By default, none.

    Returns
    -------
    pandas.DataFrame
        A row for each rule, with the `records` read, the positives `found`, the `recall_among_read`, and whether that
        `reached` the target. The recall leaves out positives that nobody read. A rule that does not stop within
        `labels` has an empty row.

    Examples
    --------
    >>> import satwidget as sw
    >>> labels = [1, 1, 0] * 15 + [0] * 60 + [1, 0, 0] * 10 + [0] * 565
    >>> sw.stopping.backtest(labels, total=1000, in_a_row=50)
                           records  found  recall_among_read  reached
    rule
    Confirmed                  410     40                1.0     True
    Likely                     262     40                1.0     True
    50 negatives in a row       94     30               0.75    False
    With hindsight             109     32                0.8     True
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
