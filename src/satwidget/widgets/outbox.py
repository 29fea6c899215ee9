"""What threads send to the page. Colab drops that, so it is also kept for the views to ask for."""

from collections.abc import Callable, Iterable
from threading import Lock
from typing import Any

Message = dict[str, Any]


class Outbox:
    """All of a widget's messages leave here, one at a time. So a view can tell a lost push from a late one."""

    def __init__(self, send: Callable[[Message], object]) -> None:
        self._send, self._lock = send, Lock()
        self._pushes = 0
        self._latest: Message = {}
        self._late: dict[str, Message] = {}

    def reply(self, reply: Message, *, is_late: bool = False) -> None:
        """A late one comes from a thread. Each says how many pushes have gone before it."""
        with self._lock:
            reply = reply | {"pushes": self._pushes}
            if is_late:
                self._late[reply["request"]] = reply
            self._send(reply)

    def push(self, news: object) -> None:
        """Each takes the place of the one before."""
        with self._lock:
            self._pushes += 1
            self._latest = {"news": news, "pushes": self._pushes}
            self._send(self._latest)

    def missed(self, pushes: int, requests: Iterable[str]) -> list[Message]:
        """For a view that has had so many `pushes`, and waits for the replies to `requests`."""
        with self._lock:
            replies = [self._late[request] for request in requests if request in self._late]
            return [self._latest, *replies] if self._pushes > pushes else replies

    def forget(self, requests: Iterable[str]) -> None:
        with self._lock:
            for request in requests:
                self._late.pop(request, None)
