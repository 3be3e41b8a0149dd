"""What the verifier found, each a click from its line."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from engine.findings import Finding
from studio.ui import theme
from studio.ui.editor import SEVERITIES


class Problems(QListWidget):
    chosen = Signal(str, int)  # file and line

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.findings: list[Finding] | None = None
        self.setAccessibleName("Problems")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setViewportMargins(6, 4, 6, 0)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def set_findings(self, findings: Sequence[Finding] | None) -> None:
        """None while nothing is known."""
        order = list(SEVERITIES)
        self.findings = None if findings is None else sorted(findings, key=lambda each: order.index(each.severity))
        self.clear()
        for finding in self.findings or []:
            text = f"{finding.file}:{finding.line}  ·  {finding.rule}\n{finding.message}"
            QListWidgetItem(theme.icon(*SEVERITIES[finding.severity]), text, self)
        if self.findings == []:
            item = QListWidgetItem(theme.icon("check-circle", "good"), "No problems. Press Run to try it.", self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.set_findings(self.findings)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.findings:
            finding = self.findings[self.row(item)]
            self.chosen.emit(finding.file, finding.line)
