"""A policy run as the page and the command line show it, and the leaderboards."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from engine.tasks.registry import tasks
from engine.tasks.statistics.board import Board, make_board
from engine.tasks.statistics.reports import Verdict, self_score, sloc, verdict
from harnesses.policy.contract import PolicyAttempt
from studio.experiments.policy.launches import get_launch, launch_terms
from studio.experiments.policy.runs import PolicyRecord, get_policy_run, kept_attempts, result_from_json
from studio.experiments.policy.stored_measurements import Measured, find_measurement
from studio.store.database import Store

_NO_SPREAD = 1e-6


@dataclass(frozen=True)
class AttemptLine:
    files: PolicyAttempt
    measured: Measured | None  # None until the author has stopped and this one's turn has come
    self_score: float | None
    self_report: Verdict | None
    sloc: int | None


class RunDetails(NamedTuple):
    record: PolicyRecord
    attempts: list[AttemptLine]

    def to_json(self) -> dict[str, Any]:
        return self.record.to_json() | {"attempts": list(map(asdict, self.attempts))}


class Division(NamedTuple):
    """Runs that are ranked together. People's are unshielded."""

    shielded: bool = True
    old: bool = False  # under tags that their tasks no longer have; each such tag counts as a task of its own

    @property
    def title(self) -> str:
        return f"{'Shielded' if self.shielded else 'Unshielded'}{', old protocols' * self.old}"


class Leaderboard(NamedTuple):
    division: Division
    board: Board
    notes: list[str]
    divisions: dict[Division, int]  # how many scored runs each has, if any

    def to_json(self) -> dict[str, Any]:
        return self.division._asdict() | {"notes": ranking_caveats(self.board) + self.notes} | asdict(self.board)


def ranking_caveats(board: Board) -> list[str]:
    """What a reader must know of its estimates and their intervals."""
    if board.unranked:
        return [f"Unranked, so these are raw means. {board.unranked}"] * bool(board.standings)
    caveats = [f"Percentiles are raw means. {board.percentile_unranked}"] * bool(board.percentile_unranked)
    if all(len(task.points) <= 2 for task in board.tasks):
        caveats.append("With two runs on a task, z says only who won, so the intervals mean little. Add repeats.")
    elif all((each.z.sd or 0) < _NO_SPREAD for each in board.standings):
        caveats.append("No author's z varies between runs, so the intervals have no width. That is not certainty.")
    return caveats


def read_run(store: Store, run: int) -> RunDetails:
    record, lines = get_policy_run(store, run), []
    for attempt in kept_attempts(store, run):
        due = record.stop or not record.launch
        measured = find_measurement(store, record.task, record.tag, attempt.policy) if due else None
        claimed = self_score(attempt.self_report)
        agreement = verdict(claimed, measured.score if measured else None)
        lines.append(AttemptLine(attempt, measured, claimed, agreement, sloc(attempt.policy)))
    return RunDetails(record, lines)


def read_board(store: Store, division: Division | None = None, launch: int | None = None) -> Leaderboard:
    """Of every scored run in the division, or only one launch's. By default, the first division that has any."""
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
            run = result_from_json(text)
            runs.append(run._replace(task=f"{run.task}@{tag}") if division.old else run)
            sources.add(source)
        unscored += own == division and not text
    board = make_board(runs, {name: task.references for name, task in tasks().items()})
    remarks = {
        f"Runs that have no score yet, and are left out: {unscored}.": unscored,
        "Authors ran different tasks, and nothing corrects for that.": any(
            each.tasks < len(board.tasks) for each in board.standings
        ),
        "These runs had different budgets. One launch's compare better.": len(launch_terms(store, sources)) > 1,
    }
    return Leaderboard(division, board, [note for note, holds in remarks.items() if holds], dict(divisions))
