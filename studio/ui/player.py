"""Plays a recording, finished or still growing."""

import time
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from engine.match.recording import Recording
from engine.rules import GAME
from studio.camera import Camera, following, opening, overhead
from studio.playback import SPEEDS, Playback
from studio.ui import theme
from studio.ui.services import Services
from studio.ui.timeline import Timeline
from studio.ui.viewport import Viewport
from studio.ui.widgets import STRETCH, Choice, action, column, label, row, timer, tool_button

_CAMERAS = {"follow": "crosshairs-gps", "top": "circle-double", "free": "rotate-orbit"}
_FRAME_MILLISECONDS = 16
_TICKS_A_SECOND = round(1 / GAME.control_dt)


class ReplayPlayer(QWidget):
    moved = Signal(int)  # with the tick now shown
    playing_changed = Signal(bool)

    def __init__(self, services: Services, placeholder: str = "") -> None:
        super().__init__()
        self.playback: Playback | None = None
        self._playing = False
        self.viewport, self.timeline = Viewport(services, placeholder), Timeline()
        self._clock, self._then, self._shown = label(role="muted"), 0.0, -1
        self._timer = timer(self, _FRAME_MILLISECONDS, self._advance, repeat=True)
        self.play = action(self, "Play or pause", self.toggle, "Space", "play")
        back = action(self, "Step back", partial(self.step, -1), "Left", "skip-previous")
        forward = action(self, "Step forward", partial(self.step, 1), "Right", "skip-next")
        action(self, "Back a second", partial(self.step, -_TICKS_A_SECOND), "Shift+Left")
        action(self, "Forward a second", partial(self.step, _TICKS_A_SECOND), "Shift+Right")
        action(self, "To the start", partial(self.seek, 0), "Home")
        self.cameras = {
            mode: action(self, f"{mode.title()} camera", self._aim, mode[0] if mode != "free" else "C", glyph)
            for mode, glyph in _CAMERAS.items()
        }
        group = QActionGroup(self)
        for camera in self.cameras.values():
            group.addAction(camera).setCheckable(True)
        self.cameras["follow"].setChecked(True)
        for command in self.actions():
            command.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.speed = Choice("Speed", 76)
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1.0))

        transport, cameras = map(tool_button, (back, self.play, forward)), map(tool_button, self.cameras.values())
        buttons = row(*transport, self._clock, STRETCH, *cameras, self.speed, spacing=4)
        self._controls = QWidget(enabled=False)
        self._controls.setLayout(column(self.timeline, buttons, margins=(8, 2, 8, 2)))
        self.setLayout(column(self.viewport, self._controls))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.timeline.sought.connect(self.seek)
        self.viewport.steered.connect(lambda: self.cameras["free"].setChecked(True))
        self.viewport.reset_asked.connect(self.cameras["follow"].trigger)

    def load(self, recording: Recording, *, growing: bool = False, ending: str = "The end") -> None:
        """Starts playing. Rows may be appended to a `growing` recording, on this thread, until `finish`."""
        self._set_playback(playback := Playback(recording, growing=growing))
        if not growing:
            playback.finish(ending)
        if self.cameras["follow"].isChecked():
            self.viewport.camera = opening(recording)
        self._refresh()

    def clear(self, placeholder: str) -> None:
        self._set_playback(None)
        self._clock.clear()
        self.viewport.clear(placeholder)

    def finish(self, ending: str) -> None:
        if self.playback:
            self.playback.finish(ending)
            self._refresh()

    def toggle(self) -> None:
        if self.playback:
            self.playback.toggle()
            self._refresh()

    def step(self, ticks: int) -> None:
        if self.playback:
            self.playback.step(ticks)
            self._refresh()

    def seek(self, tick: int) -> None:
        """Pauses there."""
        if self.playback:
            self.step(tick - self.playback.tick)

    def resizeEvent(self, _event: object) -> None:
        self._aim()

    def _set_playback(self, playback: Playback | None) -> None:
        self.playback = self.timeline.playback = playback
        self._shown = -1
        self._timer.stop()
        self._show_playing(False)
        self._controls.setEnabled(playback is not None)
        self.timeline.update()

    def _show_playing(self, playing: bool) -> None:
        if playing != self._playing:
            self._playing = playing
            theme.set_icon(self.play, "pause" if playing else "play", "text")
            self.playing_changed.emit(playing)

    def _advance(self) -> None:
        if self.playback:
            then, self._then = self._then, time.monotonic()
            self.playback.speed = SPEEDS[self.speed.currentIndex()]
            # The clock starts with the first picture, so that the opening is not missed.
            waiting = self._shown == 0 and self.viewport.busy
            self.playback.advance(0 if waiting else self._then - then)
            self._refresh()

    def _refresh(self) -> None:
        playback = self.playback
        assert playback
        if playback.idle:
            self._timer.stop()
        elif not self._timer.isActive():
            self._then = time.monotonic()
            self._timer.start()
        self._show_playing(playback.playing)
        now, end = playback.tick * GAME.control_dt, playback.last_tick * GAME.control_dt
        self._clock.setText(f"{now:.2f} / {end:.2f} s")
        self.timeline.update()
        if playback.tick != self._shown:
            self._shown, recording = playback.tick, playback.recording
            self.viewport.camera = self._camera(playback)
            self.viewport.show_pose(recording.model_xml, recording.qpos(playback.tick), recording.names)
            self.moved.emit(playback.tick)

    def _aim(self) -> None:
        if self.playback:
            self.viewport.look(self._camera(self.playback))

    def _camera(self, playback: Playback) -> Camera:
        camera, aspect = self.viewport.camera, self.viewport.aspect
        if self.cameras["top"].isChecked():
            return overhead(aspect)
        if self.cameras["follow"].isChecked():
            return following(camera, playback.recording, playback.tick, aspect)
        return camera
