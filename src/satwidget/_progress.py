"""Telling the user about slow work, in a notebook or a terminal.

Work shows on one line of text, which goes away at the end. A widget would leave an error in a notebook that is opened
again. A step inside other work takes that line over while it lasts.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread, local
from time import monotonic
from typing import TextIO

#: Takes the share of the work that is done.
Advance = Callable[[float], object]

#: Quicker work shows nothing.
DELAY_SECONDS = 1.0
_TICK_SECONDS = 0.25


class _Step:
    def __init__(self, title: str) -> None:
        self.title, self.started = title, monotonic()
        self.done: float | None = None

    def advance(self, done: float) -> None:
        self.done = min(done, 1.0)


class _Line:
    """A thread of its own draws it, so that it moves on during one long call to a library."""

    def __init__(self) -> None:
        # Loaded here because `import satwidget` is to cost nothing, and beside busy work the thread would take seconds.
        from tqdm import tqdm

        self.steps: list[_Step] = []
        self._tqdm = tqdm
        self._stream, self._width = _stream(), 0
        self._is_over, self._lock = Event(), Lock()
        Thread(target=self._tick, name="satwidget progress", daemon=True).start()

    def clear(self) -> None:
        with self._lock:
            if self._width:
                self._write(f"{'':{self._width}}\r")
                self._width = 0

    def close(self) -> None:
        self._is_over.set()
        self.clear()

    def _tick(self) -> None:
        self._is_over.wait(DELAY_SECONDS - _TICK_SECONDS)
        while not self._is_over.wait(_TICK_SECONDS):
            text = "".join(map(self._words, self.steps[-1:]))
            with self._lock:
                if not self._is_over.is_set():
                    self._width = max(self._width, len(text))
                    self._write(text.ljust(self._width))

    def _words(self, step: _Step) -> str:
        seconds = monotonic() - step.started
        if not step.done:
            return f"{step.title}: {self._tqdm.format_interval(seconds)}"
        shape = "{l_bar}{bar:30}| {remaining} left"
        is_ascii = not (getattr(self._stream, "encoding", None) or "").lower().startswith("utf")
        return str(self._tqdm.format_meter(step.done, 1, seconds, prefix=step.title, ascii=is_ascii, bar_format=shape))

    def _write(self, text: str) -> None:
        self._stream.write(f"\r{text}")
        self._stream.flush()


class _Shown(local):
    line: _Line | None = None


_shown = _Shown()


@contextmanager
def progress(title: str) -> Iterator[Advance]:
    """Shows the time that has passed, or a bar once it is told of a share that is done. It is a decorator too."""
    step, outer = _Step(title), _shown.line
    # Output that is piped to a file is left alone.
    if not (_in_notebook() or (sys.stderr and sys.stderr.isatty())):
        yield step.advance
        return
    line = _shown.line = outer or _Line()
    line.steps.append(step)
    try:
        yield step.advance
    finally:
        line.steps.remove(step)
        if outer is None:
            _shown.line = None
            line.close()


def tell(message: object) -> None:
    if _shown.line:
        _shown.line.clear()
    print(message, file=_stream())


def _stream() -> TextIO:
    """A script's standard output is its own, while a notebook shows standard error as a fault."""
    return sys.stdout if _in_notebook() else sys.stderr


def _in_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel")
