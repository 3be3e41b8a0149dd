"""The robot on the rig. It is simulated only while it can be seen."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.rules import BUILD
from studio.background.latest import Latest
from studio.background.workers import Workers
from studio.bots.editing.preview import Preview
from studio.bots.rig import floor
from studio.bots.rig.bench import drivable_xml
from studio.bots.rig.drive import DriveReport, run_test_drive
from studio.bots.rig.session import Reading, Restart, Session, Setup
from studio.bots.rig.steering import Steering
from studio.games.camera import Camera
from studio.ui import theme
from studio.ui.design.rig.panels import Figures, Motors
from studio.ui.services import Services
from studio.ui.viewer.viewport import Project, Viewport, draw_tag
from studio.ui.widgets.basic import Choice, column, push_button, row

_KEY = Qt.Key
_DRIVING_KEYS: dict[int, tuple[int, int]] = {  # throttle, and turn to the left
    **dict.fromkeys((_KEY.Key_W, _KEY.Key_Up), (1, 0)),
    **dict.fromkeys((_KEY.Key_S, _KEY.Key_Down), (-1, 0)),
    **dict.fromkeys((_KEY.Key_A, _KEY.Key_Left), (0, 1)),
    **dict.fromkeys((_KEY.Key_D, _KEY.Key_Right), (0, -1)),
}
_BEHIND = Camera(azimuth=35, elevation=-24)
_SLOW = 0.85  # of real time


class RigView(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.viewport, self.motors, self.figures = Viewport(services), Motors(), Figures()
        self.held = Choice("Where the robot is", 152)
        self.held.addItems(["On the platform", "Held in the air"])
        self.reset = push_button("Reset", self._restart)
        self.reading: Reading | None = None
        self.steering: Steering | None = None
        self._services, self._worker = services, Workers(1)  # Its own, so that it never queues behind games.
        self._session: Session | None = None
        self._preview: Preview | None = None
        self._scene, self._tested = "", ""
        self._keys: set[int] = set()
        self._tester: Latest[DriveReport] = Latest(services.games, services.post)
        self._tester.ready.connect(self.figures.show_report)
        self._tester.failed.connect(self.figures.say)
        self.motors.moved.connect(self._command)
        self.held.activated.connect(self._restart)
        self.viewport.reset_asked.connect(self._frame)
        self.viewport.overlays.append(self._paint_readings)
        self._lay_out()

    def set_preview(self, preview: Preview | None) -> None:
        """None while another bot is coming."""
        same = preview and self._preview and drivable_xml(preview.body) == drivable_xml(self._preview.body)
        self._preview = preview
        if not same and self.isVisible():
            self._start()

    def shut_down(self) -> None:
        self._stop()
        self._worker.shutdown(cancel_futures=True)

    def showEvent(self, _event: QShowEvent) -> None:
        self._start()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _DRIVING_KEYS:
            self._keys.add(event.key())
            self._command()
        elif event.key() == _KEY.Key_R:
            self._restart()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._keys.discard(event.key())
            self._command()

    def focusInEvent(self, _event: QFocusEvent) -> None:
        self.viewport.update()

    def focusOutEvent(self, _event: QFocusEvent) -> None:
        self._keys.clear()
        self._command()
        self.viewport.update()

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reset.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click on it leaves the keys driving.
        self.reset.setToolTip("Motors off, and back to the start (R)")
        side = QWidget()
        side.setFixedWidth(170)
        side.setLayout(column(self.motors, self.held, self.reset, margins=(10, 6, 8, 0), spacing=6))
        self.setLayout(whole := column(row(self.viewport, side, spacing=0), self.figures))
        whole.setStretch(0, 1)

    def _start(self) -> None:
        self._stop()
        self.motors.set_motors(())
        xml = drivable_xml(self._preview.body) if self._preview else None
        broken = self._preview and not xml
        self.viewport.clear("Mend the errors in robot.xml to test it here." if broken else "Setting up the rig…")
        if (xml or "") != self._tested:
            self._test(xml or "")
        if xml:
            self._session = session = Session(self._services.post)
            session.set_up.connect(self._set_up)
            session.steering_found.connect(self._steer)
            session.read.connect(self._read)
            session.failed.connect(self._fail)
            session.start(self._worker, xml, held=bool(self.held.currentIndex()))

    def _test(self, xml: str) -> None:
        self._tested = xml
        self._tester.forget()
        self.figures.say("Test driving…" if xml else "")
        if xml:
            self._tester.request(partial(run_test_drive, xml))

    def _stop(self) -> None:
        if self._session:
            self._session.stop()
        self._session = self.reading = self.steering = None

    def _fail(self, reason: str) -> None:
        self._stop()
        self.viewport.clear(reason)

    def _set_up(self, setup: Setup) -> None:
        self._scene = floor.on_floor(setup.model_xml)
        self.motors.set_motors(setup.motors)
        self._frame()

    def _steer(self, steering: Steering) -> None:
        self.steering = steering
        self._command()

    def _read(self, reading: Reading) -> None:
        self.reading, viewport = reading, self.viewport
        # The camera and the pose must change in one picture, or the robot would shake.
        viewport.camera = viewport.camera.aimed(reading.centre + floor.OFFSET)
        viewport.show_pose(self._scene, floor.shown(reading.qpos))
        viewport.set_notice(reading.trouble)

    def _frame(self) -> None:
        if self._preview and (pose := self._preview.pose):
            self.viewport.look(_BEHIND.framing(self.viewport.camera.target, 1.3 * pose.radius, self.viewport.aspect))

    def _restart(self) -> None:
        self.motors.switch_off()
        self.setFocus()
        if self._session:
            self._session.order(Restart(bool(self.held.currentIndex())))
        else:
            self._start()

    def _command(self) -> None:
        if self._session and self.steering:
            throttle, turn = np.sign(np.sum([(0, 0), *(_DRIVING_KEYS[key] for key in self._keys)], axis=0))
            commands = np.clip(self.motors.values + self.steering.commands(throttle, turn), -1, 1)
            self.motors.show_commands(commands)
            self._session.order(commands)

    def _paint_readings(self, painter: QPainter, _project: Project) -> None:
        if (reading := self.reading) and not reading.trouble:
            dark, width = theme.DARK, self.viewport.width()
            spans = " × ".join(f"{span:.2f}" for span in reading.spans)
            text = f"{reading.speed:.2f} m/s  ·  {reading.turn_rate:z.2f} rad/s  ·  {spans} m"
            too_large = (reading.spans > np.add(BUILD.max_spans, BUILD.span_tolerance)).any()
            ink = dark.error if too_large else dark.text
            draw_tag(painter, QPointF(width / 2, 20), text, width - 30, dark.panel, ink)
            hint = "Over the size limit, which loses a game" if too_large else self._hint(reading)
            draw_tag(painter, QPointF(width / 2, self.viewport.height() - 18), hint, width - 30, dark.panel, ink)

    def _hint(self, reading: Reading) -> str:
        if not self.steering:
            return "Trying the motors…"
        if reading.pace < _SLOW:
            return f"Running at {reading.pace:.0%} of real time"
        if self.steering.obstacle:
            return "It cannot drive. Try the sliders."
        return "Drive with W A S D or the arrows" if self.hasFocus() else "Click here to drive"
