"""What the methods say of the models that helped: which they were, and what they had a part in."""

from collections.abc import Iterator, Sequence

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
    by_model: dict[str, list[Preread]] = {}
    for event in (one for one in data.events if isinstance(one, Preread)):
        by_model.setdefault(event.model, []).append(event)
    if not by_model:
        return
    for events in by_model.values():
        yield from _answered(data, events)
    if any(isinstance(event, Retrained) and event.answers_weight for event in data.events):
        yield "The answers helped to order the reading, weighted by their agreement with the labels."
    else:
        yield "The answers had no part in the order."
    yield "None was taken as a label, or as evidence for the stop."
    until = "Except on unread records while the audit drew, a" if data.counts.drawn else "A"
    values = ", and values for the fields, which were saved only once accepted" if data.settings.fields else ""
    yield f"{until} first reviewer could see any passage that a model had quoted{values}."
    if data.pairs.blind:
        yield "Nothing of an answer was shown with a record that came for its second label."
    yield from _verdicts(data)


def _answered(data: ReportData, events: Sequence[Preread]) -> Iterator[str]:
    """`events` are those of one model."""
    last = events[-1]
    earlier = sum(data.answered[reading] for reading in {event.reading for event in events} - {last.reading})
    others = f", and gave {counted(earlier, 'answers')} to other versions of it" if earlier else ""
    notes = counted(data.answered[last.reading], "notes")
    yield f"The model “{last.model}” answered the review's question for {notes}{others}."
    if imported := sum(event.is_imported for event in events):
        yield f"{'All' if imported == len(events) else 'Some'} of those answers were made elsewhere and imported."


def _verdicts(data: ReportData) -> Iterator[str]:
    shown = {event.record for event in data.events if isinstance(event, VerdictShown)}
    asked = f"was asked for on {counted(len(shown), data.settings.unit)}" if shown else "no reviewer revealed one"
    yield f"A model's verdict was hidden by default, and {asked}."
    listed_at = next((event.number for event in data.events if isinstance(event, VerdictsListed)), None)
    if listed_at and (later := data.counts.read - data.read_before(listed_at)):
        yield f"However, all verdicts had been listed in a table before {later:,} of the labels were given."
