import json

import pytest

from engine.errors import InputError
from engine.match.identity import game_key
from engine.sandbox.limits import Limits
from engine.tasks.registry import find_task
from studio.experiments.archive import importer, layout, reader
from studio.experiments.archive.importer import import_archive
from studio.experiments.archive.reader import BadArchive
from studio.experiments.archive.writer import write_archive
from studio.experiments.common.calls import find_prompt
from studio.experiments.common.privacy import HIDDEN_ADDRESS
from studio.experiments.common.records import ExperimentKey, run_ids
from studio.experiments.design.estimate import estimate_study
from studio.experiments.design.results import study_results
from studio.experiments.design.runs import get_run, unfinished_run
from studio.experiments.design.studies import get_study, named_study, save_study
from studio.experiments.policy.launches import get_launch, latest_launch
from studio.experiments.policy.lessons import list_lessons
from studio.experiments.policy.results import read_board
from studio.experiments.policy.run_details import read_attempts
from studio.experiments.policy.run_times import read_run_times
from studio.experiments.policy.runs import create_policy_run
from studio.experiments.resumption import plan_resumption
from studio.experiments.scheduler import Scheduler
from studio.experiments.unfinished_runs import leave_out_unfinished
from studio.store.games import find_game, stored_game
from studio.store.locks import claimed, set_state
from tests.studio.experiments.archive.conftest import edited, packed, released_store, unpacked


def row_counts(store):
    tables = store.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: store.value(f"SELECT count(*) FROM {name}") for (name,) in tables}


def without_ids(rows):
    return [{key: value for key, value in row.items() if key != "run"} for row in rows]


def test_an_import_reads_as_its_original_beside_it_and_twice_is_harmless(archives, arena_home):
    with released_store(arena_home) as store:
        board, measured = read_board(store), store.rows("SELECT * FROM measurements")
        approved = list_lessons(store, "approved")
        study, launch = (import_archive(store, archives[kind]) for kind in ("study", "launch"))
        assert (study.name, study.new) == ("pilot (imported)", True)
        ours, theirs = (study_results(store, key.id) for key in (named_study(store, "pilot").key, study.key))
        assert ours.tables["champions"] and ours.study.spent == theirs.study.spent
        assert all(without_ids(rows) == without_ids(theirs.tables[name]) for name, rows in ours.tables.items())

        pairs = list(zip(run_ids(store, ExperimentKey("launches", 2)), run_ids(store, launch.key), strict=True))
        for own, copy in pairs:
            assert read_attempts(store, own) == read_attempts(store, copy)
            assert find_prompt(store, own, 99) == find_prompt(store, copy, 99) != ""
            assert read_run_times(store, [own])[own] == read_run_times(store, [copy])[copy]
        assert read_board(store) == board and store.rows("SELECT * FROM measurements") == measured
        assert list_lessons(store, "approved") == approved
        assert latest_launch(store, get_launch(store, launch.key.id).plan).id == 2
        alone, joint = read_board(store, launch=launch.key.id), read_board(store, launch=2, imported=True)
        authors = {run.author for run in alone.runs}
        assert {run.author for run in joint.runs} == authors | {f"{each} (launch {launch.key.id})" for each in authors}
        assert "have not been checked" in joint.notes[-1]

        counts = row_counts(store)
        rezipped = packed(arena_home / "again.zip", {f"pilot/{k}": v for k, v in unpacked(archives["study"]).items()})
        for again in (archives["study"], rezipped):
            assert import_archive(store, again) == study._replace(new=False)
        assert row_counts(store) == counts
        with pytest.raises(BadArchive, match="no other study has"):
            import_archive(store, archives["stalled"], "pilot")
        assert import_archive(store, archives["stalled"], "theirs").name == "theirs"


def test_old_runs_say_that_their_versions_are_unknown(archives):
    for path in archives.values():
        parts = unpacked(path)
        assert not any(b"/home/ada" in contents for contents in parts.values())
        setups = json.loads(parts["repeat.json"])["setups"]
        assert all(each["starts"] == [] and each["unknown"].startswith("Unknown") for each in setups)
        assert all(each["model_settings"]["model"] and each["budgets"] and each["seeds"] for each in setups)


def test_a_strangers_plan_and_games_decide_nothing_here(archives, store, tmp_path):
    def loosen_plans(records):
        for plan in (record["plan"] for record in records):
            plan["settings"]["sandboxed"] = False
            for model in plan.get("models") or [plan["model"]]:
                model["settings"] |= {"api_base": "os.environ/HOME", "api_key": "os.environ/MY_KEY"}
                model["source"] = str(tmp_path / "model.yaml")

    def loosen_games(games):
        games[0].update(physics_limit="inf", limits=games[0]["limits"] | {"memory_bytes": 2**50})

    file = edited(archives["stalled"], tmp_path / "a.zip", study=loosen_plans, runs=loosen_plans)
    stalled = get_study(store, import_archive(store, file).key.id)
    for model in stalled.plan.models:
        assert (model.source, model.settings["api_base"], "api_key" in model.settings) == (None, HIDDEN_ADDRESS, False)
    assert stalled.plan.sandboxed
    for refused in (plan_resumption, leave_out_unfinished):
        with pytest.raises(InputError, match="was imported"):
            refused(store, stalled.key)
    for refused in (save_study, estimate_study):
        with pytest.raises(InputError, match="was imported"):
            refused(store, stalled.plan)
    with Scheduler(1) as scheduler, pytest.raises(InputError, match="was imported"):
        scheduler.start(stalled.key).done.result()
    with pytest.raises(InputError, match="Pass on the archive"):
        write_archive(store, stalled.key, tmp_path / "b.zip")

    first = (store.value("SELECT max(id) FROM games") or 0) + 1
    unfinished = edited(
        archives["run"], tmp_path / "c.zip", games=loosen_games, runs=lambda runs: runs[0].update(state="suspended")
    )
    assert not unfinished_run(store, get_run(store, import_archive(store, unfinished).key.id).plan)
    games = [stored_game(store, number).game for (number,) in store.rows("SELECT id FROM games ORDER BY id")]
    assert all(game.settings.sandboxed and not find_game(store, game_key(game)) for game in games)
    assert (games[first - 1].physics_limit, games[first - 1].settings.limits.memory_bytes) == (
        4,
        4 * Limits.memory_bytes,
    )


