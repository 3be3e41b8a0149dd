import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import av
import numpy as np
import pytest

from engine.errors import ArenaError
from engine.match.game import BLOCK, Game, play
from studio.background.pool import Cancelled, Control
from studio.games.playback import Clip
from studio.games.scenery import TEAM_COLOURS
from studio.ui.renderer import Renderer
from studio.ui.viewer.video import save_video
from tests.support.bots import FORWARD, rover


@pytest.fixture
def save(qapp, tmp_path):
    """Saves from a background thread, as the window does."""
    clip = Clip(play(Game(rover(FORWARD), BLOCK, max_t=10)).recording, "Draw: time ran out at 0.1 s.")
    with closing(Renderer()) as renderer, ThreadPoolExecutor(1) as thread:
        yield lambda *hooks: thread.submit(save_video, renderer, clip, tmp_path / "game.mp4", *hooks).result()


def test_a_video_runs_in_real_time_names_the_sides_and_holds_the_ending(save, tmp_path):
    reports = []
    save(lambda *report: reports.append(report), Control())
    assert reports == [(done, 4) for done in range(5)]
    with av.open(tmp_path / "game.mp4") as video:
        frames = list(video.decode())
    assert (len(frames), frames[2].time) == (3 + 75, 0.08)
    playing, ended = (frames[index].to_ndarray(format="rgb24").astype(int) for index in (2, -1))
    for half, colour in zip(np.hsplit(playing[:70], 2), TEAM_COLOURS.values(), strict=True):
        assert (np.abs(half - list(bytes.fromhex(colour[1:]))).max(axis=2) < 8).sum() > 500
    white_at_the_foot = [(frame[620:].min(axis=2) > 200).sum() for frame in (playing, ended)]
    assert white_at_the_foot[1] > white_at_the_foot[0] + 500


def test_a_cancelled_video_leaves_the_old_file_alone(save, tmp_path):
    (old := tmp_path / "game.mp4").write_text("old")
    control = Control()
    with pytest.raises(Cancelled):
        save(lambda done, _total: done == 2 and control.cancelled.set(), control)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


def test_without_pyav_the_message_says_how_to_install_it(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ArenaError, match=r"pip install .*\[video\]"):
        save(print, Control())
