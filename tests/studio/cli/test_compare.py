from tests.support.bots import IDLE, rover, save

CRASHING = rover(f"assert obs['t'] != 1\n{IDLE}")


def test_qualify_plays_as_many_layouts_as_asked(arena, tmp_path):
    outcome, _ = arena("qualify", save(tmp_path / "crashing", CRASHING), "--layouts", 5, "--json", status=1)
    assert [game["seed"] for game in outcome["rounds"]] == [0, 1, 2, 3, 4] and "5 of 5" in outcome["summary"]


def test_compare_gives_its_verdict_against_several_opponents(arena, tmp_path):
    old, new = save(tmp_path / "old", CRASHING), save(tmp_path / "new", rover())
    outcome, _ = arena("compare", old, new, "--against", "block", "pusher", "--seconds", 0.03, "--json")
    assert (outcome["verdict"], outcome["mean"]) == ("better", 0.5)
    assert {game["blue"] for game in outcome["games"]} == {"old", "new", "block", "pusher"}


def test_compare_refuses_a_third_bot_and_an_illegal_one(arena, tmp_path):
    assert "--against" in arena("compare", "pusher", "low-wedge", "lift-fork", status=2)[1]
    assert "[probe]" in arena("compare", "block", save(tmp_path / "new", rover("return 0")), status=1)[1]
