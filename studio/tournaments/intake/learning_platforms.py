"""Reading submitters from the file and folder names in Moodle, Canvas and GitHub Classroom downloads."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# "Jane Doe_123_assignsubmission_file" is a folder or, with "_" and a file's name after it, a file.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# "doejane_LATE_123_4567_bot.zip" has the user's id and then the file's. A team's name may end in a small number.
# A name can be empty, if none of its letters was kept.
_CANVAS = [
    re.compile(
        rf"(?:(?P<name>(?!LATE_)\w*?)_)??(?P<late>(?i:late)_)?(?P<id>{user}|anon_[A-Za-z0-9]+)_"
        rf"(?:[1-9]\d{{2,}}_|(?=(?:text|link)\.html$))(?P<file>.+)"
    )
    for user in (r"[1-9]\d{2,}", r"[1-9]\d*")
]
_DATE = re.compile(r"(?:^|_)20\d\d(?:_[01]?\d_[0-3]?\d[_.]|[01]\d[0-3]\d_\d{4}(?:\d\d)?_)")


class Label(NamedTuple):
    """The submitter and other details in the name that a learning platform gave to a file or folder."""

    submitter: str
    account: str
    late: bool
    file: str  # the name that the submitter gave it; empty for a folder


def moodle_label(name: str) -> Label | None:
    if "_assignsubmission_" in name and (found := _MOODLE.fullmatch(name)):
        return Label(found["name"], found["id"] or found["name"], False, found["file"])
    return None


def canvas_label(name: str) -> Label | None:
    found = next(filter(None, (pattern.fullmatch(name) for pattern in _CANVAS)), None) if "_" in name else None
    if (
        not found
        or _DATE.search(name[: found.start("file") + 3])
        or (found["name"] is None and "anon" not in found["id"])
    ):
        return None
    return Label(found["name"] or found["id"], found["id"], bool(found["late"]), found["file"])


@lru_cache(1024)  # A folder's name is read again for every file in it.
def platform_label(name: str, is_file: bool) -> Label | None:
    return moodle_label(name) or (canvas_label(name) if is_file else None)


def classroom_prefix(folder: str, names: Sequence[str], repositories: Sequence[str]) -> str:
    """The assignment's name that GitHub Classroom put before each student's, with its hyphen, or "".

    `gh classroom clone` puts repositories called "hw1-jane" in a folder called "hw1-submissions".
    """
    assignment = folder.removesuffix("submissions")
    if assignment.endswith("-") and any(name.startswith(assignment) for name in names):
        return assignment
    shared = os.path.commonprefix(list(repositories)) if len(repositories) > 1 else ""  # noqa: RUF071
    return re.sub(r"(?<=-)(team|group)-$", "", shared[: shared.rfind("-") + 1])
