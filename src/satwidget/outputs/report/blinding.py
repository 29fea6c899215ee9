"""Which labels of a validation were given when their records' flags could be known."""

from collections.abc import Iterable, Iterator

from satwidget._wording import counted, were
from satwidget.review.log.events import Decision, Event, FlagsListed, Labelled, SampleSized, Withdrawn
from satwidget.review.results.report_data import ReportData


def unblinding(data: ReportData) -> Iterator[str]:
    """Sentences for the methods."""
    unit, (listed, again) = data.settings.unit, _listed_and_labelled_again(data.events)
    if listed:
        later = f"{were(len(again))} labelled again afterwards, which may favour the algorithm"
        yield (
            f"The flags of {counted(len(listed), unit)} were listed after labelling, and "
            f"{later if again else 'none was labelled again'}."
        )
    if changed := set(_changed_at_the_end(data)) - again:
        yield (
            f"Once the whole sample had been labelled, {were(len(changed), unit)} given another label. That was not "
            "blind, since by then a change of the estimates could show a flag."
        )


def _listed_and_labelled_again(events: Iterable[Event]) -> tuple[set[int], set[int]]:
    listed, again = set[int](), set[int]()
    for event in events:
        if isinstance(event, FlagsListed):
            listed.update(event.records.tolist())
        elif isinstance(event, Decision) and event.label is not None and event.record in listed:
            again.add(event.record)
    return listed, again


def _changed_at_the_end(data: ReportData) -> Iterator[int]:
    """Second labels and rulings are no changes, and the screen holds the estimates back while they are due."""
    progress, total = data.summary.progress, data.settings.total
    last_end = progress.drawn.end if progress.is_read else total
    labels: dict[int, str | None] = {}
    # How many records the sample has, how many from the first on have had a label, and how many have been on screen.
    end, labelled, shown = total, 0, 0
    for event in data.events:
        match event:
            case SampleSized():
                end = min(event.goal.most(total), last_end)
            case Withdrawn(is_last=True):
                labels[event.record] = None
            case Decision(label=str()):
                if isinstance(event, Labelled) and event.record < shown and event.label != labels[event.record]:
                    yield event.record
                labels[event.record] = event.label
        while labelled in labels:
            labelled += 1
        if labelled >= end:
            shown = labelled
