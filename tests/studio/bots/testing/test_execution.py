import random
from concurrent.futures import Future
from dataclasses import replace
from functools import cache

import pytest

from engine.errors import InputError, InvalidBot
from engine.match.explain import deciding_tick, explain
from engine.match.game import BLOCK, Game, play
from engine.match.result import PREVIEW, OnlyAPreview
from engine.tournament.sequential import Verdict
from studio.background import pool
from studio.background.pool import Cancelled, Control
from studio.bots.testing.execution import run_test
from studio.bots.testing.games import GameRunner
from studio.bots.testing.plans import Comparison, Gauntlet, Qualifier
from studio.bots.versions.diff import diff
from studio.bots.versions.history import History
from studio.games.cache import play_stored
from studio.store.database import Store
from studio.store.games import save_game
from tests.support.bots import FORWARD, IDLE, named, rover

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


def test_a_fall_is_decided_at_the_rim_and_told_at_the_floor():
    result, recording = played(rover(FORWARD.replace("1 for", "-1 for")))
    tick, edge = deciding_tick(result, recording), recording.signals()["red_edge_distance"]
    assert edge[tick - 1] > -0.001 and (edge[tick:] < 0).all() and tick < result.ticks - 30
    assert explain(result, "a", "b") == f"b wins: a drove off at {result.seconds:.1f} s, untouched."


def test_inactivity_is_timed_from_when_the_robot_stopped():
    result, recording = played(rover(f"if obs['t'] < 100:\n    {FORWARD}\n{IDLE}"))
    tick = deciding_tick(result, recording)
    assert 50 < tick < 250 and f"stopped at {tick / 100:.1f} s" in explain(result, "a", "b")


def test_a_preview_is_close_to_the_game_says_what_it_is_and_cannot_be_stored(store):
    game = Game(named("pusher"), BLOCK, max_t=100)
    preview = replace(game, preview=True)
    (exact, _), rough = play(game), play(preview)
    assert rough.result.qpos != exact.qpos and rough.result.qpos[:3] == pytest.approx(exact.qpos[:3], abs=0.1)
    assert explain(rough.result, "a", "b").startswith(PREVIEW)
    for attempt in (
        lambda: save_game(store, preview, exact, None),
        lambda: save_game(store, game, rough.result, None),
        lambda: History(store).keep_run("design", preview, rough),
        lambda: list(play_stored(store, Here(), [(0, preview)], Control())),
    ):
        with pytest.raises(OnlyAPreview):
            attempt()
    assert store.value("SELECT count(*) FROM games") == 0


def test_qualifying_stops_at_the_probe(store):
    report = verdict(Qualifier(rover("return 1 / 0")), store)
    assert (report.tone, report.bouts, report.findings[-1].rule) == ("bad", (), "probe")


def test_many_layouts_give_the_odds_of_qualifying(store):
    report = verdict(Qualifier(flaky(1), layouts=5), store)
    assert [bout.seed for bout in report.bouts] == [0, 1, 2, 3, 4]
    assert report.summary == "Fails 5 of 5 layouts, so it would qualify about 0% of the time."


def test_a_gauntlet_plays_both_colours_and_names_the_hardest_opponent(store):
    report = verdict(Gauntlet(STEADY, (flaky(1), flaky(0, "calm")), seeds=1, max_t=3), store)
    assert [(bout.opponent, bout.side, bout.outcome) for bout in report.bouts] == [
        *(("flaky", "red", "Won"), ("flaky", "blue", "Won"), ("calm", "red", "Drew"), ("calm", "blue", "Drew"))
    ]
    assert report.summary.startswith("Scores 75%: 2 won, 2 drawn, 0 lost. Weakest against calm")


def test_an_illegal_opponent_is_named_and_not_beaten(store):
    with pytest.raises(InvalidBot, match="broken"):
        verdict(Gauntlet(STEADY, (rover("return 0", name="broken"),), seeds=1), store)


@pytest.mark.parametrize("opponents", [(), (BLOCK,)])
def test_a_comparison_stops_when_it_knows_and_is_then_answered_from_the_store(store, opponents):
    plan = Comparison(flaky(1), STEADY, opponents, max_t=3)
    first, again = Here(), Here()
    report = verdict(plan, store, first)
    checks = 2 + len(opponents)
    assert report.evidence.verdict == Verdict.WORSE and first.jobs == checks + len(report.bouts) < 70
    assert verdict(plan, store, again) == report and again.jobs == checks


def test_the_verdict_is_the_same_whatever_order_games_finish_in(store, tmp_path, monkeypatch):
    plan = Comparison(STEADY, flaky(0.8), max_t=3)
    in_order = verdict(plan, store)
    chance = random.Random(1)

    def wait_for_any(running, *_how):
        return type("Waited", (), {"done": chance.sample(list(running), min(1, len(running)))})

    monkeypatch.setattr(pool, "wait", wait_for_any)
    with Store(tmp_path / "other.db") as other:
        shuffled = verdict(plan, other, Here(6))
    assert in_order.evidence.verdict == Verdict.BETTER
    assert (shuffled.evidence, shuffled.summary) == (in_order.evidence, in_order.summary)
    assert [bout[1:] for bout in shuffled.bouts] == [bout[1:] for bout in in_order.bouts]
    assert [bout.game for bout in shuffled.bouts] != [bout.game for bout in in_order.bouts]


def test_too_few_seeds_leave_it_undecided_and_equal_texts_are_refused(store):
    assert verdict(Comparison(STEADY, flaky(1), seeds=2, max_t=3), store).evidence.verdict == Verdict.UNDECIDED
    with pytest.raises(InputError, match="same text"):
        verdict(Comparison(STEADY, rover()), store)


def test_cancelling_keeps_the_finished_games(store):
    control = Control()
    with pytest.raises(Cancelled):
        for report in run_test(Qualifier(flaky(1), layouts=20), GameRunner(store, Here(), control)):
            if len(report.bouts) == 2:
                control.cancelled.set()
    assert store.value("SELECT count(*) FROM games") == 2


def test_versions_are_kept_once_with_their_results_and_follow_their_design(store):
    history, bot = History(store), flaky(1)
    assert [history.keep("a", each) for each in (STEADY, bot, STEADY)] == [1, 2, 1] and history.keep("b", bot) == 1
    report = verdict(Qualifier(bot), store)
    history.keep_trial("a", bot, report)
    history.keep_run("a", Game(bot, BLOCK, max_t=2000), played(bot))
    history.keep_trial("a", bot, report)
    history.move("a", "c")
    newest, oldest = history.versions("c")
    assert [each.title for _, each in newest.trials] == ["Qualification", "Run on seed 0"] and not oldest.trials
    assert history.report(newest.trials[0][0]) == replace(report, scheduled=0)
    assert history.bot(oldest) == replace(STEADY, name="v1") and history.versions("a") == []
    assert history.replay(report.bouts[0]).result == played(bot).result


def test_a_diff_lines_up_the_changes():
    changes = diff(rover("a = 1\nb = 2"), rover("a = 1\nb = 3\nc = 4"))
    assert changes.unified[0].text == "robot.xml: no change"
    assert [(line.kind, line.text.strip()) for line in changes.unified if line.kind in ("added", "removed")] == [
        *(("removed", "b = 2"), ("added", "b = 3"), ("added", "c = 4"))
    ]
    assert [(old.kind, new.kind) for old, new in zip(changes.old, changes.new, strict=True)][-3:-1] == [
        *(("removed", "added"), ("blank", "added"))
    ]
