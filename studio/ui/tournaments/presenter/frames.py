"""Drawing any moment of any slide. The full screen and the video both get their pictures here."""

from concurrent.futures import Executor
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtGui import QColor, QImage

from engine.rules import GAME
from studio.games.render_quality import Quality
from studio.publishing.presentation.footage import SLOW_MOTION, Footage, read_profile
from studio.publishing.presentation.slides import (
    BracketSlide,
    CardSlide,
    GameSlide,
    ResultSlide,
    Slide,
    SlowMotionSlide,
    TitleSlide,
    WinnerSlide,
)
from studio.store.database import with_store
from studio.ui.renderer import Renderer, Shot
from studio.ui.theme import DARK
from studio.ui.tournaments.presenter import cards, overlays
from studio.ui.tournaments.presenter.canvas import HEIGHT, WIDTH, Canvas

MOVING = (GameSlide, SlowMotionSlide)

_STILL_SECONDS = {TitleSlide: 3.0, BracketSlide: 4.0, CardSlide: 6.0, ResultSlide: 4.0, WinnerSlide: 5.0}
_REPEATED_CARD_SECONDS, _RULING_SECONDS = 3.0, 7.0
_ROUNDING = 1e-6  # of a tick, so that a video's frames fall evenly


class Drawn(NamedTuple):
    image: QImage
    slide_seconds: float  # how long the whole slide lasts


class SlideDrawer:
    """Draws slides, and keeps the game and the portraits that it last read. Call it on the renderer's thread."""

    def __init__(self, renderer: Renderer, view: object, workers: Executor) -> None:
        """`view` is the key under which the renderer keeps its scene.

        The `workers` draw the portraits, since loading Numba for them here would hold up the window.
        """
        self._renderer, self._view = renderer, view
        self._footage = lru_cache(1)(partial(with_store, Footage))
        self._profile = lru_cache(32)(lambda digest: workers.submit(with_store, read_profile, digest).result())

    def draw(self, slide: Slide, seconds: float, size: tuple[int, int], quality: Quality, badge: str = "") -> Drawn:
        """The picture `seconds` into a slide. `size` is in pixels, 16 to 9."""
        image = QImage(*size, QImage.Format.Format_RGB32)
        image.fill(QColor(DARK.window))
        length = _STILL_SECONDS.get(type(slide), 0.0)
        canvas = Canvas(image)
        with canvas:
            match slide:
                case TitleSlide():
                    cards.paint_title(canvas, slide)
                case BracketSlide():
                    cards.paint_bracket(canvas, slide)
                case WinnerSlide():
                    cards.paint_winner(canvas, slide, self._profile(slide.winner.bot))
                case CardSlide():
                    cards.paint_card(canvas, slide, [self._profile(each.bot) for each in slide.board.contenders])
                    length = length if slide.first_meeting else _REPEATED_CARD_SECONDS
                case ResultSlide(game_id=None):
                    overlays.paint_scoreboard(canvas, slide.board, None)
                    overlays.paint_result(canvas, slide, "")
                case _:
                    length = self._paint_game(canvas, slide, seconds, size, quality)
            if badge or isinstance(slide, SlowMotionSlide):
                overlays.paint_badge(canvas, badge or "SLOW MOTION")
        return Drawn(image, length)

    def read_ahead(self, slide: Slide) -> None:
        """Reads what a coming slide needs. A wait at its start would tell that a game is long."""
        if isinstance(slide, CardSlide):
            for contender in slide.board.contenders:
                self._profile(contender.bot)
        elif isinstance(slide, GameSlide):
            self._footage(slide.game_id, slide.board.names)

    def _paint_game(
        self,
        canvas: Canvas,
        slide: GameSlide | ResultSlide | SlowMotionSlide,
        seconds: float,
        size: tuple[int, int],
        quality: Quality,
    ) -> float:
        """Returns the slide's length in seconds."""
        footage, aspect = self._footage(slide.game_id, slide.board.names), WIDTH / HEIGHT
        if isinstance(slide, SlowMotionSlide):
            tick, length = _playing(footage.slow_ticks, seconds, SLOW_MOTION)
            camera = footage.camera.close_up(tick, aspect, footage.deciding_tick, footage.losers)
        elif isinstance(slide, ResultSlide):
            tick, length = footage.last_tick, _RULING_SECONDS if slide.ruling else _STILL_SECONDS[ResultSlide]
            camera = footage.camera.at(tick, aspect).zoomed(1.2).panned(0, -0.07)  # clear of the result's banner
        else:
            tick, length = _playing(range(footage.last_tick + 1), seconds, 1)
            camera = footage.camera.at(tick, aspect)
        recording = footage.recording
        shot = Shot(recording.model_xml, recording.qpos(tick), recording.names, camera, size, True, quality)
        overlays.paint_arena(canvas, self._renderer.draw(self._view, shot))
        overlays.paint_scoreboard(canvas, slide.board, tick)
        if isinstance(slide, ResultSlide):
            overlays.paint_result(canvas, slide, footage.ending)
        return length


def _playing(ticks: range, seconds: float, speed: float) -> tuple[int, float]:
    """The tick on show after `seconds` at this speed, and how long all the ticks take."""
    tick_seconds = GAME.control_dt / speed
    return ticks[min(int(seconds / tick_seconds + _ROUNDING), len(ticks) - 1)], len(ticks) * tick_seconds
