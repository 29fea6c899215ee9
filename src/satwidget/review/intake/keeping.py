"""Bringing the further columns of `keep=` into a review, when it is created or at any later time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from satwidget._columns import plain
from satwidget.notes import NoteFormat
from satwidget.review.intake.fields import check_kept_names
from satwidget.review.log.events import Configured
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.review.log.transaction import LogTransaction
from satwidget.store import Transaction, schema
from satwidget.store.withdrawn import withdrawn_positions


def with_kept(settings: Settings, names: Iterable[str]) -> Settings:
    """The settings with those of `names` added that they lack. A column keeps its place, by which it is stored."""
    changed = replace(settings, kept=(*settings.kept, *lacking(names, settings.kept)))
    check_kept_names(changed.kept, changed.definitions)
    return changed


def lacking(names: Iterable[str], among: Sequence[str]) -> list[str]:
    return [name for name in names if plain(name) not in _places(among)]


def store_kept(tables: Transaction, settings: Settings, kept: pd.DataFrame) -> None:
    """`kept` has some of the columns that `settings` name, by the positions of new notes."""
    for name in kept.columns:
        tables.add_kept(_places(settings.kept)[plain(name)], kept[name])


@dataclass(frozen=True, repr=False)
class KeptCells:
    """What a review has yet to store of the further columns, for the notes that it has."""

    #: For each column, its values by their notes' positions. A blank one empties the stored cell.
    columns: dict[str, "pd.Series[str]"]
    #: How many of the given values differ from one that is stored.
    differing: int
    #: The highest position that was given.
    last: int

    @classmethod
    def of(cls, given: pd.DataFrame, settings: Settings, paged: PagedNotes, *, overwrite: bool) -> "KeptCells":
        """`given` has kept columns by position in the review. Without `overwrite`, they only fill empty cells."""
        columns, differing = {}, 0
        for name in given.columns:
            values = given[name]
            if (number := _places(settings.kept).get(plain(name))) is None:
                columns[name] = values
            elif len(values):
                stored = paged.kept_texts(number).reindex(values.index)
                # Their string types differ, and pandas 2.2 cannot compare those.
                changed = values.fillna("").astype(object) != stored.fillna("").astype(object)
                differing += int((changed & stored.notna()).sum())
                if len(due := values[changed & (stored.isna() | overwrite)]):
                    columns[name] = due
        return cls(columns, differing, given.index.max() if len(given) else -1)

    def write(self, transaction: LogTransaction, reviewer: str) -> None:
        if not self.columns:
            return
        # A colleague may have added some of these columns, or others, since they were compared.
        before, names = transaction.settings.kept, with_kept(transaction.settings, self.columns).kept
        tables, changes = transaction.tables, {"kept": list(names)}
        # Or have withdrawn some of these notes.
        withdrawn = withdrawn_positions(tables)
        with transaction.all_or_nothing():
            tables.make_room_for(schema.kept)
            for name, values in self.columns.items():
                number = _places(names)[plain(name)]
                store = tables.put_kept if number < len(before) else tables.add_kept
                store(number, values.drop(index=withdrawn, errors="ignore"))
            transaction.append(Configured(reviewer=reviewer, settings=changes), settings=changes)

    def remarks(self, name: str, before: Settings, form: NoteFormat) -> Iterator[str]:
        """What a user who ran the review's cell again may not expect."""
        if self.differing:
            yield f"{self.differing:,} kept value(s) of {name} were replaced by those that these notes have now."
        if lacking(self.columns, before.kept) and self.last < max(before.additions, default=-1):
            yield f"Notes that were added to {name} later are blank in the new kept columns. Pass them in notes= too."
        if form.keep is not None and (others := lacking(before.kept, form.keep)):
            yield f"{name} also keeps {', '.join(map(repr, others))}. A column that is kept stays in the review."


def _places(kept: Sequence[str]) -> dict[str, int]:
    return {plain(name): number for number, name in enumerate(kept)}
