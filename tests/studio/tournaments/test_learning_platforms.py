import json
from dataclasses import replace

import pytest

from engine.match.identity import PLATFORM
from studio.publishing.tournament import export_tournament
from studio.tournaments.platforms import OtherPlatform, go_on_here
from studio.tournaments.records import get_tournament
from studio.tournaments.runner import Runner
from tests.support.entrants import SHORT, entered, quitter


def test_after_an_upgrade_it_goes_on_once_agreed_and_says_what_was_played_where(store, pool, tmp_path):
    bots = [quitter(1), quitter(2)]
    Runner(store, entered(store, bots), pool).run()
    for table in ("tournaments", "game_details"):
        store.write(f"UPDATE {table} SET platform = 'Python 3.10'")
    cup = entered(store, bots, replace(SHORT, seeds=3))
    with pytest.raises(OtherPlatform, match="--go-on"):
        Runner(store, cup, pool).run()
    (runner := Runner(store, go_on_here(store, cup), pool)).run()
    assert runner.simulated == 4
    (path,) = export_tournament(store, get_tournament(store, "cup"), tmp_path / "cup.json")
    data = json.loads(path.read_text())
    assert data["finished"] and data["games_by_platform"] == {"Python 3.10": [1, 2], PLATFORM: [3, 4, 5, 6]}
    assert data["stages"][0]["notes"][:2] == ["Played on Python 3.10: games 1–2.", f"Played on {PLATFORM}: games 3–6."]
