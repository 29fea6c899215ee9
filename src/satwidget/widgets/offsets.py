"""Python counts an emoji as one character, and the browser as two."""

from collections.abc import Sequence

import numpy as np

Span = tuple[int, int]


class Offsets:
    def __init__(self, text: str) -> None:
        self._wide = np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), np.uint32) > 0xFFFF)

    def for_browser(self, spans: Sequence[Span]) -> list[Span]:
        places = np.array(spans, dtype=np.int64)
        return list(map(tuple, (places + np.searchsorted(self._wide, places)).tolist()))

    def for_python(self, spans: Sequence[Span]) -> list[Span]:
        places = np.array(spans, dtype=np.int64)
        return list(map(tuple, (places - np.searchsorted(self._wide + np.arange(len(self._wide)), places)).tolist()))
