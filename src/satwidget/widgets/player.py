"""A button that plays and pauses long work."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Thread

from satwidget.errors import SatwidgetError
from satwidget.widgets.channel import Channel


@dataclass(frozen=True)
class PlayerView:
    title: str
    is_playing: bool


class Player(Channel):
    """Runs `play` in a thread. That is given the event that pauses it, and returns why it ended."""

    slow_requests = frozenset({"ending"})

    def __init__(self, title: str, play: Callable[[Event], str]) -> None:
        super().__init__("player")
        self._title, self._play = title, play
        self._halt, self._thread, self._why = Event(), Thread(), ""

    def answer_player(self) -> PlayerView:
        return PlayerView(self._title, self._thread.is_alive())

    def answer_play(self) -> None:
        if not self._thread.is_alive():
            self._halt.clear()
            self._thread = Thread(target=self._run, name="satwidget player", daemon=True)
            self._thread.start()

    def answer_pause(self) -> None:
        self._halt.set()

    def answer_ending(self) -> str:
        self._thread.join()
        return self._why

    def _run(self) -> None:
        # Another error's own words might quote a note.
        self._why = "Stopped by an unexpected error. Call play() in a cell to see it."
        try:
            self._why = self._play(self._halt)
        except SatwidgetError as error:
            self._why = f"Stopped. {error}"
