"""Reading notes in two steps, so that their text never piles up."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from satwidget._columns import plain
from satwidget.errors import Advice
from satwidget.notes.columns import NoteColumns, Text
from satwidget.notes.cuts import outlines
from satwidget.notes.joins import check_match, read_scores
from satwidget.notes.kept import as_shown
from satwidget.notes.lines import Lines
from satwidget.notes.markups import Markups, packed
from satwidget.notes.scan import Piece, Scan
from satwidget.notes.texts import texts_of
from satwidget.tables.arguments import NoteFormat
from satwidget.tables.cells import Texts
from satwidget.tables.formats import Tables
from satwidget.tables.receipt import Counts, Receipt
from satwidget.tables.sources import Source, parts_of

#: The key in `DataFrame.attrs` under which `read_notes` records how it read them.
ORIGIN = "satwidget.origin"

Item = TypeVar("Item")


class NoteTexts(NamedTuple):
    positions: NDArray[np.int64]
    texts: Texts
    #: The same as UTF-8, which is what a review stores, and empty for a note without text.
    encoded: list[bytes]
    done: float
    #: The texts before they were rendered.
    sources: Texts

    def markups(self) -> dict[int, bytes]:
        return packed(self.positions, self.sources, self.texts)


class NoteReader:
    """Reads a source of notes. Run `texts` to its end, then ask for `details`, which may leave out a few of them.

    `text` says how much a file must have its text. A DataFrame's columns are in plain view, so it is never required to.
    """

    def __init__(
        self,
        source: Source,
        form: NoteFormat,
        text: Text = Text.REQUIRED,
        *,
        checksums: bool = True,
        tables: type[Tables] = Tables,
    ) -> None:
        parts = parts_of(source)
        others = [] if form.scores is None or isinstance(form.scores, pd.Series | dict) else parts_of(form.scores)
        #: The user's own names for the columns, and every file or folder that is read.
        self.named = form.named()
        self.paths = [str(part.resolve()) for part in [*parts, *others] if isinstance(part, Path)]
        self._earlier: Receipt | None = None
        kept_before = []
        if isinstance(source, pd.DataFrame) and (origin := source.attrs.get(ORIGIN)):
            again = _read_before(source, origin["columns"], form)
            own: dict[str, Any] = {role: role if role in source else False for role in again}
            kept_before = [name for name in origin.get("kept", []) if name in source]
            keep = kept_before if form.keep is None else form.keep
            form = replace(form, **own, keep=keep, line=None, markup=False)
            self.named |= again
            self.paths += origin["files"]["paths"]
            self._earlier = Receipt(**source.attrs["receipt"])
        if text is Text.REQUIRED and all(isinstance(part, pd.DataFrame) for part in parts):
            text = Text.EXPECTED
        set_apart = [*kept_before, *form.set_apart]
        self._form, self._columns, self._wants_checksums = form, NoteColumns(form, text, set_apart), checksums
        self._tables = tables(parts, form, self._columns.expected)
        self._scan = Scan(self._tables, self._columns.locate, form)
        frames = [part.attrs for part in parts if isinstance(part, pd.DataFrame) and part.attrs.get(ORIGIN)]
        self.markups = Markups(frames, self._scan.counts)
        self._lines: Lines | None = None
        self._digests: list[pd.DataFrame] = []
        #: The further columns as text, under the user's names. They have their rows once `details` has been called.
        self.kept = pd.DataFrame(columns=list(form.kept.values()))

    @property
    def has_text(self) -> bool:
        return "text" in self._columns.found

    @property
    def id_column(self) -> str | None:
        """The header's name for the ids, unless the rows are numbered."""
        return None if self._form.id is False else self._scan.columns["id"]

    @property
    def decimal(self) -> str | None:
        return self._form.decimal

    @property
    def is_cut(self) -> bool:
        """Whether rows were left unread, as `TopOfTables` leaves them."""
        return self._tables.is_cut

    @property
    def counts(self) -> Counts:
        return self._scan.counts

    def texts(self) -> Iterator[NoteTexts]:
        """The notes' texts, a batch at a time. The next batch is parsed while the caller stores this one."""
        for positions, texts, sources, done in _ahead(self._batches()):
            encoded = _encoded(texts)
            digests = {"fingerprint": _each(hash, encoded)}
            if self._wants_checksums:
                digests["checksum"] = _each(crc32, encoded)
            self._digests.append(pd.DataFrame(digests, positions))
            yield NoteTexts(positions, texts, encoded, done, sources)

    def details(self) -> pd.DataFrame:
        """Every column but the text and the `kept`, by position, and the text's `checksum` if that was asked for."""
        notes = self._scan.frame() if self._lines is None else self._lines.notes
        if self._digests:
            notes = _with_columns(notes, self._digests)
        else:
            notes = notes.assign(fingerprint=0, **({"checksum": 0} if self._wants_checksums else {}))
        if not notes["fingerprint"].any():
            self._columns.check_blank_text()
        cure = "If each row is a line of one note, name their number with line=. Or name another column with id=."
        notes = self._scan.without_repeats(notes, ["id"], "id", advice=Advice("line", cure))
        if self._form.scores is not None:
            scores = read_scores(self._form, self.id_column)
            check_match(scores.index, pd.Index(notes["id"]), "scores")
            notes.insert(1, "score", scores.reindex(notes["id"]).to_numpy())
            self.counts.remarks["score(s) for ids that are not among the notes"] += len(
                scores.index.difference(pd.Index(notes["id"]))
            )
        if plain(self._scan.columns.get("group")) == "visitoccurrenceid":
            # In OMOP, 0 stands for "none". As a group, it would pass one label to many patients.
            notes["group"] = notes["group"].mask(notes["group"].isin(["0"]))
        self._remark_on(notes)
        kept = self._form.kept
        shown = {name: as_shown(notes[role], name, self._form.decimal) for role, name in kept.items()}
        self.kept = pd.DataFrame(shown, notes.index)
        return notes.drop(columns=["fingerprint", *kept])

    def receipt(self, kept: int) -> Receipt:
        receipt = self.counts.receipt("notes", kept)
        return self._earlier if self._earlier and self._earlier.kept == receipt.rows == kept else receipt

    def worth_telling(self, receipt: Receipt) -> bool:
        """Whether to show the receipt: for files, and for a new DataFrame if rows of it are left out."""
        return self._earlier is None and bool(self.paths or receipt.left_out)

    def _batches(self) -> Iterator[tuple[NDArray[np.int64], Texts, Texts, float]]:
        """The positions of notes, their texts, what those were rendered from, and the share that is done."""
        for positions, piece in self._whole_notes():
            texts = texts_of(piece, self._form, self.counts)
            # Several columns have no one source in which to trace a place.
            self.markups.has_prerendered |= piece.table.rendered or bool(self._form.headings)
            yield positions, texts, texts if self._form.headings else piece.parts[0], piece.done

    def _whole_notes(self) -> Iterator[tuple[NDArray[np.int64], Piece]]:
        """Notes that come as lines take two passes. The first gives only its progress."""
        of_lines = []
        for piece in self._scan:
            texts = piece.parts[0]
            positions = np.arange(piece.start, piece.start + len(texts))
            if self._in_lines:
                of_lines.append(_of_lines(texts).set_axis(positions))
                yield positions[:0], piece._replace(parts=[texts[:0]], done=piece.done / 2)
            else:
                yield positions, piece
        if self._in_lines:
            rows = self._scan.frame()
            of_lines = of_lines or [_of_lines(pa.nulls(len(rows), pa.large_string())).set_axis(rows.index)]
            self._lines = Lines(self._scan, _with_columns(rows, of_lines))
            for positions, texts, piece in self._lines.join(Scan(self._tables, self._columns.locate, self._form)):
                yield positions, piece._replace(parts=[texts], done=(1 + piece.done) / 2)

    @property
    def _in_lines(self) -> bool:
        return "line" in self._columns.found or "version" in self._columns.found

    def _remark_on(self, notes: pd.DataFrame) -> None:
        remarks = self.counts.remarks
        fingerprints = np.sort(notes["fingerprint"].to_numpy())
        if self._form.text is not False:
            remarks["without text"] += int((fingerprints == 0).sum())
        repeats = (fingerprints[1:] == fingerprints[:-1]) & (fingerprints[1:] != 0)
        remarks["with the same text as an earlier note"] += int(repeats.sum())
        if "score" in notes:
            remarks["without a score, which come last"] += int(notes["score"].isna().sum())
        if "date" in notes:
            remarks["without a date"] += int(notes["date"].isna().sum())
        if "group" in notes:
            remarks["with a blank group, each a record of its own"] += int(notes["group"].isna().sum())
            if "patient" in notes:
                mixed = int((notes.groupby("group")["patient"].nunique() > 1).sum())
                remarks["group(s) with several patients, who will share one label; check group="] += mixed
            if plain(self._scan.columns["group"]) == "notecsnid":
                remarks["grouped by a note's version; the encounter is PAT_ENC_CSN_ID"] += len(notes)


