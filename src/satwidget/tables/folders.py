"""A folder with a file for each note. Such files are often named after patients, so no message names one."""

import os
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from satwidget.errors import Advice, SatwidgetError
from satwidget.tables import markup
from satwidget.tables.documents.decoding import source_of
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import refusing
from satwidget.tables.table import LONGEST_NOTE, Batch, Row, Table, batches_of

_HTML_FILES = {".html", ".htm", ".xhtml"}
_NOTE_FILES = {".txt", ".text", ".md", ".rtf", *_HTML_FILES}
_CORRECT_ENCODING = Advice("encoding", "Or correct encoding=.")


def is_hidden(name: str) -> bool:
    """Whether a file or a folder is one that systems and editors leave behind."""
    return name.startswith((".", "~$", "__MACOSX"))


def files_in(folder: Path) -> list[Path]:
    """The files under a folder, sorted by name, without the hidden ones."""
    with refusing(f"The folder {folder.name}", "on a drive that can be reached"):
        return list(_files_under(folder))


def _files_under(folder: Path) -> Iterator[Path]:
    """A listing says what each entry is, which spares a network drive a question for each."""
    with os.scandir(folder) as listing:
        entries = sorted((entry for entry in listing if not is_hidden(entry.name)), key=attrgetter("name"))
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(folder / entry.name)
        elif entry.is_file():
            yield folder / entry.name


def note_files(files: list[Path]) -> list[Path]:
    """Those that may be notes. XML is one only if it is C-CDA, and no other format of it lies beside it."""
    notes = [file for file in files if file.suffix.lower() in _NOTE_FILES]
    if len(notes) < len(files) and (xml := [file for file in files if file.suffix.lower() == ".xml"]):
        taken = {file.with_suffix("") for file in notes}
        chosen = {*notes, *(file for file in xml if file.with_suffix("") not in taken and _is_cda(file))}
        return [file for file in files if file in chosen]
    return notes


def _is_cda(file: Path) -> bool:
    with refusing("An XML file in the folder", "on a drive that can be reached"), file.open("rb") as stream:
        return markup.is_cda(stream.read(markup.CDA_OPENING))


def open_folder(folder: Path, notes: list[Path], others: int, encoding: str | None, *, render: bool) -> Table:
    """A folder of notes as a table, with a row for each of the `notes`. The receipt counts the `others`.

    A note's id is its file's name without the suffix or, if two have the same, its path within the folder. The paths
    keep their suffixes if two differ in nothing else.
    """
    ids, depth = _ids(folder, notes), len(folder.parts)
    name = f"the folder {folder.name} (in the order of their names)"

    def rows(counts: Counts) -> Iterator[Row]:
        counts.left_out["not a text, RTF or HTML file"] += others
        for number, file in enumerate(notes, 1):
            is_html = file.suffix.lower() in _HTML_FILES
            text = _read(file, f"File {number} of {name}", encoding, is_html)
            if render:
                text = markup.counted([markup.as_seen(text, is_html=is_html)], counts)
            yield number, [ids[number - 1], text, "/".join(file.parts[depth:-1])], number / len(notes)

    def batches(positions: list[int], counts: Counts) -> Iterator[Batch]:
        return batches_of(rows(counts), positions)

    return Table(name, ["id", "text", "folder"], batches, rendered=True, row_word="file")


def _ids(folder: Path, notes: list[Path]) -> list[str]:
    stems = [file.stem for file in notes]
    if len(set(stems)) == len(notes):
        return stems
    paths = [file.relative_to(folder) for file in notes]
    short = [path.with_suffix("").as_posix() for path in paths]
    return short if len(set(short)) == len(notes) else [path.as_posix() for path in paths]


def _read(file: Path, place: str, encoding: str | None, is_html: bool) -> str:
    with (
        refusing(place, "in the given encoding", UnicodeError, advice=_CORRECT_ENCODING),
        open(file, "rb", 0) as opened,
    ):
        if os.fstat(opened.fileno()).st_size > 4 * LONGEST_NOTE:
            raise SatwidgetError(f"{place} has over {LONGEST_NOTE:,} characters, the limit. Split the note.")
        return source_of(opened.readall(), encoding, is_html=is_html)
