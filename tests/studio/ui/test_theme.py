from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from studio.ui import theme


class Counting(QWidget):
    restyled = 0

    def changeEvent(self, event):
        self.restyled += event.type() == QEvent.Type.StyleChange


def test_a_switch_of_theme_restyles_a_deep_widget_no_more_often_than_a_shallow_one(qtbot):
    theme.apply(dark=False)
    nest = [Counting()]
    for _ in range(12):
        nest.append(Counting(nest[-1]))
    qtbot.addWidget(nest[0])
    nest[0].show()
    for widget in nest:
        widget.restyled = 0
    theme.apply(dark=True)
    assert 0 < nest[-1].restyled <= nest[1].restyled
