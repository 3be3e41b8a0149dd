"""Deciding whose each file in a download is.

A learning platform says so in its names. In plain folders, a folder that holds several bots is either the organizer's,
or a submitter's who sent several versions. In doubt it counts as a submitter's, so that the organizer is asked.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from studio.tournaments.intake.file_kinds import kind_by_name
from studio.tournaments.intake.learning_platforms import Label, canvas_label, classroom_prefix, moodle_label
from studio.tournaments.intake.tree import File, Folder

_GENERIC = re.compile(
    r"(my[ _-]?)?(bot|robot|project|submission|src|source|code|model|controller|control|body|xml|python|mjcf|work|main"
    r"|doc|report|asset|mesh|meshe|image|img|picture|photo|screenshot|figure|video|test|example|sample|template"
    r"|starter|data|result|recording|log|note|script|tool|lib|build|dist|out|output|cad|opponent|experiment|version"
    r"|export|archive|refinement|match|matche|qualification)s?",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?<![a-z])((v|ver|version|rev|try|attempt)[ _.-]?\d+|final|old|older|new|latest|backup|bak|copy|draft|fixed)"
    r"(?![a-z])|\(\d+\)$",
    re.IGNORECASE,
)
_RELEASED = re.compile(r"(?P<model>.+)__(?P<harness>.+?)__(?:.+)")
_MOST_VERSIONS = 3  # in a folder that could as well be the organizer's
_NOT_WORTH_A_NOTE = re.compile(r"index\.(json|html)|readme.*|licen[cs]e.*", re.IGNORECASE)


@dataclass(frozen=True)
class Submitter:
    """One person or team in a download, with all their files."""

    name: str
    files: Folder
    above: tuple[str, ...]  # the folders that lead to it, from the source's own name on
    account: str = ""
    late: bool = False
    is_repository: bool = False
    is_grouped: bool = True  # whether the folder above it is of the organizer's making


def is_generic(name: str) -> bool:
    """Whether a name says what a folder holds, and so is nobody's name."""
    return bool(_GENERIC.fullmatch(name))


def released_as(name: str) -> dict[str, str]:
    """The model and harness in the name of one of the competition's released bots. Empty for any other name."""
    found = _RELEASED.fullmatch(name)
    return found.groupdict() if found else {}


class Division:
    """The submitters of one source, and in `strays` the paths of the files that are nobody's."""

    def __init__(self, source: Folder) -> None:
        self.strays: list[str] = []
        self.is_one_bot = _is_one_bot(source)
        whole = [Submitter(source.title, source, ())]
        self.submitters = whole if self.is_one_bot else list(self._divide(source, (source.title,)))

    def _divide(self, folder: Folder, place: tuple[str, ...]) -> Iterator[Submitter]:
        """The submitters in a folder of the organizer's."""
        if _is_run(folder):
            for path, bots in _run_bots(folder):
                above = (*place, *path.split("/")[:-1])
                yield from (Submitter(bot.title, bot, above, is_grouped=False) for bot in bots.folders)
            return
        labelled, folder = _by_label(folder, place)
        yield from labelled
        students, folder = _students(folder, place)
        yield from students
        children = folder.folders
        if folder.is_bot and not _are_named_pairs(folder):
            own = [child for child in children if _is_part(child, folder)]
            yield Submitter(place[-1], Folder(folder.name, folder.files, own), place[:-1] or place)
            children = [child for child in children if child not in own]
        else:
            yield from self._loose(folder, place, {child.title for child in children})
        several = {child for child in children if _holds_several(child)}
        singles = sum(child.holds_bot and child not in several for child in children) + len(labelled) + len(students)
        groups = {child for child in several if not _is_doubtful(child, singles, len(several))}
        for child in children:
            is_small_group = len(groups) >= max(1, singles) and not child.own_kinds and _named(child)
            if child in groups or (is_small_group and not _are_versions(child)):
                yield from self._divide(child, (*place, child.title))
            else:
                yield Submitter(child.title, child, place, is_grouped=not released_as(child.title))

    def _loose(self, folder: Folder, place: tuple[str, ...], taken: set[str]) -> Iterator[Submitter]:
        """Files that lie beside the submitters' folders, such as alice.xml and alice.py."""
        for stem, files in _by_stem(folder.files).items():
            could_be_entry = any(file.kind != "other" or file.fault or file.name.endswith(".xml") for file in files)
            if could_be_entry and stem not in taken and all(kind_by_name(file.name) == "other" for file in files):
                yield Submitter(stem, Folder(stem, files), place)
            else:
                names = (file.name for file in files if not _NOT_WORTH_A_NOTE.fullmatch(file.name))
                self.strays += ["/".join(filter(None, (*place, name))) for name in names]


