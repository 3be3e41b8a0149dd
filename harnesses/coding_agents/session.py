"""An agent's session: its program works in the sandbox, and the studio answers its calls and keeps its workspace.

The agent's processes are suspended whenever the studio is answering them. So they run only on the run's clock, and a
tool sees the workspace at rest. Each stretch of the agent's own work, and each tool call, is stored as a step.
"""

import re
import time
from contextlib import suppress
from dataclasses import replace

from engine.errors import ArenaError
from engine.util.text import storable
from harnesses.agent.tool_context import Outcome
from harnesses.agent.turns import STEP_KEY, take_step
from harnesses.coding_agents.contract import Assignment
from harnesses.coding_agents.gateway import (
    Gateway,
    Pending,
    PendingCall,
    PendingTool,
    Response,
    error_response,
    events_response,
)
from harnesses.coding_agents.installation import require_program
from harnesses.coding_agents.launcher import agent_sandbox, start_agent
from harnesses.coding_agents.screening import screen
from harnesses.llm.conversation import Reply
from harnesses.llm.errors import PromptTooLong, ProviderFailure, RequestRejected
from harnesses.prompt_text import clipped, render
from harnesses.workspace.commands import SandboxBroke, require_bubblewrap
from harnesses.workspace.files import Changes, Refused
from harnesses.workspace.live_sandbox import LiveSandbox, ProgramEnd

MAX_FRUITLESS_STARTS = 5  # in a row, with no tool call that worked and no change to the workspace
MAX_STEPS = 200  # between two calls
MAX_REJECTIONS = 10  # by the provider, in a row
MAX_LOST_SANDBOXES = 2  # that are replaced before the run is suspended
TEMPLATE = "agent_status.md"

GRACE_SECONDS = 60  # beyond a command's time limit, so that the agent's own limit comes first
_POLL_SECONDS = 0.1
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_MAX_NAME, _MAX_LISTED, _MAX_QUOTED = 60, 400, 800  # characters


class AgentFailed(ArenaError):
    """The agent's program could not do its work, which is never held against the model."""


