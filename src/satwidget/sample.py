"""`Sample`, which users reach as `review.sample`: its signatures and their documentation."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.review.evidence.accuracy import Accuracy
from satwidget.review.workspace import Workspace
from satwidget.validation.sizing import Goal

if TYPE_CHECKING:
    from satwidget.widgets import ReviewWidget


class Sample:
    """The sample of a review that `validate` made. Get it as ``study.sample``.

    The examples of the methods go on from the `study` of the example here.

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = sw.demo.cohort(encounters=200)
    >>> notes["rule"] = notes["text"].str.contains("lorazepam|midazolam|diazepam")
    >>> study = sw.validate("two.review", notes, predicted=["rule", "score"], cutoff=0, group="encounter_id", size=50)
    >>> study.sample.size
    50
    >>> study.close()
    """

    __slots__ = ("_workspace",)
    _workspace: Workspace

    @classmethod
    def _of(cls, workspace: Workspace) -> "Sample":
        workspace.settings.sample_design()
        sample = cls()
        sample._workspace = workspace
        return sample

    def __repr__(self) -> str:
        return f"<Sample of {self._workspace.name}: {self.size:,} {self._workspace.settings.unit}>"

    @property
    def size(self) -> int:
        """How many records it has or, while it goes by widths, is expected to have. `resize` changes that."""
        return self._workspace.summary().progress.size

    @property
    def seed(self) -> str:
        """What it was drawn from. The same cohort and arguments with this seed give the same sample."""
        return self._workspace.settings.sample_design().seed

    def resize(self, size: int | None = None, *, width: Any = None) -> None:
        """Enlarge the sample, or let it end sooner. The draws go on where they were, and all that are made stay.

        Parameters
        ----------
        size : int, optional
            How many records it is to have in all.
        width : float or dict, optional
            As in `validate`.

        Examples
        --------
        >>> study.sample.resize(80)
        >>> study.sample.size
        80
        """
        if size is None and width is None:
            raise SatwidgetError("Give the size that the sample is to have, or the width= that it is to reach.")
        self._workspace.sampling.resize(Goal.of(size, width))

    @progress("Planning")
    def plan(
        self,
        size: int | None = None,
        *,
        width: Any = None,
        ppv: float | None = None,
        sensitivity: float | None = None,
        seconds_per_chart: float | None = None,
    ) -> pd.DataFrame:
        """Work out how long a sample takes to read, and how wide its intervals will be.

        Parameters
        ----------
        size : int, optional
            The size to plan for. By default the table has the sample's own, among some others.
        width : float or dict, optional
            Plan for the size that reaches this, as in `validate`.
        ppv, sensitivity : float, optional
            What you expect of the algorithm. Without either, the plan starts from 0.8 and follows the labels.
        seconds_per_chart : float, optional
            The default is your own pace, or a minute until that is known.

        Returns
        -------
        pandas.DataFrame
            By the number of `charts`: the `hours`, second labels included, and the expected width of each interval.

        Examples
        --------
        >>> study.sample.plan(120, seconds_per_chart=90)["hours"].tolist()
        [3.0]
        """
        return self._workspace.summary().sample_plan(size, width, ppv, sensitivity, seconds_per_chart)

    def table(self, algorithm: str | None = None, *, weighted: bool = True) -> pd.DataFrame:
        """Get the 2x2 table of the flags against the labels.

        Parameters
        ----------
        algorithm : str, optional
            Its name, if there are several.
        weighted : bool, default True
            Whether to estimate the table of the whole cohort. With False it counts the sample, which has too many
            flagged records, so no sensitivity, specificity or prevalence may be worked out from that.

        Returns
        -------
        pandas.DataFrame
            With the rows "flagged" and "not flagged", and the columns `positive` and `negative`.

        Examples
        --------
        >>> study.label(study.next().id, "No")
        >>> int(study.sample.table("rule", weighted=False)["negative"].sum())
        1
        """
        accuracy = self._accuracy
        return accuracy.table(accuracy.number_of(algorithm), weighted=weighted)

    def strata(self) -> pd.DataFrame:
        """List the strata, with what has been found in each.

        Returns
        -------
        pandas.DataFrame
            The `size` of each, and how many of its drawn records are `positive`, `negative`, and `unsure` because they
            are deferred or disputed.

        Examples
        --------
        >>> int(study.sample.strata()["size"].sum())
        200
        """
        return self._accuracy.by_stratum()

    def differences(self) -> pd.DataFrame:
        """Compare the algorithms two by two. Both are judged on the same records, so the intervals are paired ones.

        Returns
        -------
        pandas.DataFrame
            By `algorithm`, the other that it is `minus`, and `measure`: the `estimate`, `low` and `high`.

        Examples
        --------
        >>> study.sample.differences().index[0]
        ('rule', 'score', 'ppv')
        """
        return self._accuracy.differences()

    def by_cutoff(self, algorithm: str | None = None) -> pd.DataFrame:
        """Estimate a score's accuracy at up to 25 cut-offs around its own. One that you pick from these looks too good.

        Parameters
        ----------
        algorithm : str, optional
            Its name, if there are several.

        Returns
        -------
        pandas.DataFrame
            By `cutoff` and `measure`: the `estimate`, `low` and `high`, and how many records are `flagged` there.

        Examples
        --------
        >>> list(study.sample.by_cutoff("score").loc[0].index)
        ['ppv', 'npv', 'sensitivity', 'specificity', 'f1']
        """
        accuracy = self._accuracy
        return accuracy.by_cutoff(accuracy.number_of(algorithm))

    def errors(self) -> pd.DataFrame:
        """List the false positives and the false negatives. The log records that you have, as `to_frame` explains.

        Returns
        -------
        pandas.DataFrame
            Those rows of `to_frame`. Pass an `id` to `Review.note` for its text.

        Examples
        --------
        >>> texts = [study.note(id).text for id in study.sample.errors()["id"]]
        """
        return self._workspace.sampling.labelled(only_errors=True)

    @progress("Gathering the sample")
    def to_frame(self) -> pd.DataFrame:
        """List the labelled records with their flags and weights, as survey software takes them.

        Those that await a second label, a ruling or a re-check are left out. The log records that you have seen the
        flags, and the report says how many of these records were labelled again afterwards.

        Returns
        -------
        pandas.DataFrame
            A row for each record and `algorithm`: the `id` of the note that the label was given on, any `group` and
            `patient`, the `result` such as "false positive", `flagged`, `positive`, `label`, `comment`, `stratum`,
            and the `weight`, which is the number of the cohort's records that it stands for.

        Examples
        --------
        >>> study.label(study.next().id, "No")
        >>> study.sample.to_frame()["algorithm"].tolist()
        ['rule', 'score']
        """
        return self._workspace.sampling.labelled(only_errors=False)

    def panel(self) -> "ReviewWidget":
        """Show the estimates as the workbench does. They take in ten labels at a time, so that none gives a flag away.

        Returns
        -------
        anywidget.AnyWidget

        Examples
        --------
        >>> widget = study.sample.panel()
        """
        from satwidget.widgets import ReviewWidget

        return ReviewWidget(self._workspace, "accuracy")

    @property
    def _accuracy(self) -> Accuracy:
        return self._workspace.summary().progress.accuracy
