"""A spoiled file gives something that can be used, or an ArenaError."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from engine.design_notes import DesignNotes, read_notes, with_note
from engine.errors import ArenaError
from engine.match.game import BLOCK, Game, play
from engine.robot.files import load_bot
from engine.tasks.statistics.reports import self_score
from engine.tournament.ratings import rate
from harnesses.llm.files import Model, load_models
from harnesses.llm.prices import TYPICAL_PROMPT, worst_usage
from harnesses.llm.request import build_request
from harnesses.policy.finish_tools import _object, _report_problems
from studio.bots.meshes.mesh_files import imported
from studio.bots.meshes.recipe import MeshFile
from studio.experiments.design.study_file import read_study
from studio.experiments.policy.outside_board import read_leaderboard
from studio.games.playback import read_recording
from studio.games.scene import Scene
from studio.tournaments.results_file import read_results
from tests.fuzzing.damage import altered, spliced
from tests.support.bots import rover

MODEL = {
    "model": "anthropic/claude-opus-4-8",
    "api_base": "http://localhost:8080/v1",
    "max_tokens": 16384,
    "timeout": 60,
    "temperature": 0.7,
    "reasoning": {"effort": "high"},
    "thinking": {"type": "adaptive"},
    "input_cost_per_token": 3e-6,
    "output_cost_per_token": 1e-5,
    "extra_headers": {"x-title": "cup"},
    "extra_body": {"stop": ["END"]},
}
STUDY = {"name": "pilot", "models": ["gpt-5.5"], "harnesses": ["sh", "vgh"], "repeats": 2, "seconds": 20.5}
STUDY |= {"cap_usd": 9, "run_token_cap": 1000, "ledger": True, "from": "pusher", "spar": ["block"]}
REPORT = {"kept": True, "rationale": "Faster", "built_on": 1, "self_score": 0.5}
RESULTS = "red,blue,winner,seed\na,b,red,7101\nb,a,a,7101\na,c,tie,7102\n"
OBJ = "v 0 0 0\nv 90 0 0\nv 0 90 0\nv 0 0 90\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"

IN_YAML = ["&a ", "*a", "<<: ", "? ", "- ", ": ", "\n", "{", "[", "'", '"\\0"', "~", "0x", "0b_", "1:1", "2027-13-01"]
IN_YAML += [f"!!{tag} " for tag in ("int", "float", "bool", "set", "omap", "binary", "timestamp", "python/name:a")]
IN_TABLES = [*',;"\n\r\t\0.-%²٣', "red", "1e999", "nan", "9" * 5000, "\ufeff"]
IN_MESHES = [*" \n-/\\#", "nan", "1e999", "1e-320", "0", "f 1 1 1\n", "f 1 2\n", "v\n", "9" * 30]
IN_ZIPS = [b"\xff\xff\xff\xff", b"\0\0", b"\x01", b"\x0c", b"\x0e", b"PK\x01\x02"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spoiled")

    def save(name, contents):
        (folder / name).write_bytes(contents.encode(errors="replace") if isinstance(contents, str) else contents)
        return folder / name

    return save


def spoiled_yaml(good):
    return altered(good).map(yaml.safe_dump) | spliced(yaml.safe_dump(good), IN_YAML)


def spoiled_json(good):
    return altered(good).map(json.dumps) | spliced(json.dumps(good), [*'{}[]",:', "NaN", "9" * 5000])


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, contents in parts.items():
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@st.composite
def overwritten(draw, good):
    """Of the same length, so that a zip's offsets still hold."""
    start, patch = draw(st.integers(0, len(good))), draw(st.sampled_from(IN_ZIPS) | st.binary(max_size=2))
    return good[:start] + patch + good[start + len(patch) :]


@cache
def recording_parts():
    recording = play(Game(rover(), BLOCK, max_t=2)).recording
    recording.output.append((0, "red", "hello"))
    for _ in range(1500):
        recording.append(recording.rows(0, 1)[0])
    with zipfile.ZipFile(io.BytesIO(recording.to_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@st.composite
def spoiled_recordings(draw):
    parts = recording_parts()
    header = altered(json.loads(parts["header.json"])).map(lambda each: {"header.json": json.dumps(each)})
    chunk = st.dictionaries(st.sampled_from("012"), spliced(parts["0"], IN_ZIPS) | st.just(parts["1"]), max_size=1)
    return draw((header | chunk).map(lambda changed: zipped(parts | changed)) | overwritten(zipped(parts)))


@given(spoiled_yaml(MODEL))
def test_a_model_that_loads_can_be_stored_priced_and_called(saved, text):
    with suppress(ArenaError):
        (model,) = load_models(saved("model.yaml", text))
        assert Model.from_json(model.to_json()) == model
        assert worst_usage(model, 4 * TYPICAL_PROMPT).total > build_request(model, "Design").output_cap > 0


@given(spoiled_yaml(STUDY))
def test_a_study_that_loads_has_runs_and_a_cap(saved, text):
    with suppress(ArenaError):
        plan = read_study(saved("study.yaml", text))
        assert plan.size >= 1 and plan.caps.usd >= 0


@given(spliced(RESULTS, IN_TABLES))
def test_results_that_load_can_be_rated(saved, text):
    with suppress(ArenaError):
        assert np.isfinite([row.elo for row in rate(read_results(saved("results.csv", text))).rows]).all()


@given(spliced('model,score\na,1.5\nb,"1,200.25"\nc,-3\n', IN_TABLES))
def test_a_leaderboard_that_loads_has_finite_scores(saved, text):
    with suppress(ArenaError):
        assert np.isfinite([*read_leaderboard(saved("board.csv", text)).values()]).all()


@given(spoiled_json({"name": "Wedge", "generator": "sh", "metadata": {"model": "a"}}))
def test_notes_that_load_can_be_edited(text):
    with suppress(ArenaError):
        DesignNotes.from_json(contents := text.encode())
        assert DesignNotes.from_json(with_note(contents, "author", "Zoë")).author == "Zoë"


@given(spoiled_json(REPORT))
def test_a_self_report_without_problems_gives_its_score(text):
    score = self_score(text)
    assert score is None or np.isfinite(score)
    if not list(_report_problems(_object(text), 2)):
        claimed = json.loads(text)["self_score"]
        assert score == (None if claimed is None else float(claimed))


@given(spliced(OBJ, IN_MESHES))
def test_a_mesh_that_loads_has_volume(saved, text):
    with suppress(ArenaError):
        assert imported(MeshFile(saved("part.obj", text))).volume() > 0


@given(overwritten(zipped({"robot.xml": "<mujoco/>", "controller.py": "pass", "design.json": "{}"})))
def test_a_zip_that_loads_holds_what_was_put_in(saved, contents):
    with suppress(ArenaError):
        bot = load_bot(path := saved("bot.zip", contents))
        assert (bot.xml, bot.controller) == ("<mujoco/>", "pass") and read_notes(path) in (b"", b"{}")


@given(spoiled_recordings())
def test_a_recording_that_loads_can_be_posed_at_any_tick(saved, contents):
    with suppress(ArenaError):
        recording = read_recording(saved("game.rec", contents))
        assert len(recording.rows(0)) == len(recording)
        assert len(dict(zip(("red", "blue"), recording.names, strict=True))) == 2
        Scene(recording.model_xml, dark=True).pose(recording.qpos(len(recording) - 1), teams=True)
