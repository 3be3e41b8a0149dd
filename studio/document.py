"""An open bot: its two texts as typed, and as they were last on disk."""

from pathlib import Path

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.errors import InputError
from engine.robot.export import write_bot
from studio.events import Event
from studio.library import Entry

FILES = (ROBOT_FILE, CONTROLLER_FILE)
Texts = dict[str, str]


def texts_of(bot: Bot) -> Texts:
    return {ROBOT_FILE: bot.xml, CONTROLLER_FILE: bot.controller or ""}


class Document:
    """`conflicts` holds the disk's version of each file that was changed both here and there."""

    def __init__(self, entry: Entry, saved: Texts) -> None:
        self.entry, self.saved, self.texts = entry, saved, dict(saved)
        self.conflicts: Texts = {}
        self.edited: Event[str] = Event()  # with the file's name
        self.state_changed: Event[[]] = Event()
        self._stamp: list[tuple[int, ...]] | None = None

    @property
    def bot(self) -> Bot:
        return Bot(self.entry.name, self.texts[ROBOT_FILE], self.texts[CONTROLLER_FILE])

    @property
    def modified(self) -> bool:
        return self.texts != self.saved

    @property
    def saves_in_place(self) -> bool:
        return self.entry.shelf == "own" or bool(self.entry.files())

    def edit(self, file: str, text: str) -> None:
        if text != self.texts[file]:
            was_saved = self.texts[file] == self.saved[file]
            self.texts[file] = text
            self.edited.emit(file)
            if was_saved or text == self.saved[file]:
                self.state_changed.emit()

    def require_text(self) -> None:
        """A bot saved with an empty file could not be opened again."""
        for file, text in self.texts.items():
            if not text.strip():
                raise InputError(f"{file} of {self.entry.name} is empty. Write something in it before saving.")

    def save(self) -> None:
        self.require_text()
        if self.conflicts:
            raise InputError(f"Another program changed {self.entry.name}. Choose which version to keep, then save.")
        write_bot(self.bot, Path(self.entry.reference))
        self.mark_saved(self.entry)

    def mark_saved(self, entry: Entry) -> None:
        """The texts have just been written to `entry`."""
        self.entry, self.saved = entry, texts_of(entry.load())
        self.revert()

    def revert(self) -> None:
        for file, text in self.saved.items():
            self.edit(file, text)
        self.state_changed.emit()

    def sync(self) -> None:
        """Take in what other programs wrote. Raises InputError if that cannot be read."""
        try:
            stamp = [(stat.st_mtime_ns, stat.st_size, stat.st_ino) for stat in map(Path.stat, self.entry.files())]
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
        if stamp == self._stamp or not stamp:
            return
        disk = texts_of(self.entry.load())
        self._stamp = list(stamp)
        changed = {file: text for file, text in disk.items() if text != self.saved[file]}
        self.conflicts = {
            file: text for file, text in changed.items() if self.texts[file] not in (self.saved[file], text)
        }
        for file in changed.keys() - self.conflicts.keys():
            self.saved[file] = disk[file]
            self.edit(file, disk[file])
        self.state_changed.emit()

    def resolve(self, *, keep_mine: bool) -> None:
        conflicts, self.conflicts = self.conflicts, {}
        self.saved |= conflicts
        if not keep_mine:
            for file, text in conflicts.items():
                self.edit(file, text)
        self.state_changed.emit()
