"""The results of policy runs: one run's attempts with their scores, and the leaderboards."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from engine.tasks.registry import tasks
from engine.tasks.statistics.board import Board, make_board
from engine.tasks.statistics.reports import Verdict, self_score, sloc, verdict
from engine.tasks.statistics.scores import ScoredRun
from harnesses.policy.contract import PolicyAttempt
from studio.experiments.policy.launches import get_launch, launch_terms
from studio.experiments.policy.runs import PolicyRecord, get_policy_run, list_attempts
from studio.experiments.policy.stored_measurements import Measured, find_measurement
from studio.store.database import Store
from studio.util.stored_json import from_json

_NO_SPREAD = 1e-6
_OF_Z = ("low", "high", "best_rank", "worst_rank")
_OF_STANDING = ("runs", "tasks", "floored", "first_attempt_rate", "all_attempts_rate", "cost_usd", "sloc")


@dataclass(frozen=True)
class AttemptDetails:
    """An attempt's files, its measured score, and what its author claimed."""

    files: PolicyAttempt
    measured: Measured | None  # None until the author has stopped and this one's turn has come
    self_score: float | None
    self_report: Verdict | None
    sloc: int | None


class RunDetails(NamedTuple):
    record: PolicyRecord
    attempts: list[AttemptDetails]

    def to_json(self) -> dict[str, Any]:
        return self.record.to_json() | {"attempts": list(map(asdict, self.attempts))}


class Division(NamedTuple):
    """Runs that are ranked together. People's are unshielded."""

    shielded: bool = True
    old: bool = False  # under tags that their tasks no longer have; each such tag counts as a task of its own

    @property
    def title(self) -> str:
        return f"{'Shielded' if self.shielded else 'Unshielded'}{', old protocols' if self.old else ''}"


class Leaderboard(NamedTuple):
    division: Division
    board: Board
    notes: list[str]
    divisions: dict[Division, int]  # how many scored runs each has, if any

    def to_json(self) -> dict[str, Any]:
        return self.division._asdict() | {"notes": ranking_caveats(self.board) + self.notes} | asdict(self.board)

    def rows(self) -> list[dict[str, Any]]:
        """A row of plain values for each author, which ends with its mean on each task."""
        return [
            {"rank": each.z.rank, "author": each.author, "z": each.z.value}
            | {name: getattr(each.z, name) for name in _OF_Z}
            | {"percentile": each.percentile.value}
            | {name: getattr(each, name) for name in _OF_STANDING}
            | {task.task: task.means.get(each.author) for task in self.board.tasks}
            for each in self.board.standings
        ]


def ranking_caveats(board: Board) -> list[str]:
    """Warnings about a board's estimates and their intervals."""
    if board.unranked:
        return [f"Unranked, so these are raw means. {board.unranked}"] if board.standings else []
    caveats = [f"Percentiles are raw means. {board.percentile_unranked}"] if board.percentile_unranked else []
    if all(len(task.points) <= 2 for task in board.tasks):
        caveats.append("With two runs on a task, z says only who won, so the intervals mean little. Add repeats.")
    elif all((each.z.sd or 0) < _NO_SPREAD for each in board.standings):
        caveats.append("No author's z varies between runs, so the intervals have no width. That is not certainty.")
    return caveats


def read_run(store: Store, run: int) -> RunDetails:
    record, attempts = get_policy_run(store, run), []
    for attempt in list_attempts(store, run):
        due = record.stop or not record.launch
        measured = find_measurement(store, record.task, record.tag, attempt.policy) if due else None
        claimed = self_score(attempt.self_report)
        agreement = verdict(claimed, measured.score if measured else None)
        attempts.append(AttemptDetails(attempt, measured, claimed, agreement, sloc(attempt.policy)))
    return RunDetails(record, attempts)


def read_attempts(store: Store, run: int) -> list[AttemptDetails]:
    return read_run(store, run).attempts


def read_board(store: Store, division: Division | None = None, launch: int | None = None) -> Leaderboard:
    """Ranks a division's scored runs, or only one launch's. The default division is the first that has any."""
    if launch is not None:
        get_launch(store, launch)  # It raises if there is none.
    tags = {name: task.tag for name, task in tasks().items()}
    sql = "SELECT shielded, task, tag, launch, result FROM policy_runs WHERE ?1 IS NULL OR launch = ?1"
    rows = [
        (Division(bool(shielded), tags.get(task) != tag), tag, source, result)
        for shielded, task, tag, source, result in store.rows(sql, launch)
    ]
    divisions = Counter(own for own, _, _, result in rows if result)
    division = division or min(divisions, key=lambda each: (each.old, not each.shielded), default=Division())
    runs, sources, unscored = [], set(), 0
    for own, tag, source, text in rows:
        if own == division and text:
            run = from_json(ScoredRun, text)
            runs.append(run._replace(task=f"{run.task}@{tag}") if division.old else run)
            sources.add(source)
        unscored += own == division and not text
    board = make_board(runs, {name: task.references for name, task in tasks().items()})
    notes = [f"Runs that have no score yet, and are left out: {unscored}."] if unscored else []
    if any(each.tasks < len(board.tasks) for each in board.standings):
        notes.append("Authors ran different tasks, and nothing corrects for that.")
    if len(launch_terms(store, sources)) > 1:
        notes.append("These runs had different budgets. Pick one launch for a fair comparison.")
    return Leaderboard(division, board, notes, dict(divisions))
