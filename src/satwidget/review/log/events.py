"""What can happen in a review. The log is a list of these, and `rows.py` says how each is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal, NamedTuple

from satwidget.stopping.design import AuditMode
from satwidget.stopping.ledger import Integers
from satwidget.stopping.passes import Pass
from satwidget.validation.sizing import Goal


class BadEventError(Exception):
    """An event cannot have come from this review. The message completes "It ...", and quotes nothing from it."""


class Lease(NamedTuple):
    """The program that holds a note for its reviewer."""

    machine: str
    process: int
    #: That machine's monotonic clock when the lease began, if it is known. Setting the time of day leaves it alone.
    uptime: float | None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Event:
    #: What `history()` and the trail call it.
    kind: ClassVar[str]

    reviewer: str
    #: The log sets these two as it appends the event. Numbers count from 1, without gaps, and times are in UTC.
    number: int = 0
    time: datetime = datetime.min

    def __repr__(self) -> str:
        # Comments and fields may quote a note.
        return f"<event {self.number}: {self.kind}>"


# The set-up


class Renaming(NamedTuple):
    """Onto a name that is in use, it is a merger. The labels before it in the log keep their old words."""

    of: Literal["label", "field", "choice"]
    old: str
    new: str
    #: The field that has the choice.
    field: str | None = None


class Amendment(NamedTuple):
    """What a change of the codebook means, beyond the settings that it leads to."""

    #: Whether it came as an argument of `Review`, and so from a cell that may be run again.
    by_argument: bool = False
    #: Whether it changes what a positive is, so that the labels so far may no longer be right.
    redefines: bool = False
    renaming: Renaming | None = None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Configured(Event):
    kind = "configured"

    #: The settings that changed, by name and `without_identifiers`.
    settings: Mapping[str, Any]
    amendment: Amendment | None = None

    @property
    def redefines(self) -> bool:
        return self.amendment.redefines if self.amendment else "criteria" in self.settings

    @property
    def double(self) -> float | None:
        """The new share of records to label twice, if that changed."""
        return self.settings.get("double")

    @property
    def learn(self) -> bool | None:
        return self.settings.get("learn")

    @property
    def names_known_cases(self) -> bool:
        return "known" in self.settings


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Created(Configured):
    kind = "created"

    target: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class ThresholdMoved(Event):
    kind = "threshold moved"

    target: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class DepthSet(Event):
    kind = "depth set"

    #: None for all records.
    depth: int | None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class AuditSet(Event):
    kind = "audit set"

    mode: AuditMode
    #: The first turn to which that applies, and the seed that says which turns a share makes draws.
    turn: int
    seed: str


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Renumbered(Event):
    """The records have been ranked and numbered anew."""

    #: The settings that count the records, as they now are.
    totals: Mapping[str, Any]
    #: The new number of each earlier record. It is logged only if there are passes, which go by the old ones.
    renumbered: Integers | None = None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class NotesAdded(Renumbered):
    kind = "notes added"

    #: The fields of the import's `Receipt`.
    receipt: Mapping[str, Any]
    #: The notes on which groups had been labelled negative that now have a new top note, and are offered again.
    reopened: tuple[int, ...]


class Rescored(Renumbered):
    kind, __slots__ = "scores replaced", ()


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class RecheckAsked(Event):
    kind = "recheck asked"

    #: The number of the decision that stands on each record, in the order in which they are to come.
    decisions: Integers


class RecheckCancelled(Event):
    kind, __slots__ = "recheck cancelled", ()


class LabelsKept(Event):
    """The labels from before the criteria changed still stand, but for those that wait for a re-check."""

    kind, __slots__ = "labels kept", ()


# The queue


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class PassBegun(Event):
    """It ends the pass before it, at that one's latest draw."""

    kind = "pass begun"

    draws: Pass
    #: The same for all passes of a review.
    seed: str
    #: None if its places are those of a fixed order. With a learner, the records that it adds to the logged order.
    learnt: Integers | None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Retrained(Event):
    """A newly fitted model chooses its first note."""

    kind = "retrained"

    model: str
    #: The size of its training set, the positives in that, and how long the fit took.
    labels: int
    positive: int
    seconds: float
    #: How many notes had their embeddings, and how much the answers of a pre-reading counted.
    embedded: int = 0
    answers_weight: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class NoteEvent(Event):
    #: The note's position in the import, and the number of its record.
    note: int
    record: int


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Offered(NoteEvent):
    kind = "offered"

    #: An offer without one binds nobody.
    lease: Lease | None
    #: Whether the audit drew the record at this very event.
    drawn: bool = False


