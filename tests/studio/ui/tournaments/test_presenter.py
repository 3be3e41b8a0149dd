from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

import av
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog

from engine.match.game import BLOCK, Game, play
from studio.background.pool import Control
from studio.background.workers import Workers
from studio.games.render_quality import LEVELS
from studio.publishing.presentation.slides import (
    CardSlide,
    Contender,
    GameSlide,
    ResultSlide,
    Scoreboard,
    SlowMotionSlide,
)
from studio.store.games import save_game
from studio.ui.renderer import Renderer
from studio.ui.tournaments.presenter.dialog import PresentDialog
from studio.ui.tournaments.presenter.frames import SlideDrawer
from studio.ui.tournaments.presenter.screen import PresenterScreen
from studio.ui.tournaments.presenter.video import save_playlist
from studio.ui.viewer.video import VIDEO_QUALITY, frame_of
from tests.support.bots import FORWARD, rover
from tests.support.thorough import thorough

SIZE = (256, 144)


@pytest.fixture
def renderer(qapp):
    with closing(Renderer()) as made:
        yield made


@pytest.fixture
def draw(renderer):
    with Workers(1) as workers:
        drawer = SlideDrawer(renderer, "test", workers)
        yield lambda slide, seconds, quality=LEVELS[2]: frame_of(
            renderer.thread.submit(drawer.draw, slide, seconds, SIZE, quality).result().image
        )


def stored(store, ticks):
    """The slide of a game that is drawn after so many ticks."""
    game = Game(rover(FORWARD), BLOCK, max_t=ticks)
    result, recording = play(game)
    contenders = Contender("one", game.red.digest, "", "🤖 " * 999), Contender("other " * 99, None, "<b>x</b>", "")
    return GameSlide(Scoreboard("Final", contenders, (0, 0)), save_game(store, game, result, recording.to_bytes()))


def test_no_pixel_tells_how_long_a_game_will_last(store, draw):
    short, long = stored(store, 20), stored(store, 60)
    for seconds in (0, 0.1, 0.2):
        assert np.array_equal(draw(short, seconds), draw(long, seconds))
    assert not np.array_equal(draw(short, 0.5), draw(long, 0.5))


def test_the_video_has_the_screens_pictures_with_the_replay_at_a_quarter_speed(store, renderer, draw, tmp_path):
    game, reports = stored(store, 11), []
    result = ResultSlide(game.board, game.game_id, "tie", "Draw", "")
    unplayed = replace(result, game_id=None, ruling="Decided by a ruling.")
    slides = [CardSlide(game.board, False), game, result, SlowMotionSlide(game.board, game.game_id), unplayed]
    hooks = lambda done, total: reports.append(done / total), Control()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(save_playlist, renderer, slides, tmp_path / "all.mp4", *hooks, SIZE).result()
    with av.open(tmp_path / "all.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode()]
    starts = np.cumsum([0, 75, 3, 100, 12, 100])
    assert len(frames) == starts[-1] and reports == sorted(reports) and reports[-1] == 1
    pictures = [draw(slide, 0, VIDEO_QUALITY)[..., :3] for slide in slides]
    for number, start in enumerate(starts[:-1]):
        errors = [np.abs(frames[start] - picture).mean() for picture in pictures]
        assert np.argmin(errors) == number and min(errors) < 6


def choose_games(page, numbers):
    page.present_games.trigger()
    dialog = page.findChild(PresentDialog)
    dialog.choice.setCurrentIndex(dialog.choice.count() - 1)
    dialog.games.setText(numbers)
    return dialog


@thorough
def test_chosen_games_are_presented_by_the_keys_even_without_their_recordings(cup, store, qtbot, until, click):
    numbers = [row[0] for row in store.rows("SELECT id FROM fixtures WHERE game IS NOT NULL ORDER BY id LIMIT 1")]
    store.write("DELETE FROM recordings")
    dialog = choose_games(cup, "first")
    click(dialog.go)
    assert "numbers" in dialog.status.text()
    dialog.games.setText(f"{numbers[0]}, ")
    click(dialog.go)
    until(lambda: cup.findChild(PresenterScreen))
    screen = cup.findChild(PresenterScreen)
    until(lambda: screen.isActiveWindow() and "Selected games" in screen.accessibleDescription())
    assert screen.isFullScreen()

    def press(key):
        qtbot.keyClick(screen, key)
        return type(screen.position.slide)

    assert press(Qt.Key.Key_Space) is CardSlide
    until(lambda: "Game 1" in screen.accessibleDescription())
    assert "wins" not in screen.accessibleDescription()
    assert [press(Qt.Key.Key_Right), press(Qt.Key.Key_Left), press(Qt.Key.Key_PageDown)] == [
        GameSlide,
        CardSlide,
        GameSlide,
    ]
    until(lambda: "wins" in screen.accessibleDescription())
    press(Qt.Key.Key_Space)
    assert screen.position.paused and not screen.failures
    qtbot.keyClick(screen, Qt.Key.Key_Escape)
    until(lambda: not cup.findChild(PresenterScreen))


def test_the_window_saves_the_playlist_and_remembers_its_aliases(
    cup, store, until, click, choose_path, tmp_path, monkeypatch
):
    monkeypatch.setattr("studio.ui.tournaments.presenter.dialog.save_playlist", partial(save_playlist, size=SIZE))
    dialog = choose_games(cup, str(store.value("SELECT min(id) FROM fixtures WHERE game IS NOT NULL")))
    dialog.aliases.file.setText(str(tmp_path / "aliases.csv"))
    dialog.aliases.used.setChecked(True)
    choose_path(tmp_path / "final.mp4")
    click(dialog.save)
    until(lambda: (tmp_path / "final.mp4").exists() and not cup.window().findChild(QProgressDialog))
    with av.open(tmp_path / "final.mp4") as video:
        assert 16 < video.duration / av.time_base < 17
    cup.present_games.trigger()
    again = cup.findChildren(PresentDialog)[-1]
    assert again.aliases.used.isChecked() and again.aliases.file.text() == str(tmp_path / "aliases.csv")
    again.reject()
