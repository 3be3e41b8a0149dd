"""Players that run no code."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from engine.findings import Finding
from engine.sandbox.errors import ControllerError


class Script:
    """A player that gives recorded commands, one row each step."""

    def __init__(self, commands: Iterable[ArrayLike]) -> None:
        self._commands = iter(commands)

    def send(self, frame: bytes) -> None:
        pass

    def receive(self) -> bytes:
        return np.asarray(next(self._commands), np.float64).tobytes()


class Rejected:
    """A player that forfeits at once, in place of a controller that the static rules refuse to load."""

    def __init__(self, finding: Finding) -> None:
        self._finding = finding

    def send(self, frame: bytes) -> None:
        pass

    def receive(self) -> bytes:
        raise ControllerError(f"Rejected ({self._finding.rule})", self._finding.message, self._finding.line)
