"""Merging mentions into a problem list."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from satwidget._columns import plain, usual_names
from satwidget._progress import progress
from satwidget.clinical.additions import Phrases, Terms, vocabulary_with
from satwidget.clinical.annotating import mentions_in
from satwidget.clinical.english import CANCERS, LIFELONG
from satwidget.clinical.language import warn_of_foreign
from satwidget.clinical.scheme import STATUSES, Mention
from satwidget.clinical.stems import stems_of
from satwidget.clinical.times import DAYS
from satwidget.errors import SatwidgetError
from satwidget.notes import is_table_path, read_notes
from satwidget.tables.cells import CellError
from satwidget.tables.dates import dates

_LEVELS = {"note": "id", "group": "group", "patient": "patient"}


class Document(NamedTuple):
    """A note with its mentions."""

    id: str
    text: str
    #: None if the note is not in English, and nobody has annotated it.
    mentions: list[Mention] | None
    date: pd.Timestamp | None = None
    confirmed: bool = False


class Evidence(NamedTuple):
    id: str
    date: pd.Timestamp | None
    start: int
    end: int
    status: str
    sentence: str
    #: The words that gave the status, if any did.
    cue: str | None


class Problem(NamedTuple):
    problem: str
    concept: str | None
    experiencer: str
    status: str
    #: The earliest that a note gives, as a day if that can be worked out, and in the note's words.
    onset: pd.Timestamp | None
    onset_text: str | None
    first_seen: pd.Timestamp | None
    last_seen: pd.Timestamp | None
    mentions: int
    sentences: list[str]
    evidence: list[Evidence]
    #: Whether a person has checked every note that it comes from.
    confirmed: bool


@progress("Finding conditions")
def problem_list(
    notes: Any,
    *,
    by: str | None = None,
    terms: Terms = None,
    cues: Phrases = None,
    headings: Phrases = None,
    **columns: Any,
) -> pd.DataFrame:
    """Merge the conditions in a person's notes into a list of problems.

    Mentions of one concept become one problem, and somebody else's stay apart from the patient's. The latest note
    sets the status, except that a problem which was active and is now denied is "resolved", unless it is a cancer or a
    lifelong disease. A note that is not in English is passed over, with a warning.

    Parameters
    ----------
    notes : str, list of str, or a source for `read_notes`
        One text, one person's texts from the oldest on, or a table of notes.
    by : {"patient", "group", "note"}, optional
        What gets a list of its own, in a table. By default, the first of these that the table has.
    terms : dict or list of str, optional
        Your own words for conditions, as in `annotate`. By default there are none.
    cues, headings : dict, optional
        Your own cues and headings, as in `annotate`. By default there are none.
    **columns
        For a table, the arguments of `read_notes`, such as `patient="mrn"` and `date="note_date"`.

    Returns
    -------
    pandas.DataFrame
        A row for each problem, with the active ones first in each list. For a table, the first column says whose
        list it is. The others are:

        - `problem`, `concept`, `experiencer`, `status`: what it is, who has it, and how it stands.
        - `onset`, `onset_text`: the earliest day that can be worked out for it, and the note's words for that.
        - `first_seen`, `last_seen`: the dates of the first and last notes that mention it.
        - `mentions`, `sentences`, `evidence`: the number of mentions, their sentences, and where each one is.
        - `confirmed`: whether a person has checked those notes, which is False here.

    Examples
    --------
    >>> import satwidget as sw
    >>> notes = ["History of asthma. Fever and cough.", "No fever. Still coughing."]
    >>> sw.clinical.problem_list(notes)[["problem", "status", "mentions"]]
      problem    status  mentions
    0   Cough    active         2
    1  Asthma  inactive         1
    2   Fever  resolved         2
    """
    vocabulary, frame = vocabulary_with(terms, cues, headings), _as_frame(notes, columns)
    with progress("Finding conditions") as advance:

        def documents(rows: pd.DataFrame) -> Iterator[Document]:
            for done, (id, text, date) in enumerate(rows.reindex(columns=["id", "text", "date"]).to_numpy(object)):
                text = text if isinstance(text, str) else ""
                yield Document(id, text, mentions_in(text, None, vocabulary), None if pd.isna(date) else date)
                advance(done / len(rows))

        if _is_texts(notes, columns):
            return _frame(_merge_each(documents(frame), [len(frame)])[0])
        return lists_of(frame, by, documents)


def lists_of(
    notes: pd.DataFrame, by: str | None, documents: Callable[[pd.DataFrame], Iterable[Document]]
) -> pd.DataFrame:
    """The problem lists of each patient, group or note, as one table. A note with a blank one stands alone.

    `documents` turns rows of `notes` into a `Document` each.
    """
    by = by or next(level for level in ("patient", "group", "note") if _LEVELS[level] in notes)
    if by not in _LEVELS or _LEVELS[by] not in notes:
        raise SatwidgetError('by must be "note", or "group" or "patient" if you have named that column.')
    column = _LEVELS[by]
    notes = notes.assign(key=[code if code >= 0 else -1 - at for at, code in enumerate(notes[column].factorize()[0])])
    notes = notes.sort_values(["key", "date"] if "date" in notes else "key", kind="stable", na_position="first")
    owners = notes.groupby("key", sort=True)[column].agg(["first", "size"])
    lists = _merge_each(documents(notes), owners["size"].tolist())
    frame = _frame([problem for problems in lists for problem in problems])
    frame.insert(0, column, owners["first"].astype("string").repeat(list(map(len, lists))).reset_index(drop=True))
    return frame


def _merge_each(documents: Iterable[Document], counts: list[int]) -> list[list[Problem]]:
    """A list for each run of so many documents. The user is told how many of them could not be read."""
    read, lists, foreign = iter(documents), [], 0
    for count in counts:
        own = list(islice(read, count))
        foreign += sum(document.mentions is None for document in own)
        lists.append(merge(own))
    warn_of_foreign(foreign, sum(counts))
    return lists


def merge(documents: Iterable[Document]) -> list[Problem]:
    """The problems of one person's notes, which come oldest first. The active ones lead."""
    grouped: dict[Any, list[tuple[Document, Mention]]] = {}
    for document in documents:
        for mention in document.mentions or ():
            key = mention.concept or stems_of(mention.name), mention.experiencer
            grouped.setdefault(key, []).append((document, mention))
    return sorted(map(_problem, grouped.values()), key=lambda problem: STATUSES.index(problem.status))


