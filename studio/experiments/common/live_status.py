"""What a run is doing right now, which is not stored. Its own threads write it, and any thread may read it."""

from collections.abc import Iterator
from contextlib import contextmanager


class LiveStatus:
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