def _read_before(notes: pd.DataFrame, columns: Mapping[str, Any], form: NoteFormat) -> dict[str, Any]:
    """The names under which a result of `read_notes` was read, so that its groups and dates need no naming again."""
    named = form.named() | ({} if form.scores is None else {"score": None})
    # JSON, in which a Parquet file keeps `attrs`, has no tuples.
    earlier = {role: tuple(name) if isinstance(name, list) else name for role, name in columns.items()}
    kept = {role: name for role, name in earlier.items() if role in notes or name is False}
    return {role: name for role, name in kept.items() if named.get(role, name) == name}


def _encoded(texts: Texts) -> list[bytes]:
    """A note without text is empty."""
    return list(texts.fill_null("").view(pa.large_binary()).to_numpy(zero_copy_only=False))


def _each(digest: Callable[[bytes], int], encoded: list[bytes]) -> NDArray[np.int64]:
    """Both digests of an empty text are 0.

    The stored CRC-32 is too short to find equal texts by: 400,000 different ones would share about 19 of its values.
    So those are found by Python's own hash, the fingerprint, which holds within one process.
    """
    return np.fromiter(map(digest, encoded), np.int64, len(encoded))


def _of_lines(texts: Texts) -> pd.DataFrame:
    return outlines(texts).assign(fingerprint=_each(hash, _encoded(texts)))


def _with_columns(rows: pd.DataFrame, parts: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([rows, pd.concat(parts).reindex(rows.index)], axis="columns")


def _ahead(items: Iterator[Item]) -> Iterator[Item]:
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
