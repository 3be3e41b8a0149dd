"""The parts of the body as a tree."""

from functools import cache

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.robot.node import Node
from studio.bots.body.view_model import BodyViewModel
from studio.ui import theme
from studio.ui.widgets.basic import Themed

_GLYPHS = {
    "body": ("file-tree", "muted"),
    "geom": ("cube-outline", "name"),
    "joint": ("axis-z-rotate-clockwise", "number"),
    "freejoint": ("axis-arrow", "muted"),
    "site": ("map-marker-outline", "muted"),
    "motor": ("lightning-bolt", "warning"),
}
_TENDON = ("vector-line", "string")
_MAX_UNFOLDED = 300  # In a longer tree only the root starts unfolded.


class PartTree(Themed, QTreeWidget):
    """The tree of parts. Rows change only while it shows, and only where parts did, so folds and scrolling stay."""

    def __init__(self, model: BodyViewModel) -> None:
        super().__init__()
        self._model = model
        self._items: dict[Node, QTreeWidgetItem] = {}
        self._children: dict[Node | None, list[Node]] = {}
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(13)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Parts")
        self.setMinimumHeight(90)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.currentItemChanged.connect(self._choose)
        self.restyled.connect(self._set_icons)
        model.rebuilt.connect(self._fill)
        model.selection_changed.connect(self._show_selection)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fill()
        self._show_selection()

    def _set_icons(self) -> None:
        for node, item in self._items.items():
            item.setIcon(0, _icon(node.tag, theme.colours()))

    def _fill(self) -> None:
        if not self.isVisible():
            return
        assembly, old_items, old_children = self._model.assembly, self._items, self._children
        self._items, self._children = {}, {}
        if assembly:
            for node in assembly.parts:
                parent = assembly.parents[node]
                self._children.setdefault(parent if parent.tag == "body" else None, []).append(node)
        pending: list[tuple[QTreeWidgetItem, Node | None, Node | None]] = [(self.invisibleRootItem(), None, None)]
        with QSignalBlocker(self):
            while pending:
                item, was, now = pending.pop()
                for old, new in self._match(item, old_children.get(was, []), self._children.get(now, [])):
                    self._items[new] = old_items[old]
                    if _title(old) != _title(new):
                        old_items[old].setText(0, _title(new))
                    if old in old_children or new in self._children:
                        pending.append((old_items[old], old, new))
        self.setEnabled(self._model.is_current)

    def _match(self, item: QTreeWidgetItem, old: list[Node], new: list[Node]) -> list[tuple[Node, Node]]:
        """Replaces the children of `item` between those that stay at its two ends, and pairs those off."""
        if [node.tag for node in old] == [node.tag for node in new]:
            return list(zip(old, new, strict=True))
        head = _alike(old, new)
        tail = _alike(old[head:][::-1], new[head:][::-1])
        for row in reversed(range(head, len(old) - tail)):
            item.takeChild(row)
        added = [part for node in new[head : len(new) - tail] for part in self._make(node)]
        item.insertChildren(head, [self._items[node] for node in new[head : len(new) - tail]])
        for node in added if len(added) <= _MAX_UNFOLDED else added[:1]:
            self._items[node].setExpanded(True)
        return [*zip(old[:head], new, strict=False), *zip(old[len(old) - tail :], new[len(new) - tail :], strict=True)]

    def _make(self, top: Node) -> list[Node]:
        """Makes the rows of a part and of all that is in it, and returns those parts."""
        made, colours = [top], theme.colours()
        self._items[top] = QTreeWidgetItem([_title(top)])
        for node in made:
            self._items[node].setIcon(0, _icon(node.tag, colours))
            for child in self._children.get(node, ()):
                self._items[child] = QTreeWidgetItem(self._items[node], [_title(child)])
                made.append(child)
        return made

    def _show_selection(self) -> None:
        if self.isVisible():
            item = self._items.get(self._model.selected) if self._model.selected else None
            with QSignalBlocker(self):
                self.setCurrentIndex(self.indexFromItem(item) if item else self.rootIndex())

    def _choose(self, chosen: QTreeWidgetItem | None) -> None:
        self._model.choose(next((node for node, item in self._items.items() if item is chosen), None))


def _title(node: Node) -> str:
    return node.get("name") or f"({node.tag})"


def _alike(old: list[Node], new: list[Node]) -> int:
    """How many parts at the start of both lists are of the same kind and name."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((row for row, (a, b) in pairs if (a.tag, _title(a)) != (b.tag, _title(b))), min(len(old), len(new)))


@cache
def _icon(tag: str, _colours: theme.Colours) -> QIcon:
    """A kind of part's icon as a fixed picture, since thousands of rows may show it."""
    return QIcon(theme.icon(*_GLYPHS.get(tag, _TENDON)).pixmap(16))
