"""Adding notes to a running review. All that can be is worked out before colleagues have to wait for the lock."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._progress import progress
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source
from satwidget.notes.reader import NoteTexts
from satwidget.review.intake.comparing import Comparison
from satwidget.review.intake.creating import READING_SHARE
from satwidget.review.intake.keeping import KeptCells, store_kept
from satwidget.review.intake.rankers import Ranker
from satwidget.review.intake.starting_order import renumbering, with_records_anew
from satwidget.review.log.events import NotesAdded
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.review.log.transaction import LogTransaction
from satwidget.store import Transaction
from satwidget.tables import cells


class Numbered(NamedTuple):
    """The stored notes and the new ones, by their positions in the review, with the records that they will have."""

    old: pd.DataFrame
    new: pd.DataFrame
    #: The settings that count them.
    totals: dict[str, int]


class Addition:
    """The source is read once to see what is new, and again to store that. A trained ranker takes a third pass."""

    def __init__(self, source: Source, columns: Mapping[str, Any], settings: Settings, paged: PagedNotes) -> None:
        settings.check_is_search("takes no more notes: they had no chance to be drawn. Start another for all of them")
        form = NoteFormat.from_arguments({**settings.columns, "keep": settings.kept or None, **columns})
        self._comparison = comparison = Comparison(source, form, settings, paged)
        self._settings, self._stored, self._reader = settings, comparison.everything, comparison.reader
        settings.records.check_can_add(has_groups="group" in self._reader.named)
        #: The position in the review of the source's first row.
        self._start = int(self._stored.index[-1]) + 1
        has_ids = self._reader.named.get("id") is not False
        given, left_out = comparison.given[~comparison.is_passed_over(has_ids=has_ids)], self._reader.counts.left_out
        #: The notes that the review lacks, by their positions in the source.
        self.new = self._new_by_id(given) if has_ids else self._new_by_content(given)
        if len(self.new) and settings.rescorings and not columns.keys() & {"score", "scores"}:
            raise SatwidgetError(
                "This review's scores were replaced, and new notes need theirs from the same model. Nothing was added.",
                Advice("score", "Name their column with score=, give them with scores=, or pass score=False."),
            )
        left_out["in the review already"] += len(given) - len(self.new)
        left_out["withdrawn, or of a patient who is"] += len(comparison.given) - len(given)
        kept = comparison.kept_of_stored() if has_ids else self._reader.kept[:0]
        #: The further columns that the review lacks, and the cells that it lacks of the notes that it has.
        self.kept = KeptCells.of(kept, settings, paged, overwrite=False)
        self._reader.counts.remarks["kept value(s) differ from those in the review, which stay"] = self.kept.differing

    def _new_by_id(self, given: pd.DataFrame) -> pd.DataFrame:
        is_old = cells.among(given["id"], self._stored["id"])
        changes, positions = self._comparison.differences(given[is_old])
        if changes:
            raise SatwidgetError(
                f"Some of these notes are in the review already, but differ ({', '.join(changes)}). The first is "
                f"note {min(positions) + 1:,} from the top. A note cannot change under its label, so leave those out. "
                "Nothing was added."
            )
        return given[~is_old]

    def _new_by_content(self, given: pd.DataFrame) -> pd.DataFrame:
        """Every file numbers its rows from 1, so the new ones carry on from the review's highest number."""
        known, alike = self._comparison.repeats(given)
        new, ids = given[~known], self._stored["id"]
        self._reader.counts.remarks["just like a note in the review, but without an id to tell"] += (
            alike & ~known
        ).sum()
        highest = max(map(int, ids[ids.str.fullmatch("[0-9]{1,30}")]), default=0)
        return new.assign(id=cells.numbered(highest + 1, len(new)).set_axis(new.index))

    def receipt(self) -> Receipt:
        return self._reader.receipt(len(self.new))

    def score_with(self, ranker: Ranker) -> None:
        """Give the new notes the scores of the review's trained ranker."""
        positions: list[int] = []

        def texts() -> Iterator[str | None]:
            for batch_positions, encoded, _ in self._new_texts("Scoring notes", 1.0):
                positions.extend(batch_positions.tolist())
                yield from (text.decode() or None for text in encoded)

        scores = ranker.scores(self._settings, texts())
        self.new = self.new.assign(score=pd.Series(scores, positions).where(self.new["checksum"] != 0))

    def numbered(self) -> Numbered:
        stored, new = self._stored, self.new.set_axis(self._start + self.new.index)
        notes, totals = with_records_anew(stored, new, self._settings)
        return Numbered(notes.iloc[: len(stored)], notes.iloc[len(stored) :], totals)

    def write(self, transaction: LogTransaction, reviewer: str, numbered: Numbered) -> None:
        transaction.check_undamaged()
        transaction.check_no_notes_added(self._settings)
        settings, tables, stored, start = transaction.settings, transaction.tables, self._stored, self._start
        old, new, totals = numbered
        reopened = _negative_notes(transaction, stored["record"][stored["top"] & settings.order.outranked(old, new)])
        remarks = self._reader.counts.remarks
        remarks["outside the scope"] = int(new["record"].isna().sum())
        remarks["negative group(s) with a new top note, which are offered again"] = len(reopened)
        with transaction.all_or_nothing():
            has_all_markups = self._store_texts(tables) and settings.has_all_markups
            tables.move_notes(old[old["record"].notna()])
            tables.add_notes(new)
            origin = {"sources": [*settings.sources, *self._reader.paths], "additions": [*settings.additions, start]}
            event = NotesAdded(reviewer=reviewer, totals=totals, receipt=asdict(self.receipt()), reopened=reopened)
            if transaction.state.draws.ledger.passes:
                event = replace(event, renumbered=renumbering(stored, old))
            transaction.append(event, settings={**totals, **origin, "has_all_markups": has_all_markups})
            self.kept.write(transaction, reviewer)
            store_kept(tables, transaction.settings, self._reader.kept.loc[self.new.index].set_axis(new.index))

    def _store_texts(self, tables: Transaction) -> bool:
        """Returns whether the markup of all the new notes is kept with them."""
        can_hold, is_lost = tables.can_hold_markups(), False

        def keep(markups: Mapping[int, bytes]) -> None:
            nonlocal is_lost
            new = {self._start + at: markup for at, markup in markups.items() if at in self.new.index}
            tables.add_markups(new if can_hold else {})
            is_lost |= bool(new) and not can_hold

        for positions, encoded, batch in self._new_texts("Adding notes", READING_SHARE):
            tables.add_texts(self._start + positions, encoded)
            keep(batch.markups())
        # Notes that were only numbered have other ids in the source.
        ids = self._comparison.given["id"][self.new.index]
        keep(self._reader.markups.earlier(ids))
        return not is_lost and self._reader.markups.are_complete(ids)

    def _new_texts(self, title: str, share: float) -> Iterator[tuple[NDArray[np.int64], list[bytes], NoteTexts]]:
        """Reads the source again, with a progress bar that this fills to `share`."""
        again = self._comparison.new_reader()
        with progress(title) as advance:
            for batch in again.texts():
                wanted = self.new.index.get_indexer(pd.Index(batch.positions)) >= 0
                yield batch.positions[wanted], list(compress(batch.encoded, wanted)), batch
                advance(share * batch.done)
        if not again.details().equals(self._comparison.given):
            raise SatwidgetError("The notes changed while they were read. Wait for the export to end, and try again.")


def _negative_notes(transaction: LogTransaction, records: "pd.Series[int]") -> tuple[int, ...]:
    """The notes on which those of `records` were labelled negative."""
    negative = {name for name, positive in transaction.settings.labels if not positive}
    decisions = map(transaction.state.decisions.standing, records.tolist())
    return tuple(decision.note for decision in decisions if decision and decision.label in negative)
