"""The limits on a sandboxed program's CPU time, memory and output."""

from dataclasses import asdict, dataclass

from engine.errors import InputError


@dataclass(frozen=True)
class Limits:
    """A guest's limits. `blocked_seconds` is how long a call may sleep, using no CPU, while the host waits for it."""

    call_cpu_seconds: float = 10.0
    game_cpu_seconds: float = 1200.0
    memory_bytes: int = 1 << 30
    output_bytes: int = 1_000_000
    blocked_seconds: float = 10.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not (value > 0 or (value == 0 and name == "output_bytes")):
                raise InputError(f"The controller limit {name} must be above zero, not {value}.")
