"""One entrant that is too slow to simulate holds up nobody else."""

import re

import pytest

from engine.errors import InputError, TooSlow
from engine.match.game import BLOCK, Game, play
from engine.match.physics_budget import LIMIT_VARIABLE, PhysicsBudget, play_within
from harnesses.design.selection import select_refinement
from studio.background.workers import Workers
from studio.store.database import Store
from studio.tournaments.runner import Runner
from studio.tournaments.stage import read_stage
from tests.faults.family import thorough
from tests.harnesses.design.test_selection import Rigged, revisions
from tests.studio.experiments.design.conftest import arena as arena
from tests.support.bots import rover
from tests.support.entrants import entered, quitter
from tests.support.replies import crasher, reply

_BOX = """<body name="b{0}" pos="0 0 0.3{0:02}"><joint name="j{0}"/>
<geom name="g{0}" type="box" size="0.05 0.05 0.05" material="plastic"/></body>"""


def heap(boxes):
    return rover(parts="".join(map(_BOX.format, range(boxes))), name="heap")


@thorough
def test_by_default_thirty_overlapping_boxes_are_stopped_within_a_simulated_second():
    with pytest.raises(TooSlow, match=r"1,000 contacts at 0\.\d+ s.*heap [23],\d+, block"):
        play_within(Game(heap(30), BLOCK), PhysicsBudget.from_environment())


def test_a_budget_changes_no_result_and_also_holds_cpu_time():
    game = Game(heap(3), BLOCK, max_t=20)
    assert play_within(game, PhysicsBudget()).result == play(game).result
    with pytest.raises(TooSlow, match="CPU-seconds"):
        play_within(game, PhysicsBudget(cpu_seconds=0))


@pytest.mark.parametrize("text", ["lots", "0", "-1", "nan"])
def test_a_limit_that_makes_no_sense_is_refused(monkeypatch, text):
    monkeypatch.setenv(LIMIT_VARIABLE, text)
    with pytest.raises(InputError, match=LIMIT_VARIABLE):
        PhysicsBudget.from_environment()


def test_its_games_fail_naming_it_and_are_played_once_the_limit_is_raised(monkeypatch):
    with Store() as store, Workers(1) as pool:
        cup = entered(store, [heap(5), quitter(8), quitter(9)])
        for factor, states in (("0.004", ["failed"] * 4 + ["played"] * 2), ("inf", ["played"] * 6)):
            monkeypatch.setenv(LIMIT_VARIABLE, factor)
            Runner(store, cup, pool).run()
            assert sorted(line.state for line in read_stage(store, cup).games) == states
            assert all(
                re.search(r" heap \d\d\b", why)
                for (why,) in store.rows("SELECT failure FROM fixtures WHERE game IS NULL")
            )


@thorough
def test_a_model_is_told_the_cause_and_its_run_goes_on(arena, model_server, tmp_path, monkeypatch):
    monkeypatch.setenv(LIMIT_VARIABLE, "0.015")
    model_server.script(reply(heap(10)), reply(crasher()))
    done, _ = arena("harness", "vgh", "--model", model_server.model_file(tmp_path), "--calls", 2, "--json")
    assert (done["state"], done["artifact"]["revision"]) == ("finished", 2)
    assert "too slow to simulate" in model_server.requests[1].prompt


def test_in_a_selection_such_a_game_is_void_and_the_others_count():
    class Crowded(Rigged):
        def results(self, games):
            if any({game.red.name, game.blue.name} == {"a", "b"} for game in games):
                raise TooSlow
            return super().results(games)

    field = revisions(*((crasher(3, name), "qualified") for name in "abc"))
    assert select_refinement(Crowded(("b", "c"), ("c", "a")), field).number == 2
