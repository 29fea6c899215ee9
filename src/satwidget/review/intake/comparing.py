"""Whether notes that are given again are the ones that the review has."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._progress import progress, tell
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, NoteReader, Source
from satwidget.notes.columns import Text
from satwidget.notes.lines import EMPTY_LINE
from satwidget.review.intake.keeping import lacking
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.store.withdrawn import is_patient_withdrawn, is_withdrawn, remembered_checksums
from satwidget.tables.cells import among

_COMPARED = ("checksum", "score", "group", "patient", "date", "kind")

#: What is said of notes whose stored text stays, although the given one has its lines broken otherwise.
OTHER_LINES = "stored with other line breaks, which stay; a new review would have those of this file"


class Differences(NamedTuple):
    #: Such as "2 with another text".
    words: list[str]
    #: In the source.
    positions: list[int]


class Comparison:
    """The notes of a source, read without their texts, beside those that a review has."""

    def __init__(self, source: Source, form: NoteFormat, settings: Settings, paged: PagedNotes) -> None:
        self._source = list(source) if isinstance(source, Iterator) else source
        self._form, self._settings, self._paged = form, settings, paged
        has_other_scores = settings.ranker or settings.rescorings or settings.sample
        self._columns = [name for name in _COMPARED if name != "score" or not has_other_scores]
        #: All the review's notes, and the same in two parts.
        self.everything = paged.frame(with_withdrawn=True)
        gone = is_withdrawn(self.everything)
        self.stored, self.withdrawn = self.everything[~gone] if gone.any() else self.everything, self.everything[gone]
        self.reader = self.new_reader()
        with progress("Checking notes") as advance:
            for batch in self.reader.texts():
                advance(batch.done)
        self.given = self.reader.details()

    def new_reader(self) -> NoteReader:
        return NoteReader(self._source, self._form, Text.REQUIRED if self.stored["checksum"].any() else Text.OPTIONAL)

    def is_passed_over(self, *, has_ids: bool) -> NDArray[np.bool_]:
        """Which of the given notes were withdrawn, or belong to a patient who was."""
        given, withdrawn, patients_of = self.given, self.withdrawn, self._settings.records.patients_of
        if withdrawn.empty:
            return np.zeros(len(given), np.bool_)
        of_patient = among(patients_of(given), patients_of(withdrawn[is_patient_withdrawn(withdrawn)]))
        if has_ids:
            return of_patient | among(given["id"], withdrawn["id"])
        # Without ids only the text tells, and a note that has stayed may have the same.
        checksums = remembered_checksums(withdrawn)
        has_its_text = given["checksum"].isin(checksums[checksums > 0]).to_numpy()
        return np.asarray(of_patient | (has_its_text & ~self.repeats(given)[1]))

    def follow_row_numbers(self) -> None:
        """Where ids are row numbers, and the source has lost withdrawn rows, gives the others their ids back."""
        whole = len(self.everything), len(self.of_first_import(self.everything))
        if self._settings.columns.get("id") is not False or self.withdrawn.empty or len(self.given) in whole:
            return
        staying = self.given.index[~self.is_passed_over(has_ids=False)]
        if len(staying) in (len(self.stored), len(self.of_first_import(self.stored))):
            ids = self.stored["id"].iloc[: len(staying)].set_axis(staying)
            self.given = self.given.assign(id=ids.reindex(self.given.index, fill_value=self.withdrawn["id"].iloc[0]))

    def of_first_import(self, notes: pd.DataFrame) -> pd.DataFrame:
        """Those of the review's `notes` that it was created with."""
        return notes[notes.index < min(self._settings.additions, default=np.inf)]

    def kept_of_stored(self) -> pd.DataFrame:
        """The further columns of those given notes whose ids the review has, by their positions in the review."""
        kept = self.reader.kept
        if kept.empty:
            return kept
        at = pd.Index(self.stored["id"]).get_indexer(pd.Index(self.given["id"]))
        return kept.take(np.flatnonzero(at >= 0)).set_axis(self.stored.index[at[at >= 0]])

    def differences(self, given: pd.DataFrame) -> Differences:
        """Between some of the given notes and the stored ones with their ids."""
        stored = self.stored.assign(checksum=self._settings.records.checksums(self.stored))
        is_aligned = given["id"].astype(stored["id"].dtype).array.equals(stored["id"].array)
        old = stored if is_aligned else stored.iloc[pd.Index(stored["id"]).get_indexer(pd.Index(given["id"]))]
        changed = {name: _changes(old[name].set_axis(given.index), given.get(name)) for name in self._columns}
        if (texts := changed["checksum"]).any():
            other_lines = self._with_other_lines(pd.Series(old.index, given.index)[texts])
            self.reader.counts.remarks[OTHER_LINES] = len(other_lines)
            changed["checksum"] = texts & ~given.index.isin(other_lines)
        table = pd.DataFrame(changed).rename(columns={"checksum": "text"})
        words = [f"{count:,} with another {name}" for name, count in table.sum().items() if count]
        return Differences(words, table.index[table.any(axis="columns")].tolist())

    def repeats(self, given: pd.DataFrame) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For notes without ids: which are in the review already, and which at least look like one that is.

        Two notes may be alike in all that a review stores. So a note counts as known only if the whole source is, or if
        it comes with all the others of its import.
        """
        columns = [name for name in self._columns if name in given]
        old, new = _contents(self.stored[columns]), _contents(given[columns])
        alike = _paired(new, old)
        known = np.full(len(new), alike.all())
        for _, imported in old.groupby(np.searchsorted(self._settings.additions, old.index, side="right")):
            if _paired(imported, new[~known]).all():
                known[~known] = _paired(new[~known], imported)
        return known, alike

    def _with_other_lines(self, positions: "pd.Series[int]") -> list[int]:
        """Of the notes at these positions in the review, by those in the source, which differ in line breaks alone.

        Where rows are joined into notes, the breaks depend on the other rows of the file, and on the release.
        """
        found: list[int] = []
        for batch in self.new_reader().texts():
            wanted = positions.index.get_indexer(pd.Index(batch.positions))
            texts = batch.texts.filter(wanted >= 0).to_pylist()
            stored = self._paged.texts(positions.iloc[wanted[wanted >= 0]].tolist())
            notes = zip(positions.index[wanted[wanted >= 0]], texts, stored, strict=True)
            found += [position for position, text, old in notes if _unbroken(text) == _unbroken(old)]
        return found


def check_same_notes(name: str, comparison: Comparison) -> None:
    """The same notes may come in another order, or from another kind of file.

    Those that were added later may be among them, and so may those that were withdrawn.
    """
    comparison.follow_row_numbers()
    stored, first, given = comparison.stored, comparison.of_first_import(comparison.stored), comparison.given
    if (is_passed_over := comparison.is_passed_over(has_ids=True)).any():
        given = given[~is_passed_over]
    counts = {"new": (~among(given["id"], stored["id"])).sum(), "missing": (~among(first["id"], given["id"])).sum()}
    strangers = [f"{count:,} {word}" for word, count in counts.items() if count]
    if found := strangers or comparison.differences(given).words:
        raise SatwidgetError(
            f"These are not the notes that {name} was created with ({', '.join(found)}). To carry on "
            "with that review, leave notes= out; its add_notes takes further ones. To review these notes alone, "
            "give the new review another name."
        )
    if count := comparison.reader.counts.remarks[OTHER_LINES]:
        tell(f"{count:,} note(s) of {name} are {OTHER_LINES}.")


def check_same_columns(name: str, settings: Settings, form: NoteFormat) -> None:
    """For a review that is opened without its notes."""
    if other := form.named().items() - settings.columns.items():
        raise SatwidgetError(
            f"{name} was not created with this {min(other)[0]}=. Leave it out, or pass notes= under another name "
            "for a new review."
        )
    if new := lacking(form.kept.values(), settings.kept):
        raise SatwidgetError(f"{name} does not keep the column {new[0]!r} yet. Pass notes= too, to read it from them.")


def _changes(old: "pd.Series[Any]", new: "pd.Series[Any] | None") -> NDArray[np.bool_]:
    if new is None:
        return old.notna().to_numpy()
    # A score may lose its last digits on the way through a spreadsheet.
    same = np.isclose(old, new, rtol=1e-12, atol=0) if old.name == "score" else (old == new).fillna(False)
    return np.asarray(~(same | (old.isna() & new.isna())), dtype=np.bool_)


def _unbroken(text: str | None) -> str:
    return (text or "").replace("\n", "").replace(EMPTY_LINE, "")


def _contents(notes: pd.DataFrame) -> "pd.Series[int]":
    """A number for each note that stands for all its columns. A score's last digits do not count."""
    rounded = notes.astype({"score": "float32"}) if "score" in notes else notes
    return pd.util.hash_pandas_object(rounded, index=False)


def _paired(contents: "pd.Series[int]", others: "pd.Series[int]") -> NDArray[np.bool_]:
    """Which of `contents` have an equal among `others`, where none of those serves twice."""
    return (contents.groupby(contents).cumcount() < contents.map(others.value_counts())).to_numpy(np.bool_)
