"""The `Run` that a harness is given: a model, the store and the worker pool."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from engine.bot import Bot
from engine.errors import ArenaError, TooSlow
from engine.match.game import Game, Played
from engine.match.result import Result
from engine.robot.body import BodyReport
from engine.verify import verify_bot
from harnesses.design.contract import Revision
from harnesses.llm.budget import Budget, Spend
from harnesses.llm.client import Client, RequestRecord
from harnesses.llm.conversation import Reply
from harnesses.llm.files import Model
from harnesses.llm.keys import MaySendKey
from studio.background.pool import Control, Failure, Pool, Value, run_jobs
from studio.experiments import calls
from studio.experiments.cores import Cores
from studio.experiments.design.plans import Caps
from studio.experiments.design.revisions import save_revision
from studio.experiments.design.runs import RunRecord
from studio.experiments.live_status import Live
from studio.games.cache import play_stored
from studio.store.database import Store
from studio.store.games import stored_result
from studio.tournaments.rulings import recording_of
from studio.util.home import arena_home

RUNS_AT_ONCE = 64


class OurFailure(ArenaError):
    """A worker failed every time, which is never held against the model."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(f"A simulation failed on our side, and is tried again on resuming. {failure.message}")


@dataclass(frozen=True)
class Means:
    """What a study's or a launch's runs have in common."""

    pool: Pool
    control: Control
    may_send_key: MaySendKey
    cores: Cores  # for runs that are on the clock
    budget: Budget | None = None  # the study's or launch's
    # Whoever waits for games holds the store open, and a large study's hundreds of threads would run out of files.
    seats: threading.Semaphore = field(default_factory=partial(threading.Semaphore, RUNS_AT_ONCE + 32))


class _Call(threading.local):
    """The call that this thread is making, and the row of its attempt while one is in flight."""

    number = 0
    attempt: int | None = None


class _JournalledBudget(Budget):
    """Stores each reservation before its request is sent, so that an attempt cut off by a crash still counts."""

    def __init__(self, run: int, caps: Caps, charged: Spend, parent: Budget | None, call: _Call) -> None:
        super().__init__(caps.usd, caps.tokens, parent, charged.usd, charged.tokens)
        self._run, self._call = run, call

    @contextmanager
    def reserve(self, worst: Spend, cancelled: Callable[[], bool]) -> Iterator[None]:
        with super().reserve(worst, cancelled):
            with Store() as store:
                self._call.attempt = calls.begin_attempt(store, self._run, self._call.number, worst)
            try:
                yield
            finally:
                self._call.attempt = None


class StoredConversation:
    """Every method opens the store for itself, since a connection belongs to one thread."""

    _seam = ""  # see Client

    def __init__(self, run: int, model: Model, caps: Caps, spent: calls.Spending, means: Means, live: Live) -> None:
        self.model, self._id, self._live = model, run, live
        self._pool, self._control, self._may_send_key = means.pool, means.control, means.may_send_key
        self._call = _Call()
        self._budget = _JournalledBudget(run, caps, spent.charged, means.budget, self._call)

    @property
    def folder(self) -> Path:
        folder = arena_home() / "runs" / str(self._id)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def ask(self, call: int, prompt: str) -> Reply:
        if reply := self._stored(calls.find_reply, call):
            return reply
        self._save_prompt(call, prompt)
        self._call.number, caller = call, threading.get_ident()

        def settle(attempt: RequestRecord) -> None:
            with Store() as store:
                calls.settle_attempt(store, self._call.attempt or 0, attempt)
            if attempt.error:
                pieces.clear()
                self._live.activity = f"Call {call}, attempt {attempt.number} failed: {attempt.error}"

        def cancelled() -> bool:
            # The client asks this while it queues and backs off too, which is where a pause holds it.
            if threading.get_ident() == caller and self._call.attempt is None:
                self._control.wait_while_paused()
            return self.cancelled()

        with self._live.streaming(call) as pieces:
            client = Client(self.model, self._budget, settle, self._may_send_key, self._seam)
            reply = client.complete(prompt, pieces.append, cancelled)
            self._stored(calls.save_reply, call, reply)
        return reply

    def once(self, call: int, key: str, produce: Callable[[], Any]) -> Any:
        if (text := self._stored(calls.find_memo, call, key)) is None:
            text = json.dumps(produce())  # So that it reads the same now as after a resume.
            self._stored(calls.save_memo, call, key, text)
        return json.loads(text)

    def tell(self, activity: str) -> None:
        self._live.activity = activity
        self._control.wait_while_paused()
        self._control.check()

    def cancelled(self) -> bool:
        return self._control.cancelled.is_set()

    def _stored(self, operation: Callable[..., Value], *arguments: object) -> Value:
        with Store() as store:
            return operation(store, self._id, *arguments)

    def _save_prompt(self, call: int, prompt: str) -> None:
        self._stored(calls.save_prompt, call, prompt)


class StoredRun(StoredConversation):
    def __init__(self, record: RunRecord, means: Means, live: Live) -> None:
        super().__init__(record.id, record.plan.model, record.plan.caps, record.spent, means, live)
        self.options, self.settings = record.plan.options, record.plan.settings
        self._plan, self._seats = record.plan, means.seats
        self._too_slow: dict[Game, str] = {}

    def verify(self, bot: Bot) -> BodyReport:
        report: BodyReport = self.compute(partial(verify_bot, bot, self.settings))
        return report

    def results(self, games: Sequence[Game]) -> list[Result]:
        with self._seats, Store() as store:
            return [stored_result(store, game) for game in self._play(store, games)]

    def played(self, game: Game) -> Played:
        with self._seats, Store() as store:
            (stored,) = self._play(store, [game])
            recording = recording_of(store, self._pool, stored, (game.red.name, game.blue.name), self._control)
            return Played(stored_result(store, stored), recording)

    def compute(self, job: Callable[[], Any]) -> Any:
        ((_, value),) = run_jobs(self._pool, [(None, job)], self._control)
        if isinstance(value, Failure):
            raise OurFailure(value)
        return value

    def keep(self, revision: Revision) -> None:
        credited = replace(revision.notes, model=self._plan.model.name, harness=self._plan.harness)
        self._stored(save_revision, replace(revision, notes=credited))

    def _play(self, store: Store, games: Sequence[Game]) -> list[int]:
        stored = {}
        due = [(index, game) for index, game in enumerate(games) if game not in self._too_slow]
        for index, game, _ in play_stored(store, self._pool, due, self._control):
            if not isinstance(game, Failure):
                stored[index] = game
            elif game.too_slow:
                self._too_slow[games[index]] = game.message
            else:
                raise OurFailure(game)
        if slow := next((game for game in games if game in self._too_slow), None):
            raise TooSlow(self._too_slow[slow])
        return [stored[index] for index in range(len(games))]