def _is_one_bot(source: Folder) -> bool:
    """Whether a source is one submitter's, rather than a collection."""
    if _is_download(source) or _are_named_pairs(source):
        return False
    if source.is_bot:
        return all(_is_part(child, source) for child in source.folders if child.holds_bot or child.is_archive)
    if not any(child.holds_bot for child in source.folders):
        # The two files may be split between folders, or one may be missing.
        named = _named(source)
        return bool(source.kinds) and (not named or (source.is_archive and len(named) == 1 == len(source.folders)))
    if not source.is_archive:
        return not _named(source) and not any(map(_holds_several, source.folders)) and _count_bots(source) == 1
    wrapped = source.folders[0] if len(source.folders) == 1 else None
    if wrapped and wrapped.is_bot:
        return _is_one_bot(wrapped)
    versions = all(_VERSION.search(child.title) for child in source.folders if child.holds_bot)
    return not _holds_several(source) and (versions or _count_bots(source) == 1 or wrapped is not None)


def _by_label(folder: Folder, place: tuple[str, ...]) -> tuple[list[Submitter], Folder]:
    """The submitters that Moodle or Canvas has named, and the folder without their files."""
    labels = _labels(folder)
    found: dict[tuple[str, str], Submitter] = {}
    rest = Folder(folder.name)
    entries: list[File | Folder] = [*folder.files, *folder.folders]
    for entry in sorted(entries, key=lambda entry: entry.name):
        target, name = rest, entry.name
        if label := labels.get(entry.name):
            key = label.submitter, label.account
            known = found.get(key) or Submitter(label.submitter, Folder(label.submitter), place, label.account)
            found[key] = replace(known, late=known.late or label.late)
            target, name = known.files, label.file
        if isinstance(entry, File):
            target.files.append(entry._replace(name=name))
        elif name or entry.fault:
            target.folders.append(entry if name == entry.name else replace(entry, name=name or entry.name))
        else:
            target.files += entry.files
            target.folders += entry.folders
    return list(found.values()), rest


def _labels(folder: Folder) -> dict[str, Label]:
    files = [file.name for file in folder.files] + [child.name for child in folder.folders if child.is_archive]
    canvas = {name: label for name in files if (label := canvas_label(name))}
    names = files + [child.name for child in folder.folders]
    moodle = {name: label for name in names if (label := moodle_label(name))}
    # Anybody's file can happen to have two numbers in its name.
    names_differ = len({label.submitter for label in canvas.values()}) > 1
    is_one_user = len({label.account for label in canvas.values()}) == 1 and len(canvas) == len(files)
    is_canvas = (is_one_user or (names_differ and 2 * len(canvas) >= len(files))) and not _has_usual_names(folder)
    return moodle or (canvas if is_canvas else {})


def _has_usual_names(folder: Folder) -> bool:
    return {kind_by_name(file.name) for file in folder.files} >= {"robot", "controller"}


