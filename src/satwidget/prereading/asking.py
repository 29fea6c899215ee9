"""Putting one question about many notes to a reader. Nothing that it raises is passed on, as that may quote a note."""

from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import sha256
from inspect import signature
from itertools import islice
from pathlib import PureWindowsPath
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from satwidget.errors import SatwidgetError
from satwidget.prereading.answers import Answer, Question, Reader

LONGEST_NAME = 200


class NoAnswerError(SatwidgetError):
    """A reader has no answer for this note, but may have for the next. The message quotes nothing."""


class ServerError(SatwidgetError):
    """No note can be answered until the user has put this right."""


class Reply(NamedTuple):
    #: What the caller knows the note by.
    key: int
    text: str
    answer: Answer | SatwidgetError


def name_of(reader: Any, given: object) -> str:
    """The name under which a reader's answers are stored, and which a report prints."""
    if not _takes_a_note(reader):
        raise SatwidgetError("The reader is a prereading.ChatModel(url, model), or a function of (text, question).")
    if given is not None:
        return check_name(given)
    settings: list[object] = []
    if isinstance(reader, partial):
        reader, settings = reader.func, [*reader.args, *reader.keywords.values()]
    name = getattr(reader, "name", None)
    if not isinstance(name, str):
        name = getattr(reader, "__name__", type(reader).__name__)
    if name == "<lambda>":
        code = reader.__code__
        name, settings = "lambda", [*settings, code.co_code, *code.co_names, *code.co_consts]
    # Only these are written alike in every run.
    if plain := [one for one in settings if isinstance(one, str | bytes | int | float)]:
        return check_name(f"{name} {sha256(repr(plain).encode()).hexdigest()[:6]}")
    return check_name(name)


def _takes_a_note(reader: Any) -> bool:
    try:
        signature(reader).bind("", "")
    except TypeError:
        return False
    except ValueError:  # Compiled functions may not say.
        return True
    return not isinstance(reader, type)


def check_name(name: object) -> str:
    """llama.cpp calls a model by its file, whose folders are no business of a report."""
    if not isinstance(name, str) or not 0 < len(name.strip()) <= LONGEST_NAME or not name.strip().isprintable():
        raise SatwidgetError(f"The name of a model is one line of text, of at most {LONGEST_NAME} characters.")
    path = PureWindowsPath(name.strip())
    return path.name if path.root and path.name else name.strip()


def replies(reader: Reader, question: Question, notes: Iterable[tuple[int, str]]) -> Iterator[Reply]:
    """A reader with a `concurrency` gets so many notes at once. Any other is called in this thread, one by one.

    A further note is taken only once a reply has been dealt with.
    """
    ask, notes = partial(_reply, reader, question), iter(notes)
    if (concurrency := getattr(reader, "concurrency", 1)) == 1:
        yield from map(ask, notes)
        return
    arrived: SimpleQueue[Reply] = SimpleQueue()

    def start(count: int) -> int:
        taken = list(islice(notes, count))
        for note in taken:
            # Not a pool, which would hold an interrupt up until the slowest request had timed out.
            Thread(target=lambda note=note: arrived.put(ask(note)), name="satwidget reader", daemon=True).start()
        return len(taken)

    waiting = start(concurrency)
    while waiting:
        yield arrived.get()
        waiting += start(1) - 1


def _reply(reader: Reader, question: Question, note: tuple[int, str]) -> Reply:
    try:
        answer = reader(note[1], question)
    except (NoAnswerError, ServerError) as error:
        return Reply(*note, error)
    except SatwidgetError as error:
        return Reply(*note, NoAnswerError(error.problem))
    except Exception as error:
        failure = f"The reader failed with a {type(error).__name__}. Try it on a synthetic note to see why."
        return Reply(*note, NoAnswerError(failure))
    if isinstance(answer, Answer):
        return Reply(*note, answer)
    return Reply(*note, NoAnswerError(f"The reader gave a {type(answer).__name__}, and not a prereading.Answer."))
