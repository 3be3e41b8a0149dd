from dataclasses import replace

import pytest

from engine.robot.files import load_bot
from engine.sandbox.forked import servers
from engine.sandbox.source_risk import source_risk
from studio.background.pool import Control
from studio.games.audit import confirm
from studio.games.repeatability import warning_about
from studio.store.games import stored_recording
from studio.tournaments.recordings import drop_recordings
from studio.tournaments.runner import Runner
from studio.tournaments.stage import read_stage
from tests.studio.bots.testing.players import Here
from tests.support.bots import rover
from tests.support.entrants import CIRCLE, SHORT, entered, quitter
from tests.support.paths import ROOT, TEST_DATA
from tests.support.thorough import thorough

PLAN = "class Plan: pass\n"
# It reads an address in a way that no check of its source notices.
HIDDEN = rover("return {'left': int(np.str_([abs, lambda: 0])[-10:-2], 16) % 9973 / 9973, 'right': 0}", name="hidden")
HARMLESS = rover(f"seen.add(obs['t'])\n{CIRCLE}", top="seen = set()", name="harmless")


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        (PLAN + "plans = {Plan() for _ in range(3)}", "varies"),
        (PLAN + "plans = [Plan(), Plan()]\nchosen = set(plans)", "varies"),
        (PLAN + "class Rush(Plan): pass\nplans = set()\nplans.add(Rush())", "varies"),
        ("def a(): pass\nmoves = {a, lambda: 1}", "varies"),
        ("modes = {None, 1}", "varies"),
        ("order = sorted([[], []], key=id)", "varies"),
        ("now = np.datetime64('now')", "varies"),
        ("class Plan:\n    def __hash__(self): return 1\nplans = {Plan()}", "risky"),
        ("import typing\nclass Cell(typing.NamedTuple):\n    x: int\ncells = {Cell(1)}", "risky"),
        ("def f(id): return id", "risky"),
        ("scratch = np.empty(3)", "risky"),
        ("both = {}.keys() | {}.keys()", "risky"),
        (PLAN + "def name(plan): return f'plan {plan}'", "risky"),
        (PLAN + "def name(plan): return 'plan %s' % plan", "risky"),
        ("def a(): pass\nname = str(a)", "risky"),
        (PLAN + "def show(plan): print(f'plan {plan}')", "plain"),
        ("modes = {'a', 'b'}\nidle = 1 in {None, 2}", "plain"),
        ("name = f'{[lambda: 0][0]}'", "risky"),
        ("names = list(map(str, [lambda: 0]))", "risky"),
        ("FORM = '%s'\nname = FORM % iter(())", "risky"),
        ("for i in range(2): pass\ndef f(i): return f'wheel_{i}'", "risky"),
        ("names = [f'{side}{i}' for side in 'lr' for i in range(2)]", "plain"),
        ("def f(a: np.ndarray, b: str): return isinstance(b, str)", "plain"),
    ],
)
def test_what_a_source_says_about_repeating(top, expected):
    assert source_risk(rover(top=top).controller) == expected


def test_the_warning_points_at_the_set_and_no_sample_gets_one():
    bot = load_bot(TEST_DATA / "bots/set-order")
    assert bot.controller.split("\n")[warning_about(bot).line - 1].startswith("PLANS = {")
    samples = [load_bot(file.parent) for file in (ROOT / "resources").rglob("controller.py")]
    assert len(samples) > 3 and [bot.name for bot in samples if warning_about(bot)] == []


@pytest.mark.parametrize("keep_recordings", [True, False])
@thorough
def test_only_recordings_that_could_be_made_again_are_left_out(store, keep_recordings):
    warned = rover(CIRCLE, top=PLAN + "plans = {Plan(), Plan()}", name="warned")
    bots = [quitter(4), quitter(5), HIDDEN, warned, HARMLESS]
    cup = entered(store, bots, replace(SHORT, max_t=6, keep_recordings=keep_recordings))
    Runner(store, cup, Here()).run()
    if keep_recordings:
        drop_recordings(store, cup)
    stage, keepers = read_stage(store, cup), {"hidden", "warned"} | (set() if keep_recordings else {"harmless"})
    for game in stage.games:
        names = stage.names_in(game)
        assert bool(stored_recording(store, game.game_id, names)) == bool(keepers & set(names)), names


def test_confirm_names_the_likely_cause(store):
    by_id = rover("return {'left': id(obs) % 9973 / 9973, 'right': 0}", name="by id")
    cup = entered(store, [by_id, HIDDEN, quitter(9)], replace(SHORT, max_t=3))
    Runner(store, cup, Here()).run()
    stage = read_stage(store, cup)
    games = {stage.names_in(game): game.game_id for game in stage.games}
    for names, cause in (
        (("bot9", "by id"), "line 3 of blue's controller. id() gives a memory address"),
        (("hidden", "bot9"), "Red's controller answered the same observations differently"),
    ):
        servers.stop()  # The next one has other addresses.
        confirmation = confirm(store, Here(), games[names], Control())
        assert not confirmation.identical and cause in confirmation.message
