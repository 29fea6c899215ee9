"""The parts of a validation's report that a search does not have: its methods, its flow and its figures."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from satwidget._wording import counted, listed, percent, quoted, times, were
from satwidget.outputs.report import revisions
from satwidget.outputs.report.blinding import unblinding
from satwidget.outputs.report.figures import SIZE, Drawing, agreement_figure, draw
from satwidget.outputs.report.flow import cohort_stages
from satwidget.outputs.report.paragraph import Paragraph
from satwidget.plots import cutoff_chart, flow_chart, intervals_chart
from satwidget.review.evidence.accuracy import curves_of
from satwidget.review.evidence.sample_status import widths_in_words
from satwidget.review.log.events import SampleSized
from satwidget.review.results.report_data import ReportData
from satwidget.validation.estimates import TAIL_BY_WIDTH, TITLES, UNSURE
from satwidget.validation.sizing import FIRST_LOOK, LOOK_EVERY, Goal


class ValidationMethods(Paragraph):
    """In the order of STARD: the participants, the index test, the reference standard and the analysis."""

    def _parts(self) -> list[Iterable[str]]:
        self._progress, data = self._data.summary.progress, self._data
        self._accuracy, self._design = self._progress.accuracy, self._settings.sample_design()
        return [
            self._cohort(),
            self._withdrawals(),
            self._index_tests(),
            self._sampling(),
            self._size(),
            self._reference_standard(),
            self._agreement(),
            revisions.disputes(data),
            revisions.criteria(data),
            revisions.rechecks(data),
            unblinding(data),
            self._analysis(),
        ]

    def _grouping(self) -> str:
        return "Each was shown whole, starting at its first note, and took one label."

    def _index_tests(self) -> Iterator[str]:
        design, strata, unit = self._design, self._accuracy.strata, self._settings.unit
        if design.without_notes:
            yield f"Of the ids with a prediction, {were(design.without_notes)} left out for having no note."
        for algorithm, flagged in zip(design.algorithms, (strata.sizes @ strata.flags).tolist(), strict=True):
            cutoff = "" if algorithm.cutoff is None else f", by a score of {algorithm.cutoff:g} or more"
            yield f"The algorithm “{algorithm.name}” flagged {flagged:,} of the {strata.sizes.sum():,} {unit}{cutoff}."
        if any(algorithm.cutoff is not None for algorithm in design.algorithms):
            yield "Cut-offs were fixed before the sample was drawn."
        if self._settings.records.is_grouped:
            yield "Where predictions were made by note, one flagged note sufficed."

    def _sampling(self) -> Iterator[str]:
        design, strata = self._design, self._accuracy.strata
        by = "whether they were flagged" if len(design.algorithms) == 1 else "which algorithms flagged them"
        bands = int((~strata.is_flagged).sum())
        split = f", with the unflagged in {bands} bands by {listed(list(design.split_by))}" if design.split_by else ""
        yield (
            f"We stratified the {self._settings.unit} by {by}{split}, and drew at random without replacement within "
            "each stratum, from a logged seed. The strata were mixed in one random order of reading."
        )
        if "patient" in self._settings.columns and not self._settings.records.are_patients:
            yield f"The estimates are about {self._settings.unit}, of which one patient may have several."

    def _size(self) -> Iterator[str]:
        data = self._data
        sizings = [event for event in data.events if isinstance(event, SampleSized)]
        early = [event for event in sizings if not data.read_before(event.number)]
        yield f"The plan was to read {self._limits((early or sizings)[-1].goal)}."
        if later := sizings[len(early) :]:
            yield (
                f"That was changed {times(len(later))} after reading had begun, when estimates could be seen, and "
                f"became to read {self._limits(later[-1].goal)}."
            )
        if sizings[-1].goal.widths:
            yield f"The widths were checked after every {LOOK_EVERY} draws from the {FIRST_LOOK}th on."
        if not self._progress.is_read:
            yield "The sample has not been read to its end, but the part that has is a stratified random sample too."

    def _limits(self, goal: Goal) -> str:
        limits = [f"until {widths_in_words(goal, 'was')}"] if goal.widths else []
        most = counted(goal.most(self._settings.total), self._settings.unit)
        return ", ".join([*limits, f"{'up to ' * bool(limits)}{most}"] if goal.size else limits)

    def _reference_standard(self) -> Iterator[str]:
        accuracy, verdicts, unit = self._accuracy, self._assessment.snapshot.verdicts, self._settings.unit
        sampled = [verdicts[record] for record in accuracy.records.tolist()]
        imported = sum(verdict.is_imported for verdict in sampled)
        names = " or ".join(quoted(name for name, positive in self._settings.labels if positive))
        criteria = ", under the written criteria given below" if self._settings.criteria else ""
        yield f"The reference standard was chart review{criteria}, with {names} counting as positive."
        if here := self._status.reviewed - imported:
            yield f"{self._readers} labelled {counted(here, unit)} of the sample, blind to flags and scores."
            if self._settings.keywords:
                yield "Keywords were highlighted in the text, whatever its flag."
        if imported:
            yield f"Of its labels, {were(imported)} imported or copied, and so not known to be blind."
        if outside := sum(record >= self._progress.drawn.end for record in verdicts):
            yield f"Labels on {counted(outside, unit)} outside the sample are in no estimate."

    def _analysis(self) -> Iterator[str]:
        confidence, by_width = self._settings.confidence, self._accuracy.by_width
        yield (
            "To correct for verification bias, each stratum was weighted by the inverse of its sampling fraction "
            f"{self._cite('begg')}. The {percent(confidence)} intervals are {'exact' if by_width else 'mid-p'} "
            f"intervals {self._cite('exact' if by_width else 'mid-p')}, extended to weighted counts by simulation, "
            "and allow for the finite cohort. They take the labels as right."
        )
        if by_width:
            level = percent(1 - (1 - confidence) * TAIL_BY_WIDTH)
            yield f"To allow for stopping on their width, they were worked out at a nominal level of {level}."
        if len(self._design.algorithms) > 1:
            yield "Differences between algorithms are paired, since all were judged on the same records."
        if self._status.outdated:
            yield f"{self._assessment.claim.suspension} So nothing is estimated."
        elif unsure := int(np.count_nonzero(self._accuracy.outcomes == UNSURE)):
            yield (
                f"Of those drawn, {were(unsure)} indeterminate (deferred or in dispute). Such records are left out "
                "of the estimates, and each end of an interval takes them in the way that is worst for it."
            )
        else:
            yield "No record that was drawn was left indeterminate."


def validation_figures(data: ReportData) -> dict[str, Drawing]:
    accuracy = data.summary.progress.accuracy
    chart = flow_chart(cohort_stages(data, []), (_branch(data, is_flagged=True), _branch(data, is_flagged=False)))
    figures = {"flow": draw(chart, "From the cohort to the sample and its labels.")}
    names = accuracy.design.names
    rows = pd.concat(
        {name: accuracy.of_one(at)[1:] for at, name in enumerate(names)}, names=["algorithm"]
    ).reset_index()
    chart = intervals_chart(rows.assign(name=rows["measure"].map(TITLES)))
    caption = f"The estimates for the whole cohort, with {percent(accuracy.confidence)} intervals."
    figures["accuracy"] = draw(chart.properties(width=SIZE["width"], height=80 + 60 * len(names)), caption)
    for at, algorithm in enumerate(accuracy.design.algorithms):
        if len(algorithm.cutoffs) > 1:
            chart = cutoff_chart(curves_of(accuracy.by_cutoff(at)), algorithm.cutoff).properties(**SIZE)
            caption = (
                f"“{algorithm.name}” at other cut-offs. The upright line is the one that was fixed beforehand. The "
                "others are exploratory, and each interval holds for its own cut-off only."
            )
            figures[f"cutoff-{at + 1}"] = draw(chart, caption)
    return figures | agreement_figure(data)


def _branch(data: ReportData, *, is_flagged: bool) -> list[list[str]]:
    progress, unit = data.summary.progress, data.settings.unit
    accuracy = progress.accuracy
    own = accuracy.strata.is_flagged == is_flagged
    negative, positive, unsure = accuracy.tally.counts[:, own].sum(axis=1).astype(int).tolist()
    size, drawn = int(accuracy.strata.sizes[own].sum()), negative + positive + unsure
    words = ("flagged", "not flagged") if len(accuracy.design.names) == 1 else ("flagged by any", "flagged by none")
    return [
        [f"{counted(size, unit)} {words[not is_flagged]}"],
        [f"{drawn:,} in the sample", f"({size - drawn:,} not read)"],
        [f"{positive:,} positive", f"{negative:,} negative", f"{unsure:,} indeterminate"],
    ]
