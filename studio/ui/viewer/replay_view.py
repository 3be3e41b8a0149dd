"""The view of one game: its replay, its plots and the evidence for its verdict."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from engine.arena.sides import SIDES
from engine.rules import GAME
from studio.games.replay import Replay
from studio.games.scenery import TEAM_COLOURS
from studio.ui import theme
from studio.ui.charts.plots import Series, TimePlot
from studio.ui.services import Services
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.widgets.basic import Choice, column, label, panel, push_button, row, set_coloured_text, timer
from studio.ui.widgets.paragraphs import Paragraphs

EMPTY = "Click a game in the Games tab to watch and judge it."

_PLOTS = {
    "edge_distance": ("To the edge, m", ".2f"),
    "contact_force": ("Contact force, kN", ".1f"),
    "inactivity": ("Standing still, s", ".1f"),
}
_MAX_MOMENTS = 4
_CURSOR_MILLISECONDS = 50
_PLOT_MILLISECONDS = 40


class ReplayView(QWidget):
    asked = Signal(str)  # the name of one of `buttons`

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.replay: Replay | None = None
        self._match: Sequence[Replay] = ()
        self.player = ReplayPlayer(services, EMPTY)
        self.plots: dict[str, TimePlot] = {}
        self._plots = panel(row(spacing=0))
        self._plots.setFixedHeight(128)
        self.title, self.seeds = label(role="muted"), Choice("Game", 260)
        self.evidence, self.finding = Paragraphs("Evidence"), label(wrap=True)
        self.moments = [push_button("", partial(self._jump, index)) for index in range(_MAX_MOMENTS)]
        for button in self.moments:
            button.setStyleSheet("text-align: left; padding: 3px 4px; border: none; background: transparent")
            theme.set_icon(button, "map-marker-right-outline", "accent")
        self.buttons = {
            name: push_button(text, partial(self.asked.emit, name), tip=tip)
            for name, text, tip in (
                ("confirm", "Re-simulate", "Play the game again and compare it with the stored result"),
                ("video", "Save MP4…", "Save this replay as a video"),
                ("overrule", "Overrule…", "Change the result that counts"),
                ("void", "Void…", "Leave this game out of the ratings"),
                ("rematch", "Rematch with higher limits…", "The new game counts in place of this one"),
            )
        }
        confirm, video, overrule, void, rematch = self.buttons.values()
        parts = self.title, self.seeds, self.evidence, column(*self.moments), self.finding
        self._side = panel(column(*parts, row(confirm, video), row(overrule, void), rematch, spacing=7))
        self._side.setFixedWidth(260)
        self.setLayout(row(column(self.player, self._plots), self._side, margins=(1, 6, 12, 6), spacing=12))
        self._follow = timer(self, _CURSOR_MILLISECONDS, self._move_cursors)
        self._plot_next = timer(self, 0, self._plot)
        self._unplotted = list(_PLOTS)
        self._plot_next.start(_PLOT_MILLISECONDS)
        self.player.moved.connect(lambda _: self._follow.isActive() or self._follow.start())
        self.seeds.activated.connect(lambda index: self._show(self._match[index]))
        self.clear(EMPTY)

    def clear(self, placeholder: str) -> None:
        self.replay = None
        self.player.clear(placeholder)
        self._side.hide()
        self._plots.hide()

    def show_games(self, games: Sequence[Replay]) -> None:
        """Plays the first, and offers the rest."""
        self._match = games
        self.seeds.clear()
        self.seeds.addItems([game.title for game in games])
        self.seeds.setVisible(len(games) > 1)
        self.title.setVisible(len(games) == 1)
        self._show(games[0])

    def show_verdict(self, replay: Replay) -> None:
        """Updates the evidence and the buttons, and leaves the player where it is."""
        self.replay = replay
        self.title.setText(replay.title)
        verdict, *grounds = replay.evidence
        sides = "\n".join(f"{side.title()}: {name}" for side, name in zip(SIDES, replay.names, strict=True))
        ruled = [(ruling, "") for ruling in replay.rulings]
        lead = ("On the platform", verdict) if ruled and replay.game else (verdict, "")
        self.evidence.show_text([*ruled, lead, ("", sides), *(("", paragraph) for paragraph in grounds)])
        moments = list(replay.moments.items()) if replay.recording else []
        for index, button in enumerate(self.moments):
            button.setVisible(index < len(moments))
        for button, (name, tick) in zip(self.moments, moments, strict=False):
            button.setText(f"{name}, {tick * GAME.control_dt:.2f} s")
        self.show_finding("Flagged: ended by one of our limits." if replay.flagged else "", "warning")
        offered = replay.game, replay.recording, replay.open_to_rulings, replay.open_to_rulings, replay.flagged
        for button, shown in zip(self.buttons.values(), offered, strict=True):
            button.setVisible(bool(shown))

    def show_finding(self, text: str, colour: str = "muted") -> None:
        set_coloured_text(self.finding, text, colour)
        self.finding.setVisible(bool(text))

    def hideEvent(self, _event: QHideEvent) -> None:
        self.player.step(0)

    def _show(self, replay: Replay) -> None:
        self.show_verdict(replay)
        self._side.show()
        self._plots.setVisible(bool(replay.recording))
        self._unplotted = list(_PLOTS)
        if replay.recording:
            self.player.load(replay.recording, ending=replay.evidence[0])
            self.player.setFocus()
            self._plot_next.start()
        else:
            remedy = " Re-simulate to watch it." if replay.game else ""
            was_played = bool(replay.moments)  # Any result has at least its ending.
            self.player.clear(f"Its recording was dropped.{remedy}" if was_played else "Not played.")

    def _plot(self) -> None:
        """Draws the next plot. They come one at a time, so that the window stays responsive."""
        if not self._unplotted:
            return
        key, signals = self._unplotted.pop(0), self.replay.signals if self.replay else {}
        if key not in self.plots and (layout := self._plots.layout()):
            self.plots[key] = TimePlot(*_PLOTS[key])
            self.plots[key].sought.connect(self.player.seek)
            layout.addWidget(self.plots[key])
        if key in signals:
            self.plots[key].set_series([Series("", signals[key] / 1000, "warning")])
        elif signals:
            self.plots[key].set_series([Series("", signals[f"{side}_{key}"], TEAM_COLOURS[side]) for side in SIDES])
        self._follow.start()
        self._plot_next.start(_PLOT_MILLISECONDS)

    def _move_cursors(self) -> None:
        if playback := self.player.playback:
            for plot in self.plots.values():
                plot.set_cursor(playback.tick)

    def _jump(self, index: int) -> None:
        if self.replay:
            self.player.seek(list(self.replay.moments.values())[index])
            self.player.setFocus()
