"""Games played by an independent referee, replayed from their commands. See tests/data/games/README.md."""

import json
import lzma
import platform

import numpy as np
import pytest

from engine.match.observations import ObservationReader, as_json
from engine.match.players import Script
from engine.physics.accelerator import accelerated
from tests.support.bots import named, settled
from tests.support.paths import TEST_DATA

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


def recorded(name):
    return json.loads(lzma.decompress((TEST_DATA / "games" / f"{name}.json.xz").read_bytes()))


def start(game):
    match = settled(named(game["red"]), named(game["blue"]), game["seed"], game["max_t"])
    assert match.recording.motors == (tuple(game["motors"]["red"]), tuple(game["motors"]["blue"]))
    return match, [Script(game["commands"][side]) if game["motors"][side] else None for side in ("red", "blue")]


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="Clashes are chaotic, so a whole game repeats only on the platform that recorded it.",
)
@pytest.mark.parametrize("name", GAMES)
def test_the_whole_game_is_the_same_to_the_bit(name):
    game = recorded(name)
    match, players = start(game)
    poses = [match.simulation.data.qpos.tobytes()]
    with accelerated(match.arena.model):
        while not match.verdict and match.tick < game["ticks"]:
            match.step(players)
            poses.append(match.simulation.data.qpos.tobytes())
    result = match.result()
    assert (result.winner, result.reason, result.ticks) == (game["winner"], game["reason"], game["ticks"])
    assert list(map(int, game["qpos"])) == [*range(0, result.ticks, 50), result.ticks]
    assert [tick for tick, qpos in game["qpos"].items() if poses[int(tick)] != np.array(qpos).tobytes()] == []


@pytest.mark.parametrize("name", GAMES)
def test_poses_and_the_observation_are_close_up_to_the_first_touch(name):
    game = recorded(name)
    match, players = start(game)
    reader = ObservationReader(match, 0)
    with accelerated(match.arena.model):
        while True:
            observation = reader.read()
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
