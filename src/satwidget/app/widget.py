"""The start page, the form, and the frame around the workbench. js/src/kernel/app.ts has the same messages."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from satwidget.api import Review
from satwidget.app import downloads, starting, updates
from satwidget.app.folder import Entry, StudyFolder
from satwidget.app.preview import Preview
from satwidget.app.reading import FileOptions, Reading
from satwidget.app.validating import ValidationDraft
from satwidget.app.wording import Question, receipt_lines
from satwidget.errors import SatwidgetError
from satwidget.review.intake.arguments import check_reviewer
from satwidget.review.log.settings import Settings
from satwidget.widgets import ReviewWidget
from satwidget.widgets.channel import Channel
from satwidget.widgets.codebook_drafts import CodebookDraft


@dataclass(frozen=True)
class Site:
    #: Under which a browser remembers what belongs to this folder.
    key: str
    folder: str
    #: The name of the entry to show at first, or None for the start page.
    first: str | None
    #: The name to suggest to somebody who has given none in this browser.
    account: str
    codebook: CodebookDraft


@dataclass(frozen=True)
class Standing:
    state: str
    message: str
    figures: str
    reviewers: list[str]


@dataclass(frozen=True)
class Started:
    """With neither a question nor a receipt, the review was there already, and is as it was."""

    question: Question | None = None
    receipt: list[str] | None = None


@dataclass(frozen=True)
class Opened:
    reviewer: str
    #: The workbench, as anywidget refers to one widget from another.
    workbench: str
    rows: list[tuple[str, str]]
    #: A validation takes no further ones.
    takes_notes: bool


class App(Channel):
    """One person's way through a study's folder. It has one review open at a time."""

    slow_requests = frozenset({"standing", "preview", "update", "compare"})

    def __init__(self, folder: StudyFolder, *, fills_window: bool = False) -> None:
        self._folder = folder
        self._open: tuple[Review, ReviewWidget] | None = None
        super().__init__("page" if fills_window else "app")

    def close(self) -> None:
        # ipywidgets also calls this on a widget that could not be made.
        if getattr(self, "_open", None):
            self.answer_leave()
        super().close()

    def answer_site(self) -> Site:
        path, account = self._folder.path, ""
        with suppress(SatwidgetError):
            account = check_reviewer(None)
        key = sha256(bytes(path)).hexdigest()[:16]
        return Site(key, path.name or str(path), self._folder.first, account, CodebookDraft.of(Settings()))

    def answer_entries(self) -> list[Entry]:
        return self._folder.entries()

    def answer_entry(self, name: str) -> Entry:
        return self._folder.entry(name)

    def answer_standing(self, name: str) -> Standing:
        with Review(self._folder.review_of(name), reviewer="the start page") as review:
            status = review.status()
            return Standing(status.state, status.message, status.figures, list(review.team().index))

    def answer_preview(self, name: str, reading: dict[str, Any]) -> Preview:
        return Preview.of(self._folder.notes_of(name), Reading.from_page(reading))

    def answer_start(
        self,
        name: str,
        reviewer: str,
        reading: dict[str, Any],
        codebook: dict[str, Any],
        target: str,
        model: str,
        validation: dict[str, Any] | None = None,
    ) -> Started:
        path, notes = self._folder.review_of(name), self._folder.notes_of(name)
        if Review.exists(path):
            return Started()
        try:
            form = notes, Reading.from_page(reading), CodebookDraft.from_page(codebook)
            if validation:
                setup = starting.validation_from(*form, ValidationDraft.from_page(validation))
            else:
                setup = starting.setup_from(*form, target, model)
            if not starting.create(path, setup, _checked_name(reviewer)):
                return Started()
        except SatwidgetError as error:
            return Started(question=Question.of(error))
        with Review(path, reviewer=reviewer) as review:
            return Started(receipt=receipt_lines(review.receipt) if review.receipt else [])

    def answer_open(self, name: str, reviewer: str) -> Opened:
        self.answer_leave()
        review = Review(self._folder.review_of(name), reviewer=_checked_name(reviewer))
        try:
            workbench = review.workbench()
        except Exception:
            review.close()
            raise
        self._open = review, workbench
        rows, takes_notes = downloads.rows_of(review.settings), not review.settings.sample
        return Opened(review.reviewer, f"anywidget:{workbench.model_id}", rows, takes_notes)

    def answer_leave(self) -> None:
        """This hands back the note on offer."""
        if self._open:
            (review, workbench), self._open = self._open, None
            workbench.close()
            review.close()

    def answer_update(self, name: str, options: dict[str, Any], seen: str | None) -> updates.Update | None:
        """What there is to say of the file that the review is named after, unless the page has `seen` it as it is."""
        path, notes = self._folder.review_of(name), self._folder.notes_of(name)
        if not updates.came_from(self._review.settings, notes) or updates.stamp_of(notes) == seen:
            return None
        return updates.compare(path, notes, FileOptions(**options))

    def answer_files(self) -> list[str]:
        return self._folder.files()

    def answer_compare(self, name: str, file: str, options: dict[str, Any]) -> updates.Update:
        return updates.compare(self._folder.review_of(name), self._folder.notes_of(file), FileOptions(**options))

    def answer_add_notes(self, file: str, options: dict[str, Any]) -> list[str]:
        arguments = updates.reading_arguments(self._review.settings, FileOptions(**options))
        return receipt_lines(self._review.add_notes(self._folder.notes_of(file), **arguments))

    def answer_import_labels(self, file: str, reviewer: str) -> list[str]:
        """`reviewer` is whose they are. Without one, the file has to say so, or they are this reviewer's own."""
        notes = self._folder.notes_of(file)
        return receipt_lines(self._review.import_labels(notes, reviewer=reviewer.strip() or None))

    def answer_undo_imports(self) -> int:
        return self._review.undo_imports()

    def answer_download_labels(self, by: str, layout: downloads.Layout, offset: int) -> downloads.Download:
        return downloads.labels(self._review, self._folder.path, by, layout, offset)

    def answer_download_both_labels(self, offset: int) -> downloads.Download:
        return downloads.both_labels(self._review, self._folder.path, offset)

    def answer_download_report(self, offset: int) -> downloads.Download:
        return downloads.report(self._review, self._folder.path, offset)

    def _explain(self, error: Exception) -> str:
        """Nobody here could pass the argument that its advice names."""
        return error.problem if isinstance(error, SatwidgetError) else super()._explain(error)

    @property
    def _review(self) -> Review:
        if self._open is None:
            raise SatwidgetError("The review is no longer open here. Go back to the start page, and carry on.")
        return self._open[0]


def _checked_name(reviewer: str) -> str:
    if not reviewer.strip():
        raise SatwidgetError("Type your name or initials under “Your name”.")
    return reviewer.strip()
