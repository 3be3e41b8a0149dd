"""Gymnasium's interface and PettingZoo's two, each made to look like one: agents wait to act, and are paid."""

from collections.abc import Mapping
from typing import Any, Protocol

import gymnasium
import pettingzoo

from engine.errors import InputError

Waiting = dict[Any, Any]  # the observation of each agent that must act now
Rewards = Mapping[Any, float]


class Interface(Protocol):
    _env: Any
    agents: list[Any]
    turns_a_step: int = 1  # calls of `step` in which every agent acts once

    def action_space(self, agent: Any) -> Any:
        return self._env.action_space(agent)

    def reset(self, seed: int) -> Waiting: ...

    def step(self, actions: Mapping[Any, Any]) -> tuple[Waiting, Rewards]: ...

    def unpaid(self) -> Rewards:
        """What each agent has earned since it last acted, where `step` pays that only at the agent's next turn."""
        return {}


def interface_of(env: Any) -> Interface:
    if isinstance(env, gymnasium.Env):
        return _Single(env)
    if isinstance(env, pettingzoo.ParallelEnv):
        return _Parallel(env)
    if isinstance(env, pettingzoo.AECEnv):
        return _InTurn(env)
    raise InputError(
        f"The environment is a {type(env).__name__}. It must derive from gymnasium.Env, pettingzoo.ParallelEnv or "
        "pettingzoo.AECEnv."
    )


class _Single(Interface):
    def __init__(self, env: Any) -> None:
        self._env, self.agents = env, ["agent"]

    def action_space(self, agent: Any) -> Any:
        return self._env.action_space

    def reset(self, seed: int) -> Waiting:
        return {"agent": _after_reset(self._env.reset(seed=seed))[0]}

    def step(self, actions: Mapping[Any, Any]) -> tuple[Waiting, Rewards]:
        observation, reward, ended, cut_off, _ = _after_step(self._env.step(actions["agent"]))
        return {} if ended or cut_off else {"agent": observation}, {"agent": reward}


class _Parallel(Interface):
    def __init__(self, env: Any) -> None:
        self._env, self.agents = env, list(env.possible_agents)

    def reset(self, seed: int) -> Waiting:
        seen, infos = _after_reset(self._env.reset(seed=seed))
        return {agent: _with_mask(seen[agent], infos.get(agent)) for agent in self._env.agents}

    def step(self, actions: Mapping[Any, Any]) -> tuple[Waiting, Rewards]:
        seen, rewards, ended, cut_off, infos = _after_step(self._env.step(dict(actions)))
        going = [agent for agent in self._env.agents if not (ended.get(agent) or cut_off.get(agent))]
        return {agent: _with_mask(seen[agent], infos.get(agent)) for agent in going}, rewards


class _InTurn(Interface):
    def __init__(self, env: Any) -> None:
        self._env, self.agents = env, list(env.possible_agents)
        self.turns_a_step = len(self.agents)

    def reset(self, seed: int) -> Waiting:
        self._env.reset(seed=seed)
        return self._next_turn()[0]

    def step(self, actions: Mapping[Any, Any]) -> tuple[Waiting, Rewards]:
        self._env.step(*actions.values())
        return self._next_turn()

    def unpaid(self) -> Rewards:
        return dict(self._env._cumulative_rewards)

    def _next_turn(self) -> tuple[Waiting, Rewards]:
        rewards: dict[Any, float] = {}
        while self._env.agents and (agent := self._env.agent_selection) not in rewards:
            observation, rewards[agent], ended, cut_off, info = self._env.last()
            if not (ended or cut_off):
                return {agent: _with_mask(observation, info)}, rewards
            self._env.step(None)
        return {}, rewards


def _with_mask(observation: Any, info: Mapping[str, Any] | None) -> Any:
    """A policy is given no info, so a mask that is there joins the observation."""
    if info and "action_mask" in info:
        return {"observation": observation, "action_mask": info["action_mask"]}
    return observation


def _after_reset(result: Any) -> Any:
    if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)):
        raise InputError("The environment's reset must return (observation, info).")
    return result


def _after_step(result: Any) -> Any:
    if not (isinstance(result, tuple) and len(result) == 5):
        raise InputError("The environment's step must return (observation, reward, terminated, truncated, info).")
    return result
