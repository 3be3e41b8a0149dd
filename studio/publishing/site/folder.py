"""The folder that a site is written to, and the list in it of the files that are the site's own."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError, with_advice
from engine.util.atomic import delete_abandoned_drafts, write_files
from studio.publishing.figures.folder_export import require_folder
from studio.util.formatting import listed

MANIFEST, FRONT_PAGE = "site-files.txt", "index.html"

_HEADING = (
    "# The files that Arena Studio wrote here, each with the hash of its contents and of what it was made from.\n"
)
_LINE = re.compile(r"^([0-9a-f]+) ([0-9a-f]+|-) ((?:[\w-]+/)*[\w-]+\.\w+)$", re.MULTILINE)
_NO_SOURCE = "-"
_UNFINISHED = (
    b'<!DOCTYPE html>\n<html lang="en">\n<title>Being published</title>\n'
    b"<p>Publishing this site has not finished. If it was stopped, publish it again.</p>\n"
)


class SiteFolder:
    """Writes a site's files. A file is ours while the manifest lists its contents, and no other is touched.

    A file is added to the manifest before it is written, so a publication that was stopped can be made again.
    From the first change until `finish`, the front page says only that the site is not finished.
    """

    def __init__(self, path: Path) -> None:
        require_folder(path)
        self.path = path
        self.files: dict[str, tuple[str, str]] = {}  # of the new site so far: by name, its hash and its source
        self.written = 0
        self._listed: dict[str, set[str]] = defaultdict(set)  # by name, the hashes that we have given it
        self._made_from: dict[str, dict[str, str]] = defaultdict(dict)  # by source, its files' hashes by name
        self._found: dict[str, str | None] = {}
        self._front_page, self._is_marked_unfinished = b"", False
        for digest, source, name in _LINE.findall(self._read_manifest()):
            self._listed[name].add(digest)
            self._made_from[source][name] = digest

    def has_written(self, name: str) -> bool:
        """Whether an earlier publication wrote this file, even if it has gone since."""
        return name in self._listed

    def require_room(self, names: Iterable[str]) -> None:
        """Refuses if a file that is not ours has one of these names, or is where one of their folders goes."""
        names = list(names)
        folders = {name.rpartition("/")[0] for name in names} - {""}
        taken = [name for name in folders if (self.path / name).is_symlink() or (self.path / name).is_file()]
        if taken := sorted(taken + [name for name in names if self._is_foreign(name)]):
            raise self._in_the_way(taken)

    def keep(self, source: str) -> bool:
        """Keeps the files that were made from this source, if there are some and all are as they were written."""
        files = self._made_from.get(source, {})
        if not files or any(self._hash_on_disk(name) != digest for name, digest in files.items()):
            return False
        self.files |= {name: (digest, source) for name, digest in files.items()}
        return True

    def write(self, contents: Mapping[str, bytes], source: str = _NO_SOURCE) -> None:
        """Adds files to the site, and writes those that differ from what is there."""
        entries = {name: (_hash(data), source) for name, data in contents.items()}
        self.files |= entries
        changed = [name for name, (digest, _) in entries.items() if self._hash_on_disk(name) != digest]
        self._front_page = contents.get(FRONT_PAGE, self._front_page)
        if changed:
            self._mark_unfinished()
            self._add_to_manifest(entries)
            write_files({self.path / name: contents[name] for name in changed if name != FRONT_PAGE})
            self.written += len(changed)

    def finish(self) -> tuple[int, list[str]]:
        """Removes what the site no longer includes. Returns how many files went, and those left as they were edited."""
        outdated = [name for name in self._listed if name not in self.files and self._hash_on_disk(name) is not None]
        edited = [name for name in outdated if self._is_foreign(name)]
        for name in set(outdated) - set(edited):
            self._mark_unfinished()
            try:
                (self.path / name).unlink()
            except OSError as error:
                raise InputError(f"Cannot remove the earlier {self.path / name}: {with_advice(error)}") from error
        for folder in {(self.path / name).parent for name in self._listed}:
            delete_abandoned_drafts(folder)  # One may hold what is now private.
            if folder != self.path:
                with suppress(OSError):  # It is not empty.
                    folder.rmdir()
        if self._is_marked_unfinished:
            write_files({self.path / FRONT_PAGE: self._front_page})
        manifest = _HEADING + _lines(self.files)
        if manifest != self._read_manifest():
            write_files({self.path / MANIFEST: manifest.encode()})
        return len(outdated) - len(edited), sorted(edited)

    def _mark_unfinished(self) -> None:
        if not self._is_marked_unfinished:
            self._add_to_manifest({FRONT_PAGE: (_hash(_UNFINISHED), _NO_SOURCE)})
            write_files({self.path / FRONT_PAGE: _UNFINISHED})
            self._is_marked_unfinished = True

    def _is_foreign(self, name: str) -> bool:
        found = self._hash_on_disk(name)
        return found is not None and found not in self._listed.get(name, ())

    def _hash_on_disk(self, name: str) -> str | None:
        """The hash that a file had before this publication, or None if there was none. A link or folder has none."""
        if name not in self._found:
            path = self.path / name
            links = (self.path / each for each in (Path(name), *Path(name).parents[:-1]))
            if any(each.is_symlink() for each in links) or path.is_dir():
                self._found[name] = ""
            else:
                self._found[name] = _hash(self._read(path)) if path.exists() else None
        return self._found[name]

    def _read_manifest(self) -> str:
        path = self.path / MANIFEST
        text = self._read(path).decode(errors="replace").replace("\r\n", "\n") if path.exists() else ""
        if path.is_symlink() or (text and not text.startswith(_HEADING)):
            raise self._in_the_way([MANIFEST])
        return text

    def _add_to_manifest(self, entries: Mapping[str, tuple[str, str]]) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with (self.path / MANIFEST).open("a", encoding="utf-8", newline="") as manifest:
                manifest.write(("" if manifest.tell() else _HEADING) + _lines(entries))
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {with_advice(error)}") from error

    def _read(self, path: Path) -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {with_advice(error)}") from error

    def _in_the_way(self, names: list[str]) -> InputError:
        return InputError(
            f"Nothing was published. These files in {self.path} are not the site's, or were edited since: "
            f"{listed(names)}. Move them away, or choose another folder."
        )


def _lines(entries: Mapping[str, tuple[str, str]]) -> str:
    return "".join(f"{digest} {source} {name}\n" for name, (digest, source) in sorted(entries.items()))


def _hash(contents: bytes) -> str:
    # Git changes line endings on Windows, and a site is often kept in it.
    return hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()[:20]
