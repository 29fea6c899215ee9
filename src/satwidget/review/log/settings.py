"""A review's settings, as data that cannot be changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from satwidget.errors import SatwidgetError
from satwidget.review.log.fields import Field, StoredFields
from satwidget.review.log.packing import unpacked
from satwidget.review.log.sample import SampleDesign, without_levels
from satwidget.review.parts.orders import LearntOrder, Order, RandomOrder, ScoreOrder
from satwidget.review.parts.records import Groups, Patients, Records
from satwidget.stopping.design import AuditMode
from satwidget.stopping.ledger import Integers

#: The settings that make up the codebook.
CODEBOOK = ("labels", "retired", "criteria", "keywords", "keywords_against", "fields", "double")


class _ReadOnly(dict[str, Any]):
    """Unlike a `MappingProxyType`, this can be copied and pickled."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A review's settings cannot be changed in place. Use review.codebook, or satwidget.Review.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _ReadOnly, (dict(self),)


@dataclass(frozen=True)
class Settings:
    """The defaults are those of a new review. Nothing in them can be changed: they hold tuples and read-only dicts."""

    #: Each name and whether it is positive, in the order of their keys.
    labels: tuple[tuple[str, bool], ...] = (("Yes", True), ("No", False))
    #: The names of those that are no longer offered. Records that have them keep them.
    retired: tuple[str, ...] = ()
    #: The last target passed as an argument. The one in force is in the log.
    target: float = 0.8
    confidence: float = 0.95
    criteria: str = ""
    keywords: tuple[str, ...] = ()
    #: Those that speak against a positive label.
    keywords_against: tuple[str, ...] = ()
    #: What the stop counts: "records" or "patients". Code that depends on that asks `finds_patients`.
    find: str = "records"
    scope: Mapping[str, Any] = field(default_factory=dict)
    #: The scores and labels of the reference review, so that it need not be at hand again.
    reference: Mapping[str, Any] | None = field(default=None, repr=False)
    saturation_model: str = "polynomial"
    #: The ids of the known cases.
    known: tuple[str, ...] = field(default=(), repr=False)
    #: The last of each that was passed as an argument. Those in force are in the log.
    audit: AuditMode = "auto"
    depth: int | None = None
    #: The share of the labelled records that a second reviewer reads blind.
    double: float = 0.0
    #: What is asked beside the label. Code reads `definitions`.
    fields: StoredFields = ()
    #: The user's own words for conditions, each with the condition that it stands for.
    terms: tuple[tuple[str, str | None], ...] = ()
    #: The user's own cues and headings, each with the status that it gives.
    cues: tuple[tuple[str, str | None], ...] = ()
    headings: tuple[tuple[str, str | None], ...] = ()
    #: Whether a learner orders the queue. Code that depends on that asks `order`.
    learn: bool = False
    #: The ids of the notes that the learner takes as positive from the start.
    examples: tuple[str, ...] = field(default=(), repr=False)
    #: The name or the folder of the learner's model of sentence embeddings, if any.
    embeddings: str = ""
    #: The trained ranker that gave the scores: ours in full, or another's name.
    ranker: Mapping[str, Any] | None = field(default=None, repr=False)
    #: In a review of patients, the fields of `Patients`. Code that depends on that asks `records`.
    patients: Mapping[str, Any] | None = field(default=None, repr=False)
    #: In a validation, how its sample is drawn. Code that depends on that asks `validation`.
    sample: Mapping[str, Any] | None = field(default=None, repr=False)
    #: The last size and widths of that sample that were passed as arguments. Those in force are in the log.
    goal: Mapping[str, Any] | None = None
    unit: str = "notes"
    #: What was given for each role: a name, False for "there is none", or the several names of the text.
    columns: Mapping[str, Any] = field(default_factory=dict)
    #: The names of the further columns that are kept with the notes.
    kept: tuple[str, ...] = ()
    #: The header's name for the ids, by which other tables may be joined.
    id_column: str | None = None
    #: Every file and folder that notes, scores or labels came from.
    sources: tuple[str, ...] = ()
    #: Whether the review has the RTF or HTML of every note that was rendered from some.
    has_all_markups: bool = True
    #: The receipt of the first import, and the position at which each later one starts.
    receipt: Mapping[str, Any] | None = None
    additions: tuple[int, ...] = ()
    #: How often the scores were replaced.
    rescorings: int = 0
    #: Records in scope, and those of them that have a score.
    total: int = 0
    scored: int = 0
    records_left_out: int = 0
    notes_left_out: int = 0
    #: How many of those notes have been withdrawn. The log has the withdrawals of notes in scope.
    withdrawn_left_out: int = 0
    #: How often anything was withdrawn. Whatever was made from the notes under another number is of no more use.
    withdrawals: int = 0
    #: In a review that finds patients, the number of each record's patient, packed. They count from 0, without gaps.
    owners: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for name in _NAMES:
            object.__setattr__(self, name, frozen(getattr(self, name)))

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Settings":
        return cls(**{name: stored[name] for name in _NAMES})

    def stored(self) -> dict[str, Any]:
        return {name: thawed(getattr(self, name)) for name in _NAMES}

    @cached_property
    def is_positive(self) -> Mapping[str, bool]:
        """For each label's name."""
        return _ReadOnly(self.labels)

    @property
    def has_patients(self) -> bool:
        """Whether it knows whose each note is."""
        return "patient" in self.columns or self.records.are_patients

    @property
    def offered_labels(self) -> tuple[tuple[str, bool], ...]:
        return tuple(label for label in self.labels if label[0] not in self.retired)

    @cached_property
    def definitions(self) -> tuple[Field, ...]:
        return tuple(Field.of(*stored) for stored in self.fields)

    def check_label(self, label: object) -> None:
        if not isinstance(label, str) or label not in self.is_positive:
            names = " or ".join(map(repr, self.is_positive))
            raise SatwidgetError(f"That is not a label of this review. Use {names}.")

    @property
    def finds_patients(self) -> bool:
        return self.find == "patients"

    @property
    def sought(self) -> str:
        """What the stop counts, in the plural."""
        return "patients" if self.finds_patients else self.unit

    @cached_property
    def owner_numbers(self) -> Integers | None:
        """Raises `ValueError` if they are garbled."""
        if (numbers := unpacked(self.owners)) is None:
            return None
        if len(numbers) != self.total or not 0 <= numbers.min() <= numbers.max() < self.total:
            raise ValueError
        return numbers

    @cached_property
    def patient_count(self) -> int | None:
        """In a review that finds patients, how many are in scope."""
        return None if self.owner_numbers is None else int(self.owner_numbers.max()) + 1

    @cached_property
    def validation(self) -> SampleDesign | None:
        return None if self.sample is None else SampleDesign.of(self.sample, self.total)

    def sample_design(self) -> SampleDesign:
        """For what only a validation can do."""
        if self.validation is None:
            raise SatwidgetError(
                "This review is a search for positives. For a sample, start one with satwidget.validate."
            )
        return self.validation

    def check_is_search(self, what: str) -> None:
        """For what a validation cannot do. `what` follows "so it"."""
        if self.sample is not None:
            raise SatwidgetError(f"This review is a validation, whose queue is a random sample, so it {what}.")

    @cached_property
    def order(self) -> Order:
        svm = self.ranker if self.ranker and "terms" in self.ranker else None
        if self.learn:
            return LearntOrder(self.total, self.scored, svm, bool(self.keywords or self.examples), bool(self.criteria))
        return ScoreOrder(self.total, self.scored, svm) if self.scored else RandomOrder(self.total, 0, svm)

    @cached_property
    def records(self) -> Records:
        if self.patients:
            return Patients(self.unit, **self.patients)
        return Groups(self.unit) if "group" in self.columns else Records(self.unit)


