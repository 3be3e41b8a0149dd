import json

import numpy as np
import pytest

from engine.errors import InputError
from engine.tasks.episodes import Step, play_at_random
from engine.tasks.own.check import check_task
from engine.tasks.own.task_file import read_task_file
from engine.tasks.registry import open_environment
from engine.tasks.task import Episode
from engine.tasks.traces import Trace
from tests.support.own_tasks import CODE, write_task
from tests.support.task_players import play

TIC_TAC_TOE = 'environment = "pettingzoo.classic.tictactoe.tictactoe:env"\nsides = [["player_1"], ["player_2"]]\n'
AUCTION = """
import gymnasium, numpy as np, pettingzoo

class Auction(pettingzoo.ParallelEnv):
    possible_agents = ["a", "b", "c"]

    def action_space(self, agent):
        return gymnasium.spaces.Box(np.float32([[0, 10]]), np.float32([[1, 20]]))

    def reset(self, seed=None, options=None):
        self.agents = self.possible_agents[:]
        return {agent: {"name": agent, "luck": np.random.rand()} for agent in self.agents}, {}

    def step(self, actions):
        self.agents = []
        return {}, {agent: bid[0].sum() for agent, bid in actions.items()}, {}, {}, {}
"""
# Each move pays its player 1. The first player may fold, which ends the game and pays the second 5.
TURNS = """
import gymnasium, pettingzoo

class Turns(pettingzoo.AECEnv):
    possible_agents = ["first", "second"]

    def action_space(self, agent):
        return gymnasium.spaces.Discrete(1)

    def observe(self, agent):
        return 0

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.folds = self.possible_agents[:], "first", seed % 2 == 0
        self.rewards, self._cumulative_rewards, self.terminations, self.truncations, self.infos = (
            dict.fromkeys(self.agents, value) for value in (0, 0, False, False, {})
        )

    def step(self, action):
        if self.terminations[agent := self.agent_selection]:
            return self._was_dead_step(action)
        self._cumulative_rewards[agent] = 0
        self.rewards = {"first": 0, "second": 5} if self.folds else {agent: 1}
        self.terminations = dict.fromkeys(self.agents, self.folds)
        self._accumulate_rewards()
        self.agent_selection = "second" if agent == "first" else "first"
"""


def task_of(folder, lines, code=CODE):
    return read_task_file(write_task(folder, f'brief = "Play."\n{lines}', code))


def test_an_episode_is_scored_and_cut_off(tmp_path):
    env = open_environment(read_task_file(write_task(tmp_path)))
    place, goal = env.reset(Episode(3))[0]
    assert play(env, Episode(3), lambda obs, legal: int(obs[1] > obs[0])) == -abs(goal - place)
    assert play(env, Episode(3), lambda obs, legal: int(goal < place)) == -50


def test_a_gymnasium_id_is_played_and_drawn(tmp_path):
    task = task_of(tmp_path, 'environment = "Pendulum-v1"')
    assert check_task(task) == "[0.0] * 1"
    (env := open_environment(task)).reset(Episode(1))
    assert env.picture().shape == (500, 500, 3)


def test_a_turn_based_game_is_played_from_both_sides_against_a_file(tmp_path):
    (tmp_path / "first.py").write_text("def make_policy(seat):\n    return lambda obs: obs['action_mask'].argmax()\n")
    task = task_of(tmp_path, TIC_TAC_TOE + 'opponents = { novice = "random", expert = "first.py" }')
    assert check_task(task) == 'list(obs["action_mask"]).index(1)'
    env = open_environment(task)
    assert [play(env, Episode(1, "expert", side), lambda _, legal: legal.allowed[0]) for side in (0, 1)] == [1, -1]
    assert list(env.reset(Episode(1, "expert", 1))) == [1]


def test_a_team_is_paid_its_mean_and_each_number_has_its_own_bounds(tmp_path):
    lines = 'environment = "corridor.py:Auction"\nsides = [["a", "c"]]\nopponents = { novice = "random" }'
    check_task(task := task_of(tmp_path, lines, AUCTION))
    env = open_environment(task)
    assert {seat: seen["name"] for seat, seen in env.reset(Episode(1, "novice")).items()} == {0: "a", 2: "c"}
    assert env.step({0: np.array([5.0, 5.0]), 2: np.array([0.0, 15.0])}) == ({}, (11 + 15) / 2)


def test_every_reward_counts_though_the_policy_has_no_turn_or_no_next_one(tmp_path):
    lines = 'environment = "corridor.py:Turns"\nmax_steps = 3\nopponents = { novice = "random" }\n'
    task = task_of(tmp_path, lines + 'sides = [["second"], ["first"]]', TURNS)
    env = open_environment(task)
    scores = [play_at_random(env, Episode(seed, "novice", side), 0) for seed in (0, 1) for side in (0, 1)]
    assert scores == [5, 0, 3, 3]
    assert check_task(task) == "0"


def test_any_observation_that_is_allowed_can_be_traced(tmp_path):
    seen = "{(0, 1): [np.array([b'a']), np.array(['b'] * 600)]}"
    task = read_task_file(write_task(tmp_path, code=CODE.replace("np.array([self.place, self.goal])", seen)))
    trace = Trace()
    trace.see(Step(1, open_environment(task).reset(Episode(1)), {}, 0, 0))
    assert json.loads(trace.text())["observations"] == {"0": {"(0, 1)": [["a"], ["b"] * 600]}}


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("class Corridor", "class Hall", "corridor.py has no function or class named Corridor"),
        ("import numpy as np", "import nonesuch", "failed at corridor.py, line 2: ModuleNotFoundError"),
        ("-1.0", "1 / 0", "failed at corridor.py, line 18: ZeroDivisionError"),
        ("-1.0", "np.nan", "reward of nan"),
        ("(gymnasium.Env)", "", "must derive from gymnasium.Env"),
        ("seed=seed", "seed=None", "same seed and actions differed"),
        ("Discrete(2)", "MultiDiscrete([2, 2])", "must be Discrete or Box"),
        ("Discrete(2)", "Box(0, np.inf, (1,))", "finite bounds"),
        (", False, {}", ", {}", "step must return"),
        ("self.goal]), {}", "self.goal])", "reset must return"),
        ("np.array([self.place, self.goal]), {}", "self, {}", "An observation holds a Corridor"),
    ],
)
def test_a_faulty_environment_is_refused_with_the_cause(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        check_task(read_task_file(write_task(tmp_path, code=CODE.replace(old, new))))


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (TIC_TAC_TOE, "Nobody plays player_2"),
        (TIC_TAC_TOE.replace("player_1", "player_0"), "no agent player_0. It has player_1, player_2"),
        ('environment = "CartPol-v1"', "Did you mean: `CartPole`"),
    ],
)
def test_a_file_that_does_not_fit_its_environment_is_refused(tmp_path, lines, complaint):
    with pytest.raises(InputError, match=complaint):
        check_task(task_of(tmp_path, lines))


def test_what_an_environment_prints_stays_out_of_standard_output(tmp_path, capsys):
    check_task(read_task_file(write_task(tmp_path, code=CODE + "print('hello')")))
    assert capsys.readouterr() == ("", "hello\nhello\n")
