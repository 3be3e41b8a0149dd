"""Made-up stored runs for the benchmarks: a study, a run that is about to end, and a policy launch."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from benchmarks.made_up import SEED
from engine.bot import Bot
from engine.design_notes import DesignNotes
from engine.match.game import Settings
from engine.match.qualification import qualifying_games
from engine.tasks.briefs import starter
from engine.tasks.registry import tasks
from engine.tasks.results import Measurement
from engine.tasks.statistics.scores import ScoredRun
from harnesses.design.contract import Revision
from harnesses.design.registry import REFINEMENT
from harnesses.llm.client import RequestRecord
from harnesses.llm.conversation import REPLAYS_KEY
from harnesses.llm.files import Model
from harnesses.llm.prices import Usage
from harnesses.policy.contract import Lesson, PolicyAttempt, Stop
from studio.experiments.common import calls
from studio.experiments.common.plans import Caps
from studio.experiments.design.plans import RunPlan
from studio.experiments.design.revisions import save_revision
from studio.experiments.design.runs import create_run, finish_run, list_runs
from studio.experiments.design.studies import save_study
from studio.experiments.design.study_file import read_study
from studio.experiments.policy import runs
from studio.experiments.policy.launches import create_launch
from studio.experiments.policy.lessons import propose_lessons
from studio.experiments.policy.plans import MAX_ATTEMPTS, LaunchPlan
from studio.experiments.policy.stored_measurements import save_floor, save_measurement
from studio.store.database import Store

STUDY_RUNS = 27
_NOTHING = Caps(0, 0)  # So that no request can ever be sent.
_SETTINGS = {"model": "openai/made-up", "api_base": "https://models.invalid/v1", "api_key": "none"}
_ANSWERED = json.dumps(asdict(RequestRecord(1, "complete", Usage(20_000, 5000), 0.1, 60)))
_PROSE = "The wedge rode up on the block, so its lip is now lower and the ballast further forward.\n"
_POLICY_CALLS = 3 * MAX_ATTEMPTS


def store_study(store: Store, file: Path, bots: Sequence[Bot], revisions: int) -> None:
    """Stores a study whose runs have finished, each with another of `bots`, and a lone run that has all its replies."""
    for name in "abc":
        file.with_stem(name).write_text(json.dumps(_SETTINGS))
    file.write_text(json.dumps({"models": ["a.yaml", "b.yaml", "c.yaml"], "calls": revisions, "cap_usd": 0}))
    plan = read_study(file)
    runs = list_runs(store, save_study(store, plan))
    with store.transaction():
        for index, run in enumerate(runs):
            _design(store, run.id, [bots[(index + step) % len(bots)] for step in range(revisions)])
            finish_run(store, run.id, 1, "")
        lone = create_run(store, RunPlan(REFINEMENT.name, plan.models[0], plan.options, _NOTHING))
        _design(store, lone, bots[:revisions])


def store_launch(store: Store, models: int) -> None:
    """Stores a finished launch, with three repeats of every task."""
    chance, authors = random.Random(SEED), [Model(f"model-{number}", _SETTINGS) for number in range(models)]
    skill = {author.name: chance.gauss(0, 1) for author in authors}
    playable = tuple(name for name, task in tasks().items() if not task.unavailable)
    launch = create_launch(store, LaunchPlan(models=tuple(authors), tasks=playable, run_caps=_NOTHING), tasks())
    with store.transaction():
        for run in runs.list_policy_runs(store, launch):
            _converse(store, run.id, [(_PROSE * 5, _PROSE * 5)] * _POLICY_CALLS)
            scores = [chance.gauss(10 + skill[run.author] + number / 6, 1) for number in range(MAX_ATTEMPTS)]
            for number, score in enumerate(scores, 1):
                policy, report = f"GAIN = {score}\n" * 40, json.dumps({"self_score": score})
                runs.save_attempt(store, run.id, PolicyAttempt(number, 3 * number, _PROSE, policy, "", report))
                save_measurement(store, policy, Measurement(run.task, run.tag, score, score - 1, score + 1, ()))
            runs.save_stop(store, run.id, Stop("rail", "", _POLICY_CALLS))
            runs.save_result(store, ScoredRun(run.id, run.author, run.task, scores, 0, scores[0], 40, 3.6))
            propose_lessons(store, run.id, [Lesson(_PROSE, run.task, True, 1, 2, "-a\n+b\n" * 10, *scores[:2])])
            finish_run(store, run.id, None, "")
        store.write("UPDATE launches SET state = 'finished'")
    hopper = tasks()["hopper"]  # Its starter can be submitted without the minute that measuring takes.
    save_measurement(store, starter(hopper), Measurement(hopper.name, hopper.tag, 1, 0, 2, ()))
    save_floor(store, hopper.tag, 0)


def _design(store: Store, run: int, bots: Sequence[Bot]) -> None:
    reply = "[[ ## robot_xml ## ]]\n```xml\n{0.xml}```\n\n[[ ## controller_code ## ]]\n```python\n{0.controller}```"
    _converse(store, run, [(_PROSE * 900, reply.format(bot)) for bot in bots])
    for number, bot in enumerate(bots, 1):
        notes, games = DesignNotes(name=bot.name, design_strategy=_PROSE * 5), tuple(qualifying_games(bot, Settings()))
        save_revision(store, run, Revision(number, number, "qualified", bot, notes, _PROSE, _PROSE * 20, (), games, 1))
        calls.save_memo(store, run, number, REPLAYS_KEY, json.dumps([_PROSE * 200]))


def _converse(store: Store, run: int, exchanges: Sequence[tuple[str, str]]) -> None:
    rows = [(run, number, *exchange) for number, exchange in enumerate(exchanges, 1)]
    store.write_many("INSERT INTO calls (run, number, prompt, reply, ending) VALUES (?, ?, ?, ?, 'complete')", rows)
    sql = "INSERT INTO attempts (run, call, settled, tokens, cost_usd, details) VALUES (?, ?, 1, 25000, 0.1, ?)"
    store.write_many(sql, [(*row[:2], _ANSWERED) for row in rows])
