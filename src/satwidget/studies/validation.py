"""Validating an algorithm's flags against a sample of charts."""

from collections.abc import Mapping
from dataclasses import asdict
from numbers import Integral
from typing import Any

from satwidget._files import PathName
from satwidget._progress import progress, tell
from satwidget._wording import duration, were
from satwidget.answers import Answers
from satwidget.api import Review
from satwidget.errors import SatwidgetError
from satwidget.notes import Source
from satwidget.review.intake.predictions import Predictions
from satwidget.validation.sizing import Goal, as_share


@progress("Opening the validation")
def validate(
    path: PathName,
    notes: Source,
    *,
    predicted: Any,
    size: int | None = None,
    width: float | Mapping[str, float] | None = None,
    cutoff: float | Mapping[str, float] | None = None,
    flagged_share: float | None = None,
    seed: int | str | None = None,
    **review_arguments: Any,
) -> Review:
    """Create or reopen a review whose queue is a blind, stratified sample of a cohort that an algorithm has flagged.

    Label it as any other review. `Review.accuracy` then gives the PPV, the sensitivity and the true prevalence, and
    `Review.sample` has the rest. Once it exists, ``Review(path)`` opens it too.

    Parameters
    ----------
    path : str or path
        The review's own file, or a "postgresql://" address.
    notes : path, list of paths or DataFrame
        The notes of the whole cohort, flagged or not.
    predicted : str, Series, Answers, or a list or dict of up to 5
        What the algorithm says, as yes and no or as scores. That is a column of the notes, a Series with their index
        or by the ids of notes or groups, or the `answers` of another review. A group takes the highest of its notes.
    size : int, optional
        How many records to read. The default is 400, unless `width` is given. You can enlarge it later.
    width : float or dict, optional
        Read until every interval is at most this wide from end to end, or those of some measures, as in
        ``{"ppv": 0.1}``. With `size` too, the sample ends at whichever comes first.
    cutoff : float or dict, optional
        The lowest score that counts as flagged, or one for each algorithm. For scores from 0 to 1 the default is 0.5.
    flagged_share : float, optional
        The share of the draws that goes to flagged records. The default suits the size or the width. It cannot change.
    seed : int or str, optional
        What the sample is drawn from. The default is a random one, which is logged.
    **review_arguments
        Further arguments of `Review`. With ``group=``, encounters or patients are drawn, and not notes. `keywords`
        and a `score` column steer the unflagged draws towards likely cases.

    Returns
    -------
    Review

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = sw.demo.cohort(encounters=200)
    >>> rule = notes["text"].str.contains("lorazepam|midazolam|diazepam")
    >>> truth = dict(zip(notes["note_id"], notes["truth"]))
    >>> with sw.validate("rule.review", notes, predicted=rule, labels=sw.demo.LABELS, size=60) as study:
    ...     while note := study.next():
    ...         study.label(note.id, truth[note.id])
    ...     list(study.accuracy().index)
    ['prevalence', 'ppv', 'npv', 'sensitivity', 'specificity', 'f1']
    """
    if isinstance(seed, bool) or not isinstance(seed, Integral | str | None) or seed == "":
        raise SatwidgetError("seed is a whole number or a word.")
    predictions = Predictions.of(
        notes,
        _with_probabilities(predicted),
        cutoff,
        flagged_share=None if flagged_share is None else as_share(flagged_share, "flagged_share", "flagged_share"),
        seed=None if seed is None else str(seed),
        goal=None if size is None and width is None else asdict(Goal.of(size, width)),
    )
    is_new = not Review.exists(path)
    study = Review(path, predictions, **_with_unit(review_arguments, predictions))  # type: ignore[arg-type]
    if is_new:
        tell(_outlook(study, by_width=width is not None))
    return study


def _with_probabilities(predicted: Any) -> Any:
    """In place of the answers of any pre-reading."""
    if isinstance(predicted, Answers):
        if predicted.model is None:
            raise SatwidgetError("That review has no answers in use. Run its preread first, on all the notes.")
        return predicted.to_frame().set_index("id")["probability"].rename(predicted.model)
    if isinstance(predicted, Mapping) and any(isinstance(one, Answers) for one in predicted.values()):
        return {name: _with_probabilities(one) for name, one in predicted.items()}
    if isinstance(predicted, list | tuple) and any(isinstance(one, Answers) for one in predicted):
        return list(map(_with_probabilities, predicted))
    return predicted


def _with_unit(arguments: dict[str, Any], predictions: Predictions) -> dict[str, Any]:
    """A patient's truth takes their whole chart. So however patients are asked for, they are the groups."""
    finds_patients = str(arguments.get("find")).strip().casefold().startswith("patient")
    if (patient := arguments.get("patient")) and (
        finds_patients
        or (not arguments.get("group") and (arguments.get("unit") == "patients" or predictions.goes_by(patient)))
    ):
        return arguments | {"group": patient, "unit": arguments.get("unit") or "patients", "find": None}
    return arguments


def _outlook(study: Review, *, by_width: bool) -> str:
    sample, unit = study.sample, study.settings.unit
    planned = sample.plan().to_dict("index")[sample.size]
    widths = (
        f"{100 * planned[name]:.{0 if planned[name] >= 0.1 else 1}f}" for name in ("ppv", "sensitivity", "prevalence")
    )
    count = study.settings.sample_design().without_notes
    strangers = f" Of the ids with a prediction, {were(count)} left out for having no note." if count else ""
    ppv, sensitivity, prevalence = widths
    return (
        f"The sample has {'about ' * by_width}{sample.size:,} of the {study.settings.total:,} {unit}, which take "
        f"{duration(planned['hours'])} at a minute {'a label' if study.settings.double else 'each'}.{strangers}\n"
        f"If the PPV and the sensitivity are near 80%, their intervals will be about {ppv} and {sensitivity} points "
        f"wide.\nThat of the prevalence will be {prevalence}. The tab Plan has other sizes."
    )
