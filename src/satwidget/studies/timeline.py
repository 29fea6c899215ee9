"""A problem list as a chart."""

import pandas as pd

from satwidget._progress import progress
from satwidget.clinical.scheme import SOMEBODY_ELSE, STATUSES
from satwidget.errors import SatwidgetError
from satwidget.plots import timeline_chart
from satwidget.widgets import Figure

MOST_PROBLEMS = 60


@progress("Drawing")
def problem_timeline(problems: pd.DataFrame) -> Figure:
    """Plot one person's problems over time.

    Each problem is a line from its onset, with a mark for each note that mentions it. Unless all those notes have
    dates, they are placed in the order of their ids.

    Parameters
    ----------
    problems : pandas.DataFrame
        One person's rows of a `clinical.problem_list`. The first 60 are shown.

    Returns
    -------
    Figure
        A widget that draws offline. Its `chart` is the Altair chart.

    Examples
    --------
    >>> import satwidget as sw
    >>> problems = sw.clinical.problem_list(["Fever and cough.", "The fever has resolved. Still coughing."])
    >>> figure = sw.problem_timeline(problems)
    """
    if not isinstance(problems, pd.DataFrame) or "evidence" not in problems or problems.empty:
        raise SatwidgetError("A timeline needs a problem list with at least one problem.")
    if problems.columns[0] != "problem" and problems.iloc[:, 0].nunique(dropna=False) > 1:
        raise SatwidgetError(f"A timeline is one person's. Choose the rows of one {problems.columns[0]} first.")
    problems = problems.head(MOST_PROBLEMS)
    names = problems["problem"].where(problems["experiencer"] == "patient", problems["problem"] + SOMEBODY_ELSE)
    rows = [(name, *one) for name, evidence in zip(names, problems["evidence"], strict=True) for one in evidence]
    mentions = pd.DataFrame(rows, columns=["problem", "id", "at", "start", "end", "status", "sentence", "cue"])
    if not (dated := bool(mentions["at"].notna().all())):
        mentions["at"] = _ranks_of(mentions["id"])
    # Of a note's mentions, the one that says most.
    strongest = (
        mentions["status"].map(STATUSES.index).groupby([mentions["problem"], mentions["at"]], sort=False).idxmin()
    )
    mentions = mentions.loc[strongest]
    spans = mentions.groupby("problem", sort=False)["at"].agg(start="min", end="max")
    if dated:
        onsets = problems["onset"].groupby(names).min()
        spans["start"] = pd.concat([spans["start"], onsets], axis="columns").min(axis="columns")
        mentions["at"] = mentions["at"].dt.tz_localize("UTC")
        spans = spans.apply(lambda column: column.dt.tz_localize("UTC"))
    shown = mentions[["problem", "at", "status"]].assign(sentence=mentions["sentence"].str.slice(0, 90))
    return Figure(timeline_chart(shown, spans.reset_index(), dated=dated))


def _ranks_of(ids: "pd.Series[str]") -> "pd.Series[int]":
    """Each id's rank from 1 among the distinct ids, with "2" before "10"."""
    return ids.map({id: rank for rank, id in enumerate(sorted(set(ids), key=lambda id: (len(id), id)), 1)})
