"""The leaderboards of policy runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any, NamedTuple

from engine.tasks.statistics.board import Board, make_board
from engine.tasks.statistics.scores import ScoredRun
from engine.tasks.task import DRAWN
from harnesses.policy.contract import Terms
from studio.experiments.common.left_out import LeftOut, left_out_notes
from studio.experiments.common.records import import_note
from studio.experiments.policy.known_tasks import known_tasks
from studio.experiments.policy.launches import frozen_tasks, get_launch, launch_plans
from studio.experiments.policy.output_caps import authors_by_cap
from studio.experiments.policy.plans import LaunchPlan
from studio.store.database import Store
from studio.util.formatting import counted, listed
from studio.util.stored_json import from_json

_NO_SPREAD = 1e-6
_OF_Z = ("low", "high", "best_rank", "worst_rank")
_OF_STANDING = ("runs", "tasks", "floored", "first_attempt_rate", "all_attempts_rate", "cost_usd", "sloc", "estimated")


class Division(NamedTuple):
    """Runs that are ranked together. People's are unshielded."""

    shielded: bool = True
    old: bool = False  # under tags that their tasks no longer have; each such tag counts as a task of its own
    drawn: bool = False  # on measurement seeds that their launches drew; each draw counts as a task of its own

    @property
    def title(self) -> str:
        marks = ("drawn seeds" if self.drawn else "", "old protocols" if self.old else "")
        return ", ".join(filter(None, ("Shielded" if self.shielded else "Unshielded", *marks)))


class Opposite(NamedTuple):
    """The scored runs of every launch that are shielded if a leaderboard's are not, and the other way round."""

    runs: Sequence[ScoredRun] = ()
    same_budgets: bool = True  # whether each had the same as the leaderboard's runs of its author and task


class Leaderboard(NamedTuple):
    """One division's ranking, with the runs that it rests on."""

    division: Division
    board: Board
    board_notes: list[str]  # on which runs it has, and how far they compare
    divisions: dict[Division, int]  # how many scored runs each has, if any
    runs: Sequence[ScoredRun] = ()  # those on the board, oldest first
    opposite: Opposite = Opposite()
    left_out: Sequence[LeftOut] = ()  # the runs that their launches were finished without
    stored_ids: Mapping[int, int] = {}  # by run, its id in the store, which differs under aliases

    @property
    def notes(self) -> list[str]:
        """The board's notes and the numbers of the runs that were left out, which is what the window has room for."""
        note = f"Runs that their launch was finished without: {listed([str(each.run) for each in self.left_out], 10)}."
        return [*self.board_notes, note] if self.left_out else self.board_notes

    @property
    def remarks(self) -> list[str]:
        """All that a reader should know of the board: its caveats, its notes, and each run that was left out."""
        return [*ranking_caveats(self.board), *self.board_notes, *left_out_notes(self.left_out)]

    def to_json(self) -> dict[str, Any]:
        remarks = {"notes": self.remarks, "left_out": [each._asdict() for each in self.left_out]}
        return self.division._asdict() | remarks | asdict(self.board)

    def rows(self) -> list[dict[str, Any]]:
        """A row of plain values for each author, which ends with its mean on each task."""
        return [
            {"rank": each.z.rank, "author": each.author, "z": each.z.value}
            | {name: getattr(each.z, name) for name in _OF_Z}
            | {"percentile": each.percentile.value}
            | {name: getattr(each, name) for name in _OF_STANDING}
            | {_column_of(task.task): task.means.get(each.author) for task in self.board.tasks}
            for each in self.board.standings
        ]


def _column_of(task: str) -> str:
    """A task's column in `Leaderboard.rows`. A user's own task may have the name of another column."""
    return f"{task} (task)" if task in ("rank", "author", "z", "percentile", *_OF_Z, *_OF_STANDING) else task


def ranking_caveats(board: Board) -> list[str]:
    """Warnings about a board's estimates and their intervals."""
    if not board.standings:
        return []
    if not board.shared_tasks:
        return ["Unranked, so there are only raw scores. A ranking needs at least two authors on one task."]
    caveats = []
    if alone := [task.task for task in board.tasks if not task.mean_z]:
        caveats.append(f"Tasks with one author compare nobody, and are left out of the ranking: {listed(alone, 10)}.")
    if apart := [each.author for each in board.standings if each.z.value is None]:
        caveats.append(f"Not ranked, since they share no task with another author: {listed(apart, 10)}.")
    if board.unranked:
        return [f"Unranked, so these are raw means. {board.unranked}", *caveats]
    if board.percentile_unranked:
        caveats.append(f"Percentiles are raw means. {board.percentile_unranked}")
    if all(len(task.points) <= 2 for task in board.shared_tasks):
        caveats.append("With two runs on a task, z says only who won, so the intervals mean little. Add repeats.")
    elif all((each.z.sd or 0) < _NO_SPREAD for each in board.standings):
        caveats.append("No author's z varies between runs, so the intervals have no width. That is not certainty.")
    return caveats


