"""The visible text of a document in Microsoft's Rich Text Format, version 1.9.

The libraries for this keep hidden and deleted text, drop the numbers of lists, and take a step for each letter.
"""

import codecs
import re
from dataclasses import dataclass, replace

#: What goes around text that is struck out.
STRUCK = "[struck out: ", "]"

_TOKEN = re.compile(
    r"([^\\{}\r\n]+)|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}[\r\n]*)+)|\\(.)|([{}])", re.DOTALL
)
#: Groups that hold no text of the note. Later ones announce that with \*.
_UNSEEN = {"fonttbl", "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "nonshppict", "xe", "tc"}
_SIGNS = {"par": "\n", "line": "\n", "row": "\n", "nestrow": "\n", "sect": "\n", "page": "\n", "\n": "\n", "\r": "\n"}
_SIGNS |= {"tab": "\t", "cell": "", "nestcell": "", "\\": "\\", "{": "{", "}": "}", "_": "-", "bullet": "\u2022"}
_SIGNS |= {"emdash": "\u2014", "endash": "\u2013", "lquote": "\u2018", "rquote": "\u2019"}
_SIGNS |= {"ldblquote": "\u201c", "rdblquote": "\u201d"} | dict.fromkeys(["~", "emspace", "enspace", "qmspace"], " ")
_SWITCHES = {"v": "hidden", "deleted": "deleted", "strike": "struck", "striked": "struck", "super": "raised"}
_CODE_PAGES = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253", 162: "cp1254"}
_CODE_PAGES |= {163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"}
#: The signs of the Symbol font that notes use. Read as letters, its "µg" would be "mg".
_SYMBOLS = str.maketrans(
    "abgdmD\xa3\xb3\xb4\xb7\xb9\xbb\xac\xad\xae\xaf",
    "\u03b1\u03b2\u03b3\u03b4\xb5\u0394\u2264\u2265\xd7\u2022\u2260\u2248\u2190\u2191\u2192\u2193",
)


@dataclass(slots=True)
class _Format:
    """What holds until the end of a group."""

    unseen: bool = False
    hidden: bool = False
    deleted: bool = False
    struck: bool = False
    raised: bool = False
    font: int | None = None
    #: How many characters follow a Unicode one, for readers that do not know it.
    fallback: int = 1


def from_rtf(source: str) -> str:
    return _Reader().read(source)


class _Reader:
    def __init__(self) -> None:
        self._now = _Format()
        self._pieces: list[str] = []
        self._encoding = "cp1252"
        self._encodings: dict[int | None, str] = {}
        self._symbol_fonts: set[int | None] = set()
        self._default_font: int | None = None
        self._to_skip = 0
        self._struck = self._raised = self._cell_ended = False

    def read(self, source: str) -> str:
        outer: list[_Format] = []
        at = max(source.find("{"), 0)
        while token := _TOKEN.search(source, at):
            text, word, number, coded, sign, brace = token.groups()
            at = token.end()
            if brace:
                self._to_skip = 0
                if brace == "{":
                    outer.append(self._now)
                    self._now = replace(self._now)
                elif len(outer) > 1:
                    self._now = outer.pop()
                else:
                    break
            elif word == "bin":
                at += max(int(number or 0), 0)
            elif word or sign:
                self._control(word or sign, None if number is None else int(number))
            elif not self._now.unseen:
                self._letters(text or bytes.fromhex(coded.replace("\\'", "")))
            elif text and text.startswith("Symbol"):
                self._symbol_fonts.add(self._now.font)
        whole = "".join(self._pieces)
        if self._struck:
            whole += STRUCK[1]
        # Letters beyond the first 65,536 come as two halves.
        return whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()

    def _control(self, word: str, number: int | None) -> None:
        now = self._now
        if word in _SIGNS:
            self._cell_ended &= "row" not in word
            self._write(_SIGNS[word])
            self._cell_ended |= "cell" in word and not now.unseen
        elif word in _SWITCHES:
            setattr(now, _SWITCHES[word], number != 0)
        elif word == "*" or word in _UNSEEN:
            now.unseen = True
        elif word == "plain":
            self._now = _Format(now.unseen, font=self._default_font, fallback=now.fallback)
        elif word == "nosupersub":
            now.raised = False
        elif number is not None:
            self._numbered(word, number)

    def _numbered(self, word: str, number: int) -> None:
        match word:
            case "f":
                self._now.font = number
            case "u":
                code = number % 2**16
                # Word gives the signs of a symbol font as private letters from F000.
                is_symbol = code >> 8 == 0xF0 and self._now.font in self._symbol_fonts
                self._write(chr(code - 0xF000).translate(_SYMBOLS) if is_symbol else chr(code))
                self._to_skip = self._now.fallback
            case "uc":
                self._now.fallback = max(number, 0)
            case "deff":
                self._now.font = self._default_font = number
            case "fcharset" if number in _CODE_PAGES:
                self._encodings[self._now.font] = _CODE_PAGES[number]
            case "ansicpg":
                try:
                    self._encoding = codecs.lookup("mac_roman" if number == 10000 else f"cp{number}").name
                except LookupError:
                    return

    def _letters(self, letters: str | bytes) -> None:
        skipped = min(self._to_skip, len(letters))
        self._to_skip -= skipped
        rest, symbols = letters[skipped:], self._now.font in self._symbol_fonts
        if isinstance(rest, bytes):
            rest = rest.decode("latin-1" if symbols else self._encodings.get(self._now.font, self._encoding), "replace")
        if rest:
            self._write(rest.translate(_SYMBOLS) if symbols else rest)

    def _write(self, text: str) -> None:
        now = self._now
        if now.unseen or now.hidden or now.deleted:
            return
        if self._struck and not now.struck:
            self._pieces.append(STRUCK[1])
        if now.raised and not self._raised:
            text = "^" + text
        if now.struck and not self._struck:
            text = STRUCK[0] + text
        if self._cell_ended:
            text = " | " + text
        self._pieces.append(text)
        self._struck, self._raised, self._cell_ended = now.struck, now.raised, False
