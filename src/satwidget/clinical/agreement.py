"""Agreement between annotators as Mowery et al. measured it, and where two annotations differ."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from satwidget.agreement import Overlap, cohen_kappa, match_spans
from satwidget.clinical.annotation import Annotation, Relation
from satwidget.clinical.scheme import ATTRIBUTES, CONDITION, KINDS, TARGETS

#: For each note, each annotator's version.
Versions = Mapping[Any, Mapping[str, Annotation]]


@dataclass(frozen=True, eq=False, repr=False)
class AnnotatorAgreement:
    """`pairs` has a row for each two annotators and each figure, over the notes that both have done."""

    pairs: pd.DataFrame

    @classmethod
    def of(cls, versions: Versions) -> "AnnotatorAgreement":
        shared = defaultdict(list)
        for by_annotator in versions.values():
            for names in combinations(sorted(by_annotator), 2):
                shared[names].append((by_annotator[names[0]], by_annotator[names[1]]))
        rows = [(*names, len(notes), *figure) for names, notes in shared.items() for figure in _figures(notes)]
        return cls(pd.DataFrame(rows, columns=["first", "second", "notes", "table", "name", "measure", "value"]))

    def __repr__(self) -> str:
        if self.pairs.empty:
            return "No note has been finished by two annotators."
        return "\n\n".join(table.round(2).to_string() for table in (self.entities, self.attributes, self.relations))

    @property
    def entities(self) -> pd.DataFrame:
        """Precision, recall and F1 for each kind, where spans that overlap match: mean and SD over the pairs."""
        return self._summary("entity")

    @property
    def attributes(self) -> pd.DataFrame:
        """Cohen's kappa for each attribute, on the entities that match."""
        return self._summary("attribute")

    @property
    def relations(self) -> pd.DataFrame:
        """F1 for each kind of source. Two relations match if both of their ends do."""
        return self._summary("relation")

    def _summary(self, table: str) -> pd.DataFrame:
        rows = self.pairs[self.pairs["table"] == table].astype({"value": float})
        summary = rows.groupby(["name", "measure"], sort=False)["value"].agg(["mean", "std"])
        return summary.rename_axis([table, "measure"])


def matching(one: Annotation, other: Annotation) -> dict[int, int]:
    """For each entity of `one` that `other` has too, its number there."""
    pairs: dict[int, int] = {}
    for kind in KINDS:
        mine, theirs = ({id: e[1:3] for id, e in side.entities.items() if e.kind == kind} for side in (one, other))
        ids, others = list(mine), list(theirs)
        pairs |= {ids[at]: others[to] for at, to in match_spans(list(mine.values()), list(theirs.values()))}
    return pairs


def united(versions: Mapping[str, Annotation]) -> Annotation:
    """For an adjudicator to start from: whatever anybody marked, as the first of them marked it."""
    first, *rest = versions.values()
    entities, relations = dict(first.entities), set(first.relations)
    for version in rest:
        ids = matching(version, replace(first, entities=entities))
        for id in sorted(version.entities.keys() - ids.keys()):
            ids[id] = max(entities, default=0) + 1
            entities[ids[id]] = version.entities[id]
        filled = {(link.source, link.role) for link in relations if link.role != "modifies"}
        moved = _moved(version.relations, ids)
        relations |= {link for link in moved if (link.source, link.role) not in filled}
    return Annotation(first.text, entities, frozenset(relations))


def differences(ruling: Annotation, versions: Mapping[str, Annotation]) -> dict[int, list[str]]:
    """For the entities of `ruling` on which the annotators differ, what each of them said."""
    said: dict[int, dict[str, dict[str, Any]]] = {id: {} for id in ruling.entities}
    for name, version in versions.items():
        ids, statuses, links = matching(version, ruling), version.statuses(), defaultdict(set)
        for link in _moved(version.relations, ids):
            links[link.source].add((link.role, link.target))
        for id, its in ids.items():
            said[its][name] = version.entities[id].attributes | {"status": statuses.get(id), "links": links[its]}
    found = {id: list(_differences(by_name, len(versions))) for id, by_name in said.items() if by_name}
    return {id: lines for id, lines in found.items() if lines}


def _differences(said: Mapping[str, Mapping[str, Any]], annotators: int) -> Iterator[str]:
    if len(said) < annotators:
        yield f"Marked only by {', '.join(said)}"
    for attribute, first in next(iter(said.values())).items():
        if any(values[attribute] != first for values in said.values()):
            shown = {
                name: len(one[attribute]) if attribute == "links" else one[attribute] for name, one in said.items()
            }
            title = "links differ" if attribute == "links" else attribute.replace("_", " ")
            yield f"{title}: {', '.join(f'{name} {value}' for name, value in shown.items())}"


def _moved(relations: frozenset[Relation], ids: Mapping[int, int]) -> set[Relation]:
    return {
        Relation(ids[source], ids[target], role)
        for source, target, role in relations
        if source in ids and target in ids
    }


def _figures(notes: list[tuple[Annotation, Annotation]]) -> Iterator[tuple[str, str, str, float]]:
    entities = {kind: np.zeros(3, int) for kind in KINDS}
    relations = {kind: np.zeros(3, int) for kind in TARGETS}
    values = defaultdict(list)
    for one, other in notes:
        ids, statuses = matching(one, other), (one.statuses(), other.statuses())
        for id, its in ids.items():
            mine, theirs = one.entities[id], other.entities[its]
            entities[mine.kind][0] += 1
            for name in ATTRIBUTES[mine.kind]:
                values[name].append((mine.attributes[name], theirs.attributes[name]))
            values["status"] += [(statuses[0][id], statuses[1][its])] if mine.kind == CONDITION else []
        for link in _moved(one.relations, ids) & other.relations:
            relations[other.entities[link.source].kind][0] += 1
        for column, side in enumerate((one, other), 1):
            for entity in side.entities.values():
                entities[entity.kind][column] += 1
            for link in side.relations:
                relations[side.entities[link.source].kind][column] += 1
    for kind, counts in entities.items():
        yield from (("entity", kind, name, getattr(Overlap(*counts), name)) for name in ("precision", "recall", "f1"))
    for name, pairs in values.items():
        yield "attribute", name, "kappa", cohen_kappa(*(map(itemgetter(at), pairs) for at in (0, 1))).value
    yield from (("relation", kind, "f1", Overlap(*counts).f1) for kind, counts in relations.items())
