"""FHIR DocumentReference resources, of STU3, R4 or R5: in bundles, alone, or as bulk NDJSON. No URL is followed."""

import base64
import re
from collections.abc import Iterator, Sequence
from email.message import Message
from functools import cached_property
from typing import Any

from satwidget.errors import SatwidgetError
from satwidget.tables import markup
from satwidget.tables.jsonfiles import objects_of
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import TextFile, encoding_of
from satwidget.tables.table import LONGEST_NOTE, Batch, Row, Table, batches_of

Resource = dict[str, Any]

_HEADER = ["id", "text", "encounter", "patient", "date", "type", "category"]
#: Other names that users may give for those columns.
_ALIASES = {"encounter_id": 2, "context.encounter": 2, "subject": 3, "patient_id": 3, "kind": 5}
#: A document's attachments are one text in several formats. The first of these that it has is read.
_TYPES = ("text/plain", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf", "text/markdown")


def is_fhir(file: TextFile) -> bool:
    return any("resourceType" in item for _, item, _ in [next(objects_of(file), (0, {}, 0))])


class Documents:
    """The FHIR files of one import. A document's text, or the one that replaces it, may be in any of them."""

    def __init__(self, files: Sequence[TextFile]) -> None:
        self._files = files

    def table(self, file: TextFile) -> Table:
        def batches(positions: list[int], counts: Counts) -> Iterator[Batch]:
            columns = [*range(len(_HEADER)), *_ALIASES.values()]
            return batches_of(self._rows(file, counts), [columns[position] for position in positions])

        roles = {"patient": "patient", "date": "date", "kind": "type"}
        return Table(file.name, [*_HEADER, *_ALIASES], batches, roles, rendered=True, row_word="resource")

    @cached_property
    def _links(self) -> tuple[dict[str | None, Resource], set[str | None]]:
        """The Binary resources that hold text, and the ids of the documents that others replace."""
        binaries: dict[str | None, Resource] = {}
        replaced = set()
        for file in self._files:
            for _, resource, address, _ in _resources(file):
                if resource.get("resourceType") == "Binary" and _media_type(resource)[0] in _TYPES:
                    binaries |= dict.fromkeys({_dig(resource, "id"), _id_in(address)} - {None}, resource)
                elif resource.get("resourceType") == "DocumentReference" and not _in_error(resource):
                    for link in _items(resource, "relatesTo"):
                        if "replaces" in (link.get("code"), _dig(link, "code", "coding", "code")):
                            replaced.add(_reference(_dig(link, "target")))
        return binaries, replaced - {None}

    def _rows(self, file: TextFile, counts: Counts) -> Iterator[Row]:
        for number, document, address, done in _resources(file):
            id = _dig(document, "id") or _id_in(address) or _dig(document, "identifier", "value")
            if document.get("resourceType") != "DocumentReference":
                counts.left_out["another kind of FHIR resource"] += 1
            elif _in_error(document):
                counts.left_out["entered in error"] += 1
            elif document.get("status") == "superseded" or {str(id), _id_in(address)} & self._links[1]:
                counts.left_out["superseded"] += 1
            else:
                text = self._text(document, f"Resource {number} of {file.name}", counts)
                encounter = _reference(_dig(document, "context", "encounter") or _dig(document, "context"))
                cells = [id, text, encounter, _reference(_dig(document, "subject")), _date(document)]
                yield number, [*cells, _concept(_dig(document, "type")), _concept(_dig(document, "category"))], done

    def _text(self, document: Resource, place: str, counts: Counts) -> str | None:
        contained = {f"#{inner.get('id')}": inner for inner in _items(document, "contained")}
        attachments = [item for content in _items(document, "content") for item in _items(content, "attachment")]
        readable = []
        for attachment in attachments:
            url = str(attachment.get("url"))
            body = attachment if "data" in attachment else contained.get(url) or self._links[0].get(_id_in(url), {})
            kind, charset = _media_type(body if "contentType" in body else attachment)
            if kind in _TYPES and (data := body.get("data") or body.get("content")):
                readable.append((kind, charset or _media_type(attachment)[1], data))
        if not readable:
            counts.remarks["whose text is behind a URL, or in a format such as PDF"] += bool(attachments)
            return None
        best = min(readable, key=lambda item: _TYPES.index(item[0]))[0]
        # Attachments of one type are the pages of the document, unless they are alike.
        pages = dict.fromkeys(_decode(kind, charset, data, place) for kind, charset, data in readable if kind == best)
        return "\n\n".join(pages)


def _decode(kind: str, charset: str | None, data: Any, place: str) -> str:
    try:
        raw = base64.b64decode("".join(data.split()), validate=True)
        text = raw.decode(charset or encoding_of(raw)).removeprefix("\ufeff")
    except (ValueError, LookupError, AttributeError):
        raise SatwidgetError(f"{place} has data that is not base64, or not in its charset. Export it again.") from None
    if len(text) > LONGEST_NOTE:
        raise SatwidgetError(f"{place} has over {LONGEST_NOTE:,} characters, the limit. Split the note.")
    return markup.from_html(text) if "html" in kind else markup.from_rtf(text) if "{\\rtf" in text[:20] else text


def _resources(file: TextFile) -> Iterator[tuple[int, Resource, Any, float]]:
    """Each resource with its number and its address in a bundle. Bundles within bundles are opened too."""
    number = 0
    for _, item, done in objects_of(file):
        waiting = [{"resource": item}]
        while waiting:
            entry = waiting.pop()
            for resource in _items(entry, "resource"):
                if resource.get("resourceType") == "Bundle":
                    waiting += reversed(_items(resource, "entry"))
                else:
                    number += 1
                    yield number, resource, entry.get("fullUrl"), done


def _items(resource: Resource, key: str) -> list[Resource]:
    """The objects under `key`. The releases of FHIR differ on which elements repeat."""
    value = resource.get(key)
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _dig(value: Any, *keys: str) -> Any:
    """What lies under `keys`, taking the first of whatever repeats."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
        value = next(iter(value), None) if isinstance(value, list) else value
    return value


def _in_error(document: Resource) -> bool:
    return "entered-in-error" in (document.get("status"), document.get("docStatus"))


def _media_type(body: Resource) -> tuple[str, str | None]:
    header = Message()
    header["content-type"] = str(body.get("contentType", ""))
    return header.get_content_type(), header.get_content_charset()


def _id_in(address: Any) -> str | None:
    """The id in "Patient/12", a full or versioned URL, "urn:uuid:12" or "Patient?identifier=system|12"."""
    return re.split("[/:|=]", address.split("/_history/")[0])[-1] if isinstance(address, str) else None


def _reference(reference: Any) -> str | None:
    address = _dig(reference, "reference")
    # "#visit" points inside its own document, so other documents use the same name for other things.
    local = isinstance(address, str) and address.startswith("#")
    value = None if local else _id_in(address) or _dig(reference, "identifier", "value")
    return None if value is None else str(value)


def _concept(concept: Any) -> Any:
    return _dig(concept, "text") or _dig(concept, "coding", "display") or _dig(concept, "coding", "code")


def _date(document: Resource) -> str | None:
    """The document's date: the first candidate that has a day, since FHIR allows a year or a month alone."""
    paths = ["date"], ["created"], ["context", "period", "start"], ["content", "attachment", "creation"], ["indexed"]
    dates = (_dig(document, *keys) for keys in paths)
    return next((date for date in dates if isinstance(date, str) and len(date) >= len("2020-03-14")), None)
