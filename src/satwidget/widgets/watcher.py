"""Working out the status and the plots in the background, away from the key presses."""

import time
from collections.abc import Callable
from threading import Event, Lock, Thread
from typing import ClassVar

from satwidget.review import Review
from satwidget.widgets.channel import explain
from satwidget.widgets.messages import Overview

#: Takes the latest overview, or the reason why there is none.
Listener = Callable[[Overview | str], None]

# Long enough for the next note to reach the screen first.
SETTLE_SECONDS = 0.08
# The least time between two overviews. Changes within it are drawn as one.
REST_SECONDS = 0.15
# How soon a change from Python or from another program is noticed.
POLL_SECONDS = 0.5
RETRY_SECONDS = 5


class Watcher:
    """One thread for each review that has a widget on screen."""

    _running: ClassVar[dict[Review, "Watcher"]] = {}
    _lock = Lock()

    def __init__(self, review: Review) -> None:
        self._review = review
        self._listeners: set[Listener] = set()
        self._woken = Event()

    @classmethod
    def listen(cls, review: Review, listener: Listener) -> None:
        """Tell `listener` soon, and after every change."""
        with cls._lock:
            if review not in cls._running:
                cls._running[review] = cls(review)
                Thread(target=cls._running[review]._run, name="satwidget watcher", daemon=True).start()
            cls._running[review]._listeners.add(listener)
            cls._running[review]._woken.set()

    @classmethod
    def leave(cls, review: Review, listener: Listener) -> None:
        with cls._lock:
            if review in cls._running:
                cls._running[review]._listeners.discard(listener)

    def _run(self) -> None:
        told: int | None = None
        while True:
            woken = self._woken.wait(POLL_SECONDS)
            if woken:
                time.sleep(SETTLE_SECONDS)
            with self._lock:
                self._woken.clear()
                listeners, closed = list(self._listeners), self._review.closed
                if closed or not listeners:
                    del self._running[self._review]
            if listeners:
                told = self._tell(listeners, None if woken else told)
            if closed or not listeners:
                return

    def _tell(self, listeners: list[Listener], told: int | None) -> int | None:
        """Returns the revision that the listeners now have."""
        try:
            if self._review.revision == told:
                return told
            overview = Overview.of(self._review)
            for listener in listeners:
                listener(overview)
        except Exception as error:
            reason = explain(error)
            for listener in listeners:
                listener(reason)
            self._woken.wait(RETRY_SECONDS)
            return None
        time.sleep(REST_SECONDS)
        return overview.revision
