"""A study's folder: its reviews and its files of notes, which are all that a page may open."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from satwidget._columns import usual_names
from satwidget._files import PathName, as_path
from satwidget.errors import SatwidgetError
from satwidget.tables import sources
from satwidget.tables.folders import is_hidden
from satwidget.tables.formats import Contents
from satwidget.tables.sources import is_table_path, parts_of, refusing

#: No name on Windows may have a wildcard, so there the review of a pattern has their wide forms.
_WIDE = str.maketrans("*?", "\uff0a\uff1f") if os.name == "nt" else {}
_NARROW = {wide: narrow for narrow, wide in _WIDE.items()}
SUFFIX = ".review"
#: What a page calls all the files of the folder together.
WHOLE = "."
#: A folder is judged by so many of its files and folders, since it may be somebody's whole home.
_SAMPLE = 300
#: A study's folder has a protocol or two beside its tables, and a folder of notes may have an index.
_NOTES_TO_A_TABLE = 5


@dataclass(frozen=True)
class Entry:
    """A review, or notes that have none yet."""

    #: By which a page asks for it.
    name: str
    title: str
    is_review: bool
    is_folder: bool


@dataclass(frozen=True)
class StudyFolder:
    path: Path
    #: The name of what was opened in it, if anything. That may be a pattern, a link or any kind of file.
    first: str | None = None

    @classmethod
    def at(cls, given: PathName | None) -> "StudyFolder":
        """`given` is the folder itself, or notes or a review in it. None stands for the current folder."""
        opened = Path(os.path.normpath(as_path("." if given is None else given, "The file")))
        if given is None or (os.path.isdir(opened) and not _is_folder_of_notes(opened)):
            return cls(opened)
        folder = cls(opened.parent, opened.name)
        if not os.path.exists(folder.review_of(opened.name)):
            if opened.suffix == SUFFIX:
                raise SatwidgetError(f"There is no review {opened.name} in {folder.path}. Check its name.")
            parts_of(opened)
        return folder

    def entries(self) -> list[Entry]:
        """The reviews come first, with the one that was last worked on at the top."""
        children = self._children()
        reviews = [child for child in children if child.suffix == SUFFIX and child.is_file()]
        notes = [child for child in children if self._may_be_notes(child)]
        loose = _sorted(children).votes
        if loose > _NOTES_TO_A_TABLE:
            # Its text files are single notes, and no tables.
            notes = [child for child in notes if child.suffix.lower() != ".txt"]
        names = [path.name for path in (*reviews, *notes)] + ([self.first] if self.first else [])
        if self._may_be_whole() and (loose > 1 or len(notes) > 1 or _review_beside(self.path).exists()):
            names.append(WHOLE)
        # A review stands for the notes that it was made of.
        entries = {self._review_of(name): self._entry(name) for name in reversed(names)}
        started = sorted((path for path in entries if entries[path].is_review), key=os.path.getmtime, reverse=True)
        return [entries[path] for path in started] + [one for one in reversed(entries.values()) if not one.is_review]

    def entry(self, name: str) -> Entry:
        self._path_of(name)
        return self._entry(name)

    def files(self) -> list[str]:
        """The names of all that notes or labels could be added from."""
        return [child.name for child in self._children() if self._may_be_notes(child)]

    def review_of(self, name: str) -> Path:
        self._path_of(name)
        return self._review_of(name)

    def notes_of(self, name: str) -> Path:
        """For a review, the notes that it is named after, which need not be there."""
        path = self._path_of(name)
        if path.suffix != SUFFIX or path.is_dir():
            return path
        notes = path.with_name(_name_of_notes(path))
        return self._path_of(notes.name) if os.path.lexists(notes) else notes

    def _may_be_whole(self) -> bool:
        if self.first or not self.path.name:
            return False
        return _review_beside(self.path).exists() or not _holds_review(self.path)

    def _entry(self, name: str) -> Entry:
        path, review = self.path / name, self._review_of(name)
        if review.is_file():
            return Entry(name if name == WHOLE else review.name, _name_of_notes(review), True, False)
        return Entry(name, path.name, False, path.is_dir())

    def _review_of(self, name: str) -> Path:
        path = self.path / name
        return _review_beside(path) if is_table_path(path) or path.is_dir() else path

    def _path_of(self, name: str) -> Path:
        is_first = self.first is not None and name.removesuffix(SUFFIX) == self.first.removesuffix(SUFFIX)
        if is_first or (name == WHOLE and self._may_be_whole()):
            return self.path / name
        if path := next((child for child in self._children() if child.name == name), None):
            return path
        raise SatwidgetError("That is not in this folder. It may have been moved or renamed.")

    def _children(self) -> list[Path]:
        """Without links that lead out of the folder."""
        with refusing(f"The folder {self.path.name}", "on a drive that can be reached"):
            children = [child for child in self.path.iterdir() if not is_hidden(child.name)]
            here = self.path.resolve()
            inside = [child for child in children if not child.is_symlink() or here in child.resolve().parents]
        return sorted(inside, key=lambda child: child.name.casefold())

    def _may_be_notes(self, path: Path) -> bool:
        if not os.path.isdir(path):
            return is_table_path(path)
        if os.path.exists(path / "tokenizer.json"):
            # A model of embeddings.
            return False
        contents = _contents(path)
        return not _is_ours(path.name) and bool(contents.votes or contents.tables) and not _holds_review(path)


def _review_beside(notes: Path) -> Path:
    return notes.with_name(f"{notes.name.translate(_WIDE)}{SUFFIX}")


def _name_of_notes(review: Path) -> str:
    """The reverse of `_review_beside`."""
    name = review.name.removesuffix(SUFFIX)
    return name if os.path.lexists(review.parent / name) else name.translate(_NARROW)


def _is_folder_of_notes(folder: Path) -> bool:
    """Whether its files make one set of notes. If that is in doubt, the start page offers them as one too."""
    if not folder.name or _holds_review(folder):
        return False
    if _review_beside(folder).exists():
        return True
    texts, tables, votes = _contents(folder)
    inner = {file.relative_to(folder).parts[0] for file in [*texts, *tables]}
    if len(inner) == 1 and (folder / inner.pop()).is_dir():
        return False
    if votes > _NOTES_TO_A_TABLE * len(tables):
        # A table beside a folder of notes is one source beside another.
        return any(text.parent == folder for text in texts) or not any(table.parent == folder for table in tables)
    return bool(tables) and all(map(_is_part_of_export, tables))


def _is_part_of_export(table: Path) -> bool:
    """As FHIR servers and Spark write them."""
    return sources.suffix_of(table) == ".ndjson" or table.name.startswith("part-")


def _holds_review(folder: Path) -> bool:
    return any(folder.glob(f"*{SUFFIX}"))


def _is_ours(name: str) -> bool:
    """A review's caches, and drafts."""
    return f"{SUFFIX}." in name or name.endswith(".partial")


def _contents(folder: Path) -> Contents:
    return _sorted(_below(folder))


def _sorted(paths: Iterable[Path]) -> Contents:
    files = [path for path in islice(paths, _SAMPLE) if os.path.isfile(path)]
    try:
        return Contents.of(files, usual_names("id", "text", "score"))
    except SatwidgetError:
        return Contents([], [], 0)


def _below(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not (is_hidden(name) or _is_ours(name)))
        yield Path(parent)
        yield from (Path(parent, name) for name in sorted(files) if not is_hidden(name))
