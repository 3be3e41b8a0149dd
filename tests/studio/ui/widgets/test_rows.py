from PySide6.QtWidgets import QTreeWidgetItem

from studio.bots.versions.diff import Line
from studio.ui.editor.diff_view import DiffLines
from studio.ui.widgets.rows import Rows


def test_choosing_a_cell_past_the_edge_does_not_scroll_sideways(qtbot):
    qtbot.addWidget(rows := Rows("Values", (200, 190)))
    rows.addTopLevelItem(item := QTreeWidgetItem(["name", "value", "meaning"]))
    rows.resize(250, 100)
    with qtbot.waitExposed(rows):
        rows.show()
    rows.setCurrentItem(item, 1)
    rows.scrollTo(rows.currentIndex())
    assert rows.columnViewportPosition(0) == 0


def test_a_diff_scrolls_to_the_end_of_a_long_line(qtbot):
    qtbot.addWidget(lines := DiffLines("Changes"))
    lines.set_lines([Line("added", text := "x" * 300, 1)])
    lines.resize(250, 100)
    with qtbot.waitExposed(lines):
        lines.show()
    (bar := lines.horizontalScrollBar()).setValue(bar.maximum())
    assert lines.columnViewportPosition(1) + lines.fontMetrics().horizontalAdvance(text) < lines.viewport().width()
