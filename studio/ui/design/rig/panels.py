"""The rig's sliders, and the figures of its test drive."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QScrollArea, QSlider, QWidget

from engine.util.arrays import Floats
from studio.bots.rig.drive import MEANINGS, DriveReport
from studio.bots.rig.steering import MAX_MOTORS
from studio.ui import theme
from studio.ui.widgets.basic import STRETCH, column, label, panel, row, tooltip

_STEPS = 20  # to full command
_KNOB = 6  # pixels of radius


class MotorSlider(QSlider):
    """One motor's slider. Its bar shows the whole command, to which the driving keys add."""

    def __init__(self, motor: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(-_STEPS, _STEPS)
        self.motor, self.command = motor, 0.0
        self.setAccessibleName(motor)
        self.setToolTip(tooltip(f"{motor}\nDouble-click to switch it off."))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(self.fontMetrics().height() + 2 * _KNOB + 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(_STEPS * (event.position().x() - self._x(0)) / (self._x(1) - self._x(0))))

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self.setValue(0)

    def paintEvent(self, _event: QPaintEvent) -> None:
        colours, metrics, y = theme.colours(), self.fontMetrics(), self.height() - _KNOB - 3
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.text))
            name = metrics.elidedText(self.motor, Qt.TextElideMode.ElideMiddle, self.width() - 44)
            painter.drawText(0, metrics.ascent(), name)
            painter.setPen(QColor(colours.accent if self.command else colours.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, f"{self.command:+.2f}" if self.command else "0")
            for start, end, colour in ((-1, 1, colours.border), (0, self.command, colours.accent)):
                painter.setPen(QPen(QColor(colour), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QLineF(self._x(start), y, self._x(end), y))
            painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.accent), 2))
            painter.setBrush(QColor(colours.panel))
            painter.drawEllipse(QPointF(self._x(self.value() / _STEPS), y), _KNOB - 1, _KNOB - 1)

    def _x(self, command: float) -> float:
        return self.width() / 2 + command * (self.width() / 2 - _KNOB)


class Motors(QScrollArea):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.sliders: list[MotorSlider] = []
        self._names: Sequence[str] = ()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget { background: transparent; }")

    @property
    def values(self) -> Floats:
        """Each motor's command from its slider, or 0 if it has none."""
        values = [slider.value() / _STEPS for slider in self.sliders]
        return np.array(values + [0.0] * (len(self._names) - len(values)))

    def set_motors(self, names: Sequence[str]) -> None:
        self._names, self.sliders = names, [MotorSlider(name) for name in names[:MAX_MOTORS]]
        rest = [label(f"and {len(names) - MAX_MOTORS:,} more", "muted")] if len(names) > MAX_MOTORS else []
        for slider in self.sliders:
            slider.valueChanged.connect(self.moved)
        self.setWidget(panel(column(*self.sliders, *rest, STRETCH, margins=(0, 0, 4, 0), spacing=4)))

    def show_commands(self, commands: Floats) -> None:
        for slider, command in zip(self.sliders, commands.tolist(), strict=False):
            slider.command = command
            slider.update()

    def switch_off(self) -> None:
        for slider in self.sliders:
            slider.setValue(0)


class Figures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.values = {title: label(role="strong", shrink=True) for title in MEANINGS}
        self.note = label(role="muted", wrap=True)
        cells = []
        for title, value in self.values.items():
            cells.append(column(heading := label(title, "muted", shrink=True), value))
            for part in (heading, value):
                part.setToolTip(f"Test drive: {MEANINGS[title]}")
        self.setLayout(column(row(*cells), self.note, margins=(14, 8, 14, 4), spacing=4))

    def show_report(self, report: DriveReport) -> None:
        for title, figure in report.figures().items():
            self.values[title].setText(figure)
        self.note.setText(" ".join(report.notes))
        self.note.setVisible(bool(report.notes))

    def show_note(self, text: str) -> None:
        """Shows a sentence in place of a report."""
        self.show_report(DriveReport(notes=[text] if text else []))
