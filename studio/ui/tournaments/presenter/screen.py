"""The full screen on which a playlist is presented."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QCloseEvent, QColor, QImage, QKeySequence, QPainter, QPaintEvent, QScreen
from PySide6.QtWidgets import QWidget

from studio.background.task import Task
from studio.games.render_quality import AdaptiveQuality
from studio.publishing.presentation.position import Position
from studio.publishing.presentation.slides import Slide, describe
from studio.publishing.video import SIZE
from studio.ui.services import Services
from studio.ui.tournaments.presenter.canvas import SOFT
from studio.ui.tournaments.presenter.frames import MOVING, Drawn, SlideDrawer
from studio.ui.viewer.video import VIDEO_QUALITY
from studio.ui.widgets.basic import action, timer

_KEYS = "Space: start or pause      → next      ← previous      F: faster      Esc: leave"
# The cause stays off the screen, since it may name a file or tell how the game ends.
_FAILED = "This cannot be shown. Press → to go on, or Esc to read why."
_FRAME_MILLISECONDS = 16
_LONGEST_STEP = 0.25  # seconds; after a stall the game goes on from where it was
_LARGEST = QSize(1920, 1080)  # pixels drawn; a larger screen gets them stretched


class PresenterScreen(QWidget):
    """A window that shows nothing but the current slide. It has no timeline, which would tell a game's length."""

    def __init__(self, parent: QWidget | None, services: Services, slides: Sequence[Slide], *, automatic: bool) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.position = Position(slides, automatic=automatic)
        self.image = QImage()
        self.failures: list[str] = []
        self._services, self._adaptive = services, AdaptiveQuality()
        self._view = object()  # the renderer's key for this screen's scene
        self._drawer = SlideDrawer(services.renderer, self._view, services.games)
        self._drawing = Task(services.renderer.thread, services.post, self._show_failure)
        # Its errors come again, and are shown, when the slide is drawn.
        self._reading = Task(services.renderer.thread, services.post, lambda _: None, latest_wins=True)
        self._asked: tuple[object, ...] = ()  # what the latest picture was to show
        self._failed = False
        self._last_step = time.monotonic()
        self._timer = timer(self, _FRAME_MILLISECONDS, self._step, repeat=True)
        self._command("&Play or pause", self.position.toggle, "Space")
        self._command("&Next", self.position.next, "Right", "PgDown", "Down", "N")
        self._command("P&revious", self.position.previous, "Left", "PgUp", "Up", "P")
        self._command("&Faster", self.position.speed_up, "F")
        self._command("&Leave", self.close, "Esc")
        self.setWindowTitle("Presenter")
        self.setAccessibleName("Presenter")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.BlankCursor)

    def start(self, screen: QScreen) -> None:
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.activateWindow()
        self._timer.start()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box := self._picture_box(), self.image)
            if self._failed or self.position.index == 0:
                font = painter.font()
                font.setPixelSize(max(12, box.height() // 40))
                painter.setFont(font)
                painter.setPen(QColor(SOFT))
                foot = box.adjusted(0, box.height() * 7 // 8, 0, 0)
                painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, _FAILED if self._failed else _KEYS)

    def closeEvent(self, _event: QCloseEvent) -> None:
        self._timer.stop()
        self._drawing.cancel()
        self._reading.cancel()
        # Posted, because the renderer may be closing too, and then it frees everything.
        self._services.post(partial(self._services.renderer.release, self._view))
        if self.failures:
            self._services.failed.emit("\n".join(dict.fromkeys(self.failures)))
        if self.parent():
            self.deleteLater()

    def _command(self, text: str, run: Callable[[], object], *keys: str) -> None:
        command = action(self, text, run)
        command.setShortcuts([QKeySequence(key) for key in keys])
        command.setAutoRepeat(False)  # A key that is held down would run on to the results.

    def _picture_box(self) -> QRect:
        size = QSize(*SIZE).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        return QRect((self.width() - size.width()) // 2, (self.height() - size.height()) // 2, *size.toTuple())

    def _step(self) -> None:
        """Moves time on, and asks for a picture unless the last one is still right."""
        if self._drawing.busy:
            return
        now, position = time.monotonic(), self.position
        position.advance(min(now - self._last_step, _LONGEST_STEP))
        self._last_step = now
        moving = isinstance(position.slide, MOVING)
        size = (self._picture_box().size() * self.devicePixelRatioF()).boundedTo(_LARGEST)
        badge = "PAUSED" if position.paused else f"{position.speed}× SPEED" if position.speed > 1 else ""
        wanted = position.visit, position.seconds if moving else 0, size, badge
        if wanted != self._asked:
            self._asked = wanted
            quality = self._adaptive.quality if moving and not position.paused else VIDEO_QUALITY
            draw = partial(
                self._drawer.draw, position.slide, position.seconds, (size.width(), size.height()), quality, badge
            )
            self._drawing.run(
                draw, partial(self._show, position.visit, now if quality == self._adaptive.quality else None)
            )

    def _show(self, visit: int, asked_at: float | None, drawn: Drawn) -> None:
        if visit != self.position.visit:
            return
        if self.position.length is None:
            self.position.length, self._last_step = drawn.slide_seconds, time.monotonic()
            self.setAccessibleDescription(describe(self.position.slide))
            if not isinstance(self.position.slide, MOVING):
                self._reading.run(partial(self._drawer.read_ahead, self.position.coming))
        elif asked_at is not None:
            self._adaptive.record(time.monotonic() - asked_at)
        self.image, self._failed = drawn.image, False
        self.update()
        if time.monotonic() - self._last_step > _FRAME_MILLISECONDS / 1000:  # Drawing is behind, so it does not rest.
            self._step()

    def _show_failure(self, message: str) -> None:
        self.failures.append(message)
        self.image, self._failed, self.position.length = QImage(), True, None
        self.update()
