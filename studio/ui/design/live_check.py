"""Keeps the problems list current: the quick check after each keystroke, and the rest after a pause."""

from functools import partial
from typing import TYPE_CHECKING

from engine.bot import ROBOT_FILE
from engine.findings import Finding, errors
from studio.background.latest import Latest
from studio.bots.editing.document import Document
from studio.bots.editing.full_check import full_check
from studio.bots.editing.preview import Preview
from studio.ui.design.tool import Tool
from studio.ui.widgets.basic import timer

if TYPE_CHECKING:
    from studio.ui.design.page import DesignPage

_PAUSE_MILLISECONDS = 600


class Checking(Tool):
    """Ghost surfaces rarely change with an edit, so they stay listed until they have been looked for again."""

    def __init__(self, page: "DesignPage") -> None:
        super().__init__(page)
        self._preview: Preview | None = None
        self._slow: tuple[Finding, ...] = ()
        # On the games' pool, so that a controller that hangs never holds up the preview.
        self._checker = Latest[tuple[Finding, ...]](page.services.games, page.services.post)
        self._pause = timer(self, _PAUSE_MILLISECONDS, self._check)
        self._checker.ready.connect(self._checked)
        self._checker.failed.connect(page.services.announced.emit)
        page.previewer.ready.connect(self._previewed)
        page.workspace.switched.connect(self._switched)
        page.workspace.edited.connect(self._edited)

    def shut_down(self) -> None:
        self._stop()

    def _stop(self) -> None:
        self._pause.stop()
        self._checker.forget()

    def _edited(self, document: Document, _file: str) -> None:
        if document is self.page.workspace.current:
            self._stop()

    def _switched(self, _document: Document) -> None:
        self._stop()
        self._preview, self._slow = None, ()

    def _previewed(self, preview: Preview) -> None:
        just_opened, self._preview = self._preview is None, preview
        has_meshes = "<mesh" in preview.bot.xml
        self._slow = tuple(finding for finding in self._slow if has_meshes and finding.rule == "ghost-surface")
        self._list()
        self._pause.start()
        if just_opened and errors(preview.findings):
            self.page.reports.show_page(self.page.problems)

    def _check(self) -> None:
        if self._preview:
            self._checker.request(partial(full_check, self._preview.bot))

    def _checked(self, slow: tuple[Finding, ...]) -> None:
        if slow != self._slow:
            self._slow = slow
            self._list()

    def _list(self) -> None:
        page, found = self.page, dict.fromkeys([*(self._preview.findings if self._preview else ()), *self._slow])
        findings = sorted(found, key=lambda finding: (finding.file != ROBOT_FILE, finding.line))
        page.editors.set_findings(findings)
        page.problems.set_findings(findings)
        page.reports.set_title(page.problems, f"Problems ({len(findings)})" if findings else "Problems")
