import io
import threading
import time

import pytest

from satwidget import _progress
from satwidget._progress import progress, tell


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while text not in self.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    def lines(self):
        """What is on the screen, where a carriage return writes over the line."""
        shown = []
        for line in self.getvalue().split("\n"):
            seen = ""
            for part in line.split("\r"):
                seen = part + seen[len(part) :]
            shown.append(seen.rstrip())
        return shown


@pytest.fixture
def show_on(monkeypatch):
    """pytest puts its own stream back after a fixture has run, so the test sets it."""
    monkeypatch.setattr(_progress, "DELAY_SECONDS", 0.01)
    monkeypatch.setattr(_progress, "_TICK_SECONDS", 0.01)

    def show_on(stream):
        monkeypatch.setattr("sys.stderr", stream)
        return stream

    return show_on


def test_slow_work_shows_on_one_line_which_leaves_no_trace(show_on):
    terminal = show_on(Terminal())
    with progress("Opening"):
        terminal.wait_for("Opening: 00:0")
        with progress("Importing") as advance:
            advance(0.5)
            terminal.wait_for("Importing:  50%")
        tell("3 notes kept")
    assert terminal.lines() == ["3 notes kept", ""]


def test_the_line_stops_when_the_work_fails_even_if_a_step_was_left_open(show_on):
    def pages():
        with progress("Reading"):
            yield

    terminal, left_open = show_on(Terminal()), pages()

    @progress("Opening")
    def fail():
        next(left_open)
        terminal.wait_for("Reading")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    for thread in threading.enumerate():
        if thread.name == "satwidget progress":
            thread.join(30)
            assert not thread.is_alive()
    assert terminal.lines() == [""]


def test_a_log_file_gets_no_progress(show_on):
    log = show_on(io.StringIO())
    with progress("Opening") as advance:
        advance(0.5)
        time.sleep(0.1)
    assert not log.getvalue()
