"""Finding the bots in what an organizer was sent. A submission that cannot be read is listed, never skipped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.design_notes import NOTES_FILE, DesignNotes
from engine.errors import InputError
from engine.robot.containers import Entry, open_container
from engine.robot.files import BLOCK, FoundBot, find_bots, load_bot

_NOTES_FILES = (NOTES_FILE, "bot_artifact.json")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Submission:
    """`place` is the path of folders that leads to the bot. `problem` says why it has no `bot`, or no notes."""

    name: str
    bot: Bot | None
    notes: DesignNotes = field(default_factory=DesignNotes)
    problem: str = ""
    place: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        """For the staged format: its model, else its author, else the folder that holds it."""
        return self.notes.model or self.notes.author or (self.place[-2] if len(self.place) > 1 else "")


def find_submissions(references: Iterable[str | Path]) -> list[Submission]:
    """Each reference is a bot, or a folder or zip of bots. Every submission gets a name of its own."""
    found: list[Submission] = []
    for reference in references:
        path = Path(reference)
        if reference == BLOCK or not (path.is_dir() or (path.is_file() and _is_zip(path.name))):
            bot = load_bot(reference)
            found.append(Submission(bot.name, bot, place=(bot.name,)))
        elif inside := list(_in_container(path)):
            found += inside
        else:
            raise InputError(f"{path} holds no bots. A bot is a folder or zip with {ROBOT_FILE} and {CONTROLLER_FILE}.")
    return _named_apart(list(dict.fromkeys(found)))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _in_container(path: Path) -> Iterator[Submission]:
    base = path.resolve().parts[1:] if path.is_dir() else (*path.resolve().parts[1:-1], path.stem)
    with open_container(path) as entries:
        bots = find_bots(entries, base[-1])
        # Whatever lies below a bot's own folder is its author's business: older versions, say.
        homes = {bot.folder for bot in bots}
        bots = [bot for bot in bots if homes.isdisjoint(bot.folder.parents)]
        notes = {(entry.path.parent, entry.path.name.lower()): entry for entry in entries}
        for bot in bots:
            files = [notes[bot.folder, name] for name in _NOTES_FILES if (bot.folder, name) in notes]
            # A zip of one bot usually wraps it in a folder whose name says less than the zip's.
            place = base if len(bots) == 1 and not path.is_dir() else (*base, *bot.folder.parts)
            yield _read(bot, files, place, path.is_dir())
        strays = [entry for entry in entries if homes.isdisjoint(entry.path.parents)]
    yield from _strays(path, base, strays, homes)


def _read(found: FoundBot, notes: Sequence[Entry], place: tuple[str, ...], on_disk: bool) -> Submission:
    try:
        for entry in (*found.entries, *notes):
            if on_disk and Path(entry.label).is_symlink():
                raise InputError(f"{entry.label} is a link, which could lead anywhere. Submit the file itself.")
        submission = Submission(place[-1], found.read(), place=place)
    except InputError as error:
        return _unreadable(place, str(error))
    try:
        return (
            replace(submission, notes=DesignNotes.from_json(notes[0].read(), notes[0].label)) if notes else submission
        )
    except InputError as error:
        return replace(submission, problem=f"Its notes were left out. {error}")


def _strays(path: Path, base: tuple[str, ...], strays: list[Entry], homes: set[PurePosixPath]) -> Iterator[Submission]:
    """Zips among the files, and folders that look like an attempt at a bot."""
    for entry in strays:
        if _is_zip(entry.path.name):
            place = (*base, *entry.path.parent.parts, entry.path.stem)
            try:
                if not path.is_dir() or Path(entry.label).is_symlink():
                    raise InputError(
                        f"{entry.label} is a zip inside a zip, or a link. Unpack it, and import the folder."
                    )
                yield from list(_in_container(Path(entry.label))) or [_unreadable(place, _missing(entry.label))]
            except InputError as error:
                yield _unreadable(place, str(error))
    holding_bots = {parent for home in homes for parent in home.parents}
    attempts = {entry.path.parent for entry in strays if entry.path.suffix.lower() in (".xml", ".py")}
    for folder in sorted(attempts - holding_bots - {PurePosixPath()}):
        if attempts.isdisjoint(set(folder.parents) - holding_bots - {PurePosixPath()}):
            yield _unreadable((*base, *folder.parts), _missing(f"{folder} in {path}"))


def _missing(label: str) -> str:
    return f"{label} has no {ROBOT_FILE} and {CONTROLLER_FILE}."


def _unreadable(place: tuple[str, ...], problem: str) -> Submission:
    return Submission(place[-1], None, problem=problem.encode(errors="replace").decode(), place=place)


def _named_apart(submissions: list[Submission]) -> list[Submission]:
    """Where folders share a name, their parents' names tell them apart: alice/bot and bob/bot."""
    depths = [1] * len(submissions)
    while True:
        names = [_printable("/".join(each.place[-depth:])) for each, depth in zip(submissions, depths, strict=True)]
        counts = Counter(names)
        clashing = [i for i, name in enumerate(names) if counts[name] > 1 and depths[i] < len(submissions[i].place)]
        if not clashing:
            break
        for index in clashing:
            depths[index] += 1
    taken: set[str] = set()
    for index, name in enumerate(names):
        candidates = (name if number == 1 else f"{name} ({number})" for number in range(1, len(names) + 2))
        names[index] = next(candidate for candidate in candidates if candidate not in taken)
        taken.add(names[index])
    return [replace(each, name=name) for each, name in zip(submissions, names, strict=True)]


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name)[-_LONGEST_NAME:].strip() or "?"
