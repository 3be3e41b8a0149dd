"""The `Conversation` that every harness is given, which stores each call so that none is paid for twice."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import InputError
from harnesses.coding_agents.agent import Agent
from harnesses.coding_agents.agent_file import AgentFile
from harnesses.llm.budget import Budget, Spend
from harnesses.llm.client import Client, RequestRecord
from harnesses.llm.conversation import Reply
from harnesses.llm.files import Model
from harnesses.llm.relay import AgentRequest, RelayClient, Relayed
from studio.background.pool import Value
from studio.experiments.common import calls
from studio.experiments.common.agent_library import current_file
from studio.experiments.common.key_consent import has_consent
from studio.experiments.common.kind import Resources
from studio.experiments.common.live_status import LiveStatus
from studio.experiments.common.plans import Caps
from studio.store.database import with_store
from studio.util.home import arena_home


class _Call(threading.local):
    """The call that this thread is making, and the row of its request while one is in flight."""

    number = 0
    request: int | None = None


class _JournalledBudget(Budget):
    """Stores each reservation before its request is sent, so that a request cut off by a crash still counts."""

    def __init__(self, run: int, caps: Caps, charged: Spend, parent: Budget | None, call: _Call) -> None:
        super().__init__(caps.usd, caps.tokens, parent, charged.usd, charged.tokens)
        self._run, self._call = run, call

    @contextmanager
    def reserve(self, worst: Spend, cancelled: Callable[[], bool]) -> Iterator[None]:
        with super().reserve(worst, cancelled):
            self._call.request = with_store(calls.begin_request, self._run, self._call.number, worst)
            try:
                yield
            finally:
                self._call.request = None


class StoredConversation:
    """One run's calls to its model. Each method opens the store itself, since a connection belongs to one thread."""

    _turn_separator = ""  # what begins each turn, if the prompt is a growing conversation

    def __init__(
        self, run: int, model: Model, caps: Caps, resources: Resources, live: LiveStatus, agent: Agent | None = None
    ) -> None:
        self.model, self._id, self._live, self._agent = model, run, live, agent
        self._last_prompt = 0, ""
        self._pool, self._control = resources.pool, resources.control
        self._call = _Call()
        self._budget = _JournalledBudget(run, caps, self._stored(calls.spending).charged, resources.budget, self._call)
        if bill := self._stored(calls.dearest_bill):
            self._budget.note_bill(model.name, bill)

    @property
    def folder(self) -> Path:
        folder = arena_home() / "runs" / str(self._id)
        # The stored turns name files that only this folder holds, so they cannot be replayed without it.
        if not folder.exists() and any(self._stored(calls.endings)):
            raise InputError(
                f"Run {self._id} cannot be resumed, because the folder {folder} is missing. It held the files that the "
                "model had written. Put it back: each backup has a copy, in its folder whose name ends in -runs."
            )
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def ask(self, call: int, prompt: str) -> Reply:
        if reply := self._stored(calls.find_reply, call):
            return reply
        return self._complete(call, prompt, partial(Client, turn_separator=self._turn_separator))

    def relay(self, call: int, request: AgentRequest) -> Relayed:
        events: list[bytes] = []
        return Relayed(self._complete(call, request.text, partial(RelayClient, request=request, events=events)), events)

    def agent_file(self) -> AgentFile:
        assert self._agent
        return current_file(self._agent)

    def calls_answered(self) -> int:
        return sum(map(bool, self._stored(calls.endings)))

    def remembered(self, call: int) -> dict[str, Any]:
        return self._stored(calls.list_memos, call)

    def _complete(self, call: int, prompt: str, make_client: Callable[..., Client]) -> Reply:
        self._save_prompt(call, prompt)
        self._call.number = call
        caller = threading.get_ident()

        def settle(request: RequestRecord) -> None:
            with_store(calls.settle_request, self._call.request or 0, request)
            if request.outcome == "failed":
                pieces.clear()
                self._live.activity = f"Call {call}, request {request.number} failed: {request.error}"

        def cancelled() -> bool:
            # The client asks this while it queues and backs off too, which is where a pause holds it.
            if threading.get_ident() == caller and self._call.request is None:
                self._control.wait_while_paused()
            return self.cancelled()

        with self._live.streaming(call) as pieces:
            client = make_client(self._model_for(call), self._budget, settle, has_consent)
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

    def _model_for(self, call: int) -> Model:
        """The model as this call uses it. A run gives each call a seed of its own."""
        return self.model

    def _stored(self, operation: Callable[..., Value], *arguments: object) -> Value:
        return with_store(operation, self._id, *arguments)

    def _save_prompt(self, call: int, prompt: str) -> None:
        """Stores a prompt. Of a growing conversation's, it stores only what the one before lacks."""
        if not (self._turn_separator or self._agent):
            self._stored(calls.save_prompt, call, prompt)
            return
        number, before = self._last_prompt
        if number != call - 1:
            before = self._stored(calls.find_prompt, call - 1)
        self._last_prompt = call, self._stored(calls.save_prompt, call, prompt, before)
