"""A tiny task whose every step is known, for tests of measurement."""

import textwrap
from dataclasses import replace

import numpy as np

from engine.tasks.environment import Choices, Controls, Environment
from engine.tasks.task import Task


class Echo(Environment):
    """Pays each seat the sum of its action."""

    steps_a_second = 10.0

    def __init__(self, task):
        self._options = {"steps": 3, "seats": 1, "size": 4, "controls": 0} | task.options

    def reset(self, episode):
        self._step, self._episode = 0, episode
        return self._observe()

    def legal(self, seat):
        return Controls(self._options["controls"], -1, 1) if self._options["controls"] else Choices((0, 1, 3))

    def step(self, actions):
        self._step += 1
        reward = sum(float(np.sum(action)) for action in actions.values())
        return self._observe() if self._step < self._options["steps"] else {}, reward

    def picture(self):
        return np.full((4, 4, 3), self._step % 256, np.uint8)

    def _observe(self):
        return {seat: np.full(self._options["size"], float(self._step)) for seat in range(self._options["seats"])}


def echo(seconds=5, **options):
    task = Task("echo", "Echo", "solo", "none", adapter="tests.support.policies:Echo", seeds=10, seconds=seconds)
    return replace(task, options=options, opponents=("first", "second"))


def acting(body):
    """The body of act(obs) starts on line 5."""
    head = "import os, random, sys\nimport numpy as np\ndef make_policy(seat):\n    def act(obs):\n"
    return f"{head}{textwrap.indent(body, ' ' * 8)}\n    return act\n"
