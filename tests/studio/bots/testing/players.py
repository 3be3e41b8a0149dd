"""Bots and a pool for tests of testing."""

from concurrent.futures import Future
from functools import cache

from engine.match.game import BLOCK, Game, play
from studio.background.pool import Control
from studio.bots.testing.execution import run_test
from studio.bots.testing.games import GameRunner
from tests.support.bots import IDLE, rover

STEADY = rover(name="steady")


def flaky(chance, name="flaky"):
    """Gets through the probe, then crashes in that share of its games."""
    return rover(f"assert obs['t'] != 1 or random.random() >= {chance}\n{IDLE}", top="import random", name=name)


class Here:
    """Runs each job as it is submitted."""

    def __init__(self, count=1):
        self.count, self.jobs = count, 0

    def submit(self, function):
        self.jobs += 1
        (future := Future()).set_result(function())
        return future


def verdict(plan, store, pool=None):
    return list(run_test(plan, GameRunner(store, pool or Here(), Control())))[-1]


@cache
def played(bot):
    return play(Game(bot, BLOCK, max_t=2000))
