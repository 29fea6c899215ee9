"""Opening each part of a source in its own format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from satwidget._columns import plain
from satwidget.errors import SatwidgetError
from satwidget.tables import sources
from satwidget.tables.arguments import NoteFormat
from satwidget.tables.columnar import open_frame, open_parquet
from satwidget.tables.delimited import open_delimited
from satwidget.tables.fhir import Documents, is_fhir
from satwidget.tables.folders import files_in, note_files, open_folder
from satwidget.tables.jsonfiles import objects_of, open_json
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import TextFile, is_table_path, suffix_of
from satwidget.tables.table import Batch, Table
from satwidget.tables.workbooks import open_workbook

#: Text files with such names describe an export, so they do not make its folder one of notes.
_ABOUT_AN_EXPORT = {"readme", "log", "manifest", "license", "licence"}


class Contents(NamedTuple):
    """The files of a folder, by what they may be."""

    texts: list[Path]
    tables: list[Path]
    #: How many of the `texts` speak for a folder of notes.
    votes: int

    @classmethod
    def of(cls, files: list[Path], expected: set[str], encoding: str | None = None) -> "Contents":
        notes = texts = note_files(files)
        first = next((file for file in notes if is_table_path(file)), None)
        if first and _has_header(first, expected, encoding):
            notes = [file for file in notes if not is_table_path(file)]
        others = set(files).difference(notes) if len(notes) < len(files) else set()
        tables = sorted(filter(is_table_path, others))
        return cls(texts, tables, sum(not tables or file.stem.lower() not in _ABOUT_AN_EXPORT for file in notes))


class Tables:
    """The tables of a source, opened one at a time. A header is the row with the most `expected` plain names."""

    #: Whether some rows were left unread.
    is_cut = False

    def __init__(self, parts: list[Path | pd.DataFrame], form: NoteFormat, expected: set[str]) -> None:
        self._form, self._expected = form, expected
        #: Tables that are open already, and files with what messages may call them.
        self._parts: list[Table | tuple[Path, str]] = []
        #: How many files lie in folders of tables, and are no tables.
        self._strays = 0
        for part in parts:
            if isinstance(part, pd.DataFrame):
                self._parts.append(open_frame(part))
            else:
                self._parts += self._folder(part) if part.is_dir() else [(part, part.name)]
        files = [part for part in self._parts if isinstance(part, tuple) and suffix_of(part[0]) in sources.JSON]
        self._json = {path: TextFile(path, name, form.encoding) for path, name in files}
        self._fhir = {path: file for path, file in self._json.items() if is_fhir(file)}
        given = len(self._parts)
        if self._fhir:
            self._parts = [
                part for part in self._parts if isinstance(part, Table) or not self._describes_export(part[0])
            ]
        self._documents = Documents(list(self._fhir.values()), self._strays + given - len(self._parts))

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[tuple[int, Table]]:
        """Each table, with the number of its part."""
        for number, part in enumerate(self._parts):
            for table in [part] if isinstance(part, Table) else self._open(*part):
                yield number, table

    def _open(self, path: Path, name: str) -> Iterator[Table]:
        suffix, form = suffix_of(path), self._form
        if path in self._json:
            yield self._documents.table(self._fhir[path]) if path in self._fhir else open_json(self._json[path])
        elif suffix in sources.DELIMITED:
            yield open_delimited(
                TextFile(path, name, form.encoding), self._expected, quotes=form.quotes, has_header=form.header
            )
        elif suffix in sources.WORKBOOKS:
            yield from (
                open_workbook(path, name, self._expected, sheet, has_header=form.header) for sheet in form.sheets
            )
        elif suffix in sources.PARQUET:
            yield open_parquet(path, name)
        else:
            raise SatwidgetError(
                f"{name} is not a table. Save it as .csv, .xlsx, .parquet or .jsonl. Unpack a .zip file first, and "
                "give notes that each have a file as their folder."
            )

    def _folder(self, folder: Path) -> list[Table | tuple[Path, str]]:
        """A folder holds notes or tables, whichever most of its files are."""
        files = files_in(folder)
        texts, tables, votes = Contents.of(files, self._expected, self._form.encoding)
        if votes > len(tables):
            return [open_folder(folder, texts, len(files) - len(texts), self._form.encoding, render=self._form.markup)]
        if votes == len(tables):
            what = "as many tables as text files" if votes else "no tables and no text files"
            raise SatwidgetError(f'The folder {folder.name} has {what}. Name its files, as in "{folder.name}/*.csv".')
        self._strays += len(files) - len(tables)
        return [(file, f"table {at} of the folder {folder.name}") for at, file in enumerate(tables, 1)]

    def _describes_export(self, path: Path) -> bool:
        """Whether a file that comes with FHIR files is neither FHIR nor a table of notes, as a log or a manifest."""
        if path in self._fhir:
            return False
        if path in self._json:
            keys = next((item for _, item, _ in objects_of(self._json[path])), {})
            return not _are_expected(keys, self._expected)
        return suffix_of(path) in sources.DELIMITED and not _has_header(path, self._expected, self._form.encoding)


class TopOfTables(Tables):
    """The first batch of rows alone, for a quick look at a source of any size."""

    def __iter__(self) -> Iterator[tuple[int, Table]]:
        rows, is_over = 0, False

        def batches(table: Table, positions: list[int], counts: Counts) -> Iterator[Batch]:
            nonlocal rows, is_over
            for number, batch in enumerate(table.batches(positions, counts)):
                if number and rows:
                    self.is_cut = is_over = True
                    return
                rows += len(batch.numbers)
                yield batch

        for number, table in super().__iter__():
            if is_over or (number and rows):
                self.is_cut = True
                return
            yield number, replace(table, batches=partial(batches, table))


def _has_header(file: Path, expected: set[str], encoding: str | None) -> bool:
    try:
        header = open_delimited(TextFile(file, "", encoding), expected, quotes=True).header
    except SatwidgetError:
        return False
    return _are_expected(header, expected)


def _are_expected(names: Iterable[str], expected: set[str]) -> bool:
    return len(expected & set(map(plain, names))) > 1
