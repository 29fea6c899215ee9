"""Labels that were made elsewhere. They take their records out of the ranked queue."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from satwidget._columns import BLANKS, TRUTH, plain
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source
from satwidget.notes.joins import check_match, scan_of
from satwidget.notes.scan import Scan
from satwidget.review.log.events import Imported, Undone
from satwidget.review.log.settings import Settings
from satwidget.review.log.transaction import LogTransaction
from satwidget.tables.cells import among
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import parts_of

#: ASReview's label columns, where -1 means "not seen".
_ASREVIEW = {"asreviewlabel", "included", "finalincluded", "labelincluded"}


@dataclass(frozen=True, eq=False, repr=False)
class LabelTable:
    """A table of labels that is read and matched to the notes, which needs no transaction."""

    #: A row for each record: its `position`, `record`, `label`, `comment` and `reviewer`.
    rows: pd.DataFrame
    counts: Counts
    paths: list[str]
    #: The settings that it was read under.
    settings: Settings


def read_labels(
    source: Source,
    label: str | None,
    meanings: Mapping[Any, str | None],
    options: Mapping[str, Any],
    settings: Settings,
    notes: pd.DataFrame,
) -> LabelTable:
    """`options` are those of `read_notes`, of whose columns only `id` or `group` may be named."""
    form = NoteFormat.from_arguments(options, ["label", "meanings"])
    if form.named().keys() - {"id", "group"} or (form.id and form.group) or not isinstance(label, str | None):
        raise SatwidgetError("Name the column of labels with label=, and that of the ids with either id= or group=.")
    parts = parts_of(source)
    named = {"id": form.id or form.group, "label": label, "comment": None, "reviewer": None, "source": None}
    scan = scan_of(parts, form, named, settings.id_column)
    rows, counts = scan.frame().reindex(columns=list(named)).astype("string"), scan.counts
    rows = _drop(rows, rows["source"].str.casefold().isin(["automatic"]), counts, "an automatic label")
    rows = rows.assign(label=_labels(rows["label"].fillna(""), settings.is_positive, meanings, scan))
    rows = _drop(rows, rows["label"].isna(), counts, "no label")
    rows = rows.loc[scan.without_repeats(rows[["id", "label"]], ["id"], "id", "Keep one label for each.").index]

    rows = _with_notes(rows, notes.reset_index(), form.group is not None)
    rows = _drop(rows, rows["position"].isna(), counts, "not among the notes")
    rows = _drop(rows, rows["record"].isna(), counts, "outside the scope")
    rows = rows.assign(positive=rows["label"].map(settings.is_positive).astype(bool))
    rows = rows.sort_values(["record", "positive", "top"], ascending=[True, False, False])
    rows = _drop(rows, rows["record"].duplicated(), counts, "another note gives its group's label")
    rows = _drop(rows, ~rows["positive"] & ~rows["top"].astype(bool), counts, "negative, but not its group's top note")
    paths = [str(part.resolve()) for part in parts if isinstance(part, Path)]
    return LabelTable(rows.astype(object).where(rows.notna(), None), counts, paths, settings)


def import_labels(transaction: LogTransaction, reviewer: str, table: LabelTable, *, trusted: bool) -> Receipt:
    """No label that was made here is replaced."""
    transaction.check_no_notes_added(table.settings)
    settings = transaction.settings
    if settings.is_positive != table.settings.is_positive:
        raise SatwidgetError("This review's labels were changed meanwhile. Nothing was imported, so run this again.")
    events, left_out = [], Counter(table.counts.left_out)
    for row in table.rows.to_dict("records"):
        standing = transaction.state.decisions.standing(row["record"])
        changes_trust = isinstance(standing, Imported) and standing.trusted != trusted and not row["positive"]
        if standing and standing.label == row["label"] and not changes_trust:
            left_out["labelled alike already"] += 1
        elif standing and not isinstance(standing, Imported):
            left_out["decided otherwise in this review, which stands"] += 1
        else:
            events.append(
                Imported(
                    reviewer=row["reviewer"] or reviewer,
                    imported_by=reviewer,
                    trusted=trusted,
                    note=int(row["position"]),
                    record=int(row["record"]),
                    label=row["label"],
                    comment=row["comment"] or "",
                )
            )
    if events:
        transaction.append(*events, settings={"sources": [*settings.sources, *table.paths]})
    remarks = Counter(table.counts.remarks)
    remarks["of those kept are positive"] = sum(settings.is_positive[str(event.label)] for event in events)
    if not trusted:
        negative = len(events) - remarks["of those kept are positive"]
        remarks["of those kept are negative, and stay open to the audit"] = negative
    return replace(table.counts, left_out=left_out, remarks=remarks).receipt("labels", len(events))


def undo_imports(transaction: LogTransaction, reviewer: str) -> int:
    """Takes back every imported label, and returns their number."""
    undos = [
        Undone(reviewer=reviewer, note=decision.note, record=decision.record, undoes=decision.number, lease=None)
        for verdict in transaction.state.decisions.verdicts.values()
        for decision in verdict.decisions
        if isinstance(decision, Imported)
    ]
    if undos:
        transaction.append(*undos)
    return len(undos)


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
