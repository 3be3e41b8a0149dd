import json
import random
import shutil
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.errors import InputError
from engine.match.game import BLOCK, Game, play
from engine.match.identity import PLATFORM
from studio.store.backups import automatic, catalogue, snapshot
from studio.store.backups.automatic import note_change
from studio.store.backups.catalogue import Backup, list_backups, worth_keeping
from studio.store.backups.restore import find_backup, restore_backup
from studio.store.backups.snapshot import back_up
from studio.store.bots import save_bot
from studio.store.database import Store, StoreError
from studio.store.errors import Damaged
from studio.store.games import save_game
from studio.store.integrity import check_database
from tests.support.bots import rover
from tests.support.databases import contents, cut, overwrite, released, root_of
from tests.support.entrants import quitter
from tests.support.paths import ARENA


@pytest.fixture
def database(arena_home):
    return arena_home / "arena.db"


@pytest.fixture
def filled(database):
    database.write_bytes(released(4))
    Store().close()
    shutil.rmtree(database.parent / "backups")
    return database


@pytest.fixture
def unasked(monkeypatch):
    monkeypatch.setattr(automatic, "note_change", note_change)
    yield
    automatic.back_up_all_due()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def with_free_space(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=free))


def test_a_backup_has_every_row_but_the_recordings_that_can_be_made_again(filled):
    with Store() as store:
        limited, foreign, addressed, *others = [game for (game,) in store.rows("SELECT game FROM recordings")]
        store.write("UPDATE games SET hit_limit = id = ?", limited)
        store.write("UPDATE game_details SET platform = iif(game = ?, 'another', ?)", foreign, PLATFORM)
        store.write("UPDATE game_details SET result = ? WHERE game = ?", '"<object at 0x7f>"', addressed)
        store.write("CREATE TABLE added_later (id INTEGER PRIMARY KEY, text TEXT)")
        store.write("INSERT INTO added_later VALUES (7, 'kept')")
    expected = contents(filled)
    assert others
    expected["recordings"] = {game: expected["recordings"][game] for game in (limited, foreign, addressed)}
    assert contents(back_up(filled).path) == expected


def test_a_backup_is_of_one_moment_while_others_write(filled):
    def write_pairs():
        with Store() as store:
            while not finished.is_set():
                with store.transaction():
                    save_bot(store, bot := quitter(random.random()))
                    store.write("INSERT INTO versions (design, bot) VALUES ('pair', ?)", bot.digest)

    def unpaired(path):
        rows = contents(path)
        return len(rows["bots"]) - len(rows["versions"])

    before, finished = unpaired(filled), threading.Event()
    (writer := threading.Thread(target=write_pairs)).start()
    try:
        assert [unpaired(back_up(filled).path) for _ in range(4)] == [before] * 4
    finally:
        finished.set()
        writer.join()


