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
    """A line of text that goes away at the end. A widget would leave an error in a notebook that is opened again."""
    from tqdm import tqdm

    # None turns it off where the output is piped to a file.
    place = {"file": sys.stdout, "disable": False} if _in_notebook() else {"file": sys.stderr, "disable": None}
    shape = "{l_bar}{bar:30}| {remaining} left"
    with tqdm(desc=title, total=1.0, delay=DELAY_SECONDS, leave=False, bar_format=shape, **place) as bar:
        yield lambda done: bar.update(min(done, 1.0) - bar.n)


def tell(message: object) -> None:
    """A script's standard output is its own, while a notebook shows standard error as a fault."""
    print(message, file=sys.stdout if _in_notebook() else sys.stderr)


def _in_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel")
