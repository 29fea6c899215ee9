"""The conditions in a review's notes: by the rules, and as annotators have corrected them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from satwidget._files import PathName
from satwidget._progress import progress
from satwidget.clinical import Annotation, Mention, analyse, annotate
from satwidget.clinical.agreement import AnnotatorAgreement, differences, united
from satwidget.clinical.annotation import checked_entity
from satwidget.clinical.problems import Document, lists_of
from satwidget.clinical.vocabulary import Vocabulary, vocabulary_with
from satwidget.errors import SatwidgetError
from satwidget.review.handle import Handle, find_note
from satwidget.review.markings import change_between, is_finished, replayed
from satwidget.review.standoff import read_standoff
from satwidget.store import Event
from satwidget.tables.cells import among

if TYPE_CHECKING:
    from satwidget.review.review import Review

MOST_ENTITIES = 5000

Ids = Iterable[Any] | None


class Annotating(Handle):
    @property
    def vocabulary(self) -> Vocabulary:
        """The built-in one with this review's `terms`, to pass as `terms=` to the functions of `sw.clinical`."""
        return vocabulary_with(dict(self.settings.terms) or None)

    def annotation(self, id: str, *, ruling: bool = False, suggest: bool = True) -> Annotation:
        """Your annotation of a note or, until you have saved one, what the rules find. See `clinical.analyse`.

        With `ruling`, the adjudicated one, which starts as everything that any annotator has marked.
        """
        text, versions = self._versions(id)
        if saved := versions.get(None if ruling else self.reviewer):
            return saved
        return united(_disputants(versions)) if ruling else analyse(text, terms=self.vocabulary, suggest=suggest)

    def save_annotation(self, id: str, annotation: Annotation, *, finish: bool = False, ruling: bool = False) -> None:
        """Log it as yours, or as the `ruling`. Only one that is finished counts as confirmed."""
        self._journal.change(lambda _: self._save(id, annotation, finish, self.reviewer, ruling))

    def annotation_differences(self, id: str) -> dict[int, list[str]]:
        """By entity of the ruling, what the annotators said where they differ."""
        return differences(self.annotation(id, ruling=True), _disputants(self._versions(id)[1]))

    def annotation_disputes(self) -> list[str]:
        """The ids of the notes that annotators have finished differently, and that have no finished ruling."""
        return [id for id, versions in self._shared_versions().items() if _is_disputed(versions)]

    def annotated(self) -> set[str]:
        """The ids of the notes that you have finished."""
        with self._journal.transaction() as transaction:
            notes = self._journal.state.annotations.items()
            return {transaction.note_at(note).id for note, layers in notes if is_finished(layers.get(self.reviewer))}

    def annotation_agreement(self) -> AnnotatorAgreement:
        return AnnotatorAgreement.of({id: _finished(versions) for id, versions in self._shared_versions().items()})

    def best_annotation(self, id: str) -> Annotation:
        """The ruling, or else the finished annotations if they agree. Failing those, the rules' unconfirmed one."""
        text, versions = self._versions(id)
        return _settled(versions) or analyse(text, terms=self.vocabulary)

    def annotations(self) -> pd.DataFrame:
        """A row for each condition in the notes that have a confirmed annotation."""
        with self._journal.transaction() as transaction:
            ids = [transaction.note_at(note).id for note in self._journal.state.annotations]
        settled, vocabulary = ((id, _settled(self._versions(id)[1])) for id in ids), self.vocabulary
        rows = [
            (id, *mention) for id, annotation in settled if annotation for mention in annotation.mentions(vocabulary)
        ]
        return pd.DataFrame(rows, columns=["id", *Mention._fields])

    def problem_list(self, ids: Ids = None, *, by: str | None = None) -> pd.DataFrame:
        """As `clinical.problem_list`, for the notes in scope or those with these `ids`. Confirmed annotations count."""
        return lists_of(self._chosen(ids), by, self._documents)

    def export_annotations(self, path: PathName, format: str, ids: Ids = None) -> list[Path]:
        """Write the `best_annotation` of each note as "brat" (a folder), "omop" (NOTE_NLP) or "fhir" (Condition)."""
        from satwidget.outputs.conditions import export_conditions

        return export_conditions(cast("Review", self), self._chosen(ids), path, format)

    def import_annotations(self, folder: PathName, *, annotator: str | None = None, finish: bool = False) -> int:
        """Take the .ann files of a brat folder as those of `annotator`, or as yours. Returns their number.

        Each file is named by its note's id. If one cannot be taken, none is. One that is empty, or has an entity
        marked "unconfirmed", is not finished unless you pass `finish`.
        """

        def take() -> int:
            found = list(read_standoff(folder, lambda id: self._versions(id)[0]))
            for id, annotation in found:
                self._save(id, annotation, finish or annotation.confirmed, annotator or self.reviewer, False)
            return len(found)

        return self.atomically(take)

    def _versions(self, id: str) -> tuple[str, dict[str | None, Annotation]]:
        """The note's text, and each annotator's latest version. The ruling is under None."""
        with self._journal.transaction() as transaction:
            position = find_note(transaction, id).position
            text, layers = transaction.text(position) or "", self._journal.state.annotations.get(position, {})
            return text, {name: replayed(text, events) for name, events in layers.items()}

    def _shared_versions(self) -> dict[str, dict[str | None, Annotation]]:
        with self._journal.transaction() as transaction:
            notes = self._journal.state.annotations.items()
            ids = [transaction.note_at(note).id for note, layers in notes if len(layers) > 1]
        return {id: self._versions(id)[1] for id in ids}

    def _save(self, id: str, annotation: Annotation, finish: bool, annotator: str, ruling: bool) -> None:
        with self._journal.transaction(write=True) as transaction:
            text, versions = self._versions(id)
            if not isinstance(annotation, Annotation) or annotation.text != text:
                raise SatwidgetError("That is not an annotation of this note. Start from review.annotation(id).")
            if len(annotation.entities) > MOST_ENTITIES:
                raise SatwidgetError(f"A saved annotation has at most {MOST_ENTITIES:,} entities. Split the note.")
            if ruling:
                _disputants(versions)
            entities = {
                int(number): checked_entity(*entity, len(text)) for number, entity in annotation.entities.items()
            }
            old = versions.get(None if ruling else annotator)
            if old != (new := replace(annotation, entities=entities, confirmed=bool(finish))):
                change = change_between(old or Annotation(text), new) | {"ruling": ruling}
                self._journal.append(Event("annotated", annotator, find_note(transaction, id).position, detail=change))

    def _chosen(self, ids: Ids) -> pd.DataFrame:
        with self._journal.transaction() as transaction:
            notes = transaction.notes_frame().dropna(subset="record").dropna(axis="columns", how="all")
        if ids is None:
            return notes
        wanted = pd.Series(list(map(str, [ids] if isinstance(ids, str) else ids)), dtype="string")
        if missing := int((~among(wanted, notes["id"])).sum()):
            raise SatwidgetError(f"{missing:,} of these ids are not those of notes in this review's scope.")
        return notes[among(notes["id"], wanted)]

    def _documents(self, notes: pd.DataFrame) -> Iterator[Document]:
        """Each in a transaction of its own, since a reader holds up the others' labels."""
        vocabulary = self.vocabulary
        with progress("Finding conditions") as advance:
            for done, (id, date) in enumerate(notes.reindex(columns=["id", "date"]).to_numpy(object)):
                text, versions = self._versions(id)
                settled = _settled(versions)
                mentions = settled.mentions(vocabulary) if settled else annotate(text, terms=vocabulary)
                advance(done / len(notes))
                yield Document(id, text, mentions, None if pd.isna(date) else date, settled is not None)


def _finished(versions: dict[str | None, Annotation]) -> dict[str, Annotation]:
    return {name: version for name, version in versions.items() if name is not None and version.confirmed}


def _disputants(versions: dict[str | None, Annotation]) -> dict[str, Annotation]:
    if len(finished := _finished(versions)) < 2:
        raise SatwidgetError("A note can be adjudicated once two annotators have finished it.")
    return finished


def _is_disputed(versions: dict[str | None, Annotation]) -> bool:
    finished = _finished(versions)
    is_ruled = None in versions and versions[None].confirmed
    return not is_ruled and len(finished) > 1 and bool(differences(united(finished), finished))


def _settled(versions: dict[str | None, Annotation]) -> Annotation | None:
    if None in versions and versions[None].confirmed:
        return versions[None]
    return None if _is_disputed(versions) else next(iter(_finished(versions).values()), None)
