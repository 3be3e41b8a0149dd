"""The editor of policy.py, and the ways that text comes into it and leaves it."""

import time
from functools import partial

from pygments.lexers.python import PythonLexer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QStackedWidget, QToolButton

from engine.errors import InputError
from engine.sandbox.child import POLICY_FILE
from engine.tasks.results import Fault
from studio.experiments.policy.drafts import Draft, EarlierDraft, read_policy, write_policy
from studio.experiments.view_models.policy_editor import PolicyEditorViewModel
from studio.ui import dialogs
from studio.ui.editor.code_editor import CodeEditor
from studio.ui.experiments.policies.episode import PolicySource
from studio.ui.experiments.policies.evaluation import fault_findings
from studio.ui.pages.sandbox_consent import may_run_unconfined
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action, timer, tool_button

_Keys = QKeySequence.StandardKey
_KEEP_MILLISECONDS = 500
_MAX_EARLIER = 30
_FILES = "Python (*.py)"


class SourceCard(Card):
    """Holds an editor for each task, so that each has its own undo history."""

    def __init__(self, services: Services, view_model: PolicyEditorViewModel) -> None:
        self._pages = QStackedWidget()
        super().__init__({POLICY_FILE: self._pages})
        self._services, self._view_model = services, view_model
        self._editors: dict[Draft, CodeEditor] = {}
        self._keeping = timer(self, _KEEP_MILLISECONDS, self.keep)
        self.open = action(self, "&Open a policy…", self._open, _Keys.Open, "folder-open-outline")
        self.save = action(self, "&Save the policy as…", self._save, _Keys.Save, "content-save-outline")
        self.starts = QMenu(self)
        self.starts.aboutToShow.connect(self._offer_starts)
        self._start = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._start.setText("Start from…")
        self._start.setMenu(self.starts)
        for button in (self._start, tool_button(self.open), tool_button(self.save)):
            self.corner.addWidget(button)

    @property
    def editor(self) -> CodeEditor:
        draft = self._draft
        if draft not in self._editors:
            self._editors[draft] = editor = CodeEditor(draft.text, PythonLexer())
            editor.setAccessibleName(POLICY_FILE)
            editor.edited.connect(partial(self._note_edit, draft))
            self._pages.addWidget(editor)
        return self._editors[draft]

    def refresh(self) -> None:
        writable = self._view_model.draft is not None
        if writable:
            self._pages.setCurrentWidget(self.editor)
        for control in (self.open, self.save, self._start):
            control.setEnabled(writable)

    def replace(self, text: str, *, trusted: bool) -> None:
        with dialogs.reporting(self):
            self._draft.replace(text, trusted=trusted)
        self.editor.replace_text(self._draft.text)

    def mark(self, fault: Fault | None) -> None:
        findings = fault_findings(fault)
        self.editor.set_findings(findings)
        for finding in findings:
            self.editor.go_to_line(finding.line)

    def policy_to_play(self) -> PolicySource | None:
        """The draft and whether to confine it, or None if there is no sandbox and the user says no."""
        draft, sandboxed = self._draft, self._view_model.confined
        if not (sandboxed or draft.trusted):
            draft.trusted = may_run_unconfined(self, "policies", POLICY_FILE)
        return PolicySource(draft.text, sandboxed) if sandboxed or draft.trusted else None

    def keep(self) -> bool:
        """Writes every draft to disk, and returns whether that worked."""
        try:
            self._view_model.keep_drafts()
        except InputError as error:
            self._services.announced.emit(f"Your policy is not being kept. {error}")
            return False
        return True

    @property
    def _draft(self) -> Draft:
        assert self._view_model.draft
        return self._view_model.draft

    def _note_edit(self, draft: Draft, text: str) -> None:
        draft.text = text
        if not self._keeping.isActive():
            self._keeping.start()
        self._view_model.changed.emit()

    def _offer_starts(self) -> None:
        listing = self._view_model.listing
        assert listing
        self.starts.clear()
        for title, text in (("The starter", listing.starter), ("The sample", listing.sample)):
            self.starts.addAction(title, partial(self.replace, text, trusted=True)).setEnabled(bool(text))
        self.starts.addSeparator()
        for earlier in self._draft.earlier()[:_MAX_EARLIER]:
            when = time.strftime("%d %b, %H:%M:%S", time.localtime(earlier.replaced))
            self.starts.addAction(f"Your text of {when}", partial(self._bring_back, earlier))

    def _bring_back(self, earlier: EarlierDraft) -> None:
        with dialogs.reporting(self):
            text, trusted = earlier.read()
            self.replace(text, trusted=trusted)

    def _open(self) -> None:
        if path := dialogs.ask_path(self, "Open a policy", _FILES):
            with dialogs.reporting(self):
                self.replace(read_policy(path), trusted=False)

    def _save(self) -> None:
        if path := dialogs.ask_path(self, "Save the policy", _FILES, save_as=POLICY_FILE):
            with dialogs.reporting(self):
                write_policy(path, self._draft.text)
                self._services.announced.emit(f"Saved in {path}")
