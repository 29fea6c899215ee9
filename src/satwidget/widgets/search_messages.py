"""What the pane's search is told."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from satwidget.review.chart.search import Filters, Found, Search
from satwidget.review.chart.search.query import parse_query
from satwidget.review.chart.search.words import TermMarker
from satwidget.review.workspace import Workspace
from satwidget.widgets.dates import shown_date
from satwidget.widgets.offsets import Offsets, Span

PASSAGE_CHARACTERS = 160
#: The best passage is chosen among those around so many of a note's first matches.
_MOST_MATCHES = 200
#: How far a passage reaches beyond its length to end at a space, and the least that it shows before a match.
_SLACK = 20


@dataclass(frozen=True, repr=False)
class SearchRow:
    id: str
    #: Like "2020-03-14", or "2020-03-14 08:30".
    date: str | None
    kind: str | None
    patient: str | None
    label: str | None
    #: The words around the best match, on one line.
    passage: str
    marks: list[Span]
    #: Whether the query is the id of this note, or of its group or patient.
    is_id: bool


@dataclass(frozen=True, repr=False)
class SearchView:
    rows: list[SearchRow]
    #: None if counting them all would take longer than finding these.
    total: int | None
    has_more: bool
    #: The share of the notes that were searched. Below 1, the index is still being built, and more may follow.
    indexed: float

    @classmethod
    def of(
        cls,
        workspace: Workspace,
        query: str,
        limit: int,
        chart: str | None,
        like: str | None,
        label: str | None,
        unlabelled: bool,
        kind: str | None,
        start: str | None,
        end: str | None,
        kept: dict[str, str],
    ) -> "SearchView":
        filters = Filters.of(label, unlabelled, kind, start, end, kept)
        found = workspace.searcher.find(Search(query, filters, limit, chart, like, with_text=True), wait=False)
        rows = _rows(found, groups_are_patients=workspace.settings.records.are_patients)
        return cls(list(rows), found.total, found.has_more, found.indexed)


def matches(query: str, text: str) -> list[Span]:
    """Where the words that a query wants are in a note, in the browser's offsets, in order and not overlapping."""
    return Offsets(text).for_browser(TermMarker(parse_query(query).wanted_terms()).spans(text))


def _rows(found: Found, *, groups_are_patients: bool) -> Iterator[SearchRow]:
    marker = TermMarker(found.terms)
    for cells in zip(*(column.tolist() for _, column in found.notes.items()), strict=True):
        note = {name: cell for name, cell in zip(found.notes.columns, cells, strict=True) if not pd.isna(cell)}
        passage, marks = _passage(note.get("text", ""), marker)
        yield SearchRow(
            id=note["id"],
            date=shown_date(note.get("date")),
            kind=note.get("kind"),
            patient=note.get("patient", note.get("group") if groups_are_patients else None),
            label=note.get("label"),
            passage=passage,
            marks=Offsets(passage).for_browser(marks),
            is_id=note["is_id"],
        )


def _passage(text: str, marker: TermMarker) -> tuple[str, list[Span]]:
    text = " ".join(text.split())
    spans = marker.spans(text)
    first, last = _best_stretch(text, spans[:_MOST_MATCHES])
    start = max(0, min(first - max(_SLACK, (PASSAGE_CHARACTERS - (last - first)) // 3), len(text) - PASSAGE_CHARACTERS))
    if start:
        start = text.find(" ", start - 1, first) + 1 or start
    stop = start + PASSAGE_CHARACTERS
    stop = space if (space := text.find(" ", stop, stop + _SLACK)) >= 0 else stop
    before, after = "\u2026" if start else "", "\u2026" if stop < len(text) else ""
    shift = len(before) - start
    marks = [(begin + shift, min(end, stop) + shift) for begin, end in spans if start <= begin < stop]
    return f"{before}{text[start:stop]}{after}", marks


def _best_stretch(text: str, spans: list[Span]) -> Span:
    """The first of those that fit in a passage and have the most different matches."""
    ends, spellings = [end for _, end in spans], [text[start:end].casefold() for start, end in spans]
    best, most = (0, 0), 0
    for at, (start, _) in enumerate(spans):
        stop = max(at + 1, bisect_right(ends, start + PASSAGE_CHARACTERS - _SLACK))
        if (count := len(set(spellings[at:stop]))) > most:
            best, most = (start, ends[stop - 1]), count
    return best
