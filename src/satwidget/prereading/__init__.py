"""Pre-reading: a language model, or any function, answers a review's question about notes before a person does."""

from typing import TYPE_CHECKING

from satwidget._lazy import lazy_names
from satwidget.prereading.answers import Answer, Question

if TYPE_CHECKING:
    from satwidget.prereading.chat import ChatModel

__all__ = ["Answer", "ChatModel", "Question"]

__getattr__ = lazy_names(__name__, {"ChatModel": "chat"})


def __dir__() -> list[str]:
    return list(__all__)
