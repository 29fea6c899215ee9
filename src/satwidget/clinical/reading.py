"""One pass over a note's phrases, in which each cue gives its attributes to the conditions in its reach."""

from dataclasses import dataclass

from satwidget.clinical import layout
from satwidget.clinical.cues import BEFORE, Cue
from satwidget.clinical.english import LIFELONG
from satwidget.clinical.finding import Found, Item
from satwidget.clinical.layout import Section
from satwidget.clinical.linking import JOINING, link, run_before
from satwidget.clinical.scheme import PHASE, TIME
from satwidget.clinical.times import When, now
from satwidget.clinical.tokens import Tokens, words

#: After these, a cue that can look either way has nothing ahead of it.
_CLOSING = words(". , ; : ) ? ! and but or over since after with without by in on at when while today now during from")
_CLOSING |= {"", "\n"}
_NOWHERE = Section(None)


@dataclass(slots=True)
class _Scope:
    value: str
    cue: Cue
    #: The last token at which a condition may begin.
    until: int
    #: The cue as an entity, if it is one.
    source: Found | None
    #: Whether it has had a condition, or passed a comma.
    served: bool = False


class Reading:
    def __init__(self, tokens: Tokens, items: list[Item]) -> None:
        #: All entities, in order.
        self.entities: list[Found] = []
        self._tokens = tokens
        self._section, self._section_at = _NOWHERE, 0
        self._scopes: dict[str, _Scope] = {}
        #: What the section, or the line above a list, says about the rest of this sentence.
        self._standing: dict[str, str] = {}
        self._list: dict[str, str] = {}
        self._sentence_at = self._answered = 0
        self._sentence: list[Found] = []
        self._clause: list[Found] = []
        self._times: list[tuple[Found, When]] = []
        for first, end, item in items:
            if type(item) is str:
                self._punctuate(first, item)
            elif type(item) is Cue:
                self._take_cue(first, end, item)
            elif type(item) is Found:
                self._take_condition(item)
            elif type(item) is When:
                self._take_time(item)
            elif type(item) is Section:
                self._section, self._section_at, self._list = item, end, {}
                self._end_sentence(first, end)
        self._end_sentence(len(tokens.stems) - 1, 0)

    def _take_condition(self, found: Found) -> None:
        attributes, following = found.attributes, self._tokens.stems[found.end]
        attributes.update(self._standing)
        for name, scope in self._scopes.items():
            if found.first <= scope.until:
                attributes[name], scope.served = scope.value, True
                if scope.source:
                    found.links.append(scope.source)
                goes_on = found.end + (2 if following in JOINING else -1)
                scope.until = found.end + max(scope.cue.ahead, 2) if scope.cue.lists else goes_on
        answer, answered = layout.answer_to(self._tokens, *found.span)
        if answer or (found.concept and found.concept.denied):
            attributes["existence"] = answer or "no"
            self._answered = answered
        if self._tokens.text[found.span[0] - 1 : found.span[0]] == "?":
            attributes["certainty"] = "low"
        found.section = self._section.name
        self._clause.append(found)
        self._sentence.append(found)

    def _take_cue(self, first: int, end: int, cue: Cue) -> None:
        scopes, tokens = self._scopes, self._tokens
        if cue.ends:
            self._clause = [] if "existence" in cue.ends else self._clause
            for name in cue.ends:
                scopes.pop(name, None)
                # "Patient" and "today" overrule a section. A "but" within it does not.
                if len(cue.ends) == 1:
                    self._standing.pop(name, None)
        if cue.turns and self._section.sets == BEFORE:
            self._section, self._standing = Section("present illness"), {}
        if scopes and tokens.stems[first - 1] not in ("or", "nor"):
            for name in cue.ends_later:
                if name in scopes and scopes[name].served and scopes[name].value != "after":
                    del scopes[name]
        if cue.entity == TIME:
            self._take_time(now(first, end))
            return
        source = self._add(cue.entity, first, end, dict(cue.sets)) if cue.entity else None
        if not cue.sets or (source and cue.entity != PHASE) or tokens.starts[first] < self._answered:
            return
        following = tokens.stems[end]
        if cue.behind >= 0 and (cue.ahead < 0 or following in _CLOSING):
            before = run_before(self._clause, first, cue.behind, tokens)
            # A cue that has to touch its condition is about that one alone.
            for found in before if cue.behind > 1 else before[:1]:
                found.attributes.update(cue.sets)
                found.links += [source] if source else []
            if before or cue.ahead < 0:
                return
        # A bare "no" answers something else, as in "Smoker: no, cough for a week".
        if following != "," or end - first > 1 or tokens.stems[first] != "no":
            for name, value in cue.sets:
                scopes[name] = _Scope(value, cue, end + cue.ahead, source)

    def _take_time(self, when: When) -> None:
        self._times.append((self._add(when.kind, when.first, when.end, when.attributes), when))

    def _add(self, kind: str, first: int, end: int, attributes: dict[str, str]) -> Found:
        span = self._tokens.starts[first], self._tokens.ends[end - 1]
        self._sentence.append(Found(kind, first, end, span, attributes))
        return self._sentence[-1]

    def _punctuate(self, at: int, sign: str) -> None:
        tokens = self._tokens
        if sign == ",":
            for scope in self._scopes.values():
                scope.served = True
                scope.until = at + 1 + max(scope.cue.ahead, 2) if scope.cue.lists and at <= scope.until else -1
        elif sign == ":":
            self._take_colon(at)
        elif layout.ends_sentence(tokens, at):
            is_inside = at <= self._section_at + 1 or (sign == "\n" and layout.starts_item(tokens, at))
            if layout.is_paragraph_break(tokens, at) and not is_inside:
                self._section, self._list = _NOWHERE, {}
            elif sign == "\n" and tokens.stems[at - 1] == "." and not is_inside:
                self._list = {}
            self._end_sentence(at if sign == "\n" else at + 1, at + 1)

    def _take_colon(self, at: int) -> None:
        tokens = self._tokens
        introducing = {
            name: scope.value
            for name, scope in self._scopes.items()
            if scope.cue.lists and at <= scope.until and not scope.served
        }
        if introducing:
            for name in introducing:
                self._scopes[name].until = at + 12
            # As in "Denies:" above a list.
            self._list = introducing if tokens.stems[at + 1] == "\n" else self._list
        elif not self._clause or self._clause[-1].end != at:
            # Some other heading, as in "Lungs: no wheeze Heart: murmur".
            self._scopes, self._list, self._clause = {}, {}, []
            if self._section.sets and layout.is_other_heading(tokens, at):
                self._section = _NOWHERE
            self._standing = dict(self._section.sets)

    def _take_bare(self, found: Found, length: int) -> None:
        """A lifelong disease that stands alone, under no heading, is a line of a past history."""
        is_bare = length <= found.end - found.first + 1 and self._section is _NOWHERE and not found.attributes
        if is_bare and not LIFELONG.isdisjoint(self._tokens.stems[found.first : found.end]):
            found.attributes.update(BEFORE)

    def _end_sentence(self, end: int, following: int) -> None:
        if self._sentence:
            tokens, first = self._tokens, self._sentence_at
            while tokens.stems[first] in (",", "\n") and first < self._sentence[0].first:
                first += 1
            start, stop = tokens.starts[first], tokens.ends[max(end - 1, first)]
            for found in self._sentence:
                found.sentence = min(start, found.span[0]), max(stop, found.span[1])
            self._take_bare(self._sentence[0], end - first)
            self.entities += link(self._sentence, self._times, tokens)
            self._sentence, self._clause, self._times = [], [], []
        self._scopes, self._sentence_at = {}, following
        self._standing = dict(self._section.sets) | self._list
