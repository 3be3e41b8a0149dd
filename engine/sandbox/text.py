"""Text that comes back from a guest, made bounded and safe to show."""

from collections.abc import Callable

from engine.errors import ArenaError
from engine.sandbox.errors import ControllerError, malformed
from engine.util.text import UNSAFE

_KIND_BYTES, _MESSAGE_BYTES, _TRACEBACK_BYTES, _LINE_DIGITS = 100, 2000, 20_000, 9


def clean(data: bytes) -> str:
    """Tabs and line feeds are the only control characters left."""
    return UNSAFE.sub("", data.decode(errors="ignore"))


def read_fault(report: bytes, cause_of: Callable[[ControllerError], ArenaError], noun: str) -> ArenaError:
    """`cause_of` may overrule what the guest says went wrong. Where it went wrong is kept."""
    fields = report.split(b"\0", 4)
    if len(fields) != 4:
        return cause_of(malformed("an error report that cannot be read", noun))
    kind, message, line, frames = fields
    shown = clean(message[:_MESSAGE_BYTES]) + ("…" if len(message) > _MESSAGE_BYTES else "")
    cause = cause_of(ControllerError(" ".join(clean(kind[:_KIND_BYTES]).split()), shown))
    if not (isinstance(cause, ControllerError) and line.isdigit() and len(line) <= _LINE_DIGITS):
        return cause
    traceback = f"Traceback (most recent call last):\n{clean(frames[-_TRACEBACK_BYTES:])}{cause}\n"
    return ControllerError(cause.kind, cause.message, int(line), traceback, cause.limit)


class Printout:
    """`entries` holds (index of the call, text), one for each call that printed."""

    def __init__(self, limit_bytes: int) -> None:
        self.entries: list[tuple[int, str]] = []
        self._limit = self._room = limit_bytes
        self._pending = bytearray()

    def add(self, data: bytes) -> None:
        if self._room >= 0:
            self._pending += data[: self._room]
            self._room -= len(data)
            if self._room < 0:
                self._pending += f"\n[Output past the limit of {self._limit:,} bytes is not kept.]\n".encode()

    def end_call(self, call: int) -> None:
        if text := clean(bytes(self._pending)):
            self.entries.append((call, text))
        self._pending.clear()
