"""What one submitter sent."""

import hashlib
import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from engine.bot import Bot
from engine.design_notes import DesignNotes
from studio.util.formatting import listed

MAX_NAME_LENGTH = 80

_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"  # Persian and Indic names need them.


class Candidate(NamedTuple):
    """A file that could be a submitter's robot, or its controller."""

    path: str  # among the submitter's files
    text: str
    notes: DesignNotes | None = None  # from the same folder

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]


@dataclass(frozen=True)
class Submission:
    """One submitter's bot, whether or not it could be read."""

    name: str
    bot: Bot | None
    notes: DesignNotes = field(default_factory=DesignNotes)
    problem: str = ""  # why it has no `bot`, or no notes
    group: str = ""  # for a format that has groups
    source: str = ""  # the download's name and the place in it, never a path on this computer
    submitter: str = ""  # the name that it came under, by which a later download is matched to it
    account: str = ""  # the submitter's id on a learning platform, or its repository
    folder: str = ""  # the organizer's folder that holds it
    late: bool = False
    built_in: bool = False  # The organizer has entered one of the studio's own bots.
    remarks: tuple[str, ...] = ()
    robots: tuple[Candidate, ...] = ()
    controllers: tuple[Candidate, ...] = ()
    robot: Candidate | None = None  # the only one, or the one chosen
    controller: Candidate | None = None

    @property
    def undecided(self) -> bool:
        """Whether it waits for the organizer to choose among its files."""
        return self.bot is None and bool(self.robots and self.controllers)

    @cached_property
    def version(self) -> str:
        """A short hash of all its candidates. It starts with a letter, so that a spreadsheet leaves it alone."""
        robots, controllers = ({each.text for each in files} for files in (self.robots, self.controllers))
        if self.bot and len(robots) <= 1 and len(controllers) <= 1:
            return f"v{self.bot.digest[:16]}"
        return f"v{hashlib.sha256(json.dumps([sorted(robots), sorted(controllers)]).encode()).hexdigest()[:16]}"

    def using(self, robot: Candidate | None, controller: Candidate | None) -> "Submission":
        """A copy whose bot is made of these candidates. Where one is None, the only candidate is used, if there is."""
        robot, controller = robot or _only(self.robots), controller or _only(self.controllers)
        chosen = replace(self, robot=robot, controller=controller)
        if robot and controller:
            notes = controller.notes or robot.notes or self.notes
            bot = Bot(self.name, robot.text, controller.text)
            return replace(chosen, bot=bot, notes=notes, problem=self.problem if self.bot else "")
        doubts = [] if robot else [_doubt("robots", self.robots)]
        doubts += [] if controller else [_doubt("controllers", self.controllers)]
        return replace(chosen, bot=None, problem=f"It has {' and '.join(doubts)}. Choose which to use.")


def distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, without later copies of the same text."""
    first: dict[str, Candidate] = {}
    for each in candidates:
        first.setdefault(each.text, each)
    return list(first.values())


def suits_a_name(letter: str) -> bool:
    return letter.isprintable() or letter in _JOINERS


def printable(name: str) -> str:
    """The name with plain spaces, and a question mark for each character that cannot be shown."""
    letters = (" " if unicodedata.category(letter) == "Zs" else letter for letter in name)
    return "".join(letter if suits_a_name(letter) else "?" for letter in letters)[-MAX_NAME_LENGTH:].strip() or "?"


def _only(candidates: Sequence[Candidate]) -> Candidate | None:
    different = distinct(candidates)
    return different[0] if len(different) == 1 else None


def _doubt(kind: str, candidates: Sequence[Candidate]) -> str:
    paths = [each.path for each in distinct(candidates)]
    return f"{len(paths)} {kind} ({listed(paths)})"
