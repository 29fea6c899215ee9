"""A folder with a file for each note. Such files are often named after patients, so no message names one."""

import os
from collections.abc import Iterator
from pathlib import Path

from satwidget.errors import SatwidgetError
from satwidget.tables import markup
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import encoding_of, refusing
from satwidget.tables.table import LONGEST_NOTE, Batch, Row, Table, batches_of

NOTE_FILES = {".txt", ".text", ".md", ".rtf", ".html", ".htm"}


def files_in(folder: Path) -> list[Path]:
    """The files under a folder, sorted by name, without those that systems and editors leave behind."""

    def refuse(error: OSError) -> None:
        raise error

    files = []
    with refusing(f"The folder {folder.name}", "on a drive that can be reached"):
        for parent, folders, names in os.walk(folder, onerror=refuse):
            folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
            files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted((file for file in files if file.is_file()), key=lambda file: file.parts)


def open_folder(folder: Path, files: list[Path], encoding: str | None, *, render: bool) -> Table:
    """A folder of notes as a table, with a row for each file.

    A note's id is its file's name without the suffix or, if two have the same, its path within the folder.
    """
    notes = [file for file in files if file.suffix.lower() in NOTE_FILES]
    unique = len({file.stem for file in notes}) == len(notes)
    name = f"the folder {folder.name} (in the order of their names)"

    def rows(counts: Counts) -> Iterator[Row]:
        counts.left_out["not a text, RTF or HTML file"] += len(files) - len(notes)
        for number, file in enumerate(notes, 1):
            inside = file.relative_to(folder)
            text = _read(file, f"File {number} of {name}", encoding)
            if render:
                text = markup.from_html(text) if "htm" in file.suffix.lower() else markup.as_seen(text)
            id = file.stem if unique else inside.with_suffix("").as_posix()
            yield number, [id, text, "/".join(inside.parts[:-1])], number / len(notes)

    def batches(positions: list[int], counts: Counts) -> Iterator[Batch]:
        return batches_of(rows(counts), positions)

    return Table(name, ["id", "text", "folder"], batches, rendered=True, row_word="file")


def _read(file: Path, place: str, encoding: str | None) -> str:
    with refusing(place, "text in the given encoding=", UnicodeError):
        if file.stat().st_size > 4 * LONGEST_NOTE:
            raise SatwidgetError(f"{place} has over {LONGEST_NOTE:,} characters, the limit. Split the note.")
        raw = file.read_bytes()
        return raw.decode(encoding or encoding_of(raw)).removeprefix("\ufeff")
