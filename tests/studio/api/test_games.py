import json
import subprocess

import numpy as np
import pytest

from studio import api
from tests.support.paths import ARENA


def test_a_game_is_the_command_lines_to_the_bit():
    arguments = ["match", "pusher", "low-wedge", "--seed", "7", "--seconds", "3", "--json"]
    printed = subprocess.run([ARENA, *arguments], capture_output=True, check=True).stdout
    game = api.play("pusher", api.load_bot("low-wedge"), seed=np.int64(7), seconds=3)
    assert json.loads(json.dumps(game.to_json())) == json.loads(printed)


def test_signals_and_commands_line_up_with_the_ticks_and_the_motors():
    pusher, reports = api.load_bot("pusher"), []
    motors = api.play(pusher, "block", seconds=0.01).commands["red"]
    wanted = {motor: (number + 1) / 8 for number, motor in enumerate(motors)}
    steady = api.Bot("steady", pusher.xml, f"def policy_step(obs):\n    return {wanted}\n")
    game = api.play("low-wedge", steady, seconds=0.5, progress=lambda *report: reports.append(report))
    assert {motor: values.tolist() for motor, values in game.commands["blue"].items()} == {
        motor: [value] * 50 for motor, value in wanted.items()
    }
    assert {len(values) for values in game.signals.values()} == {game.ticks + 1}
    assert game.signals["time"][-1] == 0.5 and reports[-1][1:] == (50, 50)
    assert game.signals["red_x"][-1] == pytest.approx(game.result.qpos[0], abs=0.3)


@pytest.mark.parametrize("arguments", [{"seed": -1}, {"seed": 1.5}, {"seconds": 0}, {"seconds": float("nan")}])
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(api.InputError, match=next(iter(arguments))):
        api.play("pusher", "block", **arguments)


def test_a_broken_bot_fails_its_check_and_cannot_play():
    broken = api.Bot("broken", "<mujoco/>", api.load_bot("pusher").controller)
    assert not api.check(broken).ok and not api.qualify(broken).rounds
    with pytest.raises(api.InvalidBot):
        api.play(broken, "block")
