"""The shape of a note: where its sentences end, its sections, and answers in templates such as "Fever: no"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from satwidget.clinical.cues import BEFORE, IF, OTHER, Sets
from satwidget.clinical.tokens import Tokens, spelt_out, words


class Section(NamedTuple):
    name: str | None
    #: What holds for every condition in it, unless its sentence says otherwise.
    sets: Sets = ()


_SECTIONS = {
    Section("family history", OTHER): "[family|fam|family medical] [history|hx], fh, fhx, family",
    Section(
        "past history", BEFORE
    ): """[past|past medical|previous medical|prior medical|medical|past surgical|surgical|
        past psychiatric|birth|past medical and surgical] [history|hx], pmh, pmhx, psh, pshx, comorbidities, background,
        [chronic|past|other medical] [problems|conditions|illnesses]""",
    Section(
        "social history", BEFORE
    ): "[social|personal|social and family|family and social] [history|hx], habits, shx",
    Section("allergies", BEFORE): "[drug|medication|] allergies",
    Section("precautions", IF): "return precautions, warning signs, [reasons|when] to [return|call|seek care]",
    Section("present illness"): """[brief|] history [of|of the] [present|presenting] [illness|complaint], hpi, history,
        [chief|presenting] complaint, cc, subjective, triage, indication, interval history,
        reason for [visit|admission]""",
    Section("review of systems"): "review of [systems|symptoms], ros",
    Section("examination"): "[physical|] [exam|examination], objective, vitals, vital signs, observations, findings",
    Section("results"): "labs, laboratory [data|results|], results, imaging, tests, investigations, studies",
    Section("medications"): "[current|home|discharge|] [medications|meds]",
    Section("course"): "[hospital|ed|clinical|] course, procedure",
    Section("assessment"): """assessment, impression, assessment and plan, a/p, problem list, active problems,
        [final|discharge|admission|primary|preoperative|postoperative|] [diagnosis|diagnoses]""",
    Section("plan"): "plan, recommendations, [discharge|] instructions, disposition, follow up",
}
_SHORTENED = words("dr mr mrs ms vs approx st pt prof fig")
#: A line that ends in one of these goes on in the next.
_UNFINISHED = words(", / ( and or nor of no not for with without the a an in to denies denied any has had is was")
#: Text that is wrapped at a fixed width has longer lines than this.
_SHORT_LINE = 45
_BULLET = re.compile(r"[ \t]*(?:[-*+\u2022\u2013\u00b7\[\u2610-\u2612]|\(?\d\d?[.)]\s)")
_CAPITALS = re.compile(r"(?<![\w])[A-Z][A-Z /&-]{3,}\Z")
_ANSWER = re.compile(
    r"[ \t]{0,40}(?:\((?P<sign>[-+\u2212])\)|(?:[:?=|\t\u2013\u2014-][ \t,]{0,40}){1,3}(?:\r?\n[ \t]{0,40})?"
    r"(?:(?P<no>no|n|none|nil|never|neg|negative|absent|denie[sd]|false|not present)|yes|y|present|positive|pos|true)"
    r"(?=[ \t]{0,40}(?:\Z|[.,;|(\r\n]|\b[a-z][a-z /]{0,30}[:?])|\t)\b)"
)
_TICK = re.compile(r"(?:(?P<no>\[ ?\]|\u2610|\([-\u2212]\))|\[x\]|[\u2611\u2612]|\(\+\)|(?<!\w)\+)[ \t]{0,3}\Z")
_MINUS = re.compile(r"[\w,:;][ \t]+-\Z")


def heading_phrases() -> Iterator[tuple[str, Section]]:
    return ((phrase, section) for section, patterns in _SECTIONS.items() for phrase in spelt_out(patterns))


def is_heading(tokens: Tokens, first: int, end: int) -> bool:
    """Whether a section's name is used as its heading here, and not within a sentence."""
    stems = tokens.stems
    begins = stems[first - 1] in ("", "\n", ".") or (stems[first - 1] == "," and stems[first - 2] in (".", ":"))
    if stems[end] == ":":
        return begins or tokens.word(first)[0].isupper()
    return stems[first - 1] in ("", "\n") and (stems[end] == "\n" or "-" in tokens.gap(end))


def is_other_heading(tokens: Tokens, colon: int) -> bool:
    """Whether words in capitals stand before this colon."""
    at = tokens.starts[colon]
    return _CAPITALS.search(tokens.text, max(0, at - 40), at) is not None


def ends_sentence(tokens: Tokens, at: int) -> bool:
    """Whether this full stop, question mark, exclamation mark or line break ends a sentence."""
    stem, before = tokens.stems[at], tokens.stems[at - 1]
    if stem == ".":
        is_initial = len(before) == 1 and before.isalpha() and not tokens.word(at + 1)[:1].isupper()
        return before not in _SHORTENED and not is_initial
    if stem != "\n" or is_paragraph_break(tokens, at) or starts_item(tokens, at):
        return True
    if before in _UNFINISHED or tokens.stems[at + 1] in ("and", "or"):
        return False
    start, following = tokens.starts[at], tokens.word(at + 1)
    is_short = start < _SHORT_LINE or tokens.text.find("\n", start - _SHORT_LINE, start) >= 0
    return is_short or not following[:1].islower()


def is_paragraph_break(tokens: Tokens, at: int) -> bool:
    return tokens.stems[at] == "\n" and tokens.word(at).count("\n") > 1


def starts_item(tokens: Tokens, at: int) -> bool:
    """Whether the line after this break has a bullet or a number."""
    return _BULLET.match(tokens.text, tokens.ends[at]) is not None


def answer_to(tokens: Tokens, start: int, end: int) -> tuple[str | None, int]:
    """What a template says about the existence of the condition between these offsets, and where that answer ends."""
    text = tokens.lower
    if tick := _TICK.search(text, max(0, start - 6), start):
        return "no" if tick["no"] else "yes", end
    answer = _ANSWER.match(text, end)
    # In "(-) fever (+) cough", a sign belongs to the word after it.
    if answer and not (answer["sign"] and text[answer.end() : answer.end() + 2].strip().isalpha()):
        return "no" if answer["no"] or answer["sign"] in ("-", "\u2212") else "yes", answer.end()
    is_minus = text[start - 1 : start] == "-" and _MINUS.search(text, max(0, start - 6), start)
    return "no" if is_minus else None, end
