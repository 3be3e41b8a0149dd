"""The parts of the body as a tree."""

from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.robot.node import Node
from studio.body.workbench import Workbench
from studio.ui import theme

_GLYPHS = {
    "body": ("file-tree", "muted"),
    "geom": ("cube-outline", "name"),
    "joint": ("axis-z-rotate-clockwise", "number"),
    "freejoint": ("axis-arrow", "muted"),
    "site": ("map-marker-outline", "muted"),
    "motor": ("lightning-bolt", "warning"),
}
_TENDON = ("vector-line", "string")
_MOST_UNFOLDED = 300  # A longer tree opens with only the root unfolded.


class PartTree(QTreeWidget):
    """Rows are made only while it shows, and made again only when parts come or go."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._shape: list[tuple[str, int]] = []
        self._items: list[QTreeWidgetItem] = []
        self._titles: list[str] = []
        self._rows: dict[Node, int] = {}
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(13)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Parts")
        self.setMinimumHeight(90)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.currentItemChanged.connect(self._choose)
        bench.rebuilt.connect(self._fill)
        bench.selection_changed.connect(self._show_selection)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fill()
        self._show_selection()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._shape:
            self._shape = []  # The icons take the theme's colours.
            self._fill()
            self._show_selection()

    def _fill(self) -> None:
        if not self.isVisible():
            return
        assembly = self._bench.assembly
        parts, parents = (assembly.parts, assembly.parents) if assembly else ([], {})
        self._rows = rows = {node: row for row, node in enumerate(parts)}
        shape = [(node.tag, rows.get(parents[node], -1)) for node in parts]
        titles = [node.get("name") or f"({node.tag})" for node in parts]
        with QSignalBlocker(self):
            if shape != self._shape:
                self._build(shape, titles)
            for item, old, new in zip(self._items, self._titles, titles, strict=True):
                if new != old:
                    item.setText(0, new)
        self._titles = titles
        self.setEnabled(self._bench.is_current)

    def _build(self, shape: list[tuple[str, int]], titles: list[str]) -> None:
        self.clear()
        # As pixmaps, since the theme's icons change colour in a row that Qt counts as open.
        icons = {tag: QIcon(theme.icon(*_GLYPHS.get(tag, _TENDON)).pixmap(16)) for tag in dict(shape)}
        self._shape, self._titles, self._items = shape, titles, []
        for row, ((tag, parent), title) in enumerate(zip(shape, titles, strict=True)):
            # The item's type holds its row.
            item = QTreeWidgetItem(self._items[parent], [title], row) if parent >= 0 else QTreeWidgetItem([title], row)
            item.setIcon(0, icons[tag])
            self._items.append(item)
        self.addTopLevelItems([item for item, (_, parent) in zip(self._items, shape, strict=True) if parent < 0])
        if len(shape) > _MOST_UNFOLDED:
            self._items[0].setExpanded(True)
        else:
            self.expandAll()

    def _show_selection(self) -> None:
        if self.isVisible():
            row = self._rows.get(self._bench.selected) if self._bench.selected else None
            with QSignalBlocker(self):
                self.setCurrentIndex(self.rootIndex() if row is None else self.indexFromItem(self._items[row]))

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item and self._bench.assembly:
            self._bench.choose(self._bench.assembly.parts[item.type()])
