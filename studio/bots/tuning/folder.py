"""A tuning's folder: a journal from which it resumes, and at the end the bot to keep and the report."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from engine.errors import InputError, with_advice
from engine.util.atomic import replacing

JOURNAL_FILE = "tuning.journal"
_LOCK_FILE = ".tuning.lock"
_FORMAT = 1


class Journal:
    """A file of JSON lines: a header, and then a key and a value on each.

    A line that is damaged, or that a crash cut short, is dropped, and its work is done again.
    """

    def __init__(self, path: Path, key: str) -> None:
        self._path, self._entries = path, dict[str, Any]()
        header = {"format": _FORMAT, "tuning": key}
        contents = path.read_bytes() if path.exists() else b""
        lines = contents.split(b"\n")
        if len(lines) == 1:
            path.write_text(json.dumps(header) + "\n")
            return
        if lines[0].strip() != json.dumps(header).encode():
            raise InputError(
                f"{path.parent} holds a tuning with another bot, other opponents or other settings, or a damaged one. "
                "Choose another folder, or delete that one."
            )
        os.truncate(path, len(contents) - len(lines[-1]))
        for line in lines[1:-1]:
            try:
                name, value = json.loads(line)
                self._entries[name] = value
            except (ValueError, TypeError, RecursionError):
                continue

    def get(self, key: str, is_sound: Callable[[Any], object] = bool) -> Any:
        """The value that was added, or None if there is none or `is_sound` refuses it."""
        value = self._entries.get(key)
        return value if is_sound(value) else None

    def add(self, key: str, value: object) -> None:
        self._entries[key] = value
        try:
            with self._path.open("a") as file:
                file.write(json.dumps([key, value]) + "\n")
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {with_advice(error)}") from error


class Folder:
    """A tuning's open folder. It replaces only files that it wrote itself, and that nobody has changed since."""

    def __init__(self, path: Path, key: str) -> None:
        self.path, self.journal = path, Journal(path / JOURNAL_FILE, key)

    def require_unedited(self, *names: str) -> None:
        for name in names:
            path = self.path / name
            if path.exists() and not self.journal.get(_written_key(name, path.read_bytes())):
                raise InputError(f"{path} has been edited, and tuning would replace it. Choose another folder.")

    def write(self, files: Mapping[str, bytes | None]) -> None:
        """Writes files by name, and removes those given as None.

        A kill never leaves old files beside new ones, and the last one named is there only if all the others are.
        """
        self.require_unedited(*files)
        contents = {name: data for name, data in files.items() if data is not None}
        for name, data in contents.items():
            self.journal.add(_written_key(name, data), True)
        with replacing(*(self.path / name for name in contents)) as drafts:
            for draft, data in zip(drafts, contents.values(), strict=True):
                draft.write_bytes(data)
            for name in reversed(list(files)):
                (self.path / name).unlink(missing_ok=True)


@contextmanager
def open_folder(path: Path, key: str) -> Iterator[Folder]:
    """Opens a folder that is new, empty or this same tuning's, and keeps other processes out of it."""
    lock = FileLock(path / _LOCK_FILE, blocking=False)
    try:
        try:
            if path.exists() and not (path / JOURNAL_FILE).is_file() and not _is_empty(path):
                raise InputError(f"{path} is already there, and is no tuning to resume. Choose a new folder.")
            path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
            folder = Folder(path, key)
        except Timeout:
            raise InputError(f"Another tuning is running in {path}.") from None
        except OSError as error:
            raise InputError(f"Cannot use {path}: {with_advice(error)}") from error
        yield folder
    finally:
        lock.release()


def _is_empty(path: Path) -> bool:
    return path.is_dir() and all(file.name in (_LOCK_FILE, ".DS_Store") for file in path.iterdir())


def _written_key(name: str, data: bytes) -> str:
    return f"wrote {name} {hashlib.sha256(data).hexdigest()}"
