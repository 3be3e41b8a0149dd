import queue
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from engine.errors import ArenaError
from engine.match.game import Game
from studio.bots.debugger import driven_game
from studio.bots.debugger.driven_game import DrivenGame
from studio.store.games import save_game
from tests.support.bots import FORWARD, rover


def drive(game, commands):
    posted = queue.Queue()
    live = DrivenGame(game, posted.put)
    with ThreadPoolExecutor(1) as executor:
        live.play(executor)
        while live.running and not live.recording:
            posted.get(timeout=180)()
        live.drive(live.controls.commands(*commands))
        while live.running:
            posted.get(timeout=180)()
    assert live.failure == ""
    return live


def test_the_driver_replaces_one_controller_and_the_game_cannot_be_stored(store):
    live = drive(Game(rover("return 1 / 0"), rover(FORWARD), max_t=60), (0, 1, []))
    assert live.result.reason == "timeout" and live.recording.names == ("rover (driven)", "rover")
    assert live.recording.commands().tolist() == [[-1, 1, 1, 1]] * 60
    with pytest.raises(ArenaError, match="driven"):
        save_game(store, live.game, live.result, None)
    assert store.value("SELECT count(*) FROM games") == 0


def test_the_referee_judges_both_the_driver_and_the_opponent():
    at_the_rim = (7.5, 0.0), (0.0, 0.0)
    live = drive(Game(rover(), rover(), starts=at_the_rim, max_t=300), (-1, 0, []))
    assert (live.result.winner, live.result.reason) == ("blue", "ring_out")
    live = drive(Game(rover(), rover("return 1 / 0")), (0, 0, []))
    assert (live.result.winner, live.result.reason) == ("red", "forfeit_crash")


def test_steps_keep_to_the_clock_and_do_not_rush_after_a_stall(monkeypatch):
    clock, commands = SimpleNamespace(now=0.0), [np.zeros(2)]

    def receive(seconds):
        if commands:
            return commands.pop()
        clock.now += seconds
        return None

    monkeypatch.setattr(driven_game, "time", SimpleNamespace(monotonic=lambda: clock.now))
    driver = driven_game._Driver(SimpleNamespace(receive=receive))
    for stall, expected in ((0, 0.99), (5, 6.87)):
        clock.now += stall
        for _ in range(100):
            driver.wait_for_step()
        assert clock.now == pytest.approx(expected)
