"""PettingZoo's Pursuit, in which the policy has every seat."""

from collections.abc import Mapping
from statistics import fmean

import numpy as np
import pettingzoo

from engine.tasks.environment import Action, Choices, Environment, Observations, Picture
from engine.tasks.environments.canvas import BACKGROUND, OPPONENT, PANEL, POLICY, WALL, Canvas
from engine.tasks.task import Episode, Task


class PursuitEnvironment(Environment):
    steps_a_second = 10.0

    def __init__(self, task: Task) -> None:
        self._env = pettingzoo.make("parallel", task.environment, **task.options)
        self._names: list[str] = self._env.possible_agents

    def reset(self, episode: Episode) -> Observations:
        views, _ = self._env.reset(seed=episode.seed)
        return self._by_seat(views)

    def legal(self, seat: int) -> Choices:
        return Choices(range(self._env.action_space(self._names[seat]).n))

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        views, rewards, *_ = self._env.step({self._names[seat]: action for seat, action in actions.items()})
        return self._by_seat(views) if self._env.agents else {}, fmean(rewards.values())

    def picture(self) -> Picture:
        state = self._env.state().astype(int)
        rows, columns, _ = state.shape
        canvas = Canvas(columns, rows, 480 // rows)
        canvas.header("Policy", opponent=f"Evaders left: {state[..., 2].sum()}")
        for y, x in np.ndindex(rows, columns):
            wall, pursuers, evaders = state[y, x]
            canvas.box(x + 0.03, y + 0.03, 0.94, 0.94, WALL if wall else PANEL)
            if pursuers:
                canvas.box(x + 0.08, y + 0.08, 0.84, 0.84, POLICY, 0.2)
            if evaders:
                canvas.disc(x + 0.5, y + 0.5, 0.3, OPPONENT)
            if max(pursuers, evaders) > 1:
                canvas.text(x + 0.5, y + 0.5, str(max(pursuers, evaders)), 0.5, BACKGROUND)
        return canvas.picture()

    def _by_seat(self, views: Mapping[str, object]) -> Observations:
        return {seat: np.ascontiguousarray(views[name]) for seat, name in enumerate(self._names)}
