"""What publishing tells its user, before and after. This module is quick to import."""

from pathlib import Path
from typing import Any, NamedTuple

from studio.util.formatting import counted, megabytes

LARGE_BYTES = 100 * 10**6  # A larger site is written only once its user has agreed.


class SiteSize(NamedTuple):
    """An estimate of a site, made before any of it is written."""

    bytes: int
    replays: int
    games: int  # that it lists
    unrecorded: int  # the games that would have a replay if they had a recording

    def __str__(self) -> str:
        replays = f", with replays of {self.replays:,} of its {counted(self.games, 'game')}" if self.games else ""
        unrecorded = f" Games that have no recording: {self.unrecorded:,}." if self.unrecorded else ""
        return f"The site will take about {megabytes(self.bytes)}{replays}.{unrecorded}"


class Published(NamedTuple):
    """A site that has been written. `page` is its first, and `written` counts the files that were new or changed."""

    page: Path
    files: int
    written: int
    removed: int
    bytes: int
    replays: int
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"page": str(self.page)}

    def __str__(self) -> str:
        replays = f", with {counted(self.replays, 'replay')}" if self.replays else ""
        changes = f"Wrote {self.written:,} of its {counted(self.files, 'file')} and removed {self.removed:,}."
        return "\n".join([f"Published {self.page}: {megabytes(self.bytes)}{replays}. {changes}", *self.notes])
