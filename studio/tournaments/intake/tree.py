"""A download as a tree of folders, with its archives opened and only the files that matter kept."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from engine.errors import InputError
from engine.robot.files import source_text
from engine.rules import BUILD
from studio.tournaments.intake import archives, file_kinds
from studio.tournaments.intake.archives import DAMAGE, Budget, Member, OverBudget
from studio.tournaments.intake.file_kinds import Kind
from studio.tournaments.intake.learning_platforms import platform_label

MAX_FOLDER_DEPTH = 30

# Besides tools' folders, the competition's second listing of its released bots, and a run's drafts.
_IGNORED = re.compile(r"\..*|__MACOSX|__pycache__|node_modules|site-packages|venv|by-model|Thumbs\.db|desktop\.ini")
_DRAFT = re.compile(r"commit_\d+")


class File(NamedTuple):
    """A file in a download. Only a robot, a controller or notes keep their `text`."""

    name: str
    kind: Kind = "other"
    text: str = ""
    only_by_name: bool = False  # It is called robot.xml or controller.py, but does not look like one.
    fault: str = ""  # why it cannot be read, to follow its name in a sentence


@dataclass(eq=False)
class Folder:
    """A folder or an archive. Its cached properties are for use once the tree is complete."""

    name: str
    files: list[File] = field(default_factory=list)
    folders: list["Folder"] = field(default_factory=list)
    is_archive: bool = False
    is_repository: bool = False
    fault: str = ""

    @property
    def title(self) -> str:
        return file_kinds.archive_stem(self.name) if self.is_archive else self.name

    @cached_property
    def own_kinds(self) -> set[Kind]:
        return {file.kind for file in self.files} & {"robot", "controller"}

    @cached_property
    def kinds(self) -> set[Kind]:
        """Which of a robot and a controller it holds, at any depth."""
        return self.own_kinds.union(*(folder.kinds for folder in self.folders))

    @property
    def is_bot(self) -> bool:
        return len(self.own_kinds) == 2

    @property
    def holds_bot(self) -> bool:
        return len(self.kinds) == 2

    @property
    def texts(self) -> set[str]:
        """The contents of its robots, controllers and notes, at any depth."""
        return {file.text for _, folder in self.walk() for file in folder.files if file.text}

    def walk(self, path: str = "") -> Iterator[tuple[str, "Folder"]]:
        """Itself and all below it, each with its path, which is empty or ends in a slash."""
        yield path, self
        for folder in self.folders:
            yield from folder.walk(f"{path}{folder.name}/")


def read_tree(paths: list[Path]) -> Folder:
    """A nameless folder that holds these files and folders. Archives among them get a source's budget."""
    top = Folder("")
    for path in paths:
        folder, budget = Folder(archives.tidy(path.resolve().name if path.is_dir() else path.name)), Budget.for_source()
        try:
            if path.is_dir():
                _Reader(folder, budget, 0).add_all(archives.folder_members(path, _is_left_out, budget))
            else:
                with path.open("rb") as file:
                    kind = archives.archive_kind(file.read(archives.HEAD_BYTES))
                    file.seek(0)
                    if not (kind and file_kinds.is_worth_opening(path.name)) and not _must_be_archive(path.name):
                        top.files.append(_read_file(folder.name, file.read(BUILD.max_source_bytes + 1)))
                        continue
                    _unpack(folder, file, kind, budget, 1)
        except (InputError, OSError) as error:
            folder = Folder(folder.name, is_archive=folder.is_archive, fault=_fault(error))
        top.folders.append(folder)
    return top


