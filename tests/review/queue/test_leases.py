from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.samples import ranked_notes


@pytest.fixture
def clocks(monkeypatch):
    """The time of day, which can be set, and the machine's uptime, which cannot."""
    now = SimpleNamespace(time=datetime(2020, 1, 1, 12), uptime=1000.0)
    monkeypatch.setattr("satwidget.store.file.datetime", SimpleNamespace(now=lambda zone: now.time))
    monkeypatch.setattr("satwidget.review.queue.leases.time", SimpleNamespace(monotonic=lambda: now.uptime))
    return now


@pytest.fixture
def colleague(clocks, open_review):
    """Of two reviewers, the one who waits for the only note."""
    open_review(ranked_notes(1), reviewer="A").next()
    return open_review(reviewer="B")


@pytest.mark.parametrize("set_back", [10, 60, 24 * 60])
@pytest.mark.parametrize("later", [16, 65])
def test_a_clock_that_is_set_back_does_not_stretch_a_lease(clocks, colleague, set_back, later):
    clocks.time += timedelta(minutes=later - set_back)
    clocks.uptime += 60 * later
    assert colleague.next().rank == 1


def test_a_small_correction_of_the_clock_takes_nobodys_note(clocks, colleague):
    clocks.time -= timedelta(minutes=1)
    assert colleague.next() is None


def test_a_lease_from_another_machine_that_lies_far_ahead_has_lapsed(clocks, colleague, monkeypatch):
    monkeypatch.setattr("satwidget.review.queue.leases.this_machine", lambda: "elsewhere")
    clocks.time -= timedelta(minutes=44)
    assert colleague.next().rank == 1
