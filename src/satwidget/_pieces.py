"""Taking a long sequence a piece at a time."""

from collections.abc import Iterator
from typing import Protocol, Self, TypeVar


class _Sliceable(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Self: ...


Whole = TypeVar("Whole", bound=_Sliceable)


def pieces_of(whole: Whole, size: int) -> Iterator[Whole]:
    """Slices of a list, a text, an array or a frame. All but the last have this size."""
    return (whole[start : start + size] for start in range(0, len(whole), size))
