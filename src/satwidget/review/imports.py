"""Labels that were made elsewhere. They take their records out of the queue, and place no bet."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from satwidget._columns import BLANKS, TRUTH, plain
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source
from satwidget.notes.joins import check_match, scan_of
from satwidget.notes.scan import Scan
from satwidget.review.journal import Journal
from satwidget.store import Event
from satwidget.tables.cells import among
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import parts_of

#: ASReview's label columns, where -1 means "not seen".
_ASREVIEW = {"asreviewlabel", "included", "finalincluded", "labelincluded"}


def import_labels(
    journal: Journal,
    source: Source,
    id: str | None,
    label: str | None,
    meanings: Mapping[Any, str | None],
    options: Mapping[str, Any],
    reviewer: str,
) -> Receipt:
    form = NoteFormat.from_arguments({"id": id, **options}, ["label", "meanings"])
    if form.named().keys() - {"id", "group"} or (id and form.group) or not isinstance(label, str | None):
        raise SatwidgetError("Name the column of labels with label=, and that of the ids with either id= or group=.")
    parts = parts_of(source)
    with journal.transaction(write=True) as transaction:
        labels, state = dict(journal.settings.labels), journal.state
        named = {"id": id or form.group, "label": label, "comment": None, "reviewer": None, "source": None}
        scan = scan_of(parts, form, named, journal.settings.id_column)
        rows = scan.frame().reindex(columns=list(named)).astype("string")
        counts = scan.counts
        rows = _drop(rows, rows["source"].str.casefold().isin(["automatic"]), counts, "an automatic label")
        rows = rows.assign(label=_labels(rows["label"].fillna(""), labels, meanings, scan))
        rows = _drop(rows, rows["label"].isna(), counts, "no label")
        rows = rows.loc[scan.without_repeats(rows[["id", "label"]], ["id"], "id", "Keep one label for each.").index]

        rows = _with_notes(rows, transaction.notes_frame().reset_index(), form.group is not None)
        rows = _drop(rows, rows["position"].isna(), counts, "not among the notes")
        rows = _drop(rows, rows["record"].isna(), counts, "outside the scope")
        rows = rows.assign(positive=rows["label"].map(labels).astype(bool))
        rows = rows.sort_values(["record", "positive", "top"], ascending=[True, False, False])
        rows = _drop(rows, rows["record"].duplicated(), counts, "another note gives its group's label")
        rows = _drop(
            rows, ~rows["positive"] & ~rows["top"].astype(bool), counts, "negative, but not its group's top note"
        )

        events = []
        for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
            standing = state.decision(row["record"])
            if standing and standing.label == row["label"]:
                counts.left_out["labelled alike already"] += 1
            elif standing and standing.kind != "imported":
                counts.left_out["decided otherwise in this review, which stands"] += 1
            else:
                author, detail = row["reviewer"] or reviewer, {"by": reviewer}
                events.append(
                    Event(
                        "imported",
                        author,
                        int(row["position"]),
                        row["label"],
                        row["comment"] or "",
                        False,
                        detail=detail,
                    )
                )
        if events:
            paths = [str(part.resolve()) for part in parts if isinstance(part, Path)]
            transaction.put_settings({"sources": [*journal.settings.sources, *paths]})
            journal.append(*events)
    counts.remarks["of those kept are positive"] += sum(labels[event.label] for event in events)
    return counts.receipt("labels", len(events))


def undo_imports(journal: Journal, reviewer: str) -> int:
    with journal.transaction(write=True):
        imported = [event for case in journal.state.cases.values() for event in case.events if event.kind == "imported"]
        if imported:
            journal.append(*(Event("undone", reviewer, event.note, undoes=event.number) for event in imported))
    return len(imported)


def _drop(rows: pd.DataFrame, unwanted: "pd.Series[bool]", counts: Counts, reason: str) -> pd.DataFrame:
    counts.left_out[reason] += int(unwanted.sum())
    return rows[~unwanted]


def _labels(
    words: "pd.Series[str]", labels: Mapping[str, bool], meanings: Mapping[Any, str | None], scan: Scan
) -> "pd.Series[str]":
    """A word is one of `meanings`, a label's name, a blank, or a yes or no where one label alone has that sense."""
    if not isinstance(meanings, Mapping) or not all(name is None or name in list(labels) for name in meanings.values()):
        raise SatwidgetError(f"meanings must map words to None or to labels of this review: {', '.join(labels)}.")
    senses = {sense: [name for name in labels if labels[name] == sense] for sense in (True, False)}
    loose: dict[str, str | None] = {word: senses[sense][0] for word, sense in TRUTH.items() if len(senses[sense]) == 1}
    loose |= dict.fromkeys(BLANKS | ({"-1"} if plain(scan.columns["label"]) in _ASREVIEW else set()))
    loose |= {f"{guard}{name.casefold()}": name for name in labels for guard in ("", "'")}
    given = {str(word).casefold(): name for word, name in meanings.items()}
    loose |= given | {f"{word}.0": name for word, name in given.items() if word.isdigit()}

    names = {}
    for position, word in words.drop_duplicates().items():
        exact = word in labels and word.casefold() not in given
        if not exact and word.casefold() not in loose:
            example = {"1": senses[True][0], "0": senses[False][0], "unsure": None}
            problem = f"is none of this review's labels. Say what each word means, as in meanings={example}."
            raise scan.refusal(position, "label", problem)  # type: ignore[arg-type]
        names[word] = word if exact else loose[word.casefold()]
    return words.map(names).astype("string")


def _with_notes(rows: pd.DataFrame, notes: pd.DataFrame, are_groups: bool) -> pd.DataFrame:
    """The `position`, `record` and `top` of each row's note. A group stands for its top note."""
    if are_groups:
        if notes["group"].isna().all():
            raise SatwidgetError("This review has no groups. Name the column with the notes' ids with id=.")
        notes = notes.dropna(subset="group").sort_values("top").drop_duplicates("group", keep="last")
    places = notes.set_index("group" if are_groups else "id")[["position", "record", "top"]]
    # The apostrophe with which an export keeps an id from running as a formula.
    ids = rows["id"].where(among(rows["id"], places.index), rows["id"].str.removeprefix("'"))
    if len(rows):
        check_match(pd.Index(ids), places.index, "labels")
    return rows.assign(id=ids).join(places, on="id")
