"""Who holds a record, and when their hold has lapsed."""

import os
import time
from datetime import datetime, timedelta
from numbers import Real

from satwidget._processes import has_ended, this_machine
from satwidget.errors import SatwidgetError
from satwidget.review.log.events import Lease
from satwidget.review.log.state import Leased

LEASE_MINUTES = 15


def check_lease(minutes: object) -> timedelta:
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 <= float(minutes) <= 10**6:
        raise SatwidgetError("lease_minutes must be a number of minutes, 0 or more.")
    return timedelta(minutes=float(minutes))


def new_lease() -> Lease:
    return Lease(this_machine(), os.getpid(), time.monotonic())


def is_held(leased: Leased, now: datetime, term: timedelta) -> bool:
    """Whether the lease is younger than `term`. A kernel that has ended on this machine is not waited for."""
    assert leased.lease is not None
    machine, process, uptime = leased.lease
    # The time of day may be set back, and the monotonic clock stops while a laptop sleeps. So the older age counts.
    seconds = time_between(leased.time, now).total_seconds()
    if machine == this_machine() and uptime is not None:
        seconds = max(seconds, time.monotonic() - uptime)
    return seconds < term.total_seconds() and not has_ended(machine, process)


def time_between(then: datetime, now: datetime) -> timedelta:
    """If the clock was set back, `then` may lie ahead. That must not make anybody wait for it."""
    return abs(now - then)
