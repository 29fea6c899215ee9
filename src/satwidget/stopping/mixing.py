"""The audit's setting over time and, where that is a share, which turns are draws."""

from dataclasses import dataclass
from hashlib import sha256

from satwidget.stopping.design import AuditMode


@dataclass(frozen=True)
class Mixing:
    seed: str = ""
    #: Each setting, after the turn from which it holds.
    modes: tuple[tuple[int, AuditMode], ...] = ()

    @property
    def mode(self) -> AuditMode:
        return self.modes[-1][1] if self.modes else "auto"

    def draws(self, turn: int) -> bool:
        """Whether a share makes this turn a draw."""
        mode = next((mode for start, mode in reversed(self.modes) if start <= turn), "auto")
        return not isinstance(mode, str) and is_drawn(self.seed, turn, mode)


def is_drawn(seed: str, turn: int, share: float) -> bool:
    """Whether a turn, or any other numbered thing, is among a random `share`."""
    return share > 0 and hashed(seed, turn, 0) < share * 2**64


def hashed(seed: str, turn: int, attempt: int) -> int:
    """A number below 2 ** 64. It is a hash, so that any program can work it out from the log."""
    return int.from_bytes(sha256(f"{seed}:{turn}:{attempt}".encode()).digest()[:8], "big")
