"""Working out the status and the plots in the background, away from the key presses. It only ever reads."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Lock, Thread
from typing import ClassVar

from satwidget.review.workspace import Workspace
from satwidget.widgets.channel import explain
from satwidget.widgets.panel_messages import Overview


@dataclass(frozen=True)
class Push:
    """What the views are told unasked: the latest overview, or else why there is none."""

    overview: Overview | None = None
    fault: str = ""
    #: No more is coming. A view that is still on screen says hello again, and one of a page that was reloaded cannot.
    dismissed: bool = False


Listener = Callable[[Push], None]

# Long enough for the next note to reach the screen first.
SETTLE_SECONDS = 0.08
# The least time between two overviews. Changes within it are drawn as one.
REST_SECONDS = 0.15
# How soon a change from Python or from another program is noticed.
POLL_SECONDS = 0.5
RETRY_SECONDS = 2
# What the learner says of its work is no event. A change of that alone is drawn this often.
REMARK_SECONDS = 3


class Watcher:
    """One thread for each review that has a widget on screen."""

    _running: ClassVar[dict[Workspace, "Watcher"]] = {}
    _lock = Lock()

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._rests = workspace, workspace.rests
        self._listeners: set[Listener] = set()
        self._woken = Event()
        self._remark: str | None = None
        self._told_at = 0.0

    @classmethod
    def listen(cls, workspace: Workspace, listener: Listener) -> None:
        """Tell `listener` soon, and after every change."""
        with cls._lock:
            if workspace not in cls._running:
                cls._running[workspace] = cls(workspace)
                Thread(target=cls._running[workspace]._run, name="satwidget watcher", daemon=True).start()
            cls._running[workspace]._listeners.add(listener)
            cls._running[workspace]._woken.set()

    @classmethod
    def leave(cls, workspace: Workspace, listener: Listener) -> None:
        with cls._lock:
            if workspace in cls._running:
                cls._running[workspace]._listeners.discard(listener)

    def _run(self) -> None:
        told: int | None = None
        while True:
            woken = self._woken.wait(POLL_SECONDS)
            if woken:
                time.sleep(SETTLE_SECONDS)
            with self._lock:
                self._woken.clear()
                listeners, is_resting = list(self._listeners), self._workspace.rests != self._rests
                if is_last := self._workspace.closed or is_resting or not listeners:
                    del self._running[self._workspace]
            if is_resting:
                _tell(listeners, Push(dismissed=True))
            elif listeners:
                told = self._update(listeners, None if woken else told)
            if is_last:
                return

    def _update(self, listeners: list[Listener], told: int | None) -> int | None:
        """Returns the revision that the listeners now have."""
        try:
            remark = self._workspace.ranker_remark
            has_news = remark != self._remark and time.monotonic() > self._told_at + REMARK_SECONDS
            if told is not None and self._workspace.revision == told and not has_news:
                return told
            self._remark, self._told_at = remark, time.monotonic()
            overview = Overview.of(self._workspace.summary(), self._workspace.key)
            _tell(listeners, Push(overview))
        except Exception as error:
            _tell(listeners, Push(fault=explain(error)))
            self._woken.wait(RETRY_SECONDS)
            return None
        time.sleep(REST_SECONDS)
        return overview.revision


def _tell(listeners: list[Listener], push: Push) -> None:
    for listener in listeners:
        listener(push)
