"""Work in threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

#: Each thread holds a batch. Beyond this many, they wait for one another more than they gain.
MOST_THREADS = 32


def cores() -> int:
    """How many this process may use, given its affinity mask and its container's limit."""
    from joblib import cpu_count

    return int(cpu_count())


def limit_pools() -> None:
    """For the kernels of a server of our own. BLAS, OpenMP and Arrow read this, and know of no container's limit."""
    if (usable := cores()) != os.cpu_count():
        os.environ.setdefault("OMP_NUM_THREADS", str(usable))


def on_all_cores(work: Callable[..., Result], items: Iterable[object]) -> Iterator[Result]:
    """Results in order, with only a few items taken ahead. NumPy lets threads run side by side."""
    threads = min(cores(), MOST_THREADS)
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
