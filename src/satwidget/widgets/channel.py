"""Requests from the browser, each answered under its own id."""

import json
import logging
import time
import traceback
from dataclasses import is_dataclass
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any, ClassVar

import anywidget
import pandas as pd
import traitlets

from satwidget.errors import SatwidgetError
from satwidget.widgets.outbox import Message, Outbox

STATIC = Path(__file__).parent / "static"
#: Long enough for the kernel to have gone idle.
ECHO_SECONDS = 0.2

Rows = list[dict[str, Any]]


class Channel(anywidget.AnyWidget):
    """A request of type "x" is answered by the method `answer_x`, with the request's `arguments`.

    Everything about a review travels in these messages. JupyterLab can save synced traits in the notebook, so
    the only one is the name of the part to draw.
    """

    _esm = STATIC / "widgets.js"
    _css = STATIC / "widgets.css"
    part = traitlets.Unicode().tag(sync=True)
    #: These only read, and are answered from a thread, so that the next key need not wait for them.
    slow_requests: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, part: str) -> None:
        super().__init__(part=part)
        # Looked up each time, since a stand-in for the page replaces `send`.
        self._outbox = Outbox(lambda message: self.send(message))
        self.on_msg(self._receive)

    def answer_vega(self) -> str:
        """Vega is asked for once a page. As part of `_esm` it would be sent, and saved, with every widget."""
        return (STATIC / "vega.js").read_text(encoding="utf-8")

    def answer_echo(self) -> None:
        """By this reply a view learns whether its host delivers what a thread sends."""
        time.sleep(ECHO_SECONDS)

    def answer_missed(self, pushes: int, requests: list[str]) -> list[Message]:
        return self._outbox.missed(pushes, requests)

    def _receive(self, _widget: object, message: Message, _buffers: object) -> None:
        self._outbox.forget(message.get("received", ()))
        if message.get("type") in {"echo", *self.slow_requests}:
            self._outbox.reply({"request": message["request"], "later": True})
            answer = partial(self._answer, message, is_late=True)
            Thread(target=answer, name="satwidget answer", daemon=True).start()
        else:
            self._answer(message)

    def _answer(self, message: Message, *, is_late: bool = False) -> None:
        try:
            reply = {"result": as_json(getattr(self, f"answer_{message['type']}")(**message["arguments"]))}
        except Exception as error:  # An exception here would reach no cell, so the widget has to show it.
            subjects = error.subjects if isinstance(error, SatwidgetError) else ()
            reply = {"error": self._explain(error), "subjects": subjects}
        self._outbox.reply({"request": message["request"], **reply}, is_late=is_late)

    def _explain(self, error: Exception) -> str:
        return explain(error)


def as_json(message: Any) -> Any:
    """Dataclasses become dicts, also inside lists and tuples. A dict is taken to be JSON already."""
    # Asked first, as a chart has many thousands of these.
    if isinstance(message, str | int | None):
        return message
    if is_dataclass(message):
        return {name: as_json(value) for name, value in vars(message).items()}
    return list(map(as_json, message)) if isinstance(message, list | tuple) else message


def rows_of(frame: pd.DataFrame) -> Rows:
    """Through pandas' JSON, which writes NaN as null."""
    rows: Rows = json.loads(frame.to_json(orient="records"))
    return rows


def explain(error: Exception) -> str:
    """Words for the page. Only our own errors are known to be free of note text, so others keep just a name."""
    if isinstance(error, SatwidgetError):
        return str(error)
    name = type(error).__name__
    logging.getLogger("satwidget").error("%s at\n%s", name, "".join(traceback.format_tb(error.__traceback__)))
    return f"satwidget failed with an unexpected {name}. Open the review again, and please report it."
