import json

import pytest

from engine.match.game import BLOCK, Game
from engine.match.observations import as_json, observation_at
from engine.observation.schema import KEYS
from harnesses.design.replay import motion_replay, observation_replay
from tests.harnesses.design.memory_run import MemoryRun
from tests.support.bots import rover
from tests.support.replies import crasher

STEERING = rover("return {'left': math.sin(obs['t']), 'right': obs['my_yaw'] / 7}")
GAME = Game(STEERING, BLOCK, seed=1, max_t=120)


def test_a_replay_shows_what_the_controller_saw_and_answered():
    samples = json.loads(observation_replay(MemoryRun(), GAME))["samples"]
    assert [(sample["step"], sample["time"]) for sample in samples] == [(0, 0), (50, 0.5), (100, 1)]
    shown, seen = samples[2]["obs"], as_json(observation_at(GAME, 100))
    left_out = "arena_grid arena_mass_grid edge_distance_grid obs_history action_history my_robot opponent_robot"
    assert KEYS.keys() - shown.keys() == set(left_out.split())
    assert [key for key in shown if shown[key] != seen[key]] == ["contacts"]
    assert shown["contacts"][0]["position"] == [float(f"{x:.6g}") for x in seen["contacts"][0]["position"]]
    assert samples[2]["command"]["right"] == pytest.approx(seen["my_yaw"] / 7)


def test_a_motion_replay_ends_on_the_last_step_and_can_show_both_robots():
    game = Game(STEERING, crasher(60), max_t=120)
    one, both = (json.loads(motion_replay(MemoryRun(), game, both=both)) for both in (False, True))
    assert (one["outcome"], [sample["step"] for sample in one["samples"]]) == ("win", [0, 50, 60])
    assert one["samples"][1]["opponent"].keys() == {"position", "edge_distance", "displacement"}
    assert both["samples"][1]["opponent"]["commands"] == {"left": 0.5, "right": 1}
    assert 0 < one["samples"][1]["opponent"]["displacement"] < 0.05


@pytest.mark.parametrize("most", [20_000, 8_000, 300])
def test_a_replay_of_a_huge_bot_is_shortened_and_says_so(most):
    motors = "".join(f'<motor name="{n}{"m" * 500}" joint="left" gear="0.1"/>' for n in range(60))
    text = observation_replay(MemoryRun(), Game(rover(motors=motors), BLOCK, max_t=60), most)
    assert len(text) <= most
    assert "Shortened" in json.loads(text)["note"]
    assert [sample["step"] for sample in json.loads(text)["samples"]] == {20_000: [0, 50], 8_000: [0, 50], 300: []}[
        most
    ]
