"""Text that comes back from a guest, made bounded and safe to show."""

from collections.abc import Callable

from engine.errors import ArenaError
from engine.sandbox.errors import ControllerError, malformed
from engine.util.text import UNSAFE

_MAX_KIND_BYTES, _MAX_MESSAGE_BYTES, _MAX_TRACEBACK_BYTES, _MAX_LINE_DIGITS = 100, 2000, 20_000, 9


def clean(data: bytes) -> str:
    """Decode a guest's text, and remove every control character but tabs and line feeds."""
    return UNSAFE.sub("", data.decode(errors="ignore"))


def read_fault(report: bytes, cause_of: Callable[[ControllerError], ArenaError], noun: str) -> ArenaError:
    """Parse a guest's fault report. `cause_of` may overrule what went wrong, but the place is kept."""
    fields = report.split(b"\0", 4)
    if len(fields) != 4:
        return cause_of(malformed("an error report that cannot be read", noun))
    kind, message, line, frames = fields
    shown = clean(message[:_MAX_MESSAGE_BYTES]) + ("…" if len(message) > _MAX_MESSAGE_BYTES else "")
    cause = cause_of(ControllerError(" ".join(clean(kind[:_MAX_KIND_BYTES]).split()), shown))
    if not (isinstance(cause, ControllerError) and line.isdigit() and len(line) <= _MAX_LINE_DIGITS):
        return cause
    traceback = f"Traceback (most recent call last):\n{clean(frames[-_MAX_TRACEBACK_BYTES:])}{cause}\n"
    return ControllerError(cause.kind, cause.message, int(line), traceback, cause.limit)


class Printout:
    """What a guest has printed, up to a limit. `entries` has (index of the call, text) for each call that printed."""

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
