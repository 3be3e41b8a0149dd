"""The keyboard of a driven game."""

import time

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from engine.arena.sides import RED
from engine.rules import GAME
from studio.bots.debugger.driven_game import DrivenGame
from studio.ui import theme
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.viewer.viewport import Project, draw_tag
from studio.ui.widgets.driving_keys import DRIVING_KEYS, throttle_and_turn

# The letters that run each weapon's motor forward and back. Qt's code for a letter's key is that of its capital.
WEAPON_KEYS = ("UJ", "IK", "OL", "YH", "EQ", "XZ", "MN", "BV")

_MOTOR_KEYS = {*DRIVING_KEYS, *map(ord, "".join(WEAPON_KEYS))}
_KEYS = {*_MOTOR_KEYS, Qt.Key.Key_Shift, Qt.Key.Key_Space}
_COMMAND_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_GENTLE = 0.3  # of full power, while Shift is held
_SLOW = 0.85  # of real time
_PACE_SECONDS = 1.0
_MAX_NAME_LENGTH = 24


def key_map(game: DrivenGame) -> str:
    """Which keys work which motors, in a game that has begun."""
    assert game.controls and game.recording
    names = [game.recording.motors[RED][motor][:_MAX_NAME_LENGTH] for motor in game.controls.weapons]
    parts = ["No wheels drive it" if game.controls.steering.problem else "W A S D or arrows: drive"]
    parts += [f"{pair[0]}/{pair[1]}: {name}" for pair, name in zip(WEAPON_KEYS, names, strict=False)]
    if len(names) > len(WEAPON_KEYS):
        parts.append(f"no keys left for {len(names) - len(WEAPON_KEYS)} more")
    return " · ".join([*parts, "Shift: gently", "Space: pause"])


class Keyboard(QObject):
    """Turns the keys pressed in the player into a driven game's commands. Losing the focus pauses the game."""

    def __init__(self, player: ReplayPlayer) -> None:
        super().__init__(player)
        self._player = player
        self._game: DrivenGame | None = None
        self._held: set[int] = set()
        self._pace, self._paced_since = 1.0, (0.0, 0)  # simulated over real time, and when it was last measured
        player.viewport.setFocusProxy(player)
        player.installEventFilter(self)
        player.viewport.overlays.append(self._paint_hint)

    def attach(self, game: DrivenGame) -> None:
        self._game, self._held, self._pace = game, set(), 1.0
        game.held_changed.connect(self._restart_pace)
        game.held_changed.connect(self._player.viewport.update)
        game.grew.connect(self._measure_pace)
        game.ended.connect(self._player.viewport.update)

    def hint(self) -> str:
        """What to say over the game: how to go on with it, or that it is slow."""
        game = self._game
        if not (game and game.running and game.recording):
            return ""
        if game.held:
            verb = "go on" if len(game.recording) > 1 else "start"
            return f"Press a driving key to {verb}" if self._player.hasFocus() else f"Click here to {verb}"
        return f"Running at {self._pace:.0%} of real time" if self._pace < _SLOW else ""

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        game = self._game
        if not (game and game.running and game.recording):
            return False
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._pause(game)  # Keys that are let go elsewhere are never reported here.
            self._player.viewport.update()
        if not isinstance(event, QKeyEvent) or event.key() not in _KEYS:
            return False
        if event.type() != QEvent.Type.KeyRelease and event.modifiers() & _COMMAND_MODIFIERS:
            return False
        event.accept()  # For a ShortcutOverride, this keeps the arrows and Space from the player's own commands.
        if event.type() != QEvent.Type.ShortcutOverride and not event.isAutoRepeat():
            self._take_key(game, event.key(), pressed=event.type() == QEvent.Type.KeyPress)
        return True

    def _take_key(self, game: DrivenGame, key: int, *, pressed: bool) -> None:
        if key == Qt.Key.Key_Space:
            if pressed and game.held:
                self._drive(game)
            elif pressed:
                self._pause(game)
            return
        self._held = self._held | {key} if pressed else self._held - {key}
        if not game.held or (pressed and key in _MOTOR_KEYS):
            self._drive(game)

    def _drive(self, game: DrivenGame) -> None:
        assert game.controls
        weapons = [float((ord(pair[0]) in self._held) - (ord(pair[1]) in self._held)) for pair in WEAPON_KEYS]
        power = _GENTLE if Qt.Key.Key_Shift in self._held else 1.0
        game.drive(power * game.controls.commands(*throttle_and_turn(self._held), weapons))

    def _pause(self, game: DrivenGame) -> None:
        self._held = set()
        game.hold()

    def _restart_pace(self) -> None:
        if self._game and self._game.recording:
            self._paced_since = time.monotonic(), len(self._game.recording)

    def _measure_pace(self) -> None:
        (then, ticks), game = self._paced_since, self._game
        if game and game.recording and not game.held and (seconds := time.monotonic() - then) >= _PACE_SECONDS:
            self._pace = (len(game.recording) - ticks) * GAME.control_dt / seconds
            self._restart_pace()

    def _paint_hint(self, painter: QPainter, _project: Project) -> None:
        if hint := self.hint():
            viewport = self._player.viewport
            # In the right corner, since the debugger's forces have their key in the left one.
            half = min(painter.fontMetrics().horizontalAdvance(hint) + 30, viewport.width()) / 2
            centre = QPointF(viewport.width() - half, viewport.height() - 18)
            draw_tag(painter, centre, hint, viewport.width() - 30, theme.DARK.panel, theme.DARK.text)
