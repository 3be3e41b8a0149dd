"""The replay player: a 3D view of a recording, finished or still growing, with playback controls."""

from PySide6.QtGui import QActionGroup

from engine.match.recording import Recording
from engine.rules import GAME
from studio.games.camera import Camera, following, opening, overhead
from studio.games.playback import Playback
from studio.ui.services import Services
from studio.ui.viewer.viewport import Viewport
from studio.ui.widgets.basic import action
from studio.ui.widgets.transport import Transport

_CAMERAS = {"follow": "crosshairs-gps", "top": "circle-double", "free": "rotate-orbit"}


class ReplayPlayer(Transport[Playback]):
    def __init__(self, services: Services, placeholder: str = "") -> None:
        super().__init__()
        self.viewport = Viewport(services, placeholder)
        self.cameras = {
            mode: action(self, f"{mode.title()} camera", self._aim, mode[0] if mode != "free" else "C", glyph)
            for mode, glyph in _CAMERAS.items()
        }
        group = QActionGroup(self)
        for camera in self.cameras.values():
            group.addAction(camera).setCheckable(True)
        self.cameras["follow"].setChecked(True)
        self._lay_out(self.viewport, list(self.cameras.values()))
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
        self.viewport.clear(placeholder)

    def resizeEvent(self, _event: object) -> None:
        self._aim()

    def _show_tick(self, playback: Playback) -> None:
        recording = playback.recording
        self.viewport.camera = self._camera(playback)
        self.viewport.show_pose(recording.model_xml, recording.qpos(playback.tick), recording.names)

    def _time_text(self, playback: Playback) -> str:
        return f"{playback.tick * GAME.control_dt:.2f} / {playback.last_tick * GAME.control_dt:.2f} s"

    def _awaits_first_picture(self) -> bool:
        return self.viewport.busy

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
