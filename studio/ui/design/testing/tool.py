"""Testing and debugging the open bot."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter

from engine.bot import Bot
from studio.bots.editing.document import Document
from studio.bots.testing.plans import MANY_LAYOUTS, Comparison, Gauntlet, Plan, Qualifier, Report, Version
from studio.bots.versions.archive import Archive
from studio.bots.versions.test_runner import TrialRunner
from studio.ui import dialogs
from studio.ui.design.testing.debugger_link import Watching
from studio.ui.design.testing.field_dialog import FieldDialog
from studio.ui.design.testing.tests_tab import TestsTab
from studio.ui.design.testing.version_actions import Keeping
from studio.ui.design.tool import Tool
from studio.ui.widgets.basic import action

if TYPE_CHECKING:
    from studio.ui.design.page import DesignPage

_SHARE_OF_COLUMN = 0.43
_NO_BASELINE = "There is no other version to compare with yet. Run or test this one, change something, and ask again."


class TrialsTool(Tool):
    def __init__(self, page: "DesignPage") -> None:
        super().__init__(page)
        self.archive, self.runner = Archive(page.services.post), TrialRunner(page.services.post)
        self.watching, self.keeping = Watching(page, self.archive), Keeping(page, self.archive)
        self._tested: Document | None = None
        self._tested_digest = ""
        self._borrowed: tuple[list[int], list[int]] | None = None  # the column's sizes before and after
        many = partial(self._qualify, MANY_LAYOUTS)
        self._commands = {
            "Qualify": action(page, "&Qualify", partial(self._qualify, Qualifier.layouts), "F6", "flag-checkered"),
            f"{MANY_LAYOUTS} layouts": action(page, f"Qualify on {MANY_LAYOUTS} &layouts", many, "Shift+F6"),
            "Gauntlet…": action(page, "&Gauntlet…", self._ask_gauntlet, "F7", "sword-cross"),
            "Is it better?…": action(page, "Is this version &better?…", self._find_baselines, "F8", "scale-balance"),
        }
        self.debug, self.tests, self.versions = (
            self.watching.tab,
            TestsTab(self.runner, self._commands),
            self.keeping.tab,
        )
        for title, tab in (("Debug", self.debug), ("Tests", self.tests), ("Versions", self.versions)):
            page.reports.add_page(title, tab)
        self._cancel = action(page, "&Cancel the test", self.runner.cancel)
        self._cancel.setEnabled(False)

        page.reports.tabs.currentChanged.connect(self._make_room)
        page.workspace.changed.connect(self._show_caveat)
        page.workspace.edited.connect(lambda _document, _file: self._show_caveat())
        self.archive.failed.connect(partial(dialogs.tell, page))
        self.runner.kept.connect(self.keeping.refresh)
        self.runner.changed.connect(lambda: self._cancel.setEnabled(self.runner.running))
        self.tests.bout_chosen.connect(self.watching.watch)
        self.tests.finding_chosen.connect(self._go_to_finding)
        self.versions.trial_chosen.connect(self._show_kept)
        self.keeping.better_asked.connect(lambda old, new: self._ask_comparison(self._document, [old], new))

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {"&Game": [self.page.run_bar.preview, None, *self._commands.values(), self._cancel]}

    def shut_down(self) -> None:
        self.runner.close()
        self.watching.shut_down()
        self.archive.close()

    @property
    def _document(self) -> Document:
        assert self.page.workspace.current
        return self.page.workspace.current

    def _start(self, document: Document, plan: Plan) -> None:
        self._note_subject(document, plan.bot.digest)
        self.runner.start(plan, lambda: document.entry.reference)
        self.page.reports.show_page(self.tests)

    def _note_subject(self, document: Document, digest: str) -> None:
        self._tested, self._tested_digest = document, digest
        self._show_caveat()

    def _show_caveat(self) -> None:
        if self._tested:
            other_text = "Not this text" * (self._tested.bot.digest != self._tested_digest)
            self.tests.caveat.setText(other_text if self._tested is self._document else "Not this bot")

    def _qualify(self, layouts: int) -> None:
        document = self._document
        with dialogs.reporting(self.page):
            if settings := self.page.run_bar.gate.admit([document]):
                self._start(document, Qualifier(document.bot, layouts, settings))

    def _choose_field(self, document: Document, baselines: Sequence[Version] = ()) -> FieldDialog:
        entries = [entry for entry in self.page.workspace.entries() if entry != document.entry]
        dialog = FieldDialog(self.page, self.page.services.settings, entries, baselines)
        dialog.open()
        return dialog

    def _ask_gauntlet(self) -> None:
        document = self._document

        def start() -> None:
            seeds, max_t = dialog.seeds.value(), dialog.max_t
            with dialogs.reporting(self.page):
                field = [*map(self.page.workspace.document, dialog.opponents)]
                if settings := self.page.run_bar.gate.admit([document, *field]):
                    opponents = tuple(each.opponent for each in field)
                    self._start(document, Gauntlet(document.bot, opponents, seeds, max_t, settings))

        dialog = self._choose_field(document)
        dialog.accepted.connect(start)

    def _find_baselines(self) -> None:
        """Without another version, the saved text becomes one."""
        document, design = self._document, self._document.entry.reference

        def offer(versions: list[Version]) -> None:
            if others := [version for version in versions if version.digest != document.bot.digest]:
                self._ask_comparison(document, others, None)
            elif (saved := document.saved_bot).digest != document.bot.digest:
                self.archive.keep(design, saved, lambda _number: self.archive.versions(design, offer))
            else:
                dialogs.tell(self.page, _NO_BASELINE)

        self.archive.versions(design, offer)

    def _ask_comparison(self, document: Document, baselines: Sequence[Version], new: Version | None) -> None:
        """Without a `new` version, the text in the editor is tested."""

        def fetch() -> None:
            entries, seeds, max_t = dialog.opponents, dialog.seeds.value(), dialog.max_t

            def start(stored: list[Bot]) -> None:
                with dialogs.reporting(self.page):
                    field = [*map(self.page.workspace.document, entries)]
                    if settings := self.page.run_bar.gate.admit(field if new else [document, *field], stored):
                        bot, opponents = stored[1] if new else document.bot, tuple(each.opponent for each in field)
                        self._start(document, Comparison(bot, stored[0], opponents, seeds, max_t, settings))

            self.archive.bots([baselines[dialog.baseline.currentIndex()], *([new] if new else [])], start)

        dialog = self._choose_field(document, baselines)
        dialog.accepted.connect(fetch)

    def _show_kept(self, trial: int, version: Version) -> None:
        document = self._document

        def show(report: Report) -> None:
            if self.runner.running:
                self.page.services.announced.emit("Wait for the test under way, or cancel it, to see an earlier one.")
            else:
                self._note_subject(document, version.digest)
                self.runner.show(report, f"{document.entry.name} {version.name}")
                self.page.reports.show_page(self.tests)

        self.archive.report(trial, show)

    def _make_room(self) -> None:
        """Debug, Tests and Versions get more of the column, and give it back unless the user has resized it."""
        splitter = self.page.reports.parentWidget()
        assert isinstance(splitter, QSplitter)
        sizes, share = splitter.sizes(), round(_SHARE_OF_COLUMN * sum(splitter.sizes()))
        if self.page.reports.stack.currentWidget() in (self.debug, self.tests, self.versions):
            if sizes[1] < share and not self._borrowed:
                splitter.setSizes([sum(sizes) - share, share])
                self._borrowed = sizes, splitter.sizes()
        elif self._borrowed:
            (before, after), self._borrowed = self._borrowed, None
            if sizes == after:
                splitter.setSizes(before)

    def _go_to_finding(self, file: str, line: int) -> None:
        self.page.go_to(self._tested or self._document, file, line)
