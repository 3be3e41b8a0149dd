from types import SimpleNamespace

from engine.design_notes import DesignNotes
from harnesses.design.contract import Revision
from harnesses.design.selection import select_refinement, select_sample, select_saved
from tests.harnesses.design.memory_run import MemoryRun
from tests.support.replies import OVERWEIGHT, crasher


def revisions(*entrants):
    return [Revision(n, n, status, bot, DesignNotes(), "", "") for n, (bot, status) in enumerate(entrants, 1)]


class Rigged(MemoryRun):
    """Everything is drawn but the given (winner, loser) pairs of names."""

    def __init__(self, *wins):
        super().__init__()
        self.wins = wins

    def results(self, games):
        self.games += games
        winners = dict.fromkeys(self.wins, "red") | {pair[::-1]: "blue" for pair in self.wins}
        return [SimpleNamespace(winner=winners.get((game.red.name, game.blue.name), "tie")) for game in games]


def test_only_qualified_samples_play_five_seeds_in_both_colours():
    run = Rigged(("c", "a"), ("b", "c"))
    field = revisions((crasher(3, "a"), "qualified"), (crasher(3, "b"), "unqualified"), (crasher(3, "c"), "qualified"))
    assert select_sample(run, field).number == 3
    assert sorted((game.red.name, game.seed) for game in run.games) == [(x, s) for x in "ac" for s in range(7101, 7106)]


def test_unqualified_revisions_play_and_invalid_ones_forfeit():
    run = MemoryRun()
    field = revisions(
        (crasher(3), "qualified"), (crasher(5), "unqualified"), (crasher(9), "invalid"), (None, "refused")
    )
    assert select_refinement(run, field).number == 2
    assert [(game.seed, game.max_t) for game in run.games] == [(seed, 30) for seed in (7101, 7102, 7103) for _ in "rb"]


def test_equal_points_go_to_more_wins_and_then_to_the_earlier_or_the_first_name():
    field = revisions(*[(crasher(3, name), "qualified") for name in "adcb"])
    circle = [("d", "c"), ("c", "b"), ("b", "d")]  # and a draws every game, for the same points
    assert select_refinement(Rigged(*circle), field).bot.name == "d"
    assert select_saved(Rigged(*circle), field).bot.name == "b"
    assert select_saved(Rigged(("c", "a")), field).bot.name == "c"


def test_saved_bots_are_verified_again_and_a_lone_one_wins_unplayed():
    run = MemoryRun()
    assert select_saved(run, revisions((OVERWEIGHT, "qualified"), (crasher(), "unqualified"))).number == 2
    assert run.games == []


def test_without_an_eligible_entrant_there_is_no_artifact():
    for select in (select_sample, select_refinement, select_saved):
        assert select(MemoryRun(), []) is None
        assert select(MemoryRun(), revisions((OVERWEIGHT, "invalid"), (None, "truncated"))) is None
