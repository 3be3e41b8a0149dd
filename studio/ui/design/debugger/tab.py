"""The Debug tab: a controller's observation, variables and commands at the replay's cursor."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSplitter, QWidget

from engine.arena.sides import BLUE, RED
from studio.background.task import Task
from studio.bots.debugger.tree import name_of
from studio.bots.debugger.view_model import Debugger
from studio.ui.design.debugger.forces import paint_forces
from studio.ui.design.debugger.value_tree import ValueTree
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.viewer.viewport import Project
from studio.ui.widgets.basic import Choice, action, column, label, panel, row, timer, tool_button, tooltip

if TYPE_CHECKING:
    from studio.ui.charts.plots import TimePlot

_MILLISECONDS_BETWEEN_PLOTS = 200


class DebugTab(QWidget):
    side_chosen = Signal(int)

    def __init__(self, debugger: Debugger, player: ReplayPlayer, importing: Task) -> None:
        super().__init__()
        self._debugger, self._player, self._importing = debugger, player, importing
        self.tree, self.status = ValueTree(debugger), label(role="muted", shrink=True)
        self.plot: TimePlot | None = None
        self._loading_plot = False
        self.search = QLineEdit(placeholderText="Find a name", clearButtonEnabled=True)
        self.search.setFixedWidth(130)
        self.side = Choice("Whose controller to debug", 150, ["Red", "Blue"])
        for field in (self.search, self.side):
            field.setStyleSheet("QLineEdit, QComboBox { padding: 2px 8px; } QComboBox { padding-right: 24px; }")
        self.forces = action(self, "Show contact points and forces", player.viewport.update, glyph="axis-arrow")
        self.forces.setCheckable(True)
        self.forces.setChecked(True)
        self.clear_plots = action(self, "Clear the plot", debugger.clear_plots, glyph="broom")
        buttons = map(tool_button, (self.clear_plots, self.forces))
        self._tools = panel(row(self.side, self.search, self.status, *buttons, margins=(0, 0, 0, 2), grow=self.status))
        self._split = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self._split.addWidget(self.tree)
        self.setLayout(column(self._tools, self._split, margins=(8, 4, 6, 0), grow=self._split))
        self._replot = timer(self, _MILLISECONDS_BETWEEN_PLOTS, self._draw_plots)

        self.search.textChanged.connect(self.tree.set_filter)
        self.side.activated.connect(self.side_chosen)
        player.moved.connect(self._move)
        player.viewport.overlays.append(self._paint_forces)
        debugger.changed.connect(self._show)
        debugger.curves_changed.connect(lambda: None if self._replot.isActive() else self._replot.start())
        self._show()

    def showEvent(self, _event: QShowEvent) -> None:
        self._debugger.set_active(True)
        if not self._loading_plot:  # pyqtgraph takes too long to import on the UI thread.
            self._loading_plot = True
            self._importing.run(partial(import_module, "studio.ui.charts.plots"), lambda _module: self._add_plot())

    def hideEvent(self, _event: QHideEvent) -> None:
        self._debugger.set_active(False)
        self._player.viewport.update()

    def _move(self, tick: int) -> None:
        self._debugger.seek(tick)
        if self.plot and self.plot.isVisible():
            self.plot.set_cursor(tick)

    def _show(self) -> None:
        debugger = self._debugger
        live, status = debugger.live, debugger.status
        self.tree.placeholder = status or "Loading…"
        rows = debugger.snapshot.rows if debugger.snapshot else ()
        self.tree.show_rows(rows)
        self._tools.setVisible(live is not None)
        if live:
            hint = "" if debugger.curves else "Tick a number to plot it"
            if live.game.preview:
                hint = "Only a preview"
            self.status.setText(status if rows and status else hint)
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

    def _add_plot(self) -> None:
        from studio.ui.charts.plots import TimePlot

        self.plot = TimePlot(number_format=".4g")
        self.plot.sought.connect(self._player.seek)
        self._split.addWidget(self.plot)
        self._split.setSizes([1000, 1000])
        self._draw_plots()

    def _draw_plots(self) -> None:
        plots = self._debugger.plots() if self._debugger.live else {}
        self.clear_plots.setEnabled(bool(plots))
        self.tree.show_plotted()
        self.tree.setColumnHidden(2, bool(plots))
        self.tree.setColumnWidth(0, 175 if plots else 200)
        self._show()
        if self.plot:
            from studio.ui.charts.plots import PALETTE, Series

            self.plot.setVisible(bool(plots))
            self.plot.tick = self._player.playback.tick if self._player.playback else 0
            self.plot.set_series([Series(name_of(at), plots[at], ink) for at, ink in zip(plots, PALETTE, strict=False)])
