"""The parts of the body as a tree, in which they are selected, and dragged from one body into another."""

from functools import cache

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QDrag, QDragMoveEvent, QDropEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.robot.node import Node
from studio.bots.body.body_moves import obstacle
from studio.bots.body.selection import body_of
from studio.bots.body.view_model import BodyViewModel
from studio.ui import theme
from studio.ui.widgets.basic import Themed

_GLYPHS = {
    "body": ("file-tree", "muted"),
    "geom": ("cube-outline", "blue"),
    "joint": ("axis-z-rotate-clockwise", "orange"),
    "freejoint": ("axis-arrow", "muted"),
    "site": ("map-marker-outline", "muted"),
    "motor": ("lightning-bolt", "warning"),
}
_TENDON = ("vector-line", "green")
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
        self.setMinimumHeight(60)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setDragDropOverwriteMode(True)  # A drop is onto a row, and never between two.
        self.setAutoExpandDelay(600)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.itemSelectionChanged.connect(self._choose)
        self.restyled.connect(self._set_icons)
        model.rebuilt.connect(self._fill)
        model.selection_changed.connect(self._show_selection)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fill()
        self._show_selection()

    def startDrag(self, _actions: Qt.DropAction) -> None:
        """Starts a drag that leaves the rows alone. They follow the text."""
        drag = QDrag(self)
        drag.setMimeData(self.mimeData(self.selectedItems()))
        if selected := self._model.selected:
            drag.setPixmap(self._items[selected].icon(0).pixmap(16))
        drag.exec(Qt.DropAction.MoveAction)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        event.setAccepted(self._drop_target(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        if body := self._drop_target(event):
            event.accept()
            self._model.move_into(body)

    def _drop_target(self, event: QDropEvent) -> Node | None:
        """The body that would take the selection. If there is a reason why it cannot, that is announced."""
        assembly, node = self._model.assembly, self._part_at(event.position().toPoint())
        if not (assembly and node and assembly.parents[node].tag in ("body", "worldbody")):
            return None
        body = body_of(assembly, node)
        reason = obstacle(assembly, body, self._model.selection)
        self._model.announced.emit(reason or f"Drop to move the selection into {body}. It stays where it is.")
        return None if reason else body

    def _part_at(self, place: QPoint) -> Node | None:
        found = self.itemAt(place)
        return next((node for node, item in self._items.items() if item is found), None)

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
        items = [self._items[node] for node in self._model.selection if node in self._items]
        if not self.isVisible() or set(items) == set(self.selectedItems()):
            return
        rows, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for item in items:
            rows.select(self.indexFromItem(item), self.indexFromItem(item))
        with QSignalBlocker(self):
            self.setCurrentIndex(self.indexFromItem(items[-1]) if items else self.rootIndex())
            self.selectionModel().select(rows, flags.ClearAndSelect)

    def _choose(self) -> None:
        """Passes on the selected rows. Those selected before keep their order, and the current one goes last."""
        items, current = set(self.selectedItems()), self.currentItem()
        nodes = dict.fromkeys([*self._model.selection, *self._items])
        chosen = [node for node in nodes if self._items.get(node) in items]
        self._model.choose(*sorted(chosen, key=lambda node: self._items[node] is current))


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
