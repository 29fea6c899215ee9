"""Work in threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

#: Each thread holds a batch. Beyond this many, they wait for one another more than they gain.
MOST_THREADS = 32


def on_all_cores(work: Callable[..., Result], items: Iterable[object]) -> Iterator[Result]:
    """Results in order, with only a few items taken ahead. NumPy lets threads run side by side."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
