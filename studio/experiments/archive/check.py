"""Checking an imported experiment in the sandbox: playing its games again, or measuring its champions again.

What is played or measured here is stored as this studio's own. The archive's results stay as they came.
"""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from engine.errors import ArenaError, InputError
from engine.findings import errors
from engine.match.explain import explain
from engine.match.game import BLOCK
from engine.match.identity import PLATFORM, platform_under
from engine.match.inputs import Game, Settings
from engine.match.result import Result
from engine.tasks.statistics.scores import ScoredRun
from studio.background.pool import Cancelled, Control, Failure, Pool
from studio.experiments.common.conditions import list_starts
from studio.experiments.common.imports import import_of, imported_game_prefix
from studio.experiments.common.records import ExperimentKey
from studio.experiments.design.studies import get_study
from studio.experiments.policy.creation import playable
from studio.experiments.policy.execution import stored_floor
from studio.experiments.policy.known_tasks import task_named
from studio.experiments.policy.launches import frozen_tasks
from studio.experiments.policy.measurement import measure
from studio.experiments.policy.runs import PolicyRecord, list_attempts, list_policy_runs
from studio.experiments.policy.stored_measurements import find_measurement, save_measurement
from studio.experiments.queries import kind_of
from studio.games.cache import play_stored
from studio.games.verification import verify_bots
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.games import stored_game, stored_result
from studio.tournaments.records import get_tournament
from studio.tournaments.schedule import is_finished
from studio.tournaments.stage import read_stage
from studio.util.formatting import counted, listed

Item = TypeVar("Item")
Verdict = Literal["same", "different", "other_platform", "unchecked"]
Progress = Callable[[str, int, int], None]  # what is being done, how much is done, and of how much

_WORDS: dict[Verdict, str] = {
    "same": "the same",
    "different": "different",
    "other_platform": "unconfirmed, from another platform",
    "unchecked": "could not be checked",
}
_MAX_SHOWN = 10


class Checked(NamedTuple):
    """What came of checking one game or one run's champion."""

    what: str
    verdict: Verdict
    detail: str = ""


@dataclass(frozen=True)
class CheckReport:
    """What a check found. `total` is how many games or champions the experiment has, checked or not."""

    noun: str
    total: int
    checked: list[Checked]
    notes: list[str]

    @property
    def counts(self) -> dict[Verdict, int]:
        return {verdict: sum(each.verdict == verdict for each in self.checked) for verdict in _WORDS}

    @property
    def ok(self) -> bool:
        """Whether all that was checked came out the same."""
        return not self.problems

    @property
    def problems(self) -> list[Checked]:
        return [each for each in self.checked if each.verdict != "same"]

    @property
    def summary(self) -> str:
        if not self.checked:
            return f"It has no {self.noun} to check."
        counts = self.counts
        unchecked = counts.pop("unchecked")
        found = "; ".join(f"{count:,} {_WORDS[verdict]}" for verdict, count in counts.items() if count)
        done = f"Checked {len(self.checked) - unchecked:,} of its {counted(self.total, self.noun)}"
        rest = f" {unchecked:,} {_WORDS['unchecked']}." if unchecked else ""
        return f"{done}: {found}.{rest}" if found else f"{done}.{rest}"

    def to_json(self) -> dict[str, Any]:
        head = {"ok": self.ok, "total": self.total, "checked": len(self.checked), "notes": self.notes}
        return head | {"counts": self.counts, "problems": [each._asdict() for each in self.problems]}

    def __str__(self) -> str:
        alike: dict[str, list[str]] = defaultdict(list)
        for each in self.problems:
            alike[f"{_WORDS[each.verdict]}. {each.detail}"].append(each.what)
        problems = [f"{listed(whats, 1)}: {why}" for why, whats in alike.items()]
        more = [f"And {len(problems) - _MAX_SHOWN:,} more."] if len(problems) > _MAX_SHOWN else []
        return "\n".join([self.summary, *self.notes, *problems[:_MAX_SHOWN], *more])


def check_import(
    store: Store, key: ExperimentKey, pool: Pool, control: Control, progress: Progress, sample: int | None = None
) -> CheckReport:
    """Checks all of an imported experiment, or a `sample` drawn at random, and stores the summary with it."""
    name, number = kind_of(store, key).get(store, key.id).name, import_of(store, key)
    if not number:
        raise InputError(f"'{name}' was made here, so there is no import to check.")
    if sample is not None and sample < 1:
        raise InputError("A sample takes 1 or more.")
    work: Iterator[Checked]
    if key.table == "launches":
        runs = [run for run in list_policy_runs(store, key.id) if run.result and not run.left_out]
        noun, total, notes = "champion", len(runs), []
        work = (_check_champion(store, pool, control, run) for run in _drawn(runs, sample))
    else:
        pattern = imported_game_prefix(number) + "*"
        games = [game for (game,) in store.rows("SELECT id FROM games WHERE key GLOB ? ORDER BY id", pattern)]
        noun, total, notes = "game", len(games), _round_notes(store, key)
        work = _check_games(store, pool, control, _drawn(games, sample))
    checked: list[Checked] = []
    progress(f"Checking {noun}s", 0, size := min(total, sample or total))
    for each in work:
        checked.append(each)
        progress(f"Checking {noun}s", len(checked), size)
    report = CheckReport(noun, total, sorted(checked), notes)
    # A partial check that misses a difference must not hide that an earlier check found it.
    whole = size == total and not report.counts["unchecked"]
    sql = "UPDATE imports SET checked = ? WHERE id = ? AND (? OR instr(checked, ?) = 0)"
    store.write(sql, report.summary, number, whole or report.counts["different"] > 0, _WORDS["different"])
    return report


