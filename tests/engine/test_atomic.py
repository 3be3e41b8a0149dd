import subprocess
import sys

from engine.atomic import replacing, write_files

_DIES = """import os, pathlib, sys
from engine.atomic import replacing
with replacing(pathlib.Path(sys.argv[1])) as (draft,):
    draft.write_text("half")
    os._exit(1)"""
_SAVES = "import pathlib, sys, engine.atomic; engine.atomic.write_files({pathlib.Path(sys.argv[1]): b'other'})"


def test_a_dead_writers_draft_is_cleared_and_a_live_ones_is_not(tmp_path):
    write_files({tmp_path / "a": b"old"})
    subprocess.run([sys.executable, "-c", _DIES, tmp_path / "a"])
    assert len(list(tmp_path.iterdir())) == 2
    with replacing(tmp_path / "b") as (draft,):
        draft.write_text("new")
        subprocess.run([sys.executable, "-c", _SAVES, tmp_path / "c"], check=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "b": "new", "c": "other"}
