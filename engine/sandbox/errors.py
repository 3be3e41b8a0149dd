"""Whose fault it was."""

from engine.errors import ArenaError


class ControllerError(ArenaError):
    """The sandboxed program's fault. `line` is in the user's file; `limit` names a field of Limits."""

    def __init__(
        self, kind: str, message: str, line: int | None = None, traceback: str = "", limit: str | None = None
    ) -> None:
        super().__init__(kind, message, line, traceback, limit)
        self.kind = kind
        self.message = message
        self.line = line
        self.traceback = traceback
        self.limit = limit

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


class SandboxFailure(ArenaError):
    """Our own fault or the machine's, so never a bot's loss."""


def malformed(what: str, noun: str = "controller") -> ControllerError:
    return ControllerError("BadMessage", f"The {noun}'s process sent {what}")


def past_limit(limit: str, value: float, noun: str) -> ControllerError:
    kind, message = {
        "call_cpu_seconds": ("TimeLimit", f"One call ran past the limit of {value:g} CPU-seconds"),
        "game_cpu_seconds": ("TimeLimit", f"The calls ran past the limit of {value:g} CPU-seconds a game"),
        "blocked_seconds": ("Blocked", f"One call was blocked, using no CPU, past the limit of {value:g} seconds"),
        "memory_bytes": ("MemoryError", f"The {noun} asked for more than its limit of {value / 2**20:g} MiB"),
    }[limit]
    return ControllerError(kind, message, limit=limit)