def _drawn(items: Sequence[Item], sample: int | None) -> Sequence[Item]:
    """Not seeded, so that an archive's author cannot know what will be checked."""
    return items if sample is None or sample >= len(items) else random.SystemRandom().sample(items, sample)


def _round_notes(store: Store, key: ExperimentKey) -> list[str]:
    """What playing games again cannot show: rulings, forfeits, and games that are not there."""
    if key.table != "studies":
        return []
    study, notes = get_study(store, key.id), []
    for name in filter(None, (study.top_three, study.champions)):
        stage = read_stage(store, get_tournament(store, name))
        if ruled := len(stage.games) - stage.counts["played"] - stage.unplayed:
            notes.append(f"In '{name}', a ruling or a forfeit decides {counted(ruled, 'game')}.")
        if not is_finished(store, stage):
            notes.append(f"'{name}' lacks some of its games.")
    return notes


def _check_games(store: Store, pool: Pool, control: Control, games: Sequence[int]) -> Iterator[Checked]:
    sql = "SELECT red, blue FROM games WHERE id IN (SELECT value FROM json_each(?))"
    digests = {digest for pair in store.rows(sql, json.dumps(games)) for digest in pair} - {BLOCK.digest}
    refused: dict[str, tuple[Verdict, str]] = {}
    bots = ((digest, stored_bot(store, digest)) for digest in sorted(digests))
    for digest, report in verify_bots(pool, bots, Settings(), control):
        if isinstance(report, Failure):
            refused[digest] = "unchecked", report.message
        elif broken := errors(report.findings):
            refused[digest] = "different", f"One of its bots breaks the rules here. {broken[0]}"
    unplayed: list[Checked] = []

    def playable_games() -> Iterator[tuple[int, Game]]:
        for number in games:
            game = stored_game(store, number).game
            if why := refused.get(game.red.digest) or refused.get(game.blue.digest):
                unplayed.append(Checked(_title(game), *why))
            else:
                yield number, game

    for number, again, _ in play_stored(store, pool, playable_games(), control):
        yield _compared(store, number, again)
    yield from unplayed


def _compared(store: Store, number: int, again: int | Failure) -> Checked:
    game, theirs, platform = stored_game(store, number)
    if isinstance(again, Failure):
        return Checked(_title(game), "unchecked", again.message)
    ours = stored_result(store, again)
    if _outcome(ours) == _outcome(theirs):
        # From now on, what is watched is what was played here.
        store.write(
            "INSERT OR REPLACE INTO recordings SELECT ?, contents FROM recordings WHERE game = ?", number, again
        )
        return Checked(_title(game), "same")
    there, here = (explain(result, game.red.name, game.blue.name) for result in (theirs, ours))
    detail = f"In the archive: {there} Here: {here}" if there != here else "It ends alike, but not to the bit."
    if platform != platform_under(game.rules):
        return Checked(_title(game), "other_platform", f"{detail} It was played on {platform}.")
    if theirs.hit_controller_limit or ours.hit_controller_limit:
        detail += " A controller limit decided one of the two, and CPU time varies from run to run."
    return Checked(_title(game), "different", detail)


def _title(game: Game) -> str:
    return f"{game.red.name} against {game.blue.name}, seed {game.seed}"


def _outcome(result: Result) -> str:
    """A result as JSON, so that NaN equals NaN. It lacks the cause, and messages, in which a path may be hidden."""
    faults = [(fault.color, fault.step, fault.type) for fault in result.controller_errors]
    return json.dumps(result.to_json() | {"controller_errors": faults, "offences": None, "cause": None}, sort_keys=True)


def _check_champion(store: Store, pool: Pool, control: Control, run: PolicyRecord) -> Checked:
    assert run.result
    what, claimed = f"Run {run.id} ({run.author}, {run.task})", run.result.score
    try:
        score = _score_here(store, pool, control, run, run.result)
    except Cancelled:
        raise
    except ArenaError as error:
        return Checked(what, "unchecked", str(error))
    if score == claimed:
        return Checked(what, "same")
    detail = f"In the archive it scores {claimed!r}, and here {'it has a fault' if score is None else repr(score)}."
    platforms = {conditions["versions"].get("platform") for _, conditions in list_starts(store, run.id)}
    if others := sorted(filter(None, platforms - {PLATFORM})):
        return Checked(what, "other_platform", f"{detail} It was measured on {others[0]}.")
    return Checked(what, "different", detail)


def _score_here(store: Store, pool: Pool, control: Control, run: PolicyRecord, result: ScoredRun) -> float | None:
    """The champion's score as this studio measures it, or the floor for a run that has no champion."""
    if not task_named(run.task):
        raise InputError(f"Ask the archive's author for the files of {run.task}, and add them with `arena policy add`.")
    task = playable(run.task)
    if run.launch:
        task = frozen_tasks(store, run.launch)[run.task].with_its_seeds(task)
    if task.tag != run.tag:
        raise InputError(f"It ran under the tag {run.tag}, and the task's protocol here has the tag {task.tag}.")
    if not result.champion:
        return stored_floor(store, pool, control, task)
    policy = list_attempts(store, run.id)[result.champion - 1].policy
    found = find_measurement(store, task.name, task.tag, policy)
    return (found or save_measurement(store, policy, measure(pool, control, task, policy, "measurement"))).score
