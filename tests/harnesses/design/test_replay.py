import json
import re
from functools import partial

import pytest

from engine.arena.sides import BLUE
from engine.match.game import BLOCK, Game
from engine.match.observations import as_json, observation_at
from engine.observation.schema import KEYS
from harnesses.design.replay import MAX_CHARACTERS, Shown, compact_replays, full_replays, motion, observations
from tests.harnesses.design.memory_run import MemoryRun
from tests.support.bots import rover
from tests.support.replies import crasher

STEERING = rover("return {'left': math.sin(obs['t']), 'right': obs['my_yaw'] / 7}")
GAME = Game(STEERING, BLOCK, seed=1, max_t=120)


def observation_replay(run, game, most=MAX_CHARACTERS):
    return full_replays(run, [Shown(game)], observations, most)[0]


def motion_replay(run, game, both):
    return full_replays(run, [Shown(game)], partial(motion, both=both))[0]


def test_a_compact_replay_has_every_key_rounded_and_says_a_constant_once():
    (text,) = compact_replays(MemoryRun(), [Shown(GAME)], partial(observations, to_the_end=True))
    seen = observation_at(GAME, 100)
    heading, *rows = re.search(r"time my_pos.*?(?=\n(?:time|\[))", text, re.DOTALL)[0].split("\n")
    table = {row.split()[0]: dict(zip(heading.split(), row.split(), strict=True)) for row in rows}
    assert list(table) == ["0", "0.5", "1", "1.19"]
    assert float(table["1"]["my_pos.x"]) == pytest.approx(seen["my_pos"][0], abs=0.005)
    assert not re.search(r"\.\d{3}", text) and text.count("opponent_mass") == 1
    shown = json.loads(observation_replay(MemoryRun(), GAME))["samples"][0]["obs"]
    said_otherwise = "elapsed_time time_remaining game my_heading my_closest_distance_to_ring contact_impulses"
    assert {key for key in shown if key not in text} <= {
        *said_otherwise.split(),
        "opponent_actuator_velocity",
        "opponent_proximity",
    }


def test_a_replay_can_be_from_blue_s_side():
    (text,) = full_replays(MemoryRun(), [Shown(Game(STEERING, crasher(60), max_t=120), BLUE)], motion)
    replay = json.loads(text)
    assert (replay["outcome"], replay["samples"][0]["me"]["commands"]) == ("loss", {"left": 0.5, "right": 1})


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


@pytest.mark.parametrize("most", [40_000, 20_000, 300])
def test_a_replay_of_a_huge_bot_is_shortened_and_says_so(most):
    motors = "".join(f'<motor name="{n}{"m" * 500}" joint="left" gear="0.1"/>' for n in range(60))
    text = observation_replay(MemoryRun(), Game(rover(motors=motors), BLOCK, max_t=60), most)
    assert len(text) <= most
    assert "Shortened" in json.loads(text)["note"]
    samples = json.loads(text)["samples"]
    assert [len(sample["command"]) for sample in samples] == {40_000: [62, 62], 20_000: [62], 300: []}[most]


def test_a_replay_starts_where_its_game_did():
    game = Game(STEERING, BLOCK, max_t=2, starts=((-1.0, 0.0), (2.0, 0.0)))
    assert json.loads(motion_replay(MemoryRun(), game, both=False))["my_spawn"][:2] == pytest.approx([-1, 0], abs=0.2)