class Released(NoteEvent):
    kind, __slots__ = "released", ()


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Withdrawn(NoteEvent):
    """The note's text is erased, and any label that was given on it goes."""

    kind = "withdrawn"

    #: Whether its record has no other note left, and so leaves the review too.
    is_last: bool


# Decisions


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Decision(NoteEvent):
    #: None if the note was put off.
    label: str | None
    comment: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    #: Whether the queue was offering this record, and whether that was as a draw.
    in_turn: bool = False
    drawn: bool = False


class Labelled(Decision):
    kind, __slots__ = "labelled", ()


class Deferred(Decision):
    kind, __slots__ = "deferred", ()


class SecondLabel(Decision):
    """Given by another reviewer, who had not seen the first."""

    kind, __slots__ = "second label", ()


class Passed(Decision):
    """A second label, a ruling or a re-check is put off. What was decided before stands meanwhile."""

    kind, __slots__ = "passed", ()


class Adjudicated(Decision):
    kind, __slots__ = "adjudicated", ()


class Rechecked(Decision):
    """The answer to a re-check. It takes the place of all earlier labels and rulings on its record."""

    kind, __slots__ = "rechecked", ()


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Imported(Decision):
    """A label that its `reviewer` gave elsewhere."""

    kind = "imported"

    imported_by: str
    #: Otherwise a negative one is only presumed, and its record stays open to the audit.
    trusted: bool = False
    #: Whether it stands beside other reviewers' imported labels. Otherwise it replaces a single one.
    second: bool = False
    #: The replay sets this if it says what was said of its record under earlier criteria. It is then no check of that.
    is_repeat: bool = False


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Copied(Imported):
    """A label that its `reviewer` gave to another note with the same text. It counts as an imported one does."""

    kind = "copied"

    #: The number of that decision. To undo it is to undo this one too.
    original: int


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Undone(NoteEvent):
    kind = "undone"

    #: The number of the decision that is taken back.
    undoes: int
    #: With one, the note goes back on its reviewer's screen. Without, it goes back to the queue.
    lease: Lease | None


# Pre-reading


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Preread(Event):
    """A model has answers, or more of them, and they are the ones in use."""

    kind = "pre-read"

    #: The key of its answers in their table, and that of the criteria which they are about.
    reading: str
    criteria: str
    model: str
    #: Whether they were made elsewhere.
    is_imported: bool = False


class AnswersSetAside(Event):
    kind, __slots__ = "answers set aside", ()


class VerdictShown(NoteEvent):
    kind, __slots__ = "verdict shown", ()


class VerdictsListed(Event):
    kind, __slots__ = "verdicts listed", ()


# A validation


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class SampleSized(Event):
    kind = "sample sized"
    goal: Goal


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class FlagsListed(Event):
    kind = "flags listed"

    #: Those that no earlier list had.
    records: Integers


# Conditions


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Annotated(NoteEvent):
    """Only what changed, so that an edit costs the same however long the note."""

    kind = "annotated"

    #: Entities as their number, kind, start, end and attributes, and the numbers of those that are removed.
    put: tuple[tuple[int, str, int, int, Mapping[str, Any]], ...]
    drop: tuple[int, ...]
    #: Relations as their source, target and role.
    link: tuple[tuple[int, int, str], ...]
    unlink: tuple[tuple[int, int, str], ...]
    confirmed: bool
    #: Whether this edits the adjudicated version, and not the reviewer's own.
    ruling: bool