def sentence_of(text: str, mention: Mention, context: int = 200) -> str:
    """The mention's sentence on one line, with at most `context` characters on each side of the mention."""
    start, end = mention.sentence
    return " ".join(text[max(start, mention.start - context) : min(end, mention.end + context)].split())


def cue_of(text: str, mention: Mention) -> str | None:
    """The words that gave the mention its status, on one line."""
    return " ".join(text[slice(*mention.cue)].split()) if mention.cue else None


def _problem(seen: Sequence[tuple[Document, Mention]]) -> Problem:
    status, decided_in = "other", None
    lasts = not (CANCERS | LIFELONG).isdisjoint(stems_of(seen[0][1].name))
    for document, mention in seen:
        status = _next_status(status, str(mention.status), is_same_note=document is decided_in, lasts=lasts)
        decided_in = document if status == mention.status else decided_in
    evidence = [
        Evidence(note.id, note.date, *one[:2], str(one.status), sentence_of(note.text, one), cue_of(note.text, one))
        for note, one in seen
    ]
    happened = [(note, one) for note, one in seen if one.existence == "yes" and one.relation_to_visit != "after"]
    onsets = [_onset(note, one) for note, one in happened if one.time]
    onsets = [onset for onset in onsets if onset[1]]
    onset = min((onset for onset in onsets if onset[0]), default=onsets[0] if onsets else (None, None))
    days = [note.date for note, _ in seen if note.date]
    first = seen[0][1]
    return Problem(
        first.name[0].upper() + first.name[1:] if first.name else "",
        first.concept,
        first.experiencer,
        status,
        *onset,
        min(days, default=None),
        max(days, default=None),
        len(seen),
        list(dict.fromkeys(one.sentence for one in evidence)),
        evidence,
        all(note.confirmed for note, _ in seen),
    )


