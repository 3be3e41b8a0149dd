"""The adapter of every task of a researcher's own."""

import random
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.tasks.environment import Action, Choices, Controls, Environment, Observations, Picture, random_action
from engine.tasks.environments.canvas import FAINT, Canvas
from engine.tasks.own.code import RANDOM, Code
from engine.tasks.own.interfaces import Waiting, interface_of
from engine.tasks.own.spaces import action_in, legal_in, masked, plain
from engine.tasks.task import Episode, Task

_USUAL_STEPS_A_SECOND = 10.0


class OwnEnvironment(Environment):
    """A seat is an agent's place among all the agents. Those that the policy does not play are the opponent's."""

    def __init__(self, task: Task) -> None:
        self._code = Code(task)
        with self._code.running():
            self._env = self._code.make_environment()
            self._game = game = interface_of(self._env)
            self._spaces = {agent: game.action_space(agent) for agent in game.agents}
            files = {name: file for name, file in task.options["policies"].items() if file != RANDOM}
            self._makers = {name: self._code.find(file, "make_policy") for name, file in files.items()}
            self._metadata = getattr(self._env, "metadata", {})
            self.steps_a_second = max(1.0, float(self._metadata.get("render_fps") or _USUAL_STEPS_A_SECOND))
        self._legal = {agent: legal_in(space) for agent, space in self._spaces.items()}
        self._sides = _sides(task, game.agents)
        self._max_turns: int = task.options["max_steps"] * game.turns_a_step

    def reset(self, episode: Episode) -> Observations:
        self._mine, self._make_opponent = self._sides[episode.side], self._makers.get(episode.opponent)
        self._opponents: dict[Any, Callable[[Any], Any]] = {}
        self._generator, self._turns = np.random.default_rng([episode.seed, 1]), 0
        # An opponent's file, and many an environment, draws from these.
        random.seed(episode.seed)
        np.random.seed(episode.seed)
        with self._code.running():
            self._wait_for(self._game.reset(episode.seed))
            self.score_at_reset = self._play_opponents_turns()
        return self._observe()

    def legal(self, seat: int) -> Choices | Controls:
        agent = self._game.agents[seat]
        return masked(self._legal[agent], self._waiting[agent])

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        with self._code.running():
            reward = self._play_turn(actions) + self._play_opponents_turns()
        return self._observe(), reward

    def picture(self) -> Picture:
        if "rgb_array" not in self._metadata.get("render_modes", ()):
            canvas = Canvas(24, 6, 20)
            canvas.text(12, 2, "To be drawn, an environment needs the render mode rgb_array.", 0.7, FAINT)
            return canvas.picture()
        with self._code.running():
            inner = self._env.unwrapped
            before, inner.render_mode = getattr(inner, "render_mode", None), "rgb_array"
            try:
                return np.array(inner.render(), np.uint8)
            finally:
                inner.render_mode = before

    def _play_opponents_turns(self) -> float:
        reward = 0.0
        while self._waiting and self._mine.isdisjoint(self._waiting):
            reward += self._play_turn({})
        return reward

    def _play_turn(self, actions: Mapping[int, Action]) -> float:
        chosen = {}
        for seat, agent in enumerate(self._game.agents):
            if agent in self._waiting:
                action = actions[seat] if agent in self._mine else self._opponents_action(seat, agent)
                chosen[agent] = action_in(self._spaces[agent], action)
        waiting, rewards = self._game.step(chosen)
        self._turns += 1
        if waiting and self._turns >= self._max_turns:
            waiting, rewards = {}, {**self._game.unpaid(), **rewards}
        self._wait_for(waiting)
        reward = sum(float(each) for agent, each in rewards.items() if agent in self._mine) / len(self._mine)
        if not isfinite(reward):
            raise InputError(f"The environment gave a reward of {reward}. It must be a finite number.")
        return reward

    def _opponents_action(self, seat: int, agent: Any) -> Any:
        legal = self.legal(seat)
        if not self._make_opponent:
            return random_action(legal, self._generator)
        if agent not in self._opponents:
            self._opponents[agent] = self._make_opponent(seat)
        action = self._opponents[agent](self._waiting[agent])
        if isinstance(legal, Choices) and action not in legal.allowed:
            raise InputError(f"An opponent, as {agent}, chose the illegal action {action!r}.")
        return action

    def _wait_for(self, waiting: Waiting) -> None:
        self._waiting = {agent: plain(observation) for agent, observation in waiting.items()}

    def _observe(self) -> Observations:
        agents = enumerate(self._game.agents)
        return {seat: self._waiting[agent] for seat, agent in agents if agent in self._mine and agent in self._waiting}


def _sides(task: Task, agents: list[Any]) -> list[set[Any]]:
    """The agents that the policy plays, on each of its sides."""
    named = {str(agent): agent for agent in agents}
    sides = task.options["sides"] or [list(named)]
    for side in sides:
        if unknown := [name for name in side if name not in named]:
            raise InputError(f"The environment has no agent {unknown[0]}. It has {', '.join(named)}.")
        others = [name for name in named if name not in side]
        if others and not task.opponents:
            raise InputError(
                f'Nobody plays {others[0]}. Add opponents to the task file: opponents = {{ novice = "random" }}.'
            )
        if task.opponents and not others:
            raise InputError("The policy plays every agent, which leaves none for the opponents.")
    return [{named[name] for name in side} for side in sides]
