import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from studio.store.bots import save_bot
from studio.store.database import Store, StoreError
from studio.store.games import stored_game, stored_recording
from studio.store.tournaments import get_tournament
from studio.tournament.sheet import read_sheet
from studio.tournament.standings import standings
from tests.entrants import quitter
from tests.paths import ROOT


def test_a_database_of_the_first_format_opens_whole(tmp_path):
    path = tmp_path / "arena.db"
    path.write_bytes((ROOT / "tests/studio/store/format-1.db").read_bytes())
    with Store(path) as store:
        sheet = read_sheet(store, get_tournament(store, "First cup"))
        assert [(row.rating.name, row.rating.wins, row.forfeits) for row in standings(sheet).rows] == [
            ("bot3", 3, 0),
            ("bot2", 2, 0),
            ("bot1", 0, 0),
            ("mute", 0, 6),
        ]
        assert [(ruling.kind, ruling.in_force) for ruling in sheet.rulings] == [
            ("overrule", True),
            ("disqualify", False),
            ("reverse", False),
        ]
        assert sheet.entrants[0].notes.author == "Åsa"
        for line in filter(lambda line: line.game, sheet.lines):
            game, result, _ = stored_game(store, line.game)
            assert (game.red.name, game.blue.name, result.winner) == (*sheet.names_in(line), line.original_winner)
            recording = stored_recording(store, line.game, "ab")
            assert recording.qpos(result.ticks) == pytest.approx(result.qpos, abs=1e-4)


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "arena.db"
    with Store(path) as store:
        store.write("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('arena-studio', '999_future.sql')")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Arena Studio"):
        Store(path)
    assert path.read_bytes() == before


def test_many_connections_create_and_write_it_at_once():
    def add(number):
        with Store() as store, store.transaction():
            save_bot(store, quitter(store.value("SELECT count(*) FROM bots"), f"by {number}"))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add, range(24)))
    with Store() as store:
        assert store.value("SELECT count(*) FROM bots") == 24
        assert store.value("PRAGMA journal_mode") == "wal"


def test_a_damaged_or_full_database_says_what_to_do(tmp_path):
    path = tmp_path / "arena.db"
    with Store(path) as store:
        store.rows("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="disk is full"), store.transaction():
            for strength in range(100):
                save_bot(store, quitter(strength))
        assert store.value("SELECT count(*) FROM bots") == 0
        with pytest.raises(sqlite3.OperationalError):
            store.rows("SELECT nonsense")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(StoreError, match="damaged"):
        Store(path)
