"""Finding the robot, the controller and the notes among one submitter's files."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.design_notes import NOTES_FILES, DesignNotes
from engine.errors import InputError
from studio.tournaments.intake.file_kinds import Kind, plain_name
from studio.tournaments.intake.submission import Candidate, Submission, distinct, printable
from studio.tournaments.intake.submitters import Submitter, released_as
from studio.tournaments.intake.tree import Folder
from studio.util.formatting import listed

_NO_ROBOT = f"no {ROBOT_FILE} or other file that starts with <mujoco>"
_NO_CONTROLLER = f"no {CONTROLLER_FILE} or other file that defines policy_step"
_MUST = {"robot": "start with <mujoco>", "controller": "define policy_step"}
_COULD_BE_NEWER = re.compile(r"(?<![a-z])(final|new|latest|fixed)(?![a-z])|\.(zip|tar|t?gz|bz2|xz)/", re.IGNORECASE)
_MOST_FAULTS_SHOWN = 3


def starter_texts(submitters: Sequence[Submitter]) -> set[str]:
    """The files that over two thirds of the students' repositories hold, which the assignment came with."""
    repositories = [each.files for each in submitters if each.is_repository]
    held = Counter(text for each in repositories for text in each.texts)
    return {text for text, count in held.items() if count > max(1, len(repositories) * 2 / 3)}


def read_submission(submitter: Submitter, starters: Collection[str], *, usual_names_win: bool = False) -> Submission:
    """The submitter's bot, or why it has none. With `usual_names_win`, robot.xml and controller.py settle any doubt."""
    folders = list(submitter.files.walk())
    notes, problem = _read_notes(folders, submitter.name)
    robots, controllers = (_candidates(folders, kind, notes) for kind in ("robot", "controller"))
    found = Submission(
        printable(submitter.name),
        None,
        next(iter(notes.values()), DesignNotes(**released_as(submitter.name))),
        account=submitter.account,
        late=submitter.late,
        robots=robots,
        controllers=controllers,
    )
    faults = _faults(folders)[:_MOST_FAULTS_SHOWN]
    if not (robots and controllers):
        return replace(found, problem=" ".join(faults) or _what_is_missing(folders, bool(robots), bool(controllers)))
    if not submitter.account and (own := _own_pair(robots, controllers, usual_names_win)):
        found = found.using(*own)
    else:
        found = found.using(_not_a_starter(robots, starters), _not_a_starter(controllers, starters))
    if found.bot:
        used = (found.bot.xml, found.bot.controller)
        if unused := [each.path for each in distinct((*robots, *controllers)) if each.text not in used]:
            faults.append(f"Not used: {listed(unused)}.")
    faults += _passed_over(folders, {each.text for each in (*robots, *controllers)})[:_MOST_FAULTS_SHOWN]
    return replace(found, problem=found.problem or problem, remarks=tuple(faults))


def _passed_over(folders: list[tuple[str, Folder]], candidates: Collection[str]) -> list[str]:
    """Remarks on files that are called robot.xml or controller.py, and lost to another file by their contents."""
    return [
        f"Not used: {path}{file.name}, which does not {_MUST[file.kind]}."
        for path, folder in folders
        for file in folder.files
        if file.only_by_name and file.text not in candidates
    ]


def _candidates(folders: list[tuple[str, Folder]], kind: Kind, notes: dict[str, DesignNotes]) -> tuple[Candidate, ...]:
    files = [(path, file) for path, folder in folders for file in folder.files if file.kind == kind and file.text]
    # A file that only has the right name is entered if there is no other, so that verification says what is wrong.
    files = [(path, file) for path, file in files if not file.only_by_name] or files
    seen: Counter[str] = Counter()
    candidates = []
    for path, file in files:
        seen[name := path + file.name] += 1  # An archive can hold two files of one name.
        candidates.append(Candidate(name if seen[name] == 1 else f"{name} #{seen[name]}", file.text, notes.get(path)))
    return tuple(candidates)


def _own_pair(
    robots: Sequence[Candidate], controllers: Sequence[Candidate], usual_names_win: bool
) -> tuple[Candidate, Candidate] | None:
    """The two files of an ordinary bot folder, whose subfolders may hold older versions."""
    top = robots[0].folder
    if top and not all(each.path.startswith(f"{top}/") for each in (*robots, *controllers)):
        return None
    pair = []
    for candidates, name in ((robots, ROBOT_FILE), (controllers, CONTROLLER_FILE)):
        beside = [each for each in candidates if each.folder == top]
        usual = [each for each in beside if each.path.rpartition("/")[2].lower() == name]
        rivals = beside + [each for each in candidates if _COULD_BE_NEWER.search(each.path, len(top) + bool(top))]
        if not usual or len(distinct(usual if usual_names_win else rivals)) > 1:
            return None
        pair.append(usual[0])
    return pair[0], pair[1]


def _not_a_starter(candidates: Sequence[Candidate], starters: Collection[str]) -> Candidate | None:
    own = [each for each in distinct(candidates) if each.text not in starters]
    return own[0] if len(own) == 1 else None


def _read_notes(folders: Iterable[tuple[str, Folder]], name: str) -> tuple[dict[str, DesignNotes], str]:
    """The notes in each folder that has some, and what was wrong with any that were left out."""
    notes, problem = {}, ""
    for path, folder in folders:
        files = [file for file in folder.files if file.kind == "notes"]
        fields = released_as(name)
        for file in sorted(files, key=lambda file: -NOTES_FILES.index(plain_name(file.name))):
            try:
                if file.fault:
                    raise InputError(f"{path}{file.name} {file.fault}.")
                given = asdict(DesignNotes.from_json(file.text, path + file.name))
                fields |= {key: text for key, text in given.items() if text}
                notes[path] = DesignNotes(**fields)
            except InputError as error:
                problem = f"Its notes were left out. {error}"
    return notes, problem


def _faults(folders: list[tuple[str, Folder]]) -> list[str]:
    faults = []
    for path, folder in folders:
        if folder.fault:
            faults.append(f"{path.removesuffix('/') or folder.name} {folder.fault}.")
        faults += [f"{path}{file.name} {file.fault}." for file in folder.files if file.fault and file.kind != "notes"]
    return faults


def _what_is_missing(folders: list[tuple[str, Folder]], has_robot: bool, has_controller: bool) -> str:
    names = [path + file.name for path, folder in folders for file in folder.files]
    if not names:
        return "No bot was sent: there are no files."
    if not (has_robot or has_controller):
        return f"No bot was sent, only {listed(names)}."
    return f"There is {_NO_CONTROLLER if has_robot else _NO_ROBOT}, only {listed(names)}."
