"""A workspace's files, kept as a table from names to stored contents.

No name that a model chose is ever opened on this computer, so there is no path or link to escape by and no FIFO to
wait on. Contents are stored under their digests, and nothing changes until `apply`, so a kill leaves no trace.
"""

import hashlib
import posixpath
from collections.abc import Mapping
from copy import copy
from pathlib import Path, PurePosixPath

from engine.errors import ArenaError
from engine.util.atomic import write_files
from harnesses.workspace.caps import Caps

HOME = "/workspace"
FOLDER = ""  # stands in a folder's entry for the digest

Changes = dict[str, str | None]  # None deletes

_MAX_NAME, _MAX_PATH = 255, 1024


class Refused(ArenaError):
    """The model asked for something that cannot be done, and is told why."""


def relative_path(path: str) -> str:
    """Normalises a path and makes it relative to the workspace, which is itself ".". Raises Refused."""
    encoded = path.encode(errors="replace")
    if not path.isprintable() or len(encoded) > _MAX_PATH or max(map(len, encoded.split(b"/"))) > _MAX_NAME:
        raise Refused(f"That is not a usable path. A name has up to {_MAX_NAME} bytes, a path {_MAX_PATH}.")
    whole = PurePosixPath(posixpath.normpath(posixpath.join(HOME, encoded.decode())))
    if not whole.is_relative_to(HOME):
        raise Refused(f"{path} is outside the workspace. Give a path inside it, such as notes.md.")
    return str(whole.relative_to(HOME))


class Files:
    """A workspace's files. The `reference` folders are ours, and appear read-only at its top."""

    def __init__(self, store: Path, caps: Caps, reference: Mapping[str, Path]) -> None:
        store.mkdir(parents=True, exist_ok=True)
        self.store = store.resolve()
        self.caps, self.reference = caps, reference
        self.entries: dict[str, str] = {}
        self._reference_paths = {
            posixpath.normpath(f"{name}/{path.relative_to(folder)}"): path
            for name, folder in reference.items()
            for path in (folder, *folder.rglob("*"))
            if "__pycache__" not in path.parts
        }

    def read(self, path: str) -> bytes:
        source = self._source(relative_path(path))
        if source.is_dir():
            raise Refused(f"{path} is a folder.")
        return source.read_bytes()

    def listing(self, path: str) -> dict[str, int | None]:
        """The size of each file in a folder, and None for each folder in it."""
        folder = relative_path(path)
        if not self._source(folder).is_dir():
            raise Refused(f"{path} is a file, not a folder.")
        everything = (*self.entries, *self._reference_paths)
        names = sorted(name for name in everything if (posixpath.dirname(name) or ".") == folder)
        sources = {posixpath.basename(name): self._source(name) for name in names}
        return {name: None if source.is_dir() else source.stat().st_size for name, source in sources.items()}

    def plan_write(self, contents: Mapping[str, bytes]) -> Changes:
        """Returns the changes that would write these files, without applying them."""
        written = {relative_path(path): data for path, data in contents.items()}
        folders = {str(parent): FOLDER for path in written for parent in PurePosixPath(path).parents[:-1]}
        for path in written:
            if path.partition("/")[0] in self.reference:
                raise Refused(f"{path} is read-only.")
            if path == "." or self.entries.get(path) == FOLDER:
                raise Refused(f"{path} is a folder.")
        if file := next((folder for folder in folders if self.entries.get(folder)), None):
            raise Refused(f"{file} is a file, not a folder.")
        if len({*self.entries, *folders, *written}) > self.caps.files:
            raise Refused(self.caps.explain("files"))
        others = (self.store / digest for path, digest in self.entries.items() if digest and path not in written)
        if sum(file.stat().st_size for file in others) + sum(map(len, written.values())) > self.caps.disk_bytes:
            raise Refused(self.caps.explain("disk"))
        return {**folders, **{path: self.put(data) for path, data in written.items()}}

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not (self.store / digest).exists():
            write_files({self.store / digest: data})
        return digest

    def apply(self, changes: Changes) -> None:
        self.entries = {path: digest for path, digest in (self.entries | changes).items() if digest is not None}

    def with_changes(self, changes: Changes) -> "Files":
        """Returns a copy with the changes applied."""
        changed = copy(self)
        changed.apply(changes)
        return changed

    def prune(self) -> None:
        """Deletes contents that no file has any more."""
        needed = set(self.entries.values())
        for stored in self.store.iterdir():
            if stored.name not in needed:
                stored.unlink()

    def _source(self, path: str) -> Path:
        if path in self._reference_paths:
            return self._reference_paths[path]
        if path != "." and path not in self.entries:
            raise Refused(f"There is no {path} in the workspace.")
        return self.store / self.entries.get(path, FOLDER)
