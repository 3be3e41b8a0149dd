"""Games played by an independent referee."""

import json

import numpy as np
import pytest

from engine.match.game import BLOCK
from engine.match.observations import ObservationReader, as_json
from engine.match.players import Script
from engine.physics.accelerator import accelerated
from engine.robot.files import load_bot
from tests.support.bots import settled
from tests.support.paths import SHARED_DATA, needs_shared

GAMES = [
    "cable-crab-v-block",
    "cable-crab-v-drum-runner",
    "lift-fork-v-low-wedge",
    "low-wedge-v-block",
    "scoop-hauler-v-dome-skirt",
]


def assert_close(ours, theirs, path="obs"):
    assert type(ours) is type(theirs), path
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys(), path
        for key in theirs:
            assert_close(ours[key], theirs[key], f"{path}.{key}")
    elif isinstance(theirs, list):
        assert len(ours) == len(theirs), path
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_close(*pair, f"{path}[{index}]")
    elif isinstance(theirs, float):
        assert abs(ours - theirs) <= 5e-5 + 1e-5 * abs(theirs), path
    else:
        assert ours == theirs, path


@needs_shared
@pytest.mark.parametrize("name", GAMES)
def test_recorded_commands_give_the_recorded_poses_and_observation(name):
    game = json.loads((SHARED_DATA / "games" / f"{name}.json").read_text())
    bots = [BLOCK if game[side] == "block" else load_bot(SHARED_DATA / "bots" / game[side]) for side in ("red", "blue")]
    match = settled(*bots, game["seed"], game["max_t"])
    players = [Script(game["commands"][side]) if game["motors"][side] else None for side in ("red", "blue")]
    onlooker = ObservationReader(match, 0)
    with accelerated(match.arena.model):
        while True:
            observation = onlooker.look()
            if str(match.tick) in game["qpos"]:
                np.testing.assert_allclose(match.simulation.data.qpos, game["qpos"][str(match.tick)], rtol=0, atol=1e-6)
            if match.tick == game["observation_tick"]:
                break
            match.step(players)
    ours, theirs = as_json(observation), game["observation"]
    for each in (ours, theirs):  # Witness points and the order of near ties are not unique.
        each["opponent_proximity"] = [record["distance"] for record in each["opponent_proximity"]]
    assert_close(ours, theirs)
    for key in ("bodies", "geoms", "joints", "tendons", "motors", "sites"):
        assert list(ours["my_robot"][key]) == list(theirs["my_robot"][key])