@pytest.mark.parametrize(
    ("kind", "part", "change", "cause"),
    [
        ("study", "bots", lambda rows: rows[0].update(xml="<mujoco/>"), "line 1 of bots.jsonl, a bot's texts"),
        ("study", "schedule", lambda rows: rows[0].update(game=rows[-1]["game"]), "a game that others played"),
        ("study", "schedule", lambda rows: rows[0].update(game=10**6), "games.jsonl does not have"),
        ("study", "entrants", lambda rows: rows[0].update(name="somebody"), "not its run's artifact"),
        ("study", "games", lambda rows: rows[0].update(max_t=10**9), "max_t is wrong"),
        ("study", "study", list.clear, "there should be one study"),
        ("run", "calls", lambda rows: rows.append(rows[0]), "repeated"),
        ("launch", "policy_runs", lambda rows: rows[0]["result"].update(attempts=[99]), "not those of its attempts"),
        ("launch", "policy_runs", lambda rows: rows[0].update(author="nobody"), "not those that the launch planned"),
    ],
)
def test_an_archive_that_contradicts_itself_is_refused_whole(archives, store, tmp_path, kind, part, change, cause):
    before = row_counts(store)
    with pytest.raises(BadArchive, match=f"damaged, so nothing was imported.*{cause}"):
        import_archive(store, edited(archives[kind], tmp_path / "a.zip", **{part: change}))
    assert row_counts(store) == before


def test_other_files_newer_archives_and_those_past_a_limit_are_named(archives, store, tmp_path, monkeypatch):
    def refusal(path):
        with pytest.raises(BadArchive) as raised:
            import_archive(store, path)
        return str(raised.value)

    parts, path = unpacked(archives["run"]), tmp_path / "a.zip"
    assert "Cannot read" in refusal(path) and "not a file" in refusal(tmp_path)
    assert "not an experiment's archive" in refusal(packed(path, {"robot.xml": "<mujoco/>"}))
    assert "newer Arena Studio" in refusal(packed(path, {"archive.json": '{"format": 2, "kind": "season"}'}))
    assert "calls.jsonl is missing" in refusal(packed(path, {k: v for k, v in parts.items() if k != "calls.jsonl"}))
    assert "damaged" in refusal(packed(path, parts | {f"{number:0500}": "" for number in range(2000)}))
    path.write_bytes(archives["run"].read_bytes()[:-100])
    assert "cut short" in refusal(path)
    monkeypatch.setattr(reader, "MAX_RECORD_BYTES", 1000)
    assert "over the limit" in refusal(archives["run"])
    monkeypatch.setattr(layout, "MAX_TEXT_BYTES", 1000)
    assert "too large to import" in refusal(archives["run"])


def test_a_large_import_does_not_lock_out_a_run_that_is_under_way(archives, store, monkeypatch):
    run = create_policy_run(store, "ada", find_task("kuhn-poker"), None, "", 1, shielded=True)
    set_state(store, "runs", run, "running")
    with claimed(store, "runs", run, "The run"):
        assert import_archive(store, archives["run"]).new
        monkeypatch.setattr(importer, "_QUICK_BYTES", 1000)
        with pytest.raises(BadArchive, match="runs under way"):
            import_archive(store, archives["launch"])
    assert import_archive(store, archives["launch"]).new  # Now the run counts as interrupted.
    assert "--imported" in " ".join(read_board(store).notes)
    assert "--imported" not in " ".join(read_board(store, imported=True).notes)


def test_a_record_may_hold_long_text_but_not_millions_of_values(archives, store, tmp_path):
    def with_value(value):
        path = tmp_path / "a.zip"
        return edited(archives["launch"], path, tool_results=lambda results: results[-1].update(key="x", value=value))

    many = [[]] * (layout.MAX_RECORD_VALUES // 2)
    with pytest.raises(BadArchive, match="2,000,000 values"):
        import_archive(store, with_value(["\\", many]))
    assert import_archive(store, with_value(f'"{many}')).new


@pytest.mark.parametrize("text", [",,,,", '",",",', '\\",,,\\', "\\\\"])
def test_a_records_values_are_counted_outside_its_strings(monkeypatch, text):
    monkeypatch.setattr(reader, "MAX_RECORD_VALUES", 5)
    assert not reader._has_too_many_values(json.dumps([text] * 5).encode())
    assert reader._has_too_many_values(json.dumps([text] * 6).encode())