def _next_status(old: str, new: str, *, is_same_note: bool, lasts: bool) -> str:
    """A problem's status after a further mention.

    The later mention decides, but what has happened cannot be denied away, and an active problem stays so within a
    note unless that says it has resolved. A disease that `lasts` is not ended by a denial, such as a negative margin.
    """
    if new == "other" or (old == "active" and is_same_note and new != "resolved"):
        return old
    if new == "negated" and old in ("active", "inactive", "resolved"):
        return "resolved" if old == "active" and not lasts else old
    return new


def _onset(note: Document, mention: Mention) -> tuple[pd.Timestamp | None, str | None]:
    assert mention.time is not None
    words, magnitude = " ".join(note.text[slice(*mention.time)].split()), mention.magnitude_before
    if magnitude == "date given":
        return _day(words.removeprefix("since ").removeprefix("Since ")), words
    if (
        note.date
        and isinstance(magnitude, float)
        and 0 <= (days := magnitude * DAYS.get(mention.units_before, -1)) < 45e3
    ):
        return (note.date - pd.Timedelta(days=days)).normalize(), words
    return None, None if magnitude == "not applicable" else words


@lru_cache(4096)
def _day(words: str) -> pd.Timestamp | None:
    """The day that a date in words stands for: for a year or a month, its first.

    None if the year is missing, or if day and month may be swapped.
    """
    spelling = words.replace("/", "/1/") if words.count("/") == 1 else words.replace(" of ", " ")
    if spelling[-4:].isdigit() and len(spelling.split()) < 3 and not set(spelling) & set("/.-"):
        spelling = f"1 {spelling}" if " " in spelling else f"1 January {spelling}"
    try:
        days = dates(pa.array([spelling], pa.large_string()), False if words.count("/") == 1 else None)
    except CellError:
        return None
    return pd.Timestamp(str(days[0]))


def _frame(problems: list[Problem]) -> pd.DataFrame:
    types = dict.fromkeys(["problem", "concept", "experiencer", "status", "onset_text"], "string")
    types |= dict.fromkeys(["onset", "first_seen", "last_seen"], "datetime64[us]")
    return pd.DataFrame(problems, columns=Problem._fields).astype(types | {"mentions": "int64", "confirmed": "bool"})


def _is_texts(notes: Any, columns: dict[str, Any]) -> bool:
    texts: Any = [notes] if isinstance(notes, str) else notes
    if columns or not isinstance(texts, list | tuple | pd.Series):
        return False
    return all(
        not isinstance(text, str | Path | pd.DataFrame) or (isinstance(text, str) and not _is_place(text))
        for text in texts
    )


def _is_place(text: str) -> bool:
    return is_table_path(Path(text[-100:])) or (len(text) > 2 and os.path.isdir(text))


def _as_frame(notes: Any, columns: dict[str, Any]) -> pd.DataFrame:
    if _is_texts(notes, columns):
        texts = [notes] if isinstance(notes, str) else list(notes)
        return pd.DataFrame({"id": list(map(str, range(1, len(texts) + 1))), "text": pd.Series(texts, dtype=object)})
    if isinstance(notes, pd.DataFrame):
        # As `read_notes` names them.
        columns = {role: role for role in ("group", "patient", "date") if role in notes} | columns
        has_id = "id" in columns or not usual_names("id").isdisjoint(map(plain, [*notes, notes.index.name]))
        notes = notes if has_id else notes.assign(id=range(1, len(notes) + 1))
    frame = read_notes(notes, **columns)
    if "text" not in frame:
        raise SatwidgetError("These notes have no text. Name its column with text=.")
    return frame
