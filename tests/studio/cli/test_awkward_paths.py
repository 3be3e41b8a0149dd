import shlex

import pytest

from engine.sandbox.bubblewrap import View
from harnesses.workspace.caps import Caps
from harnesses.workspace.commands import execute
from harnesses.workspace.files import Files
from studio.games.playback import read_recording
from tests.support.bubblewrap import needs_bubblewrap
from tests.support.paths import ROOT

NAME = "-bé e\u0301 軽 [1] 50%20 #?$x"


@pytest.fixture(autouse=True)
def awkward_home_in_the_c_locale(tmp_path, monkeypatch):
    if str(ROOT).isascii():  # Otherwise Python 3.11 cannot read an editable install's path there, and never starts.
        monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("ARENA_HOME", str(tmp_path / f"home {NAME}"))


def test_a_bot_is_made_exported_and_recorded_under_any_name(arena, tmp_path):
    assert shlex.split(arena("new", f"./{NAME}")[0].partition("with: ")[2]) == ["arena", "open", f"./{NAME}"]
    assert arena("export", f"./{NAME}", "--json")[0]["path"] == f"{NAME}.zip"
    arena("match", f"./{NAME}.zip", "block", "--seconds", 0.02, "--record", f"./{NAME}.rec")
    assert read_recording(tmp_path / f"{NAME}.rec").names == (NAME, "block")


@needs_bubblewrap
def test_a_workspace_runs_commands_under_any_name(tmp_path):
    files = Files(tmp_path / NAME, Caps(), {})
    files.apply(execute(["bash", "-c", 'echo 軽 > "./$0"', NAME], files, View()).changes)
    assert files.read(NAME).decode() == "軽\n"


def test_an_argument_that_is_not_text_is_refused_by_name(arena):
    assert "'caf?' is not UTF-8 text" in arena("studies", "show", "caf\udce9", status=2)[1]