def read_board(
    store: Store, division: Division | None = None, launch: int | None = None, *, imported: bool = False
) -> Leaderboard:
    """Ranks a division's scored runs, or only one launch's. The default division is the first that has any.

    Imported launches count only if they are named, or with `imported`, which labels their authors by launch.
    """
    if launch is not None:
        get_launch(store, launch)  # It raises if there is none.
    everything, plans = _stored_runs(store), launch_plans(store)
    alone = any(each.imported and each.launch == launch for each in everything)
    if alone:
        stored = [each for each in everything if each.launch == launch]
    else:
        stored = [each._replace(labelled=bool(each.imported)) for each in everything if imported or not each.imported]
    chosen = [each for each in stored if launch in (None, each.launch) or each.labelled]
    divisions = Counter(each.division for each in chosen if each.result)
    division = division or min(
        divisions, key=lambda each: (each.old, each.drawn, not each.shielded), default=Division()
    )
    own = _scored(chosen, division, plans)
    # No two launches draw the same seeds, so their runs make no pairs.
    other = [] if division.drawn else _scored(stored, division._replace(shielded=not division.shielded), plans)
    names = authors_by_cap(store, [run for run, _ in (*own, *other)], plans)
    own, other = _renamed(own, names), _renamed(other, names)
    runs = [run for run, _ in own]
    board = make_board(runs, {name: task.references for name, task in known_tasks().items()})
    here = [each for each in chosen if each.division == division]
    left_out = [each.left_out for each in here if each.left_out]
    unscored = sum(not (each.result or each.left_out) for each in here)
    notes = [f"This leaves out {counted(unscored, 'run')} with no score yet."] if unscored else []
    if not runs and not (imported or alone) and any(each.imported and each.result for each in everything):
        notes.append("To rank imported launches, choose With imported, or add --imported to the command.")
    for number, source in sorted({(each.launch, each.imported) for each in here if each.imported}):
        notes.append(f"Launch {number}: {import_note(store, source)}")
    if len({frozenset(task.means) for task in board.shared_tasks}) > 1:
        notes.append("Authors ran different tasks, and nothing corrects for that.")
    if len({given for _, given in own if given}) > 1:
        notes.append("These runs had different budgets. Pick one launch for a fair comparison.")
    opposite = Opposite([run for run, _ in other], _same_budgets(own, other))
    ids = {run.run: run.run for run in runs}
    return Leaderboard(division, board, notes, dict(divisions), runs, opposite, left_out, ids)


class _StoredRun(NamedTuple):
    division: Division
    tag: str
    launch: int | None
    result: str | None  # None too if it was left out
    left_out: LeftOut | None
    imported: int | None  # the id of its import
    labelled: bool = False  # its author is told apart from one of the same name here


_RunWithTerms = tuple[ScoredRun, Terms | None]  # A person's run has none.


def _stored_runs(store: Store) -> list[_StoredRun]:
    tasks, frozen_in = known_tasks(), cache(partial(frozen_tasks, store))

    @cache
    def tag_now(name: str, drawn_by: int | None) -> str | None:
        if name not in tasks:
            return None
        return (frozen_in(drawn_by)[name].with_its_seeds(tasks[name]) if drawn_by else tasks[name]).tag

    sql = (
        "SELECT shielded, tag, launch, result, import, left_out, run, author, task, repeat, reason "
        "FROM policy_runs JOIN runs ON id = run ORDER BY run"
    )
    runs = []
    for shielded, tag, launch, result, imported, left_out, *about in store.rows(sql):
        which = LeftOut(*about)
        drawn = tag.startswith(DRAWN)
        division = Division(bool(shielded), tag_now(which.job, launch if drawn else None) != tag, drawn)
        runs.append(
            _StoredRun(division, tag, launch, None if left_out else result, which if left_out else None, imported)
        )
    return runs


def _scored(stored: Sequence[_StoredRun], division: Division, plans: Mapping[int, LaunchPlan]) -> list[_RunWithTerms]:
    scored = [(each, from_json(ScoredRun, each.result)) for each in stored if each.division == division and each.result]
    tag_counts = Counter(task for task, _ in {(run.task, each.tag) for each, run in scored})
    runs = []
    for each, run in scored:
        given = plans[each.launch].terms if each.launch else None
        task = f"{run.task}@{each.tag}" if division.old or tag_counts[run.task] > 1 else run.task
        author = f"{run.author} (launch {each.launch})" if each.labelled else run.author
        runs.append((run._replace(author=author, task=task, allowed=given.attempts if given else 0), given))
    return runs


def _renamed(runs: Sequence[_RunWithTerms], authors: Mapping[int, str]) -> list[_RunWithTerms]:
    return [(run._replace(author=authors.get(run.run, run.author)), given) for run, given in runs]


def _same_budgets(first: Sequence[_RunWithTerms], second: Sequence[_RunWithTerms]) -> bool:
    """Whether all runs of an author on a task had the same terms but for shielding, wherever both lists have some."""
    sides = [{(run.author, run.task) for run, _ in side} for side in (first, second)]
    paired = sides[0] & sides[1]
    budgets = {
        (run.author, run.task, replace(given, shielded=True))
        for run, given in (*first, *second)
        if given and (run.author, run.task) in paired
    }
    return len(budgets) <= len(paired)
