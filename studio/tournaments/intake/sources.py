"""Reading the sources that an organizer gives, and giving each submitter a name of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from engine.bot import Bot
from engine.errors import InputError
from engine.robot.files import BLOCK, built_in_folder, load_bot, locate
from studio.tournaments.intake.archives import tidy
from studio.tournaments.intake.contents import read_submission, starter_texts
from studio.tournaments.intake.learning_platforms import platform_label
from studio.tournaments.intake.submission import Candidate, Submission, printable
from studio.tournaments.intake.submitters import Division, Submitter, is_generic
from studio.tournaments.intake.tree import Folder, read_tree

_WHAT_A_SOURCE_IS = "Give a bot's folder, or a folder, zip or tar of bots."


class Download(NamedTuple):
    """What was found in some sources. Two submissions may share a name until they are combined."""

    submissions: list[Submission]
    strays: list[str]  # files that are nobody's


def read_sources(sources: Iterable[Bot | str | Path]) -> Download:
    """Reads bots, samples by name, and folders and archives of one bot or many."""
    sources = list(dict.fromkeys(sources))
    found = Download([], [])
    paths = {source: locate(source) for source in sources if not isinstance(source, Bot) and source != BLOCK}
    # A shell's * gives a platform's files one by one, and one submitter may have several.
    labelled = [path for path in paths.values() if platform_label(path.name, path.is_file())]
    neighbours = Counter(path.absolute().parent for path in paths.values() if path != built_in_folder(path.name))
    for source in sources:
        if isinstance(source, Bot) or source == BLOCK:
            bot = source if isinstance(source, Bot) else load_bot(BLOCK)
            found.submissions.append(Submission(printable(bot.name), bot, source=bot.name, submitter=bot.name))
        elif (path := paths[source]) not in labelled:
            _read_source(path, found, alone=len(sources) == 1, is_grouped=neighbours[path.absolute().parent] > 1)
    if labelled:
        _add(Division(read_tree(labelled)), found)
    once = {(each.source, each.version): each for each in found.submissions}
    return Download(list(once.values()), found.strays)


def combine(submissions: Iterable[Submission], taken: Iterable[str] = ()) -> list[Submission]:
    """One submission for each submitter, each with a name of its own that is not `taken`.

    Where names clash, the folder that tells them apart is added, as in north/team1, and failing that a number.
    """
    merged: dict[object, Submission] = {}
    for each in submissions:
        key = (each.submitter, each.account) if each.account else (each.source, each.version)
        merged[key] = _merged(merged[key], each) if key in merged else each
    namesakes = Counter((each.name, *above) for each in merged.values() for above in _folders_above(each))
    used = set(taken)
    unique = {each.name for each in merged.values()} - used
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    named = []
    for each in merged.values():
        if namesakes[each.name,] > 1 or each.name in used:
            name = base = _with_folders(each, namesakes)
            while name in used or (name != each.name and name in unique):
                name = f"{base} ({next(numbers[base])})"
            remark = f"Another submitter is also called {each.submitter or each.name}. This one is {each.source}."
            is_needed = not (is_generic(each.name) or remark in each.remarks)
            each = replace(each, name=name, remarks=(*each.remarks, remark) if is_needed else each.remarks)
        used.add(each.name)
        named.append(each)
    return named


def _read_source(path: Path, found: Download, *, alone: bool, is_grouped: bool) -> None:
    if not (path.is_dir() or path.is_file()):
        raise InputError(f"{path} is neither a folder nor a regular file.")
    top = read_tree([path])
    source = top.folders[0] if top.folders else Folder(tidy(path.stem), top.files)
    if alone and (source.fault or top.files):
        raise InputError(f"{path} {source.fault}." if source.fault else f"{path} is not a bot. {_WHAT_A_SOURCE_IS}")
    division = Division(source)
    if division.submitters and not division.is_one_bot:
        _add(division, found)
        return
    if alone and not division.submitters:
        raise InputError(f"{path} holds no bots. {_WHAT_A_SOURCE_IS}")
    submission = read_submission(Submitter(source.title, source, ()), (), usual_names_win=path.is_dir())
    parent = printable(tidy(path.resolve().parent.name))
    place = f"{parent}/{submission.name}"
    # In alice/bot.zip, it is the folder that says whose it is.
    submitter = place if is_generic(submission.name) else submission.name
    folder = parent if is_grouped and not is_generic(submission.name) else ""
    built_in = path.resolve() == built_in_folder(path.name).resolve()
    found.submissions.append(replace(submission, source=place, submitter=submitter, folder=folder, built_in=built_in))


def _add(division: Division, found: Download) -> None:
    starters = starter_texts(division.submitters)
    for each in division.submitters:
        submission = read_submission(each, starters)
        last = f"{each.name}_{each.account}" if each.account and each.name not in each.account else each.name
        source = "/".join(filter(None, (*each.above, last)))
        folder = printable(each.above[-1]) if each.is_grouped and each.above[-1] else ""
        found.submissions.append(replace(submission, source=source, submitter=submission.name, folder=folder))
    found.strays.extend(division.strays)


def _merged(first: Submission, second: Submission) -> Submission:
    """One submitter's files from two downloads. If they differ, the organizer must choose."""
    if first.version == second.version or not (second.robots and second.controllers):
        return first
    if not (first.robots and first.controllers):
        return second
    robots = (*_within(first, first.robots), *_within(second, second.robots))
    controllers = (*_within(first, first.controllers), *_within(second, second.controllers))
    return replace(second, robots=robots, controllers=controllers, remarks=()).using(None, None)


def _within(submission: Submission, candidates: Sequence[Candidate]) -> list[Candidate]:
    download = submission.source.partition("/")[0]
    return [each._replace(path=f"{download}/{each.path}") for each in candidates]


def _folders_above(submission: Submission) -> list[tuple[str, ...]]:
    """None of the folders above a submission, then the nearest, then the nearest two, and so on."""
    above = submission.source.split("/")[-2::-1]
    return [tuple(above[:depth]) for depth in range(len(above) + 1)]


def _with_folders(submission: Submission, namesakes: Counter[tuple[str, ...]]) -> str:
    """Its name after the folders that tell it from its namesakes, who are counted by name and `_folders_above`."""
    name = submission.name
    if submission.account and namesakes[name,] == 1:  # Only an entrant has its name, and a download is not a person.
        return submission.submitter or name
    for fewer, more in pairwise(_folders_above(submission)):
        left = namesakes[submission.name, *more]
        if left == 1 or left < namesakes[submission.name, *fewer]:
            name = printable(f"{more[-1]}/{name}")
        if left == 1:
            break
    return name
