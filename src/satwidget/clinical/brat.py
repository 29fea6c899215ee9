"""The standoff format of brat: https://brat.nlplab.org/standoff.html"""

import re
from contextlib import suppress
from typing import Any

from satwidget._columns import plain
from satwidget.clinical.annotation import Annotation, Entity, Relation, can_link, checked_entity
from satwidget.clinical.scheme import ATTRIBUTES, CONDITION, KINDS, ORDER, STATUSES, TARGETS
from satwidget.errors import SatwidgetError

#: On every entity of an annotation that no person has finished.
UNCONFIRMED = "unconfirmed"

_KINDS = {plain(kind): kind for kind in KINDS}
_ONE_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def to_brat(annotation: Annotation) -> str:
    """Write an annotation in the standoff format of the brat annotation tool.

    An entity that crosses a line break is written in fragments, as brat requires. Unless the annotation is confirmed,
    each entity gets the attribute "unconfirmed".

    Parameters
    ----------
    annotation : Annotation
        The annotation of one note.

    Returns
    -------
    str
        The content of the note's .ann file.

    Examples
    --------
    >>> import satwidget as sw
    >>> print(sw.clinical.to_brat(sw.clinical.analyse("No fever.")))
    T1  condition 3 8  fever
    A1  existence T1 no
    A2  unconfirmed T1
    """
    lines, attributes = [], []
    for id, entity in annotation.entities.items():
        pieces = list(_ONE_LINE.finditer(annotation.text, entity.start, entity.end))
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces) or f"{entity.start} {entity.start}"
        lines.append(f"T{id}\t{_name(entity.kind)} {offsets}\t{' '.join(piece[0] for piece in pieces)}")
        attributes += [f"{name} T{id} {_name(value)}" for name, value in entity.marked.items()]
        attributes += [] if annotation.confirmed else [f"{UNCONFIRMED} T{id}"]
    lines += [f"A{number}\t{attribute}" for number, attribute in enumerate(attributes, 1)]
    for number, (source, target, role) in enumerate(sorted(annotation.relations), 1):
        lines.append(f"R{number}\t{role} Arg1:T{source} Arg2:T{target}")
    return "".join(f"{line}\n" for line in lines)


def brat_configuration() -> str:
    """The annotation.conf with which brat edits those files. It has no numbers, so a magnitude cannot be edited."""
    relations = [
        f"{role}\tArg1:{_name(source)}, Arg2:{'|'.join(map(_name, targets))}"
        for source, targets in TARGETS.items()
        for role in (("first", "second") if source == ORDER else ("modifies",))
    ]
    attributes = [
        f"{name}\tArg:{_name(kind)}, Value:{'|'.join(map(_name, values))}"
        for kind, listed in ATTRIBUTES.items()
        for name, values in (listed | ({"status": STATUSES} if kind == CONDITION else {})).items()
    ]
    overlaps = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    parts = ["[entities]", *map(_name, KINDS), "[relations]", *relations, overlaps, "[events]", "[attributes]"]
    return "\n".join([*parts, *attributes, f"{UNCONFIRMED}\tArg:<ENTITY>", ""])


def from_brat(standoff: str, text: str, *, name: str = "the .ann file") -> Annotation:
    r"""Read an annotation from the standoff format of the brat annotation tool.

    An entity in fragments reaches from its first to its last. brat's notes and normalisations are passed over, and
    its events and equivalences are refused.

    Parameters
    ----------
    standoff : str
        The content of the .ann file.
    text : str
        The note. Each entity's words must be at its offsets in it.
    name : str, default "the .ann file"
        What an error message calls the file.

    Returns
    -------
    Annotation
        It is confirmed if it has entities, and none has the attribute "unconfirmed".

    Examples
    --------
    >>> import satwidget as sw
    >>> annotation = sw.clinical.from_brat("T1\tcondition 3 8\tfever\nA1\texistence T1 no\n", "No fever.")
    >>> annotation.statuses(), annotation.confirmed
    ({1: 'negated'}, True)
    """
    entities: dict[int, Entity] = {}
    relations, confirmed = set(), True
    lines = [(number, line.rstrip("\r")) for number, line in enumerate(standoff.split("\n"), 1) if line.strip()]
    # An attribute may stand above its entity.
    for number, line in sorted(lines, key=lambda numbered: numbered[1][0] != "T"):
        try:
            id, body, *quoted = line.split("\t", 2)
            type, *rest = body.replace(";", " ").split()
            if id[0] == "T":
                if int(id[1:]) in entities:
                    raise SatwidgetError("An earlier line has the same id.")
                entities[int(id[1:])] = _entity(type, list(map(int, rest)), quoted[0], text)
            elif id[0] in "AM" and plain(type) == UNCONFIRMED:
                confirmed = False
            elif id[0] in "AM":
                owner = int(rest[0].removeprefix("T"))
                entities[owner] = _with_attribute(entities[owner], type, rest[1] if rest[1:] else "yes")
            elif id[0] == "R":
                source, target = (int(argument.split(":T")[1]) for argument in rest)
                roles = ("first", "second") if entities[source].kind == ORDER else ("modifies",)
                relations.add((number, Relation(source, target, roles[roles.index(type.lower())])))
            elif id[0] not in "#N":
                raise SatwidgetError("Events and equivalences are not part of this scheme.")
        except SatwidgetError as error:
            raise SatwidgetError(f"Line {number} of {name}: {error}") from None
        except (ValueError, LookupError):
            raise SatwidgetError(
                f"Line {number} of {name} is not standoff of this scheme, or lacks its entity."
            ) from None
    for number, relation in relations:
        if relation.target not in entities or not can_link(entities[relation.source], entities[relation.target]):
            raise SatwidgetError(f"Line {number} of {name} links two entities that this scheme does not relate.")
    return Annotation(text, entities, frozenset(relation for _, relation in relations), confirmed and bool(entities))


def _entity(type: str, offsets: list[int], quoted: str, text: str) -> Entity:
    entity = checked_entity(_KINDS.get(plain(type), ""), min(offsets), max(offsets), {}, len(text))
    pieces = (text[start:end] for start, end in zip(offsets[::2], offsets[1::2], strict=True))
    if " ".join(pieces).split() != quoted.split():
        raise SatwidgetError("Its words are not at those offsets in the note. Was the text changed, or its line ends?")
    return entity


def _with_attribute(entity: Entity, type: str, written: str) -> Entity:
    value: Any = written.lower().replace("_", " ")
    with suppress(ValueError):
        value = float(written)
    marked = {**entity.marked, type.lower().replace("-", "_"): value}
    return checked_entity(entity.kind, entity.start, entity.end, marked, entity.end)


def _name(value: object) -> str:
    return str(value).replace(" ", "_")
