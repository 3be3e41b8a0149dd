"""What the tests of the Debug, Tests and Versions tabs share."""

from PySide6.QtCore import QPoint, Qt

from studio.bots.debugger.inspector import VARIABLES
from tests.support.bots import IDLE, rover

LEFT, KEY = Qt.MouseButton.LeftButton, Qt.Key
CRASHING = rover(f"global calls\ncalls += 1\nassert obs['t'] < 40\n{IDLE}", top="calls = 0")


def click(qtbot, item, column=0):
    tree = item.treeWidget()
    tree.scrollToItem(item)
    place = QPoint(tree.columnViewportPosition(column) + 10, tree.visualItemRect(item).center().y())
    qtbot.mouseClick(tree.viewport(), LEFT, pos=place)


def calls_shown(page):
    item = page.debugger.tab.tree.values.get((VARIABLES, "calls"))
    return item and item.text(1)
