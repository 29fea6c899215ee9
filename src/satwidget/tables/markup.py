"""Telling RTF, HTML and C-CDA from plain text, in a table's cell, a file or an attachment, and counting each."""

import re
from collections.abc import Sequence
from email.message import Message
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from satwidget.tables.documents.brackets import with_text_escaped
from satwidget.tables.documents.cda import from_cda
from satwidget.tables.documents.decoding import source_of
from satwidget.tables.documents.html import from_html
from satwidget.tables.documents.marks import remarks_on
from satwidget.tables.documents.rtf import from_rtf
from satwidget.tables.receipt import Counts

#: The media types that are read, the plainest first.
MEDIA_TYPES = ("text/plain", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf", "text/markdown")
RTF_OR_HTML, CDA = "turned from RTF or HTML into text", "turned from C-CDA into text"

_START = rf"^[\s{chr(0xFEFF)}]*"
_PROLOGUE = r"(?:(?:<\?[^>]*>|<!--(?:[^-]|-[^-]|--+[^->])*--+>)\s*)*"
_TAGS = "!doctype html|html|head|meta|title|style|body|div|p|pre|span|font|table|section|article|main|header|center"
_TAGS += "|ul|ol|dl|h[1-6]|form|fieldset|label|select|textarea"
_RTF = rf"{_START}\{{\\rtf|^[^\n{{]*\{{\\rtf1\\"
_CDA = rf"{_START}{_PROLOGUE}<(?:!doctype |\w+:)?ClinicalDocument[\s>]"
# Plain notes hold "<60" and even "<b>". One is HTML if it opens as a page does, or if tags are its line breaks.
_PAGE = rf"{_START}{_PROLOGUE}<(?:(?:{_TAGS})(?:\s[^<>]*)?>|input\s[^<>]*type=)"
_HTML = rf"{_PAGE}|^[^\n]*(?:<br ?/?>|</p>)"
_IS_RTF, _IS_CDA, _IS_PAGE, _IS_HTML = (
    re.compile(pattern, re.IGNORECASE | re.ASCII) for pattern in (_RTF, _CDA, _PAGE, _HTML)
)
#: A document says within this many bytes that it is C-CDA. Long comments may come first.
CDA_OPENING = 2**16


class Seen(NamedTuple):
    """The text of a document."""

    text: str
    #: What the receipt says of it.
    remarks: tuple[str, ...] = ()

    @classmethod
    def marked(cls, text: str, *remarks: str) -> "Seen":
        """For text in which the marks are ours."""
        return cls(text, (*remarks, *remarks_on(text)))


def all_as_seen(texts: Any, counts: Counts | None = None) -> Any:
    """An Arrow array of notes with those in RTF, HTML or C-CDA replaced."""
    marked = pc.match_substring_regex(texts, f"{_RTF}|{_CDA}|{_HTML}", ignore_case=True).fill_null(False)
    if not marked.true_count:
        return texts
    counts = counts or Counts()
    seen = [counted([as_seen(text)], counts) or None for text in texts.filter(marked).to_pylist()]
    return pc.replace_with_mask(texts, marked, pa.array(seen, texts.type))


def as_seen(source: str, *, is_html: bool = False, is_enclosed: bool = False) -> Seen:
    """`is_html` is what a suffix or a media type says. RTF and C-CDA are known by their opening, whatever that says."""
    if not is_html and "<" not in source and "{" not in source:
        return Seen(source)
    if _IS_RTF.match(source):
        return Seen.marked(from_rtf(source), RTF_OR_HTML)
    if not is_enclosed and _IS_CDA.match(source):
        return Seen.marked(from_cda(source, _enclosed_text), CDA)
    if is_html or _IS_HTML.match(source):
        is_page = bool(_IS_PAGE.match(source))
        return Seen.marked(from_html(with_text_escaped(source, is_page=is_page)), RTF_OR_HTML)
    return Seen(source)


def counted(parts: Sequence[Seen], counts: Counts) -> str:
    """The text of a note that is made of these parts. The receipt counts it once for each format and kind of mark."""
    for remark in dict.fromkeys(remark for part in parts for remark in part.remarks):
        counts.remarks[remark] += 1
    return "\n\n".join(part.text for part in parts)


def is_cda(opening: bytes) -> bool:
    """Whether these bytes open a clinical document. Without its zeros, the opening of UTF-16 reads as ASCII."""
    return bool(_IS_CDA.match(opening[:CDA_OPENING].replace(b"\0", b"").decode("ascii", "ignore")))


@lru_cache(256)
def media_type(header: str) -> tuple[str, str | None]:
    """The type and the charset in a header such as "text/plain; charset=utf-8". Without a type, it is plain text."""
    message = Message()
    message["content-type"] = " ".join(header.split())
    return message.get_content_type(), message.get_content_charset()


def is_readable(opening: bytes, kind: str) -> bool:
    """Whether a document of this media type, which begins so, is read. Systems often give too general a type."""
    if kind in MEDIA_TYPES:
        return not opening.startswith(b"%PDF-")
    return opening.startswith(b"{\\rtf") or is_cda(opening)


def read_attachment(raw: bytes, kind: str, charset: str | None, *, is_enclosed: bool = False) -> Seen:
    is_html = "html" in kind
    return as_seen(source_of(raw, charset, is_html=is_html), is_html=is_html, is_enclosed=is_enclosed)


def _enclosed_text(raw: bytes, header: str) -> str | None:
    kind, charset = media_type(header)
    return read_attachment(raw, kind, charset, is_enclosed=True).text if is_readable(raw, kind) else None
