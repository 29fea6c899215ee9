"""A patient's events as the text of one note, so that a review can hold them, and that text set against a target."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from satwidget.matching.layouts import LAB
from satwidget.matching.matcher import Trait
from satwidget.matching.patients import Patients
from satwidget.matching.reading import read_patients

#: The `kind` of a card's note. With several cohorts, ": " and the name of the patient's follows.
CARD = "Patient card"
#: The cells of each line, with tabs between them. The value is the mean of the numeric results.
_COLUMNS = ["kind", "code", "name", "count", "value", "unit"]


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
    def of(cls, text: str, traits: Sequence[Trait]) -> "Card":
        lines = [line.split("\t") for line in text.split("\n") if line]
        own = {(kind, code, unit.upper()): (name, value, unit) for kind, code, name, _, value, unit in lines}
        tests = [trait for trait in traits if trait.kind == LAB and trait.mean is not None]
        codes = [trait for trait in traits if trait not in tests]
        found = [(trait, *own.get(trait[:3], ("", "", trait.unit))[1:]) for trait in tests]
        marked = {trait[:3] for trait in traits}
        return cls(
            [trait for trait in codes if trait[:3] in own and trait.share],
            [trait for trait in codes if trait[:3] not in own and (trait.share or 0) >= 0.5],
            [trait for trait in codes if trait[:3] in own and not trait.share],
            [Result(trait, unit, float(value) if value else None) for trait, value, unit in found],
            [
                (key[0], f"{name} {float(value):.4g} {unit}".strip() if value else name)
                for key, (name, value, unit) in own.items()
                if key not in marked
            ],
        )


def card_texts(patients: Patients) -> list[str]:
    order = np.array(sorted(range(len(patients.concepts)), key=patients.concepts.__getitem__), dtype=np.int64)
    rows = [(*patients.concepts[at][:2], *patients.names[at]) for at in order]
    words = [[" ".join(row[part].split()) for row in rows] for part in range(4)]
    cells = patients.cells(np.argsort(order))
    kind, code, name, unit = (pa.array(column, pa.string()).take(cells.column) for column in words)
    value = pa.array(cells.mean, mask=cells.numeric == 0).cast(pa.string()).fill_null("")
    lines = pc.binary_join_element_wise(kind, code, name, pa.array(cells.count).cast(pa.string()), value, unit, "\t")
    starts = np.searchsorted(cells.patient, np.arange(len(patients) + 1)).astype(np.int32)
    return list(pc.binary_join(pa.ListArray.from_arrays(starts, lines), "\n").to_pylist())


def patients_on(ids: Sequence[str], texts: Sequence[str | None]) -> Patients:
    """As far as `PatientRanker` can tell, the same patients as those that the cards were made from."""
    lines = pc.split_pattern(pa.array([text or "\t" * 5 for text in texts], pa.large_string()), "\n")
    cells = pc.split_pattern(lines.flatten(), "\t")
    columns = {name: pc.list_element(cells, at) for at, name in enumerate(_COLUMNS) if name not in ("name", "count")}
    columns["kind"] = pc.if_else(pc.equal(columns["kind"], ""), LAB, columns["kind"])
    columns["value"] = pc.if_else(pc.equal(columns["value"], ""), None, columns["value"]).cast(pa.float64())
    patient = pa.array(ids, pa.large_string()).take(pc.list_parent_indices(lines))
    return read_patients(pa.table({"patient": patient, **columns}).to_pandas(types_mapper=pd.ArrowDtype))
