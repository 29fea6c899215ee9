"""The kinds of record. A record is what a reviewer is shown and decides: a note, a group of notes, or a patient.

`matching` is slow to load and most reviews have no patients, so it is imported where it is used.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from satwidget._wording import counted
from satwidget.errors import SatwidgetError
from satwidget.store import StoredNote

if TYPE_CHECKING:
    from satwidget.matching.cards import Card

#: Takes the positions of notes, and gives the profile that is stored with each, if any.
ProfilesAt = Callable[[Sequence[int]], list[str | None]]

#: The profile of a patient without codes or results, or of an enrolled one who is withdrawn.
NO_PROFILE = "[]"

_CARD = "Patient card"


@dataclass(frozen=True)
class Records:
    """Each note is a record of its own. The other kinds say how they differ."""

    #: What the status calls them, in the plural.
    unit: str

    is_grouped: ClassVar[bool] = False
    has_cards: ClassVar[bool] = False

    def count(self, records: int, notes: int) -> str:
        """So many records in words."""
        return counted(records, self.unit)

    def identifiers(self, note: StoredNote) -> dict[str, str | None]:
        """Those that are worth showing above the note."""
        if note.group is not None and (note.patient == note.group or (self.are_patients and not note.patient)):
            return {"Patient": note.group, "Note": note.id}
        group = "Encounter" if self.unit == "encounters" else "Group"
        return {"Patient": note.patient, group: note.group, "Note": note.id}

    @property
    def are_patients(self) -> bool:
        return self.unit == "patients"

    @property
    def patient_columns(self) -> list[str]:
        """Those that say whose a note is. Groups that are patients need no other column for that."""
        return ["patient", "group"] if self.are_patients else ["patient"]

    def patients_of(self, notes: pd.DataFrame) -> "pd.Series[str]":
        """Whose each note is, by the first of the `patient_columns` that says."""
        columns = notes.reindex(columns=self.patient_columns).astype("string")
        return columns["patient"].fillna(columns.iloc[:, -1])

    def texts(self, stored: list[str | None], positions: Sequence[int], profiles_at: ProfilesAt) -> list[str | None]:
        """What there is to read at these positions, given the texts that are `stored` there."""
        return stored

    def card(self, note: StoredNote, profiles_at: ProfilesAt) -> "Card | None":
        return None

    def is_card(self, kind: str | None) -> bool:
        """Whether a note of this type is a patient's own row."""
        return self.has_cards and (kind or "").startswith(_CARD)

    def checksums(self, notes: pd.DataFrame) -> "pd.Series[int]":
        """What has to be the same in the texts of `notes`, when the cell that created the review is run again."""
        return notes["checksum"]

    def check_can_add(self, has_groups: bool) -> None:
        """Refuses further notes that this kind cannot take."""
        if has_groups and not self.is_grouped:
            raise SatwidgetError("This review has no groups, so added notes cannot have any. Leave group= out.")


class Groups(Records):
    """A group is offered as its top note, and one label covers all its notes."""

    is_grouped = True

    def count(self, records: int, notes: int) -> str:
        return f"{counted(records, self.unit)} ({counted(notes, 'notes')})"


@dataclass(frozen=True)
class Patients(Groups):
    """A patient is a group whose top row has their id and their profile. Their notes, if any, are the rest."""

    #: The class of the model that ranked them, and how many enrolled patients it was fitted to.
    model: str
    enrolled: int
    #: How many of the best were given cards.
    top: int
    #: By name, each cohort's `traits`, and the profiles of its `enrolled` by their ids.
    cohorts: Mapping[str, Mapping[str, Any]] = field(repr=False)

    has_cards = True

    @staticmethod
    def kind_for(cohort: str | None) -> str:
        """The `kind` of a patient's own row. It names their cohort if the model has several."""
        return _CARD if cohort is None else f"{_CARD}: {cohort}"

    @staticmethod
    def cohort_in(kind: str) -> str:
        return kind.partition(": ")[2]

    def identifiers(self, note: StoredNote) -> dict[str, str | None]:
        return {"Patient": note.patient}

    def texts(self, stored: list[str | None], positions: Sequence[int], profiles_at: ProfilesAt) -> list[str | None]:
        """A profile reads as a line for each code."""
        from satwidget.matching.profiles import entries_of

        texts = list(stored)
        for at, profile in enumerate(profiles_at(positions)):
            if profile and not texts[at]:
                texts[at] = "\n".join(f"{entry.kind}: {entry}" for entry in entries_of(profile)) or None
        return texts

    def card(self, note: StoredNote, profiles_at: ProfilesAt) -> "Card | None":
        from satwidget.matching.cards import Card
        from satwidget.matching.matcher import Trait

        if note.id != note.patient or (profile := profiles_at([note.position])[0]) in (None, NO_PROFILE):
            return None
        traits = self.cohorts[self.cohort_in(note.kind or "")]["traits"]
        return Card.of(str(profile), list(map(Trait._make, traits)))

    def checksums(self, notes: pd.DataFrame) -> "pd.Series[int]":
        """A patient's own row is compared by its score, which follows from their profile."""
        return notes["checksum"].mask(notes["id"].eq(notes["patient"]).fillna(False), 0)

    def check_can_add(self, has_groups: bool) -> None:
        raise SatwidgetError("A review of patients takes no more. Start another for those that the alerts give.")
