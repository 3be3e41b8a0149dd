"""The Budget tab: the robot's mass, size, balance and ground clearance against the limits."""

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QHeaderView, QLabel, QScrollArea, QSizePolicy, QTableView, QWidget

from studio.bots.body.budget import FACTS, PartMass, facts, heaviest_first
from studio.bots.body.references import names_within
from studio.bots.body.view_model import BodyViewModel
from studio.ui import theme
from studio.ui.widgets.basic import STRETCH, column, label, push_button, row, tooltip

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class _Masses(QAbstractTableModel):
    """The table model of the parts' masses. Qt asks it only for the rows in view."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[PartMass] = []

    def fill(self, rows: list[PartMass]) -> None:
        if rows and len(rows) == len(self.rows):  # Keeps the place that the user has scrolled to.
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, 1))
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, _parent: _Index = _TOP) -> int:
        return 2

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        part, place = self.rows[index.row()], index.column()
        if role == Qt.ItemDataRole.DisplayRole:
            name = f"{part.name[1]} (motor)" if part.material == "motor" else part.name[1]
            return f"{part.mass_kg:.2f} kg" if place else name
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{part.name[1]}: {part.material}, {part.mass_kg:.4f} kg")
        if role == Qt.ItemDataRole.TextAlignmentRole and place:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class Budget(QWidget):
    def __init__(self, model: BodyViewModel, fill: QAction) -> None:
        super().__init__()
        self._model, self._masses = model, _Masses(self)
        self.facts: dict[str, QLabel] = {title: label(wrap=True) for title in FACTS}
        self.fill = push_button(fill.iconText(), fill.trigger)
        self.table = self._make_table()
        form = QFormLayout(horizontalSpacing=10, verticalSpacing=3)
        for title, value in self.facts.items():
            value.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            form.addRow(label(title, "muted"), value)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        content, scroller = QWidget(), QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        content.setLayout(column(form, STRETCH))
        scroller.setWidget(content)
        for widget in (content, scroller.viewport()):
            widget.setAutoFillBackground(False)
        self.setLayout(both := row(scroller, column(self.table, self.fill, spacing=4), margins=(14, 6, 8, 2)))
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        model.rebuilt.connect(self._fill)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fill()

    def _make_table(self) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False)
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setModel(self._masses)
        table.setAccessibleName("Mass of each part")
        table.setMinimumHeight(20)
        table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        across, down, metrics = table.horizontalHeader(), table.verticalHeader(), self.fontMetrics()
        for header in (across, down):
            header.hide()
            header.setMinimumSectionSize(1)
        down.setDefaultSectionSize(metrics.height() + 4)
        across.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        across.resizeSection(1, metrics.horizontalAdvance("800.00 kg") + 24)
        table.clicked.connect(self._choose)
        return table

    def _fill(self) -> None:
        if not self.isVisible():
            return
        preview = self._model.preview
        if self._model.is_current and not preview:  # The check of the last edit is on its way.
            return
        found = facts(preview) if preview else {}
        for title, value in self.facts.items():
            text, fine = found.get(title, ("–", True))
            value.setText(text)
            value.setStyleSheet("" if fine else f"color: {theme.colours().warning}")
        self._masses.fill(heaviest_first(preview.body.masses) if preview and preview.body.masses else [])

    def _choose(self, index: QModelIndex) -> None:
        if assembly := self._model.assembly:
            self._model.choose(names_within([assembly.source.root]).get(self._masses.rows[index.row()].name))
