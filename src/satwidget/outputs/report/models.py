"""What the methods say of the models that helped: which they were, and what they had a part in."""

from collections.abc import Iterator

from satwidget._wording import counted, listed, quoted
from satwidget.review.log.events import Configured, Preread, Retrained, VerdictShown, VerdictsListed
from satwidget.review.log.settings import Settings
from satwidget.review.results.report_data import ReportData


def order_of(fit: Retrained, settings: Settings) -> str:
    """To follow "offered"."""
    if fit.positive:
        start = f", starting from {settings.order.scores_described}" if settings.scored else ""
        return f"by active learning (a model that was refitted to the labels{start})"
    if fit.answers_weight:
        return "in an order that a model's answers had set"
    return f"in an order that the words of the criteria{' and keywords' if settings.keywords else ''} had set"


def embeddings(data: ReportData) -> Iterator[str]:
    model, used = "", dict[str, None]()
    for event in data.events:
        if isinstance(event, Configured):
            model = event.settings.get("embeddings", model)
        elif isinstance(event, Retrained) and event.embedded:
            used[model] = None
    if used:
        yield f"The learner also drew on sentence embeddings from {listed(quoted(used))}."


def prereading(data: ReportData) -> Iterator[str]:
    readings = {event.reading: event for event in data.events if isinstance(event, Preread)}
    if not readings:
        return
    for reading, event in readings.items():
        notes, model = counted(data.answered[reading], "notes"), f"the model “{event.model}”"
        if event.is_imported:
            yield f"Answers of {model} for {notes} were made elsewhere and imported."
        else:
            yield f"The review's question was put to {model} for {notes}."
    has_ordered = any(isinstance(event, Retrained) and event.answers_weight for event in data.events)
    role = (
        "helped to order the reading, weighted by their agreement with the labels"
        if has_ordered
        else "had no part in the order"
    )
    yield f"The answers {role}. None was taken as a label, or as evidence for the stop."
    values = ", and values for the fields, which were saved only once accepted" if data.settings.fields else ""
    yield f"A first reviewer could see the passage that a model had quoted{values}."
    if data.pairs.blind:
        yield "Second reviewers saw nothing of the answers."
    shown = {event.record for event in data.events if isinstance(event, VerdictShown)}
    seen = (
        f"was asked for on {counted(len(shown), data.settings.unit)}" if shown else "was asked for on no single record"
    )
    yield f"A model's verdict was hidden by default, and {seen}."
    if listings := [event.number for event in data.events if isinstance(event, VerdictsListed)]:
        if later := data.counts.read - data.read_before(listings[0]):
            yield f"All verdicts were listed as a table before the last {later:,} of the labels were given."
        else:
            yield "All verdicts were listed as a table only after the last record had been labelled."
