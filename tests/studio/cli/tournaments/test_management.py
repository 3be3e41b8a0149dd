import shutil

from studio.store.database import Store
from tests.support.bots import save
from tests.support.entrants import quitter
from tests.support.thorough import thorough

QUICK = ("--seeds", 1, "--seconds", 0.3, "--workers", 1, "--json")


@thorough
def test_a_season_is_played_tidied_and_handed_back(arena, tmp_path):
    for name, strength in (("ada", 2), ("bob", 4)):
        save(tmp_path / "week1" / name, quitter(strength))
    first, told = arena("tournament", "run", "Week 1", "week1", "--first-seed", "draw", *QUICK)
    (seed,) = {game["seed"] for game in arena("tournament", "games", "Week 1", "--json")[0]["games"]}
    assert first["finished"] and f"The first seed is {seed}." in told
    assert arena("tournament", "run", "Week 1", "--first-seed", "draw", "--json")[0]["simulated"] == 0
    assert f"from {seed}" in arena("tournament", "run", "Week 1", "--first-seed", 5, status=2)[1]

    shutil.rmtree(tmp_path / "week1")
    save(tmp_path / "week2" / "ada", quitter(6))
    again = ("tournament", "run", "Week 2", "week2", "--after", "Week 1", "--accept-changes", "--json")
    assert [row["name"] for row in arena(*again)[0]["ratings"]] == ["ada", "bob"]
    assert arena(*again)[0]["simulated"] == 0
    assert "already follows" in arena("tournament", "run", "Week 3", "--after", "Week 1", status=2)[1]
    arena("tournament", "rename", "Week 1", "Opening")
    season, _ = arena("tournament", "season", "Week 2", "--json")
    assert season["rounds"] == ["Opening", "Week 2"]
    assert [(row["entrant"], row["changed"]) for row in season["ratings"]][:2] == [("ada", False), ("ada", True)]
    assert "A * marks a changed bot." in arena("tournament", "season", "Week 2")[0]

    arena("tournament", "duplicate", "Week 2", "Cup")
    cup, _ = arena("tournament", "run", "Cup", "--format", "knockout", "--json")
    assert [(row["place"], row["name"]) for row in cup["ratings"]] == [(1, "ada"), (2, "bob")]
    assert "--stage with one of: league." in arena("tournament", "games", "Cup", "--flagged", "--json")[1]
    arena("tournament", "hand-back", "Cup", "back")
    assert len(list((tmp_path / "back" / "bob").iterdir())) == 5
    bracket, _ = arena("ratings", "Cup")
    assert "Knockout" in bracket and "--stage league" in bracket and "Elo" not in bracket
    final = arena("tournament", "games", "Cup", "--json")[0]["games"][0]
    level = "blue" if final["winner"] == "red" else "red"
    assert "Resume 'Cup'" in arena("tournament", "overrule", "Cup", final["game"], level, "--reason", "Appeal")[0]
    assert "--yes" in arena("tournament", "delete", "Cup", status=2)[1]
    arena("tournament", "delete", "Cup", "--yes")
    assert [row["name"] for row in arena("tournament", "list", "--json")[0]["tournaments"]] == ["Week 2", "Opening"]

    with Store() as store:
        store.write("UPDATE tournaments SET platform = 'Python 3.10'")
    assert "--go-on" in arena("tournament", "run", "Week 2", "--seeds", 2, status=2)[1]
    assert not arena("ratings", "Week 2", "--json")[0]["finished"]
    assert arena("tournament", "run", "Week 2", "--go-on", "--json")[0]["simulated"] == 2
