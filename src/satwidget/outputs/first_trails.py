"""Trails of format 1, checked as what they were.

Their stops may rest on the ranking's bets, which no review confirms by today. Such a trail names its proof, and the
bound of that proof is worked out again here.
"""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from satwidget.review.log.settings import Settings
from satwidget.review.log.snapshot import Snapshot
from satwidget.review.log.state import State
from satwidget.stopping.bound import Bound
from satwidget.stopping.known import KnownCases, known_to_find
from satwidget.stopping.mixing import hashed
from satwidget.stopping.proof import recall_of
from satwidget.stopping.reading import Mark

#: What each proof assumed, if anything.
ASSUMPTIONS = {
    "ranking": "each record offered was at least as likely to be positive as a random unread one",
    "known cases": "the known cases are a random sample of all positives",
}


def next_turn(state: State, settings: Settings) -> tuple[int, bool]:
    """The record that a fixed order gave out next, and whether that was a draw."""
    ranked, turn = _ranked(settings), state.turns.count
    if state.first_in_queue >= ranked or not state.mixing.draws(turn):
        return state.first_in_queue, False
    records = (hashed(state.mixing.seed, turn, attempt) % ranked for attempt in count(1))
    return next(record for record in records if record not in state), True


def recall_by(proof: str, snapshot: Snapshot) -> float:
    """Labels placed their bets in the order of their turns, up to the first turn that was still open."""
    settings, reading, known = snapshot.settings, snapshot.reading, snapshot.design.known
    entered = np.array([snapshot.verdicts[record].entered for record in reading.records.tolist()], dtype=np.int64)
    first_open = min((turn.number for turn in snapshot.open.values()), default=np.inf)
    bets = reading.has(Mark.RANKED | Mark.DRAWN) & (entered > snapshot.grown_at) & (entered < first_open)
    suspect, ranked, found = reading.has(Mark.SUSPECT), _ranked(settings), len(reading.positives)
    in_order = np.argsort(entered)
    covered = in_order[reading.places[in_order] < ranked]
    unranked = settings.total - ranked - np.count_nonzero(~suspect & (reading.places >= ranked))

    def by_bets(placed: NDArray[np.bool_]) -> float:
        bound = Bound(ranked, snapshot.design.risk).update(suspect[covered], placed[covered])
        return recall_of(found, bound.wealth.ceiling + int(unranked))

    share_found, ceiling = _tally(known, snapshot) if known else (1.0, None)
    match proof:
        case "count":
            return recall_of(found, found + int(reading.undecided(settings.total)))
        case "ranking":
            return min(by_bets(bets), share_found)
        case "audit":
            return min(by_bets(bets), by_bets(bets & reading.has(Mark.DRAWN)))
        case "known cases" if ceiling is not None:
            return recall_of(found, max(ceiling, int(suspect.sum())))
    raise ValueError


def _ranked(settings: Settings) -> int:
    """Records without a score placed no bet."""
    return settings.scored if settings.scored and not settings.learn else settings.total


def _tally(known: KnownCases, snapshot: Snapshot) -> tuple[float, int | None]:
    """The share of the cases that was found, and the most positives that they allowed."""
    reading = snapshot.reading
    places = np.sort(reading.ranks.places_of(known.records))
    marks, passed = reading.marks_at(places), places < reading.head
    dropped = passed & (marks & int(Mark.NEGATIVE) != 0)
    if snapshot.settings.learn:
        dropped |= ~passed & (marks != 0) & (marks & int(Mark.RANKED) == 0)
    cases, found = int(np.count_nonzero(~dropped)), places[passed & (marks & int(Mark.POSITIVE) != 0)]
    to_find, ceiling = known_to_find(cases, known.target, known.confidence), None
    if to_find is not None and to_find <= len(found):
        above = np.count_nonzero(reading.places[reading.has(Mark.SUSPECT)] <= found[to_find - 1])
        ceiling = int(above / known.target + 1e-9)
    return recall_of(len(found), cases), ceiling
