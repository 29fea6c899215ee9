"""What imported labels come to beside those that a review has. Nobody's label replaces somebody else's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from satwidget.errors import Advice, SatwidgetError
from satwidget.notes import Receipt
from satwidget.review.intake.labels.columns import folded
from satwidget.review.intake.labels.reading import Given, LabelTable
from satwidget.review.log.events import Copied, Decision, Event, Imported, Undone
from satwidget.review.log.transaction import LogTransaction
from satwidget.review.log.verdicts import Verdict

_ALIKE = "labelled alike already"
_NOT_TOP = "negative, but not its group's top note"
_WHOSE = (
    "This file names no reviewer, and disagrees with labels that you imported from another. It may correct those or be "
    "a colleague's, so nothing was imported. Add a column 'reviewer' to it."
)
_NAME_THEM = Advice(
    "reviewer", "Or pass the colleague's name as reviewer=, or reviewer=review.reviewer to correct them."
)


def import_labels(transaction: LogTransaction, importer: str, table: LabelTable, *, trusted: bool) -> Receipt:
    """No label that was made here is replaced."""
    transaction.check_no_notes_added(table.settings)
    settings = transaction.settings
    if (settings.is_positive, settings.fields) != (table.settings.is_positive, table.settings.fields):
        raise SatwidgetError(
            "This review's labels or fields were changed meanwhile. Nothing was imported, so run this again."
        )
    merger, verdicts = _Merger(table, importer, trusted), transaction.state.decisions.verdicts
    events = [event for record, rows in table.by_record.items() for event in merger.events(rows, verdicts.get(record))]
    if events:
        transaction.append(*events, settings={"sources": [*settings.sources, *table.paths]})

    kept, remarks = [event for event in events if isinstance(event, Imported)], Counter(table.counts.remarks)
    remarks["of those kept are positive"] = sum(settings.is_positive[str(event.label)] for event in kept)
    if not trusted:
        negative = (event for event in kept if not settings.is_positive[str(event.label)])
        presumed = sum(transaction.state.marks.is_unread(event.record) for event in negative)
        remarks["of those kept are negative, and stay open to the audit"] = presumed
    remarks["of those kept stand beside another reviewer's label"] = sum(event.second for event in kept)
    remarks["of their records are in dispute"] = sum(verdicts[one].disputed for one in {one.record for one in kept})
    counts = replace(table.counts, left_out=merger.left_out, remarks=remarks + merger.remarks)
    return counts.receipt("labels", len(kept))


def undo_imports(transaction: LogTransaction, reviewer: str) -> int:
    """Takes back every imported label, and returns their number."""
    undos = [undo for verdict in transaction.state.decisions.verdicts.values() for undo in _undos(verdict, reviewer)]
    if undos:
        transaction.append(*undos)
    return len(undos)


def _undos(verdict: Verdict, reviewer: str) -> Iterator[Undone]:
    for decision in verdict.decisions:
        if isinstance(decision, Imported) and not isinstance(decision, Copied):
            yield Undone(
                reviewer=reviewer, note=decision.note, record=decision.record, undoes=decision.number, lease=None
            )


class _Merger:
    def __init__(self, table: LabelTable, importer: str, trusted: bool) -> None:
        self._is_positive, self._importer, self._trusted = table.settings.is_positive, importer, trusted
        self._is_new_file = not set(table.paths) <= set(table.settings.sources)
        self._is_double = table.settings.double > 0
        self.left_out, self.remarks = Counter(table.counts.left_out), Counter[str]()

    def events(self, rows: Sequence[Given], verdict: Verdict | None) -> Iterator[Event]:
        """Those that bring in the `rows` of one record."""
        if verdict and not verdict.is_imported:
            seconds = [row for row in rows if self._can_be_second(row, verdict)]
            for row in (row for row in rows if row not in seconds):
                is_alike = row.label == verdict.standing.label
                self.left_out[_ALIKE if is_alike else "decided otherwise in this review, which stands"] += 1
            votes = {folded(vote.reviewer): vote for vote in verdict.votes}
            for name, row in self._one_each(seconds, verdict.votes).items():
                yield from filter(None, [self._event(row, votes.get(name), has_others=True)])
            return
        # Nobody has read a copy, so somebody's own word on it takes its label's place.
        verdict = None if verdict and isinstance(verdict.standing, Copied) else verdict
        votes = {folded(vote.reviewer): vote for vote in verdict.votes} if verdict else {}
        chosen = self._one_each(rows, list(votes.values()))
        if verdict and self._leaves_no_label(chosen, votes):
            self.left_out[_NOT_TOP] += len(chosen)
            self.remarks["group(s) lost their imported positive by that, and are back in the queue"] += 1
            yield from _undos(verdict, self._importer)
            return
        for count, (name, row) in enumerate(chosen.items()):
            if event := self._event(row, votes.get(name), has_others=bool(votes or count)):
                yield event

    def _can_be_second(self, row: Given, verdict: Verdict) -> bool:
        """In a double review, a label that was made here takes a colleague's imported one beside it, until a ruling."""
        if not self._is_double or verdict.ruling or verdict.deferred:
            return False
        own = next((vote for vote in verdict.votes if folded(vote.reviewer) == folded(row.reviewer)), None)
        return isinstance(own, Imported) if own else not verdict.has_second_label

    def _one_each(self, rows: Sequence[Given], votes: Sequence[Decision]) -> dict[str, Given]:
        """Each reviewer's word on the record. A negative on a lower note counts only against a label on that note."""
        labelled = {vote.note for vote in votes} | {row.note for row in rows if row.covers}
        usable = [row for row in rows if row.note in labelled]
        chosen: dict[str, Given] = {}
        for row in usable:
            best = chosen.setdefault(folded(row.reviewer), row)
            is_earlier = self._is_positive[row.label] and row.date < best.date
            if is_earlier or (self._is_positive[row.label], row.covers) > (self._is_positive[best.label], best.covers):
                chosen[folded(row.reviewer)] = row
        self.left_out[_NOT_TOP] += len(rows) - len(usable)
        self.left_out["another note gives its group's label"] += len(usable) - len(chosen)
        return chosen

    def _leaves_no_label(self, chosen: dict[str, Given], votes: dict[str, Decision]) -> bool:
        """Whether a group's positives are all corrected, and nobody has said anything of its top note."""
        if not chosen or any(row.covers for row in chosen.values()):
            return False
        others = [vote for name, vote in votes.items() if name not in chosen]
        notes = {row.note for row in chosen.values()}
        was_positive = any(self._is_positive[str(vote.label)] for vote in votes.values())
        return was_positive and all(vote.note in notes and not self._is_positive[str(vote.label)] for vote in others)

    def _event(self, row: Given, own: Decision | None, *, has_others: bool) -> Imported | None:
        """None if the reviewer's `own` earlier label says the same. What the table has no column for is kept."""
        fields = {**(own.fields if own else {}), **row.fields}
        kept_comment = own.comment if own and own.label == row.label else ""
        event = Imported(
            reviewer=own.reviewer if own else row.reviewer,
            imported_by=self._importer,
            trusted=self._trusted,
            second=has_others and own is None,
            note=own.note if own and own.label == row.label and not row.names_note else row.note,
            record=row.record,
            label=row.label,
            comment=kept_comment if row.comment is None else row.comment,
            fields={name: value for name, value in fields.items() if value is not None},
        )
        if isinstance(own, Imported):
            keeps_trust = own.trusted == event.trusted or self._is_positive[row.label]
            is_alike = (own.label, own.comment, own.fields) == (event.label, event.comment, event.fields)
            if keeps_trust and is_alike and (own.note == event.note or not self._is_positive[row.label]):
                self.left_out[_ALIKE] += 1
                return None
            if own.label != event.label:
                if row.is_nameless and self._is_new_file:
                    raise SatwidgetError(_WHOSE, _NAME_THEM)
                self.remarks["of those kept replace the same reviewer's earlier label"] += 1
        return event
