"""The Problems tab: what the verifier found, with links to each finding's line, rule and fix."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from engine.findings import Finding
from studio.ui import theme
from studio.ui.editor.code_editor import SEVERITIES
from studio.ui.widgets.basic import Themed

_FIX, _RULE = "Fix…", "Rule"


class Problems(Themed, QListWidget):
    chosen = Signal(str, int)  # file and line
    fix_wanted = Signal(Finding, QPoint)  # with the place for a menu
    rule_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.findings: list[Finding] | None = None
        self._fixable: Collection[Finding] = ()
        self.setMouseTracking(True)
        self.setAccessibleName("Problems")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setViewportMargins(6, 4, 6, 0)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self.restyled.connect(lambda: self.set_findings(self.findings))

    def set_findings(self, findings: Sequence[Finding] | None) -> None:
        """Lists findings, worst first. None means that nothing is known yet."""
        order = list(SEVERITIES)
        self.findings = None if findings is None else sorted(findings, key=lambda each: order.index(each.severity))
        self.clear()
        for finding in self.findings or []:
            text = f"{finding.file}:{finding.line}  ·  {finding.rule}\n{finding.message}"
            QListWidgetItem(theme.icon(*SEVERITIES[finding.severity]), text, self)
        if self.findings == []:
            item = QListWidgetItem(theme.icon("check-circle", "good"), "No problems. Press Run to try it.", self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def set_fixable(self, findings: Collection[Finding]) -> None:
        self._fixable = set(findings)
        self.viewport().update()

    def links(self, row: int) -> dict[str, QRect]:
        """The words to click at the top right of a finding, in the viewport's coordinates."""
        if not (self.findings and row >= 0):
            return {}
        corner, metrics, links = self.visualItemRect(self.item(row)).topRight(), self.fontMetrics(), {}
        for word in (_RULE, _FIX) if self.findings[row] in self._fixable else (_RULE,):
            width = metrics.horizontalAdvance(word) + 16
            corner -= QPoint(width, 0)
            links[word] = QRect(corner.x(), corner.y(), width, metrics.height() + 10)
        return links

    def ask_for_fix(self) -> None:
        if self.findings:
            row = max(self.currentRow(), 0)
            place = self.links(row).get(_FIX, self.links(row)[_RULE]).bottomLeft()
            self.fix_wanted.emit(self.findings[row], self.viewport().mapToGlobal(place))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.colours().accent))
            for row in range(self.count()):
                for word, box in self.links(row).items():
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, word)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.PointingHandCursor if self._link_at(event) else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        link, findings = self._link_at(event), self.findings
        super().mouseReleaseEvent(event)
        if link == _FIX:
            self.ask_for_fix()
        elif link and findings:
            self.rule_wanted.emit(findings[self.currentRow()].rule)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.findings and self.currentRow() >= 0:
            self.fix_wanted.emit(self.findings[self.currentRow()], event.globalPos())

    def _link_at(self, event: QMouseEvent) -> str:
        point = event.position().toPoint()
        return next((word for word, box in self.links(self.indexAt(point).row()).items() if box.contains(point)), "")

    def _choose(self, item: QListWidgetItem) -> None:
        if self.findings:
            finding = self.findings[self.row(item)]
            self.chosen.emit(finding.file, finding.line)
