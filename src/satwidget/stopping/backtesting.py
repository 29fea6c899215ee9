"""A finished review, replayed under each stopping rule."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from satwidget._checks import as_confidence, as_labels, as_places, as_target, as_total
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.stopping.curves import Ranking
from satwidget.stopping.design import Design
from satwidget.stopping.known import KnownCases
from satwidget.stopping.reading import Mark, Reading
from satwidget.stopping.rules import first_dry_spell, first_stop
from satwidget.stopping.simulation import play

IN_A_ROW = (50, 200)


@progress("Back-testing")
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

    | rule | stops |
    |---|---|
    | Confirmed | where a default review would, as `simulate` plays it. Records past `labels` are taken as negative |
    | Falling yield | by `recall_bound`, which assumes that the ranking works |
    | Likely | by `forecast`, which proves nothing |
    | negatives in a row | after such a run |
    | With hindsight | at the very record that reaches the target |

    Parameters
    ----------
    labels : array-like of 0 and 1
        The labels of the records that were read, in the order of the ranking. At least one must be positive.
    total : int
        The number of records, read or not.
    target : float, default 0.8
        The recall that the rules aim for.
    confidence : float, default 0.95
        How sure the first three rules have to be.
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
        `reached` the target. The recall leaves out positives that nobody read. A rule that reads more than there are
        `labels` has an empty row.

    Examples
    --------
    >>> import satwidget as sw
    >>> labels = [1, 1, 0] * 15 + [0] * 60 + [1, 0, 0] * 10 + [0] * 565
    >>> sw.stopping.backtest(labels, total=1000, in_a_row=50)
                           records  found  recall_among_read  reached
    rule
    Confirmed                  399     40                1.0     True
    Falling yield              410     40                1.0     True
    Likely                     270     40                1.0     True
    50 negatives in a row       94     30               0.75    False
    With hindsight             109     32                0.8     True
    """
    read, target, confidence = as_labels(labels), as_target(target), as_confidence(confidence)
    total = as_total(total, len(read))
    cases = None if known is None else KnownCases(as_places(known, total), target, confidence)
    design = Design(Ranking(total), target, confidence, known=cases)
    return backtest_of(Reading.from_the_top(read, total), design, in_a_row, others or {})


def backtest_of(
    reading: Reading, design: Design, in_a_row: int | Iterable[int], others: Mapping[str, int | None]
) -> pd.DataFrame:
    """Of the records that `design` makes a claim about. Its known cases are given by their places."""
    lengths = list(in_a_row) if isinstance(in_a_row, Iterable) else [in_a_row]
    if not all(isinstance(length, Integral) and length > 0 for length in lengths):
        raise SatwidgetError("in_a_row takes whole numbers above 0, such as [50, 200].")
    total, positive = design.claimed, reading.by_rank(design.ranking.total)
    top, positives = positive[: min(reading.head, total)], reading.found(total)
    if not positives:
        raise SatwidgetError("A back-test needs a positive among the records read. Read further first.")

    most = reading.count(Mark.DECIDED)
    reads = {"Confirmed": play(positive, replace(design, known=None), "0", most)}
    if design.known:
        reads["With known cases"] = play(positive, design, "0", most)
    stops = {
        "Falling yield": first_stop(top, total, target=design.target, confidence=design.confidence),
        "Likely": first_stop(top, total, target=design.target, confidence=design.confidence, rule="forecast"),
        **others,
        **{f"{length:,} negatives in a row": first_dry_spell(top, int(length)) for length in lengths},
    }
    reads |= {rule: np.arange(most + 1 if stop is None or stop > len(top) else stop) for rule, stop in stops.items()}

    rows = {rule: (len(read), positive[read[read < total]].sum()) for rule, read in reads.items() if len(read) <= most}
    needed = math.ceil(design.target * positives - 1e-9)
    rows["With hindsight"] = reading.positives[needed - 1] + 1, needed
    table = pd.DataFrame(rows.values(), list(rows), ["records", "found"], dtype="Int64").reindex(
        [*reads, "With hindsight"]
    )
    recall = table["found"] / positives
    return table.assign(recall_among_read=recall, reached=recall >= design.target).rename_axis("rule")
