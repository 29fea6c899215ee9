"""Pre-reading: a language model, or any function, answers a review's question about notes before a person does."""

from satwidget.prereading.answers import Answer, Question
from satwidget.prereading.chat import ChatModel

__all__ = ["Answer", "ChatModel", "Question"]