class _Reader:
    """Fills `root` with one container's members. `depth` counts the archives around them."""

    def __init__(self, root: Folder, budget: Budget, depth: int, *, in_submission: bool = False) -> None:
        self._budget, self._depth, self._in_submission = budget, depth, in_submission
        self._folders: dict[tuple[str, ...], Folder] = {(): root}
        self._submitters: dict[tuple[str, str], Budget] = defaultdict(budget.outermost.for_submitter)

    def add_all(self, members: Iterable[Member]) -> None:
        for member in members:
            self._add(member)
        for folder in self._folders.values():
            folder.files.sort()
            folder.folders.sort(key=lambda each: each.name)

    def _add(self, member: Member) -> None:
        parts = member.parts
        known = len(parts) - 1 if parts and parts[:-1] in self._folders else 0
        if (kept := _kept_length(parts, known)) < len(parts):
            folder = self._folder(parts[:kept])
            folder.is_repository |= parts[kept] in (".git", ".github")
            if kept == MAX_FOLDER_DEPTH:
                folder.fault = f"is more than {MAX_FOLDER_DEPTH} folders deep"
        elif member.open is None:
            folder = self._folder(parts)
            folder.fault = member.fault or folder.fault
        elif parts:
            self._add_file(self._folder(parts[:-1]), member)

    def _folder(self, parts: tuple[str, ...]) -> Folder:
        if parts not in self._folders:
            self._folders[parts] = Folder(parts[-1])
            self._folder(parts[:-1]).folders.append(self._folders[parts])
        return self._folders[parts]

    def _add_file(self, folder: Folder, member: Member) -> None:
        name = member.parts[-1]
        if not file_kinds.is_worth_opening(_given_name(name)):
            folder.files.append(File(name))
            return
        submitter = self._submitter_budget(member.parts)
        budget = submitter or self._budget
        inner = Folder(name, is_archive=True)
        try:
            if member.fault or not member.open:
                raise InputError(member.fault)
            with member.open() as file:
                head = file.read(archives.HEAD_BYTES)
                kind = archives.archive_kind(head)
                if not kind and not _must_be_archive(name):
                    wanted = member.size <= BUILD.max_source_bytes
                    budget.spend(member.size if wanted else 0)
                    folder.files.append(_read_file(name, head + file.read(member.size) if wanted else None))
                    return
                budget = budget.for_archive()
                if self._depth:
                    budget.spend(member.size)
                    contents: IO[bytes] = io.BytesIO(head + file.read(member.size))
                else:
                    contents = file
                    file.seek(0)
                _unpack(inner, contents, kind, budget, self._depth + 1, bool(submitter) or self._in_submission)
            folder.folders.append(inner)
        except (InputError, *DAMAGE) as error:
            if isinstance(error, OverBudget) and (
                error.budget is self._budget or error.budget not in (budget, submitter)
            ):
                raise
            if file_kinds.is_archive_name(name) or budget not in (submitter, self._budget):
                folder.folders.append(Folder(name, is_archive=True, fault=_fault(error)))
            else:
                folder.files.append(File(name, file_kinds.kind_by_name(_given_name(name)), fault=_fault(error)))

    def _submitter_budget(self, parts: tuple[str, ...]) -> Budget | None:
        """The one budget for all the files of the submitter that a learning platform names in this path."""
        labels = (platform_label(part, index == len(parts) - 1) for index, part in enumerate(parts))
        label = None if self._in_submission else next(filter(None, labels), None)
        return self._submitters[label.submitter, label.account] if label else None


def _unpack(
    folder: Folder, file: IO[bytes], kind: str, budget: Budget, depth: int, in_submission: bool = False
) -> None:
    folder.is_archive = True
    if depth > archives.MAX_ARCHIVE_DEPTH:
        raise InputError(f"is inside {archives.MAX_ARCHIVE_DEPTH} other archives, which is the limit")
    if not kind:
        raise InputError("is damaged, or is not a zip or a tar")
    try:
        members = archives.archive_members(file, kind, budget)
        _Reader(folder, budget, depth, in_submission=in_submission).add_all(members)
    except DAMAGE as error:
        raise InputError(f"is damaged or cut short, or is not a {'zip' if kind == 'zip' else 'tar'}") from error


def _read_file(name: str, data: bytes | None) -> File:
    """Reads a file, given its bytes or None if they are too many."""
    given = _given_name(name)
    named = file_kinds.kind_by_name(given)
    try:
        if data is None or len(data) > BUILD.max_source_bytes:
            raise InputError(f"is over the limit of {BUILD.max_source_bytes / 1e6:g} MB for a source file")
        text = "" if named == "notes" and not data.strip() else source_text(data, "")
    except InputError as error:
        is_blank = data is not None and not data.strip()
        matters = named != "other" or (given.lower().endswith((".xml", ".py")) and not is_blank)
        return File(name, named, fault=_fault(error) if matters else "")
    kind = named if named == "notes" else file_kinds.kind_by_contents(given, text)
    if kind != "other":
        return File(name, kind, text)
    return File(name) if named == "other" else File(name, named, text, only_by_name=True)


def _given_name(name: str) -> str:
    label = platform_label(name, is_file=True)
    return label.file if label else name


def _must_be_archive(name: str) -> bool:
    return file_kinds.is_archive_name(name) and file_kinds.is_worth_opening(name)


def _kept_length(parts: tuple[str, ...], known: int = 0) -> int:
    """How much of a path comes before the first folder or file that is left out. The first `known` parts are kept."""
    for index, part in enumerate(parts[known:], known):
        is_draft = index and parts[index - 1] == "refinement" and _DRAFT.fullmatch(part)
        is_ignored = _IGNORED.fullmatch(part) and not platform_label(part, is_file=True)
        if is_ignored or is_draft or index == MAX_FOLDER_DEPTH:
            return index
    return len(parts)


def _is_left_out(parts: tuple[str, ...]) -> bool:
    return _kept_length(parts) < len(parts)


def _fault(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error).strip().removesuffix(".")
    return f"cannot be read: {error.strerror}" if isinstance(error, OSError) and error.strerror else "is damaged"
