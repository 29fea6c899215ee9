"""`ChatModel`, the reader that asks a language model."""

import json
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from satwidget._checks import as_count
from satwidget.errors import SatwidgetError
from satwidget.prereading.answers import Answer, Question
from satwidget.prereading.asking import NoAnswerError, ServerError, check_name
from satwidget.prereading.prompts import OVERLAP, halves_of, messages_for, most_tokens, schema_for
from satwidget.prereading.server import Server, TooLongError

MOST_AT_ONCE = 256
#: No passage this short is split again.
SHORTEST_PART = 4 * OVERLAP
#: The same request would get the same malformed answer, so it is asked once more with some chance in it.
TEMPERATURES = 0, 0.5


class ChatModel:
    """A reader that asks a model on an OpenAI-compatible server, such as llama.cpp, vLLM or Ollama.

    Notes go to `url` and nowhere else. No proxy or key is taken from the environment, and no redirect is followed.
    A note that is too long is read in overlapping parts, and gets the answer of its most probable part.

    Parameters
    ----------
    url : str
        The server's address, such as "http://localhost:8080". Without a path, "/v1" is added.
    model : str
        The server's name for the model. Answers are stored under it, and the report prints it.
    allow_host : str, optional
        The host of `url` once more. Any host but this computer has to be allowed so.
    key : str, optional
        The server's API key. It is never stored or shown.
    concurrency : int, default 4
        How many notes are asked about at once.
    context : int, default 4096
        How many tokens the server lets the model take in one request. A quarter is kept for the answer.
    timeout : float, default 300
        How many seconds to wait for an answer.
    retries : int, default 3
        How often to try again when the server is busy or fails. One that takes too long is tried once more.
    options : dict, optional
        Further fields for each request, such as ``{"reasoning_effort": "none"}``.

    Attributes
    ----------
    name : str
        What the answers are stored under.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.prereading.ChatModel("http://localhost:11434", "qwen3:8b")
    ChatModel('qwen3:8b')
    """

    def __init__(
        self,
        url: str,
        model: str,
        *,
        allow_host: str | None = None,
        key: str | None = None,
        concurrency: int = 4,
        context: int = 4096,
        timeout: float = 300,
        retries: int = 3,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.name, self.concurrency = check_name(model), as_count(concurrency, "concurrency")
        if not 1 <= self.concurrency <= MOST_AT_ONCE:
            raise SatwidgetError(f"concurrency must be from 1 to {MOST_AT_ONCE}.")
        if not isinstance(timeout, Real) or not 0 < timeout < 1e6:
            raise SatwidgetError("timeout must be a number of seconds above 0.")
        if key is not None and not (isinstance(key, str) and key.isascii() and key.strip().isprintable()):
            raise SatwidgetError("key must be one line of plain text.")
        if self.name.endswith(("-cloud", ":cloud")):
            raise SatwidgetError("Ollama passes what a cloud model is asked on to the internet. Name a local model.")
        self._model: str = model.strip()
        self._context: int = as_count(context, "context")
        self._options: dict[str, Any] = _checked(options)
        self._server: Server = Server(
            url, allow_host, key and key.strip(), timeout, as_count(retries, "retries"), self.concurrency
        )

    def __repr__(self) -> str:
        return f"ChatModel({self.name!r})"

    def __call__(self, text: str, question: str) -> Answer:
        """Ask about one note.

        Parameters
        ----------
        text : str
            The note.
        question : str or Question
            The criteria, in words.

        Returns
        -------
        Answer
        """
        if not isinstance(text, str) or not isinstance(question, str):
            raise SatwidgetError("Give the note and the question, both as text.")
        asked = question if isinstance(question, Question) else Question(question)
        if not asked.criteria.strip():
            raise ServerError("A model needs to be told what to look for. Set review.codebook.criteria first.")
        if most_tokens(messages_for("a" * SHORTEST_PART, asked)) > self._room:
            raise ServerError("The criteria and fields leave no room for a note. Raise context=, as on the server.")
        first, *others = sorted(self._parts(text, asked), key=lambda answer: -answer.probability)
        given = (pair for answer in reversed([first, *others]) for pair in (answer.fields or {}).items())
        fields = {name: value for name, value in given if value not in (None, "", [])}
        return Answer(first.probability, first.quote, fields or None)

    @property
    def _room(self) -> int:
        """The tokens that a prompt may take."""
        return self._context * 3 // 4

    def _parts(self, text: str, question: Question) -> list[Answer]:
        messages = messages_for(text, question)
        try:
            if most_tokens(messages) > self._room:
                raise TooLongError("Even a short passage leaves no room for the answer. Raise context=.")
            return [self._ask(messages, question)]
        except TooLongError:
            if len(text) <= SHORTEST_PART:
                raise
        return [answer for half in halves_of(text) for answer in self._parts(half, question)]

    def _ask(self, messages: list[dict[str, str]], question: Question) -> Answer:
        shape = {"name": "answer", "strict": True, "schema": schema_for(question)}
        request = {"model": self._model, "messages": messages, "stream": False}
        request["response_format"] = {"type": "json_schema", "json_schema": shape}
        problem = "gave no answer in the form that was asked for. Check that it supports structured output."
        for temperature in TEMPERATURES:
            sampling = {"temperature": temperature, "max_tokens": self._context - self._room}
            match self._server.complete(sampling | self._options | request):
                # The note may have filled the server's context, and then a part of it will do.
                case {"choices": [{"finish_reason": "length"}, *_]}:
                    cure = "Raise context=, or turn the model's thinking off."
                    raise TooLongError(f"{self._server.name} ran out of room for its answer. {cure}")
                case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
                    problem = "declined to answer."
                case {"choices": [{"message": {"content": str(content)}}, *_]}:
                    with suppress(LookupError, TypeError, ValueError, RecursionError):
                        said = json.loads(content, strict=False)
                        return Answer(said["probability"], said.get("quote"), said.get("fields"))
        raise NoAnswerError(f"{self._server.name} {problem}")


def _checked(options: object) -> dict[str, Any]:
    with suppress(TypeError, ValueError):
        return dict(json.loads(json.dumps(options or {}, allow_nan=False)))
    raise SatwidgetError('options must be a dict of plain values, such as {"seed": 1}.')
