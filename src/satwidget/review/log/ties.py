"""Finding the long runs of equal scores in a ranking, from a few hundred of its records."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from satwidget.stopping.curves import Ranking

#: A shorter run says too little about the yield within it.
SHORTEST_TIE = 10


def ties_among(scored: int, score_of: Callable[[int], float | None]) -> tuple[tuple[int, int], ...]:
    """The runs that fill a band of the ranking, or more. `score_of` takes a record, and falls with its number."""

    @cache
    def rising(record: int) -> float:
        return -(score_of(record) or 0.0)

    bands = pairwise(Ranking(scored).edges.tolist())
    probes = ((start, min(max(end, start + SHORTEST_TIE), scored) - 1) for start, end in bands)
    tied = {
        rising(first) for first, last in probes if last - first >= SHORTEST_TIE - 1 and rising(first) == rising(last)
    }
    records = range(scored)
    return tuple((bisect_left(records, at, key=rising), bisect_right(records, at, key=rising)) for at in sorted(tied))
