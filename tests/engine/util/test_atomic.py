import subprocess
import sys

from engine.util.atomic import replacing, write_files

_DIES = """import os, pathlib, sys
from engine.util.atomic import replacing
with replacing(pathlib.Path(sys.argv[1])) as (draft,):
    draft.write_text("half")
    os._exit(1)"""
_SAVES = (
    "import pathlib, sys, engine.util.atomic; engine.util.atomic.write_files({pathlib.Path(sys.argv[1]): b'other'})"
)


def test_a_dead_writers_draft_is_cleared_and_a_live_ones_is_not(tmp_path):
    write_files({tmp_path / "a": b"old"})
    subprocess.run([sys.executable, "-c", _DIES, tmp_path / "a"])
    assert len(list(tmp_path.iterdir())) == 2
    with replacing(tmp_path / "b") as (draft,):
        draft.write_text("new")
        subprocess.run([sys.executable, "-c", _SAVES, tmp_path / "c"], check=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "b": "new", "c": "other"}


def test_files_that_only_look_like_drafts_stay(tmp_path):
    names = {".arena-999999999-notes.part", f".arena-{'9' * 30}-{'a' * 32}.part", ".arena-999999999-old.xml"}
    for name in names:
        (tmp_path / name).touch()
    write_files({tmp_path / "a": b""})
    assert {path.name for path in tmp_path.iterdir()} == {"a", *names}