def _students(folder: Folder, place: tuple[str, ...]) -> tuple[list[Submitter], Folder]:
    """The submitters that GitHub Classroom has named, and the folder without their repositories."""
    names = [child.title for child in folder.folders]
    repositories = [child.title for child in folder.folders if child.is_repository]
    prefix = classroom_prefix(place[-1], names, repositories)
    students, rest = [], Folder(folder.name, folder.files)
    for child in folder.folders:
        if prefix and child.title.startswith(prefix):
            students.append(Submitter(child.title.removeprefix(prefix), child, place, child.title, is_repository=True))
        elif child.is_repository and len(repositories) > 1:
            students.append(Submitter(child.title, child, place, child.title, is_repository=True))
        else:
            rest.folders.append(child)
    return students, rest


def _run_bots(folder: Folder) -> Iterator[tuple[str, Folder]]:
    return (
        (path, each) for path, each in folder.walk() if f"/{folder.name}/{path}".endswith("/round_robin_match/bots/")
    )


def _is_run(folder: Folder) -> bool:
    """Whether this is part of one of the competition's runs, in which all but the finished bots is working files."""
    is_inside = re.fullmatch(r"c\d{3}|tournament_\d+|round_robin_match", folder.name)
    return bool(is_inside) and any(_run_bots(folder))


def _is_download(folder: Folder) -> bool:
    """Whether a platform or the competition has laid out this folder, or one below it."""
    names = [child.title for child in folder.folders]
    if _labels(folder) or _is_run(folder) or any(map(released_as, names)):
        return True
    if folder.is_bot:
        return False
    repositories = sum(child.is_repository for child in folder.folders)
    return repositories > 1 or bool(classroom_prefix(folder.title, names, ())) or any(map(_is_download, folder.folders))


def _holds_several(folder: Folder) -> bool:
    """Whether a folder looks as if it holds several submitters' files."""
    if _is_download(folder) or _are_named_pairs(folder):
        return True
    if folder.is_bot or _are_versions(folder):
        return False
    named = _named(folder)
    whole = [child for child in folder.folders if child.holds_bot]
    return (len(named) > 1 and any(child.holds_bot for child in named)) or any(map(_holds_several, whole))


def _is_doubtful(folder: Folder, singles: int, several: int) -> bool:
    """Whether a folder of several bots may be one submitter's, as most of its neighbours are."""
    if _is_download(folder):
        return False
    return singles > several or (singles == several and _count_bots(folder) <= _MOST_VERSIONS)


def _count_bots(folder: Folder) -> int:
    return 1 if folder.is_bot else sum(map(_count_bots, folder.folders)) or int(folder.holds_bot)


def _named(folder: Folder) -> list[Folder]:
    """The folders and archives in a folder whose names could be somebody's."""
    return [child for child in folder.folders if not is_generic(child.title)]


def _is_part(child: Folder, bot: Folder) -> bool:
    """Whether something in a bot's own folder is plainly that bot's."""
    is_export = child.is_archive and child.holds_bot and child.texts <= {file.text for file in bot.files}
    return is_generic(child.title) or bool(_VERSION.search(child.title)) or child.title == bot.title or is_export


def _are_versions(folder: Folder) -> bool:
    whole = [child for child in folder.folders if child.holds_bot]
    marked = sum(bool(_VERSION.search(child.title)) for child in whole)
    return len(whole) > 1 and marked >= len(whole) - 1 and not any(map(_holds_several, whole))


def _by_stem(files: list[File]) -> dict[str, list[File]]:
    stems = defaultdict(list)
    for file in files:
        stem = file.name.partition(".")[0]
        stems[re.sub(r"(?i)(?<=.)[ _-](robot|controller)$", "", stem)].append(file)
    return stems


def _are_named_pairs(folder: Folder) -> bool:
    """Whether a folder holds several submitters' loose files, such as alice.xml, alice.py, bob.xml and bob.py."""
    if not folder.is_bot or _has_usual_names(folder):
        return False
    stems = _by_stem(folder.files).items()
    pairs = [stem for stem, files in stems if {"robot", "controller"} <= {file.kind for file in files}]
    names = [stem for stem in pairs if not is_generic(stem) and not _VERSION.search(stem)]
    return len(names) > 1 or (len(names) == 1 and any(child.holds_bot for child in _named(folder)))
