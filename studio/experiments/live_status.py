"""What is happening right now and is not worth storing. Written by a run's threads, and read from any."""

from collections.abc import Iterator
from contextlib import contextmanager


class Live:
    def __init__(self) -> None:
        self.activity = "Waiting"
        self._streams: dict[int, list[str]] = {}

    def streams(self) -> dict[int, str]:
        """The reply so far of each call that is under way."""
        return {call: "".join(pieces) for call, pieces in sorted(self._streams.copy().items())}

    @contextmanager
    def streaming(self, call: int) -> Iterator[list[str]]:
        """Yields the list that the reply's pieces go into."""
        self._streams[call] = []
        try:
            yield self._streams[call]
        finally:
            del self._streams[call]
