"""Annotations in the log. Each event holds what changed, so that an edit costs the same however long the note."""

from collections.abc import Iterable
from typing import Any

from satwidget.clinical import Annotation, Entity, Relation
from satwidget.store import LoggedEvent


def change_between(old: Annotation, new: Annotation) -> dict[str, Any]:
    return {
        "put": [[id, *entity] for id, entity in new.entities.items() if old.entities.get(id) != entity],
        "drop": sorted(old.entities.keys() - new.entities.keys()),
        "link": sorted(new.relations - old.relations),
        "unlink": sorted(old.relations - new.relations),
        "confirmed": new.confirmed,
    }


def replayed(text: str, events: Iterable[LoggedEvent]) -> Annotation:
    entities, relations, confirmed = dict[int, Entity](), set[Relation](), False
    for change in filter(None, (event.detail for event in events)):
        entities |= {id: Entity(*entity) for id, *entity in change["put"]}
        for id in change["drop"]:
            del entities[id]
        relations = relations - set(map(Relation._make, change["unlink"])) | set(map(Relation._make, change["link"]))
        confirmed = change["confirmed"]
    return Annotation(text, entities, frozenset(relations), confirmed)


def is_finished(events: list[LoggedEvent] | None) -> bool:
    return bool(events and events[-1].detail and events[-1].detail["confirmed"])
