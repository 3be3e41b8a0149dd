"""The library: the user's own bots, those opened recently, the samples and the league."""

import json
import logging
import os
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.design_notes import read_notes
from engine.errors import InputError
from engine.export import write_bot
from engine.robot.files import BLOCK, built_in_folder, built_in_names, league_names, load_bot
from studio.util.formatting import file_stem
from studio.util.home import write_json

log = logging.getLogger(__name__)

Origin = Literal["own", "opened", "sample", "league"]

_MAX_RECENT = 10
_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")


@dataclass(frozen=True)
class Entry:
    """A bot in the library. `reference` is a built-in bot's name or an absolute path."""

    reference: str
    origin: Origin

    @property
    def name(self) -> str:
        return self.reference.rpartition(os.sep)[2].removesuffix(".zip")  # A Path would slow long lists.

    @property
    def is_built_in(self) -> bool:
        """Whether it comes with the studio, and so is never changed in place."""
        return self.origin in ("sample", "league")

    @property
    def path(self) -> Path:
        return built_in_folder(self.reference).resolve() if self.is_built_in else Path(self.reference)

    def load(self) -> Bot:
        return load_bot(self.path)

    def notes(self) -> bytes:
        return read_notes(self.path)

    def files(self) -> list[Path]:
        """The bot's files where they can be saved in place: none if built in, a zip or a folder of folders."""
        return self.named(ROBOT_FILE, CONTROLLER_FILE)

    def named(self, *names: str) -> list[Path]:
        """The files of the bot's own folder with these names, in any letter case."""
        found = [] if self.is_built_in else _names_in(self.reference)
        return [Path(self.reference, name) for name in found if name.lower() in names]


def _names_in(folder: str | Path) -> list[str]:
    """What a folder holds, in alphabetical order. Path.glob takes several times as long."""
    try:
        return sorted(os.listdir(folder), key=str.lower)  # noqa: PTH208
    except OSError:
        return []


def _built_in_entry(name: str) -> Entry:
    return Entry(name, "league" if name in league_names() else "sample")


class Library:
    """Lists, adds and renames bots. An open bot keeps its name if its files are gone: its text is the only copy."""

    def __init__(self, home: Path, is_open: Callable[[Path], bool] = lambda _path: False) -> None:
        self._is_open = is_open
        self.folder, self._recent_file = home / "bots", home / "recent.json"

    def entries(self) -> list[Entry]:
        own = (Entry(f"{self.folder}{os.sep}{name}", "own") for name in _names_in(self.folder))
        opened = [Entry(path, "opened") for path in self._recent() if Path(path).exists()]
        return [*filter(Entry.files, own), *opened, *map(_built_in_entry, built_in_names())]

    def find(self, reference: str) -> Entry:
        """The entry for a BOT reference, or for either of a bot's two files."""
        if reference == BLOCK:
            raise InputError("The block is only an opponent. It has no controller to edit.")
        path = Path(reference).resolve()
        if reference in built_in_names() and not path.exists():
            return _built_in_entry(reference)
        if path.name.lower() in (ROBOT_FILE, CONTROLLER_FILE):
            path = path.parent
        if path == built_in_folder(path.name).resolve():
            return _built_in_entry(path.name)
        return Entry(str(path), "own" if path.parent == self.folder and path.is_dir() else "opened")

    def add(self, bot: Bot, notes: bytes = b"") -> Entry:
        """Writes a new bot of the user's own."""
        entry = self._new_entry(bot.name)
        write_bot(bot, entry.path, notes)
        return entry

    def add_once(self, bot: Bot, notes: bytes) -> Entry:
        """Adds a copy under an unused name, unless an unchanged copy is already there."""
        name = self.unused_name(bot.name)
        for entry in self.entries():
            if entry.origin == "own" and entry.name.startswith(name.rpartition("-")[0] or name):
                with suppress(InputError):  # An unreadable bot is no copy of this one.
                    if entry.load().digest == bot.digest:
                        return entry
        return self.add(replace(bot, name=name), notes)

    def rename(self, entry: Entry, name: str) -> Entry:
        """Renames a bot of the user's own, and returns its new entry."""
        renamed = self._new_entry(name)
        try:
            entry.path.rename(renamed.path)
        except OSError as error:
            raise InputError(f"Cannot rename {entry.path}: {error.strerror}.") from error
        return renamed

    def unused_name(self, wanted: str) -> str:
        stem = file_stem(wanted, "bot")
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if not self._is_taken(name))

    def remember(self, entry: Entry) -> None:
        if entry.origin == "opened" and entry.reference not in (recent := self._recent()):
            self._keep_recent([entry.reference, *recent][:_MAX_RECENT])

    def forget(self, entry: Entry) -> None:
        if entry.reference in (recent := self._recent()):
            self._keep_recent([each for each in recent if each != entry.reference])

    def _new_entry(self, name: str) -> Entry:
        # Combining accents and the vowel signs of Hindi or Thai are no letters to `re`.
        letters = "".join(each for each in name if not unicodedata.category(each).startswith("M"))
        if not _NAME.fullmatch(letters) or name.lower().endswith(".zip"):
            raise InputError("Use up to 60 letters, digits, spaces and hyphens for a bot's name.")
        if self._is_taken(name):
            raise InputError(f"You already have a bot named {name}. Choose another name.")
        return Entry(str(self.folder / name), "own")

    def _is_taken(self, name: str) -> bool:
        """Whether a name is in use. A folder without visible files, as a failed first save leaves, does not count."""
        path = self.folder / name
        return self._is_open(path) or path.is_file() or any(path.glob("[!.]*"))

    def _keep_recent(self, references: list[str]) -> None:
        try:
            write_json(self._recent_file, references)
        except InputError as error:  # No reason to refuse the bot.
            log.warning("%s", error)

    def _recent(self) -> list[str]:
        try:
            return list(json.loads(self._recent_file.read_bytes())) if self._recent_file.exists() else []
        except (OSError, ValueError) as error:
            log.warning("Cannot read the list of recent bots: %s", error)
            return []
