"""A patient's profile, which is how a review stores their events, and their card, which sets it against a target."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from satwidget.matching.layouts import LAB
from satwidget.matching.matcher import Trait
from satwidget.matching.patients import Patients
from satwidget.matching.reading import read_patients


class Entry(NamedTuple):
    """One code that a patient has. Their profile is a JSON list of objects with these fields."""

    kind: str
    code: str
    name: str
    unit: str
    #: How many events have the code, and the mean of their numeric results.
    events: int
    value: float | None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name} {self.value:.4g} {self.unit}".strip()


class Result(NamedTuple):
    trait: Trait
    unit: str
    #: The patient's mean, if they had the test in this unit.
    value: float | None


@dataclass(frozen=True, repr=False)
class Card:
    #: What marks the enrolled: that the patient has too, and that most of them have but the patient lacks.
    shared: list[Trait]
    missing: list[Trait]
    #: What the patient has, and counts against them, since none of the enrolled does.
    against: list[Trait]
    results: list[Result]
    #: The kind and a description of all else that the patient has.
    others: list[tuple[str, str]]

    @classmethod
    def of(cls, profile: str, traits: Sequence[Trait]) -> "Card":
        own = {(entry.kind, entry.code, entry.unit.upper()): entry for entry in entries_of(profile)}
        tests = [trait for trait in traits if trait.kind == LAB and trait.mean is not None]
        codes = [trait for trait in traits if trait not in tests]
        results = [
            Result(trait, entry.unit, entry.value) if (entry := own.get(trait[:3])) else Result(trait, trait.unit, None)
            for trait in tests
        ]
        marked = {trait[:3] for trait in traits}
        return cls(
            shared=[trait for trait in codes if trait[:3] in own and trait.share],
            missing=[trait for trait in codes if trait[:3] not in own and (trait.share or 0) >= 0.5],
            against=[trait for trait in codes if trait[:3] in own and not trait.share],
            results=results,
            others=[(entry.kind, str(entry)) for key, entry in own.items() if key not in marked],
        )


def entries_of(profile: str) -> list[Entry]:
    entries = (Entry(**entry) for entry in json.loads(profile))
    # JSON may write a whole value without its point.
    return [entry if entry.value is None else entry._replace(value=float(entry.value)) for entry in entries]


def entry_start(kind: str, code: str, name: str, unit: str) -> str:
    """An entry's JSON up to the number of its events. That much is the same for every patient who has the code."""
    return json.dumps({"kind": kind, "code": code, "name": name, "unit": unit})[:-1] + ', "events": '


def profiles_of(patients: Patients) -> list[str]:
    """Each patient's profile. Arrow joins the pieces, as there may be tens of millions of entries."""
    order = np.array(sorted(range(len(patients.concepts)), key=patients.concepts.__getitem__), dtype=np.int64)
    words = ((*patients.concepts[at][:2], *patients.names[at]) for at in order)
    starts = pa.array([entry_start(*(" ".join(word.split()) for word in row)) for row in words], pa.large_string())
    cells = patients.cells(np.argsort(order))
    events = pa.array(cells.count).cast(pa.large_string())
    value = pa.array(cells.mean, mask=~np.isfinite(cells.mean) | (cells.numeric == 0)).cast(pa.large_string())
    middle, end, nothing, comma = pa.array([', "value": ', "}", "", ", "], pa.large_string())
    entries = pc.binary_join_element_wise(
        starts.take(cells.column), events, middle, value.fill_null("null"), end, nothing
    )
    edges = np.searchsorted(cells.patient, np.arange(len(patients) + 1))
    return [f"[{own}]" for own in pc.binary_join(pa.LargeListArray.from_arrays(edges, entries), comma).to_pylist()]


def patients_with(ids: Sequence[str], profiles: Sequence[str]) -> Patients:
    """As far as `PatientRanker` can tell, the same patients as those that the profiles were made from."""
    entry = pa.struct({"kind": pa.string(), "code": pa.string(), "unit": pa.string(), "value": pa.float64()})
    # A patient is known only by their events, so one who has none gets one without a code.
    blank = json.dumps([{"kind": LAB, "code": "", "unit": ""}])
    lines = [f'{{"entries": {blank if profile == "[]" else profile}}}\n'.encode() for profile in profiles]
    entries = pyarrow.json.read_json(
        BytesIO(b"".join(lines)),
        pyarrow.json.ReadOptions(block_size=max(2**22, 2 * max(map(len, lines)))),
        pyarrow.json.ParseOptions(pa.schema({"entries": pa.list_(entry)}), unexpected_field_behavior="ignore"),
    )["entries"]
    owners = np.repeat(np.arange(len(ids)), pc.list_value_length(entries).to_numpy())
    events = pa.Table.from_struct_array(pc.list_flatten(entries))
    events = events.append_column("patient", pa.array(ids, pa.large_string()).take(owners))
    return read_patients(events.to_pandas(types_mapper=pd.ArrowDtype))
