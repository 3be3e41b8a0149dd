import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.match import recording as recording_module
from engine.match.game import BLOCK, Game, play, robot_of
from engine.match.players import Script
from engine.match.recording import SIGNALS, Printed, Recording
from tests.support.bots import named, rover, settled


@given(st.integers(0, 2**32), st.integers(1, 150), st.sampled_from([0.01, 1e3, 1e10]))
def test_saving_keeps_poses_to_a_tenth_of_a_millimetre_and_commands_exactly(seed, count, scale):
    random, nq = np.random.default_rng(seed), 700
    commands = random.uniform(-1, 1, (count, 3)).astype(np.float32)
    rows = np.hstack([random.uniform(-scale, scale, (count, len(SIGNALS) + nq)), commands])
    recording = Recording("<mujoco/>", nq, [["a", "b"], ["c"]], ["é", "x"])
    recording.output.append(Printed(3, "blue", "hello\n"))
    for row in rows:
        recording.append(row)
    loaded = Recording.from_bytes(recording.to_bytes())
    assert (len(loaded), loaded.names, loaded.output) == (count, ("é", "x"), recording.output)
    np.testing.assert_array_equal(loaded.commands(), commands[1:])
    tick = int(random.integers(count))
    np.testing.assert_allclose(loaded.qpos(tick), rows[tick, len(SIGNALS) : -3], rtol=0, atol=6e-5)
    np.testing.assert_allclose(loaded.signals(tick)["red_x"], rows[tick:, 2], rtol=0, atol=6e-4)


def test_a_recordings_commands_play_the_same_game_again():
    bot = named("pusher")
    played = play(Game(bot, BLOCK, seed=1, max_t=150))
    loaded = Recording.from_bytes(played.recording.to_bytes())
    match, players = settled(bot, seed=1, max_t=150), [Script(loaded.commands()), None]
    while not match.verdict:
        match.step(players)
    assert match.result() == played.result
    assert loaded.motors == (robot_of(bot).motors, ())
    np.testing.assert_allclose(loaded.qpos(150), played.result.qpos, atol=6e-5)


def test_a_damaged_or_newer_recording_is_refused_clearly(monkeypatch):
    recording = play(Game(rover(), BLOCK, max_t=2)).recording
    with pytest.raises(InputError, match="damaged"):
        Recording.from_bytes(recording.to_bytes()[:-30])
    with monkeypatch.context() as patch:
        patch.setattr(recording_module, "FORMAT", recording_module.FORMAT + 1)
        newer = recording.to_bytes()
    with pytest.raises(InputError, match="newer"):
        Recording.from_bytes(newer)
