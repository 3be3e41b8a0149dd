"""A design run's calls and revisions in order, as the Models page lists them."""

from typing import NamedTuple

from engine.bot import Bot
from harnesses.design.contract import Revision
from studio.experiments.design.revisions import RevisionGame, revisions_with_games
from studio.experiments.design.runs import get_run
from studio.store.database import Store


class Step(NamedTuple):
    """A revision, or a call that made none."""

    call: int
    revision: Revision | None = None
    games: tuple[RevisionGame, ...] = ()


class History(NamedTuple):
    steps: list[Step]
    artifact: int | None
    start: Bot | None


def read_history(store: Store, run: int) -> History:
    record = get_run(store, run)
    steps = [Step(revision.call, revision, games) for revision, games in revisions_with_games(store, run)]
    calls = {call for (call,) in store.rows("SELECT number FROM calls WHERE run = ?", run)}
    steps += map(Step, calls - {step.call for step in steps})
    steps.sort(key=lambda step: step.call)
    return History(steps, record.artifact, record.plan.options.start)
