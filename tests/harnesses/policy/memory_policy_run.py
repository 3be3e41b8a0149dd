"""A `PolicyRun` in memory, which answers from a script and measures with the real sandbox."""

import re
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace
from functools import cache

from engine.tasks.registry import find_task
from harnesses.llm.files import Model
from harnesses.policy.contract import Terms
from harnesses.policy.harness import write_policies
from studio.background.pool import Control
from studio.experiments.policy.measurement import measure
from tests.harnesses.design.memory_run import MemoryRun
from tests.support.policy_replies import call

FIRST = "def make_policy(seat):\n    return lambda obs: int(obs['action_mask'].argmax())\n"
LAST = "def make_policy(seat):\n    return lambda obs: 8 - int(obs['action_mask'][::-1].argmax())\n"
IDLE = call("list_dir")


class _Here:
    count = 1

    def submit(self, function):
        future = Future()
        future.set_result(function())
        return future


@cache
def measured(task, source, episodes, traces):
    hasty = replace(find_task(task), seconds=0.3)
    return measure(_Here(), Control(), hasty, source, "authoring", episodes, traces)


class MemoryPolicyRun(MemoryRun):
    """Keywords are the Terms. Each tool takes `tool_seconds` on the clock, and each call 1,000 tokens."""

    def __init__(self, replies, folder, task="tic-tac-toe", tool_seconds=1, earlier=(), **terms):
        super().__init__([*replies, *[""] * 5], folder)  # Five empty replies are a stall.
        self.task, self.terms = find_task(task), Terms(**terms)
        self.model = Model("scripted", {"model": "openai/gpt-5.5"})
        self.attempts, self.evaluations, self._earlier = {}, [], dict(earlier)
        self._now, self._tool_seconds = 0, tool_seconds

    def tokens(self, call):
        return 1000

    def working(self):
        return nullcontext()

    def clock(self):
        self._now += self._tool_seconds
        return self._now

    def earlier_policies(self):
        return self._earlier

    def evaluate(self, source, episodes, traces, seconds):
        self.evaluations.append((source, episodes, seconds))
        return measured(self.task.name, source, episodes, traces)

    def keep(self, attempt):
        self.attempts[attempt.number] = attempt

    def go(self):
        self.stop = write_policies(self)
        return self

    def results(self, turn=1):
        """What the model read of each of a turn's calls."""
        shown = self.prompts[turn + 1].rpartition("\n## Results\n")[2].rpartition("\n## Your turn")[0]
        return [result.strip() for result in re.split(r"\n### \d+\. .*\n", shown)[1:]]
