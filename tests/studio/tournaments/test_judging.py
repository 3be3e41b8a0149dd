from dataclasses import replace

import pytest

from engine.errors import InputError
from engine.match.game import Settings
from engine.sandbox.limits import Limits
from studio.background.pool import Control
from studio.store.games import stored_recording, stored_result
from studio.tournaments import rulings
from studio.tournaments.records import drop_recordings
from studio.tournaments.runner import Runner
from studio.tournaments.stage import read_stage
from studio.tournaments.standings import standings
from tests.support.bots import rover
from tests.support.entrants import CIRCLE, SHORT, entered, quitter


@pytest.fixture
def cup(store, pool):
    tournament = entered(store, map(quitter, (1, 2, 3)))
    Runner(store, tournament, pool).run()
    return tournament


def table(store, tournament):
    return {
        row.rating.name: (row.rating.elo, row.rating.games) for row in standings(read_stage(store, tournament), 0).rows
    }


def test_ratings_follow_a_ruling_and_its_reversal_and_the_original_stays(store, cup):
    before, line = table(store, cup), read_stage(store, cup).lines[0]
    overruled = rulings.overrule(store, cup, line.fixture, "tie", "the video shows otherwise")
    sheet, ruled = rulings.find_line(store, cup, line.fixture)
    assert (ruled.state, ruled.winner, ruled.original_winner) == ("overruled", "tie", line.winner)
    assert "video" in rulings.evidence(sheet, ruled, stored_result(store, ruled.game))[-1]
    with_tie = table(store, cup)
    assert with_tie != before

    voided = rulings.void(store, cup, line.fixture, "on second thoughts")
    assert sum(games for _, games in table(store, cup).values()) == 10
    rulings.reverse(store, cup, voided, "third thoughts")
    assert table(store, cup) == with_tie
    rulings.reverse(store, cup, overruled, "appeal upheld")
    assert table(store, cup) == before
    assert [ruling.kind for ruling in read_stage(store, cup).rulings] == ["overrule", "void", "reverse", "reverse"]


def test_a_ruling_stays_in_its_own_tournament(store, pool, cup):
    other = entered(store, map(quitter, (1, 2, 3)), name="other")
    Runner(store, other, pool).run()
    before = table(store, other)
    rulings.disqualify(store, cup, "bot3", "cheated")
    rulings.void(store, cup, next(line.fixture for line in read_stage(store, cup).lines if line.state == "played"), "x")
    assert table(store, cup)["bot3"] == (None, 0)
    assert table(store, other) == before
    with pytest.raises(InputError, match="has no game"):
        rulings.void(store, other, read_stage(store, cup).lines[0].fixture, "wrong cup")


def test_a_ruling_needs_a_reason_and_is_reversed_only_once(store, cup):
    with pytest.raises(InputError, match="reason"):
        rulings.disqualify(store, cup, "bot1", "  ")
    ruling = rulings.disqualify(store, cup, "bot1", "why")
    rulings.reverse(store, cup, ruling, "why not")
    with pytest.raises(InputError, match="not in force"):
        rulings.reverse(store, cup, ruling, "again")


def test_a_dropped_recording_is_made_again_to_the_byte(store, pool, cup):
    game, names = read_stage(store, cup).lines[0].game, ("a", "b")
    original = stored_recording(store, game, names).to_bytes()
    assert drop_recordings(store, cup) > 0
    assert stored_recording(store, game, names) is None
    assert rulings.recording_of(store, pool, game, names, Control()).to_bytes() == original


def test_simulating_again_exposes_a_result_that_was_tampered_with(store, pool, cup):
    game = read_stage(store, cup).lines[0].game
    assert rulings.confirm(store, pool, game, Control()).identical
    store.write("UPDATE games SET winner = 'tie' WHERE id = ?", game)
    assert not rulings.confirm(store, pool, game, Control()).identical


def test_a_loss_to_a_limit_is_flagged_and_can_be_played_again_with_more(store, pool):
    terms = replace(SHORT, settings=Settings(Limits(memory_bytes=200 << 20)))
    hungry = rover(f"if obs['t'] == 0: np.empty(300 << 20, 'u1')\n{CIRCLE}", name="hungry")
    tournament = entered(store, [hungry, quitter(5)], terms)
    Runner(store, tournament, pool).run()
    sheet = read_stage(store, tournament)
    assert all(line.hit_limit for line in sheet.lines)
    assert any("controller limit" in note for note in standings(sheet, 0).notes)
    rulings.rematch(store, pool, tournament, sheet.lines[0].fixture, "the competition allows it", Control())
    line = read_stage(store, tournament).lines[0]
    assert (line.state, line.hit_limit, line.ticks) == ("rematched", False, 6)
    assert line.winner != line.original_winner
