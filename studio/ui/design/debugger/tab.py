"""The Debug tab: a controller's observation, variables and commands at the replay's cursor."""

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QHideEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.arena.sides import BLUE, RED
from studio.bots.debugger.driven_game import DrivenGame
from studio.bots.debugger.search import MAX_MATCHES
from studio.bots.debugger.tree import name_of
from studio.bots.debugger.view_model import MAX_CURVES, Debugger
from studio.games.live_game import LiveGame
from studio.ui.design.debugger.forces import paint_forces
from studio.ui.design.debugger.plot_stack import PlotStack
from studio.ui.design.debugger.value_tree import ValueTree
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.viewer.viewport import Project
from studio.ui.widgets.basic import Choice, action, column, label, panel, row, splitter, timer, tool_button, tooltip
from studio.ui.widgets.curves import PALETTE, Series

_MILLISECONDS_BETWEEN_PLOTS = 200


class DebugTab(QWidget):
    side_chosen = Signal(int)

    def __init__(self, debugger: Debugger, player: ReplayPlayer, settings: QSettings) -> None:
        super().__init__()
        self._debugger, self._player = debugger, player
        self.tree, self.status = ValueTree(debugger), label(role="muted", shrink=True)
        self.plots = PlotStack(MAX_CURVES)
        self.plots.hide()
        self.search = QLineEdit(placeholderText="Find a name", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a name")
        self.search.setToolTip("Finds names at any depth. A path narrows it down, such as lift.position")
        self.search.setMinimumWidth(60)
        self.search.setMaximumWidth(150)
        self.side = Choice("Whose controller to debug", 170, ["Red", "Blue"])
        for field in (self.search, self.side):
            field.setStyleSheet("QLineEdit, QComboBox { padding: 2px 8px; } QComboBox { padding-right: 24px; }")
        self.forces = action(self, "Show contact points and forces", player.viewport.update, glyph="axis-arrow")
        self.forces.setCheckable(True)
        self.forces.setChecked(True)
        self.clear_plots = action(self, "Clear the plots", debugger.clear_plots, glyph="broom")
        buttons = map(tool_button, (self.clear_plots, self.forces))
        self._tools = panel(row(self.side, self.search, self.status, *buttons, margins=(0, 0, 0, 2), grow=self.status))
        self._split = splitter(settings, "design-debug", Qt.Orientation.Horizontal, {self.tree: 1000, self.plots: 1000})
        self.setLayout(column(self._tools, self._split, margins=(8, 4, 6, 0), grow=self._split))
        self._replot = timer(self, _MILLISECONDS_BETWEEN_PLOTS, self._draw_plots)

        self.search.textChanged.connect(debugger.set_query)
        self.plots.sought.connect(player.seek)
        self.side.activated.connect(self.side_chosen)
        player.moved.connect(self._move)
        player.viewport.overlays.append(self._paint_forces)
        debugger.changed.connect(self._show)
        debugger.curves_changed.connect(lambda: None if self._replot.isActive() else self._replot.start())
        self._show()

    def showEvent(self, _event: QShowEvent) -> None:
        self._debugger.set_active(True)

    def hideEvent(self, _event: QHideEvent) -> None:
        self._debugger.set_active(False)
        self._player.viewport.update()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        """Puts the plots below the values in a tall panel, where side by side both would be too narrow to read."""
        is_tall = self.height() > self.width()
        orientation = Qt.Orientation.Vertical if is_tall else Qt.Orientation.Horizontal
        if orientation != self._split.orientation():
            self._split.setOrientation(orientation)
            self._split.setSizes([1000, 1000])

    def _move(self, tick: int) -> None:
        self._debugger.seek(tick)
        self.plots.set_cursor(tick)

    def _show(self) -> None:
        debugger = self._debugger
        live, status = debugger.live, debugger.status
        self.tree.placeholder = status or (
            f"No name has “{debugger.query}” at this tick." if debugger.query else "Loading…"
        )
        rows = debugger.snapshot.rows if debugger.snapshot else ()
        self.tree.show_rows(rows)
        self._tools.setVisible(live is not None)
        if live:
            self.status.setText(status if rows and status else self._hint(live))
            self.side.setEnabled(not isinstance(live, DrivenGame))  # Changing sides would have to play it again.
            self.status.setToolTip(tooltip(self.status.text()))
            self.side.setItemText(RED, f"Red: {live.game.red.name}")
            self.side.setItemText(BLUE, f"Blue: {live.game.blue.name}")
            if not self.side.view().isVisible():
                self.side.setCurrentIndex(live.trace.side)
        self.tree.viewport().update()
        if not (self._player.playback and self._player.playback.playing):
            self._player.viewport.update()

    def _paint_forces(self, painter: QPainter, project: Project) -> None:
        snapshot = self._debugger.snapshot
        if self.isVisible() and self.forces.isChecked() and snapshot and snapshot.contacts:
            paint_forces(painter, project, snapshot.contacts)

    def _draw_plots(self) -> None:
        plots = self._debugger.plots() if self._debugger.live else {}
        self.clear_plots.setEnabled(bool(plots))
        self.tree.show_plotted()
        self.tree.show_meanings(not plots)
        self._show()
        self._player.set_bands(self._debugger.bands())
        self.plots.setVisible(bool(plots))
        self.plots.set_series([Series(name_of(at), plots[at], ink) for at, ink in zip(plots, PALETTE, strict=False)])

    def _hint(self, live: LiveGame) -> str:
        if self._debugger.snapshot and self._debugger.snapshot.matches == MAX_MATCHES:
            return f"The first {MAX_MATCHES} matches"
        if live.game.preview:
            return "Only a preview"
        return "" if self._debugger.curves or self._debugger.query else "Tick a value to plot it"