_NAMES = tuple(setting.name for setting in fields(Settings))


def frozen(value: Any) -> Any:
    """JSON data with tuples for its lists, and read-only dicts."""
    if isinstance(value, dict):
        return _ReadOnly({name: frozen(part) for name, part in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def thawed(value: Any) -> Any:
    """The reverse of `frozen`."""
    if isinstance(value, dict):
        return {name: thawed(part) for name, part in value.items()}
    return list(map(thawed, value)) if isinstance(value, list | tuple) else value


def without_identifiers(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Some stored settings as the log records them: with no identifier, term or path."""
    logged = {name: value for name, value in settings.items() if name not in ("sources", "owners")}
    if reference := settings.get("reference"):
        logged["reference"] = {"read": len(reference["labels"]), "positive": sum(reference["labels"])}
    if model := settings.get("embeddings"):
        logged["embeddings"] = Path(model).name
    if patients := settings.get("patients"):
        logged["patients"] = {name: patients[name] for name in ("model", "enrolled", "top")}
    if sample := settings.get("sample"):
        logged["sample"] = without_levels(sample)
    if ranker := settings.get("ranker"):
        logged["ranker"] = ranker.get("name", "SvmRanker")
    counted = "known", "examples", "terms", "cues", "headings"
    return logged | {name: len(settings[name]) for name in counted if name in settings}
