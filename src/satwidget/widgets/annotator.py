"""The widget in which people correct what the rules have marked."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from satwidget.clinical import ATTRIBUTES, STATUSES, Annotation, Relation
from satwidget.errors import SatwidgetError
from satwidget.review import Review
from satwidget.review.annotating import MOST_ENTITIES
from satwidget.widgets.channel import Channel
from satwidget.widgets.offsets import Offsets, Span

Reply = dict[str, Any]


@dataclass(frozen=True, repr=False)
class EntityView:
    id: int
    kind: str
    span: Span
    attributes: dict[str, Any]
    status: str | None
    differences: list[str]


@dataclass(frozen=True, repr=False)
class Sheet:
    at: int
    id: str
    text: str
    confirmed: bool
    #: In the order of their starts.
    entities: list[EntityView]
    relations: list[Relation]

    @classmethod
    def of(cls, at: int, id: str, annotation: Annotation, said: dict[int, list[str]]) -> "Sheet":
        statuses = annotation.statuses()
        entities = sorted(annotation.entities.items(), key=lambda item: (item[1].start, -item[1].end))
        spans = Offsets(annotation.text).for_browser([entity[1:3] for _, entity in entities])
        views = [
            EntityView(number, entity.kind, span, entity.attributes, statuses.get(number), said.get(number, []))
            for (number, entity), span in zip(entities, spans, strict=True)
        ]
        return cls(at, id, annotation.text, annotation.confirmed, views, sorted(annotation.relations))


class Annotator(Channel):
    """Each request names the place of its note among `ids`. Each edit is logged before its reply is sent."""

    def __init__(self, review: Review, ids: list[str], *, ruling: bool, suggest: bool) -> None:
        super().__init__("annotator")
        self.review, self._ids, self._ruling, self._suggest = review, ids, ruling, suggest
        #: For each note, what it was before each edit made here.
        self._earlier: dict[int, list[Annotation]] = {}

    def answer_scheme(self) -> Reply:
        done = set() if self._ruling else self.review.annotated()
        start = next((at for at, id in enumerate(self._ids) if id not in done), 0)
        return {
            "attributes": ATTRIBUTES,
            "statuses": STATUSES,
            "count": len(self._ids),
            "start": start,
            "ruling": self._ruling,
        }

    def answer_sheet(self, at: int) -> Reply:
        annotation = self._annotation(at)
        if len(annotation.entities) > MOST_ENTITIES:
            raise SatwidgetError(f"Note {at + 1:,} has over {MOST_ENTITIES:,} entities, the limit. Split it.")
        said = self.review.annotation_differences(self._ids[at]) if self._ruling else {}
        return asdict(Sheet.of(at, self._ids[at], annotation, said))

    def answer_add(self, at: int, kind: str, span: Span) -> Reply:
        annotation = self._annotation(at)
        return self._save(at, annotation, annotation.add(kind, *Offsets(annotation.text).for_python([span])[0]))

    def answer_set(self, at: int, id: int, name: str, value: Any) -> Reply:
        if name == "magnitude_before" and isinstance(value, str):
            with suppress(ValueError):
                value = float(value.replace(",", "."))
        return self._edit(at, "set", id, **{name: value or None if isinstance(value, str) else value})

    def answer_remove(self, at: int, id: int) -> Reply:
        return self._edit(at, "remove", id)

    def answer_link(self, at: int, ends: tuple[int, int], linked: bool) -> Reply:
        return self._edit(at, "link" if linked else "unlink", *ends)

    def answer_finish(self, at: int) -> Reply:
        self.review.save_annotation(self._ids[at], self._annotation(at), finish=True, ruling=self._ruling)
        return self.answer_sheet(min(at + 1, len(self._ids) - 1))

    def answer_revert(self, at: int) -> Reply:
        if not self._earlier.get(at):
            raise SatwidgetError("There is nothing to undo in this note.")
        earlier = self._earlier[at][-1]
        self.review.save_annotation(self._ids[at], earlier, finish=earlier.confirmed, ruling=self._ruling)
        self._earlier[at].pop()
        return self.answer_sheet(at)

    def _annotation(self, at: int) -> Annotation:
        return self.review.annotation(self._ids[at], ruling=self._ruling, suggest=self._suggest)

    def _edit(self, at: int, edit: str, *arguments: int, **attributes: Any) -> Reply:
        annotation = self._annotation(at)
        return self._save(at, annotation, getattr(annotation, edit)(*arguments, **attributes))

    def _save(self, at: int, old: Annotation, new: Annotation) -> Reply:
        """A correction leaves a finished note finished."""
        self.review.save_annotation(self._ids[at], new, finish=old.confirmed, ruling=self._ruling)
        self._earlier.setdefault(at, []).append(old)
        return self.answer_sheet(at)