@pytest.mark.parametrize("in_own_process", [False, True])
def test_a_change_is_backed_up_soon_while_the_store_stays_open(unasked, database, monkeypatch, in_own_process):
    monkeypatch.setattr(automatic, "DELAY_SECONDS", 0.05)
    monkeypatch.setattr(automatic, "SHORTEST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(automatic, "_SMALL_BYTES", 0 if in_own_process else 10**9)
    with Store() as store:
        for count in (1, 2):
            save_bot(store, quitter(count))
            wait_for(lambda n=count: any(len(contents(each.path)["bots"]) == n for each in list_backups(database)[:1]))


def test_a_command_leaves_its_ruling_in_a_backup_and_one_that_only_reads_makes_none(filled):
    def arena(*words):
        return json.loads(subprocess.run([ARENA, *words, "--json"], capture_output=True, check=True).stdout)

    arena("tournament", "disqualify", "First cup", "bot3", "--reason", "Late")
    (backup,) = list_backups(filled)
    assert "Late" in [row["reason"] for row in contents(backup.path)["rulings"].values()]
    arena("tournament", "list")
    assert arena("backups", "list") == {"backups": [backup.to_json()]}


def test_changes_that_a_crash_left_without_a_backup_get_one_at_the_next_start(filled, unasked):
    automatic.schedule_if_overdue.cache_clear()
    Store().close()
    automatic.back_up_all_due()
    assert len(list_backups(filled)) == 1


@pytest.mark.parametrize("number", [1, 4])
def test_a_migration_is_preceded_by_a_backup_in_the_old_format(database, number):
    database.write_bytes(released(number))
    before = contents(database) | {"recordings": {}}
    Store().close()
    (backup,) = list_backups(database)
    assert backup.kind == "upgrade" and contents(backup.path) | {"recordings": {}} == before


@pytest.mark.parametrize("obstacle", ["full disk", "file in the way"])
def test_without_its_backup_there_is_no_migration_until_the_cause_is_put_right(database, monkeypatch, obstacle):
    database.write_bytes(released(4))
    with monkeypatch.context() as patch:
        if obstacle == "full disk":
            with_free_space(patch, 1000)
        else:
            (database.parent / "backups").touch()
        with pytest.raises(StoreError, match=r"must be backed up .*(Free 0\.\d MB|Cannot write .*backups)"):
            Store()
    assert database.read_bytes() == released(4)
    if obstacle == "file in the way":
        (database.parent / "backups").unlink()
    with_free_space(monkeypatch, 10**6)  # far less than a rolling backup leaves free
    Store().close()
    with pytest.raises(StoreError, match="too little disk space"):
        back_up(database)
    assert [backup.kind for backup in list_backups(database)] == ["upgrade"]


def lose_a_row(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM games WHERE id = 1")


def overwrite_a_bot(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE bots SET xml = xml || 'x'")


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: cut(path, -100),
        lambda path: overwrite(path, root_of(path, "rulings")),
        lose_a_row,
        overwrite_a_bot,
    ],
)
def test_a_damaged_database_gets_no_backup_and_pushes_none_out(filled, harm):
    good = back_up(filled)
    harm(filled)
    with pytest.raises(Damaged):
        back_up(filled)
    assert list(good.path.parent.iterdir()) == [good.path]


def test_a_backup_that_is_cut_off_leaves_nothing(filled, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(snapshot, "check_rows", interrupt)
    with pytest.raises(KeyboardInterrupt):
        back_up(filled)
    assert not list((filled.parent / "backups").iterdir())


@pytest.mark.parametrize("size", [10**6, 300 * 10**6, 3 * 10**9])
def test_backups_stay_few_and_small_and_reach_far_back(size):
    lot, now, kept = random.Random(size), datetime(2027, 1, 1, tzinfo=UTC), []
    for number in range(1, 1500):
        now += timedelta(seconds=lot.choice((30, 30, 600, 20_000)))
        made = Backup(number, now, "upgrade" if number % 400 == 0 else "rolling", Path(), size + number)
        kept = sorted(worth_keeping([made, *kept]), reverse=True)
        assert kept[0] == made and len(kept) <= 20
        assert len(kept) <= 4 or sum(each.size for each in kept) <= catalogue.MAX_TOTAL_BYTES
    assert 1200 in [each.number for each in kept]
    assert size > 10**6 or any(timedelta(days=7) < now - each.made < timedelta(days=21) for each in kept[:-1])


def test_a_database_that_was_deleted_does_not_push_out_its_last_backup(filled):
    back_up(filled)
    with Store() as store:
        save_bot(store, quitter("1" + " " * 20_000))
    last = back_up(filled)
    filled.unlink()
    Store().close()
    for _ in range(catalogue.KEEP_NEWEST + 2):
        back_up(filled)
    assert last in list_backups(filled) and len(list_backups(filled)) < catalogue.KEEP_NEWEST + 4


def test_a_backup_keeps_the_files_that_a_run_replaces_while_it_is_made(filled, monkeypatch):
    def replace_file(*_arguments, **_options):
        (folder / "early").rename(folder / "late")

    (folder := filled.parent / "runs/1").mkdir(parents=True)
    (folder / "early").write_text("Named by the rows that are copied")
    monkeypatch.setattr(snapshot, "check_rows", replace_file)
    backup = back_up(filled)
    assert sorted(path.name for path in backup.path.parent.glob("*-runs/1/*")) == ["early", "late"]


def test_restoring_keeps_the_replaced_database_and_the_files_of_runs_and_can_be_undone(filled):
    (folder := filled.parent / "runs/1").mkdir(parents=True)
    (folder / "early").write_text("Named by the backup")
    backup = back_up(filled)
    (folder / "early").unlink()
    (folder / "late").write_text("Named by the present database")
    with Store() as store:
        save_bot(store, quitter(99))
    present = contents(filled)
    restored = restore_backup(filled, find_backup(filled, str(backup.number)))
    assert contents(filled) == contents(backup.path) and contents(restored.replaced) == present
    assert (folder / "early").read_text() == "Named by the backup"
    (folder / "late").unlink()
    restore_backup(filled, find_backup(filled, str(restored.replaced)))
    assert contents(filled) == present and (folder / "late").exists()
    check_database(filled)


def test_a_backup_can_be_restored_whatever_a_model_wrote(filled):
    with Store() as store:
        store.write("UPDATE calls SET prompt = ?", "A binary file: " + "\0" * 5000)
    backup = back_up(filled)
    assert "\\x00" in repr(contents(backup.path)["calls"])
    restore_backup(filled, backup.path)
    assert contents(filled) == contents(backup.path)


def test_what_cannot_be_restored_changes_nothing(filled, tmp_path, monkeypatch):
    monkeypatch.setattr("studio.store.usage._SECONDS_FOR_USERS_TO_LEAVE", 0)
    good, damaged, before = back_up(filled), back_up(filled), filled.read_bytes()
    cut(damaged.path, -100)
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as foreign:
        foreign.execute("CREATE TABLE songs (title)")
    for wanted, message in (
        (damaged.number, "cut short"),
        (other, "not a database of Arena"),
        (9, "no backup or file"),
    ):
        with pytest.raises(InputError, match=message):
            restore_backup(filled, find_backup(filled, str(wanted)))
    with Store(), pytest.raises(StoreError, match="Another window or command"):
        restore_backup(filled, good.path)
    assert filled.read_bytes() == before


def test_a_backup_has_the_recordings_of_bots_whose_play_varies(store):
    bots = [rover("order = list({None, 'left'})\nreturn {}"), quitter(5), quitter(6)]
    result, recording = play(Game(bots[2], BLOCK, 0, 2))
    games = [save_game(store, Game(bot, BLOCK, 0, 2), result, recording.to_bytes()) for bot in bots]
    store.write("INSERT INTO repeat_checks VALUES (?, ?, 0, 1)", bots[1].digest, PLATFORM)
    assert list(contents(back_up(store.path).path)["recordings"]) == games[:2]
