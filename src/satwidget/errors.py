"""The error that users see."""

import traceback
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple


class Advice(NamedTuple):
    """A cure that takes an argument. A page without code leaves the words out, and asks its own question."""

    argument: str
    words: str


class Subject(NamedTuple):
    """A field or a column that an error is about, so that a page can point to its box."""

    name: str
    #: From 0, for a field that repeats.
    repeat: int = 0


class SatwidgetError(ValueError):
    """The error for anything that the user can put right, such as a wrong argument or a missing column.

    The message gives the cause and the cure. It may name files, rows and columns, but never what a cell
    holds, because tracebacks are saved with the notebook. It is a kind of `ValueError`.

    Attributes
    ----------
    problem : str
        What is wrong, with any cure that needs no code.
    advice : Advice or None
        The argument that may put it right, and the words that end the message by saying so.
    subjects : tuple of Subject
        The fields or columns that are at fault, where that is known.

    Examples
    --------
    >>> import satwidget as sw
    >>> try:
    ...     sw.stopping.known_needed(target=80)
    ... except sw.SatwidgetError as error:
    ...     print(error)
    target must be a share above 0 and at most 1. For 80%, write 0.8.
    """

    def __init__(self, problem: object, advice: Advice | None = None, subjects: Sequence[Subject] = ()) -> None:
        super().__init__(f"{problem} {advice.words}" if advice else problem)
        self.problem, self.advice, self.subjects = str(problem), advice, tuple(subjects)

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the user's own lines and the message. Ours would push the cure off the screen."""
        frames = traceback.extract_tb(self.__traceback__)[1:]  # The first is IPython's.
        own = takewhile(lambda frame: not Path(frame.filename).is_relative_to(Path(__file__).parent), frames)
        lines = [f"Line {frame.lineno}: {frame.line}" for frame in own if not frame.filename.endswith("contextlib.py")]
        return [*lines, f"SatwidgetError: {self}"]
