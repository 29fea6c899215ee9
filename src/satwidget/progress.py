"""Telling the user about slow work, in a notebook or a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: Takes the share of the work that is done.
Advance = Callable[[float], object]

#: Quicker work shows no bar.
DELAY_SECONDS = 0.5


@contextmanager
def progress(title: str) -> Iterator[Advance]:
    """A bar that goes away at the end. Output that is piped to a file gets none."""
    from tqdm.auto import tqdm

    shape = "{l_bar}{bar}| {remaining} left"
    with tqdm(desc=title, total=1.0, delay=DELAY_SECONDS, leave=False, disable=None, bar_format=shape) as bar:
        yield lambda done: bar.update(min(done, 1.0) - bar.n)


def tell(message: object) -> None:
    """A script's standard output is its own, while a notebook shows standard error as a fault."""
    in_notebook = type(sys.stdout).__module__.startswith("ipykernel")
    print(message, file=sys.stdout if in_notebook else sys.stderr)