class Session:
    """One start or resumption of an agent's run. It is used on one thread."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._run, self._context = assignment, assignment.run, assignment.context
        self._file = self._run.agent_file()
        self.calls = 0  # answered so far
        self._step = 0  # the number of the last step that is stored under the current call
        self._notices: list[str] = []  # that the agent has yet to be told
        self._fruitless_starts = 0
        self._last_reply: Reply | None = None  # since its program last started
        self._failures: list[ArenaError] = []  # of its requests since the last call
        self._last_answer: tuple[bytes, Response] | None = None  # with the request that it answered
        self._steps_left, self._seconds_left = 0, 0.0  # until the next call

    def work(self) -> None:
        """Has the agent work until the assignment ends, or until the model has given up."""
        require_bubblewrap()
        require_program(self._file)
        self._replay()
        with suppress(Refused):
            if provided := self._context.files.plan_write(self._context.provided_files()):
                self._store("provided files", Outcome("The studio added its files.", changes=provided))
        lost_sandboxes = 0
        while self._may_start():
            try:
                self._work_in_new_sandbox()
            except SandboxBroke:  # It was killed from outside, and its steps so far are stored.
                lost_sandboxes += 1
                if lost_sandboxes > MAX_LOST_SANDBOXES:
                    raise
                self._fruitless_starts = 0  # As on resuming: this is not held against the model.

    def _work_in_new_sandbox(self) -> None:
        self._run.tell("Waiting for memory for another agent")
        gateway = Gateway(self._context.tools)
        with (
            agent_sandbox(self._file, self._context.files, self._context.view, self._run.cancelled) as sandbox,
            gateway.serving(*sandbox.listeners),
        ):
            self._converse(sandbox, gateway)

    def _replay(self) -> None:
        """Brings the workspace and the budgets to where the stored steps left them."""
        answered = self._run.calls_answered()
        for call in range(1, max(answered, 1) + 1):
            if call <= answered:
                self._count(call)
            self._context.turn = call  # Steps that come before the first call are stored with it.
            for key, stored in self._run.remembered(call).items():
                if STEP_KEY.match(key):
                    self._step += 1
                    self._context.apply(self._context.outcome(**stored))

    def _may_start(self) -> bool:
        return self._fruitless_starts < MAX_FRUITLESS_STARTS and self._assignment.may_call(self.calls)

    def _converse(self, sandbox: LiveSandbox, gateway: Gateway) -> None:
        """Runs one conversation. An agent that ends too early is asked to go on with it, if its file says how."""
        continuing = False
        while self._may_start():
            self._failures, self._last_answer, self._last_reply = [], None, None
            self._fruitless_starts += 1
            self._renew_limits()
            start_agent(sandbox, self._file, self._run.model, self._prompt(continuing), continuing=continuing)
            if not (ending := self._serve(sandbox, gateway)):
                return
            gateway.drop_pending()
            output = storable(_COLOURS.sub("", ending.output)).strip()
            self._store("agent ended", Outcome(f"Exit status {ending.status}. {ending.notice}\n{output}", "ended"))
            if not self._assignment.may_call(self.calls):
                return
            self._check_ending(ending, output, continuing)
            if ending.notice:
                self._notices.append(f"Your last conversation was stopped. {ending.notice}")
            if ending.status or self._failures or not (self._last_reply and self._file.continuing):
                return
            continuing = True

    def _check_ending(self, ending: ProgramEnd, output: str, continuing: bool) -> None:
        """Raises if the program ended by a fault that is not the model's, and that a new conversation will not mend."""
        reply, last_start = self._last_reply, self._fruitless_starts >= MAX_FRUITLESS_STARTS
        if self._failures:  # Whatever its exit status: some agents give 0 after an error.
            overflowed = isinstance(self._failures[-1], PromptTooLong) and (reply or continuing)
            if last_start or not overflowed:
                raise self._failures[-1]
        elif not (reply or continuing):
            raise self._failed("ended without calling the model", ending, output)
        elif last_start and ending.status and not ending.notice and reply and reply.ending == "complete":
            raise self._failed("keeps crashing", ending, output)

    def _prompt(self, continuing: bool) -> str:
        status = render(TEMPLATE, continuing=continuing, begun=self.calls > 0, status=self._status())
        return status if continuing else f"{self._assignment.prompt().rstrip()}\n\n{status}"

    def _serve(self, sandbox: LiveSandbox, gateway: Gateway) -> ProgramEnd | None:
        """Answers the agent until its program ends. Returns None if the assignment ended first."""
        while self._context.seconds_left():
            event = self._let_work(sandbox, gateway)
            if isinstance(event, ProgramEnd):
                return event
            if event is None:
                continue
            try:
                if not self._context.seconds_left():
                    return None
                if isinstance(event, PendingTool):
                    event.answer.set_result(self._run_tool(event))
                elif self._assignment.may_call(self.calls):
                    event.answer.set_result(self._call(event))
                else:
                    return None
            finally:
                event.answer.cancel()  # It does nothing to one that is answered.
        return None

    def _let_work(self, sandbox: LiveSandbox, gateway: Gateway) -> Pending | ProgramEnd | None:
        """Lets the agent run until it calls, ends or runs out of time, and stores what it changed."""
        self._run.tell(f"Turn {self._context.turn}: {self._file.agent.title} is working")
        event: Pending | ProgramEnd | None = None
        try:
            with self._assignment.working():
                sandbox.resume()
                started, seconds = time.monotonic(), 0.0
                while not (event or self._run.cancelled()) and seconds < self._context.seconds_left():
                    event = self._overrun(sandbox, seconds) or gateway.next(_POLL_SECONDS) or sandbox.poll()
                    seconds = time.monotonic() - started
                changes, notice = sandbox.suspend()
            self._seconds_left -= seconds
            self._keep_own_work(changes, notice, seconds)
        except BaseException:
            if isinstance(event, Pending):
                event.answer.cancel()
            raise
        return event

    def _overrun(self, sandbox: LiveSandbox, seconds: float) -> ProgramEnd | None:
        """Stops an agent that has gone on for too long without its model."""
        if self._steps_left <= 0:
            return sandbox.stop()._replace(notice="It made too many requests between two calls to the model.")
        return sandbox.stop() if seconds > self._seconds_left else None

    def _keep_own_work(self, changes: Changes, notice: str, seconds: float) -> None:
        changed = f", and changed {clipped(', '.join(sorted(changes)), _MAX_LISTED)}" if changes else ""
        text = f"The agent worked for {seconds:.1f} s{changed}. {notice}".strip()
        outcome = self._store("own work", self._assignment.own_work(Outcome(text, changes=changes), seconds))
        if outcome.changes:
            self._fruitless_starts = 0
        self._notices += filter(None, [notice, outcome.gist.removeprefix("error: ") if outcome.gist != "ok" else ""])

    def _run_tool(self, pending: PendingTool) -> Outcome:
        call = pending.request.call
        name = clipped(storable(call.tool), _MAX_NAME)
        self._run.tell(f"Turn {self._context.turn}: {name}")
        outcome = self._store(name, self._context.perform(call))
        if not outcome.gist.startswith("error"):
            self._fruitless_starts = 0
        return Outcome(f"{outcome.text}\n\n{self._status()}", outcome.gist)

    def _call(self, pending: PendingCall) -> Response:
        """Passes a request on to the model. The agent is told of a fault in it, since it may know a way round."""
        if self._last_answer and self._last_answer[0] == pending.data:
            # Its own timeout can expire while it is suspended. It then asks again, for what has been paid for.
            (_, response), self._last_answer = self._last_answer, None
            return response
        try:
            request = screen(self._run.model, pending.path, pending.headers, pending.data)
        except Refused as error:
            self._store("refused request", Outcome(str(error), f"error: {error}"))
            self._failures.append(AgentFailed(f"The gateway refused a request of {self._file.agent.label}. {error}"))
            return error_response(str(error))
        self._run.tell(f"Turn {self.calls + 1}: waiting for the model")
        try:
            relayed = self._run.relay(self.calls + 1, replace(request, may_be_empty=bool(self._last_reply)))
        except (PromptTooLong, RequestRejected) as error:
            self._failures.append(error)
            if sum(isinstance(each, ProviderFailure) for each in self._failures) >= MAX_REJECTIONS:
                raise
            if isinstance(error, PromptTooLong):  # Agents summarise their conversation on these words.
                return error_response("prompt is too long for the context window", code="context_length_exceeded")
            return error_response(str(error).partition(": ")[2])  # The start names the server.
        self._count(self.calls + 1)
        self._failures, self._last_reply = [], relayed.reply
        self._renew_limits()
        if not relayed.events:
            return error_response("The provider's content filter blocked the call.")
        self._last_answer = pending.data, events_response(relayed.events, stream=request.stream)
        return self._last_answer[1]

    def _count(self, call: int) -> None:
        if call > 1:
            self._step = 0
        self.calls = self._context.turn = call
        self._assignment.count_call(call)

    def _renew_limits(self) -> None:
        self._steps_left, self._seconds_left = MAX_STEPS, self._context.files.caps.seconds + GRACE_SECONDS

    def _store(self, name: str, outcome: Outcome) -> Outcome:
        self._step += 1
        self._steps_left -= 1
        stored = take_step(self._context, self._step, name, lambda: outcome)
        self._context.files.prune()
        return stored

    def _status(self) -> str:
        notices, self._notices = self._notices, []
        return "\n".join([*dict.fromkeys(notices), self._assignment.status(self.calls)])

    def _failed(self, what: str, ending: ProgramEnd, output: str) -> AgentFailed:
        said = f" It printed: {output[-_MAX_QUOTED:]}" if output else ""
        why = ending.notice or f"Its exit status was {ending.status}."
        return AgentFailed(f"{self._file.agent.label} {what}. {why}{said}")
