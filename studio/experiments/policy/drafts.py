"""The policy that a person is writing for each task, and every text that one has replaced."""

import json
import time
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.robot.containers import read_file
from engine.util.atomic import write_files
from engine.util.encoding import declare_utf8, decode
from studio.util.home import write_json

_CURRENT = "current.json"


class EarlierDraft(NamedTuple):
    """A text that was set aside when another replaced it."""

    replaced: float  # seconds since the epoch
    path: Path

    def read(self) -> tuple[str, bool]:
        """Reads its text, and whether that was trusted."""
        return _parse(self.path)


class Draft:
    """A policy as it is being written. It is `trusted` to run unconfined if it is the user's own, or they agree."""

    def __init__(self, home: Path, task: str, starter: str) -> None:
        self._path = home / "policy-drafts" / task / _CURRENT
        self.text, self.trusted = starter, True
        self._on_disk: bytes | None = None
        if self._path.exists():
            try:
                self.text, self.trusted = _parse(self._path)
                self._on_disk = read_file(self._path)
            except InputError:
                self._on_disk = None  # So `keep` sets the file aside instead of writing over it.
        self._kept, self._given = (self.text, self.trusted), starter

    def keep(self) -> None:
        """Writes the draft to disk. What another window has written meanwhile is set aside first."""
        if (self.text, self.trusted) != self._kept:
            if self._path.exists() and (found := read_file(self._path)) != self._on_disk:
                write_files({self._unused_path(): found})
            write_json(self._path, [self.text, self.trusted])
            self._kept, self._on_disk = (self.text, self.trusted), read_file(self._path)

    def replace(self, text: str, *, trusted: bool) -> None:
        """Sets the text aside for another. Lost trust stays lost, since Undo can bring a stranger's text back."""
        if text != self.text:
            if self.text.strip() and self.text != self._given:
                write_json(self._unused_path(), [self.text, self.trusted])
            self.text = self._given = text
            self.trusted &= trusted
            self.keep()

    def earlier(self) -> list[EarlierDraft]:
        """The texts that were set aside, newest first."""
        paths = (path for path in self._path.parent.glob("*.json") if path.stem.isdecimal())
        return sorted((EarlierDraft(int(path.stem) / 1e9, path) for path in paths), reverse=True)

    def _unused_path(self) -> Path:
        return self._path.with_stem(str(time.time_ns()))


def read_policy(path: Path) -> str:
    try:
        return decode(read_file(path))
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{path} cannot be read as text. Save it as UTF-8.") from error


def write_policy(path: Path, text: str) -> None:
    write_files({path: declare_utf8(text).encode(errors="replace")})


def _parse(path: Path) -> tuple[str, bool]:
    try:
        text, trusted = json.loads(read_file(path))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged.") from error
    return str(text), trusted is True
