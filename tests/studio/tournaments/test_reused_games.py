import random
from dataclasses import replace

import pytest

from studio.tournaments import rulings
from studio.tournaments.records import follow
from studio.tournaments.ruling_records import add_ruling, list_rulings
from studio.tournaments.runner import Runner
from studio.tournaments.stage import read_stage
from studio.tournaments.summary import summarize
from tests.support.entrants import SHORT, entered, quitter

GAME = ("ada", "bob")  # Blue wins it.


@pytest.fixture
def next_round(store, pool):
    """Plays the next round of a season in which no bot changes."""
    rounds = []

    def play():
        bots = [quitter(1, "ada"), quitter(2, "bob"), quitter(2, "bob's copy")]
        cup = entered(store, bots, name=f"week {len(rounds) + 1}")
        rounds.append(follow(store, cup, rounds[-1]) if rounds else cup)
        Runner(store, rounds[-1], pool).run()
        return rounds[-1]

    return play


def number_of(store, cup, names=GAME, stage=None):
    stage = read_stage(store, cup, stage)
    return next(game.number for game in stage.games if stage.names_in(game) == names)


def ruled(store, cup, stage=None):
    stage = read_stage(store, cup, stage)
    return {stage.names_in(game): game.winner for game in stage.games if game.state != "played"}


def test_a_game_keeps_its_ruling_in_later_rounds_until_it_is_reversed_there(store, pool, next_round):
    first = next_round()
    rulings.overrule(store, first, number_of(store, first), "red", "Disputed")
    rulings.void(store, first, number_of(store, first, GAME[::-1]), "Disputed")
    second = next_round()
    assert ruled(store, second) == {GAME: "red", GAME[::-1]: None}
    (void,) = (each for each in list_rulings(store, second) if each.kind == "void")
    rulings.reverse(store, second, void.id, "Settled")
    Runner(store, second, pool).run()
    third = next_round()
    assert ruled(store, second) == ruled(store, third) == {GAME: "red"}
    assert len(ruled(store, first)) == 2
    assert [each.reason for each in list_rulings(store, third)] == [
        f"Disputed (As ruled on game {number_of(store, first)}, which is the same game.)"
    ]


def test_later_rounds_follow_every_ruling_and_reversal_at_once(store, next_round):
    first, second = next_round(), next_round()
    number, chance = number_of(store, first), random.Random(0)
    for _ in range(40):
        reversible = [each.id for each in list_rulings(store, first) if each.reversible]
        winner = chance.choice(
            [each for each in ("red", "tie", "blue", None) if each != ruled(store, first).get(GAME, "blue")]
        )
        if reversible and chance.random() < 0.55:
            rulings.reverse(store, first, chance.choice(reversible), "Appeal")
        elif winner:
            rulings.overrule(store, first, number, winner, "Disputed")
        else:
            rulings.void(store, first, number, "Disputed")
        assert ruled(store, second) == ruled(store, first)
    assert ruled(store, next_round()) == ruled(store, first)


def test_a_later_rounds_own_ruling_stands_and_the_organizer_is_told_of_each_round(store, next_round):
    first = next_round()
    ruling = rulings.overrule(store, first, number_of(store, first), "red", "Disputed")
    second, third, fourth = next_round(), next_round(), next_round()
    rulings.overrule(store, third, number_of(store, third), "tie", "A new rule from this week")
    reversal = rulings.reverse(store, first, ruling, "Appeal")
    assert [ruled(store, each) for each in (first, second, third, fourth)] == [{}, {}, {GAME: "tie"}, {GAME: "tie"}]
    places = [f"game {number_of(store, each)} of '{each.name}'" for each in (second, third, fourth)]
    assert rulings.describe_effects(store, first, reversal) == (
        f"Logged as ruling {reversal}. It also holds for the same game where it is used again: {places[0]}. "
        f"It does not change the same game where it is used again: {places[1]}, {places[2]}."
    )


def test_a_later_stage_follows_too(store, pool):
    cup = entered(store, map(quitter, (1, 2, 3, 4)), replace(SHORT, format="staged"))
    Runner(store, cup, pool).run()
    names = ("bot3", "bot4")
    ruling = rulings.overrule(store, cup, number_of(store, cup, names, "groups"), "tie", "Disputed")
    assert ruled(store, cup, "top-three") == {names: "tie"}
    rulings.reverse(store, cup, ruling, "Appeal")
    assert ruled(store, cup, "top-three") == {}


def test_a_ruling_that_an_older_release_did_not_copy_is_noted_and_copied_on_resuming(store, pool, next_round):
    first, second = next_round(), next_round()
    add_ruling(store, first, "void", "Disputed", fixture=number_of(store, first))
    (note,) = summarize(store, read_stage(store, second), 0).remarks
    assert f"game {number_of(store, second)} (as game {number_of(store, first)})" in note
    Runner(store, second, pool).run()
    assert ruled(store, second) == {GAME: None}
    assert not summarize(store, read_stage(store, second), 0).remarks
