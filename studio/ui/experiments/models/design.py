"""A revision's picture, with what the model said of it and what it was told."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.bot import Bot
from harnesses.design.contract import Revision
from studio.background.task import Task
from studio.bots.editing.preview import Preview, preview
from studio.ui.services import Services
from studio.ui.viewer.robot_view import RobotView
from studio.ui.widgets.basic import row, splitter
from studio.ui.widgets.paragraphs import Paragraphs

_MAX_FINDINGS = 20


class DesignView(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.robot, self.text = RobotView(services), Paragraphs("About the revision")
        self._bot: Bot | None = None
        self._previewer = Task(services.checks, services.post, self.robot.show_problem, latest_wins=True)
        self.text.setMinimumWidth(200)
        parts: dict[QWidget, int] = {self.robot: 520, self.text: 380}
        halves = splitter(services.settings, "models-design", Qt.Orientation.Horizontal, parts)
        self.setLayout(row(halves, margins=(8, 6, 8, 2)))

    def show_revision(self, revision: Revision | None) -> None:
        old, self._bot = self._bot, revision.bot if revision else None
        self.text.show_text(_about(revision) if revision else [])
        if self._bot != old:
            self._previewer.cancel()
            self.robot.reset()
            if self._bot:
                self._previewer.run(partial(preview, self._bot), self._show_preview)
        if not self._bot:
            self.robot.show_problem("This reply held no whole bot." if revision else "This call has made no bot.")

    def _show_preview(self, shown: Preview) -> None:
        self.robot.show_preview(shown)
        if not shown.pose:
            self.robot.show_problem("robot.xml cannot be built. See the findings.")


def _about(revision: Revision) -> list[tuple[str, str]]:
    findings = [str(finding) for finding in revision.findings[:_MAX_FINDINGS]]
    if more := revision.findings[_MAX_FINDINGS:]:
        findings.append(f"and {len(more):,} more")
    notes = revision.notes
    paragraphs = (
        ("Rationale", revision.rationale),
        ("Findings", "\n".join(findings)),
        ("Feedback", revision.feedback),
        ("Strategy", "" if notes.design_strategy in revision.rationale else notes.design_strategy),
        ("Hardware", notes.hardware_plan),
        ("Combat", notes.combat_plan),
    )
    return [(lead, text) for lead, text in paragraphs if text]
