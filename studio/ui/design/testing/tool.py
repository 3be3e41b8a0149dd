"""Adds the Tests tab, and the commands that start tests, to the Design page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.bot import Bot
from studio.background.events import Event
from studio.bots.editing.document import Document
from studio.bots.testing.plans import MANY_LAYOUTS, Comparison, Gauntlet, Plan, Qualifier, Rating, Report, Version
from studio.bots.testing.runner import BotTestRunner
from studio.bots.versions.version_store import VersionStore
from studio.ui import dialogs
from studio.ui.design.editing.editors import Editors
from studio.ui.design.testing.opponents_dialog import Choices, OpponentsDialog
from studio.ui.design.testing.rating_dialog import RatingDialog
from studio.ui.design.testing.tab import BotTestsTab
from studio.ui.design.tool import Tool
from studio.ui.pages.sandbox_consent import SandboxConsent
from studio.ui.services import Services
from studio.ui.widgets.basic import Card, action

_STILL_RUNNING = "A test of {} is still running. Finished games are kept, but it will have no verdict."
_NO_BASELINE = "There is no other version to compare with yet. Run or test this one, change something, and ask again."


class BotTestsTool(Tool):
    """Starts tests of the open bot, and stores each tested version with its verdict."""

    def __init__(
        self, parent: QWidget, services: Services, store: VersionStore, editors: Editors, reports: Card
    ) -> None:
        super().__init__(parent, services)
        self._store, self._reports = store, reports
        self._consent = SandboxConsent(parent, self._workspace)
        self.runner = BotTestRunner(services.executors)
        self._tested: Document | None = None
        self._tested_digest = ""
        many = partial(self._qualify, MANY_LAYOUTS)
        commands = {
            "Qualify": action(parent, "&Qualify", partial(self._qualify, Qualifier.layouts), "F6", "flag-checkered"),
            f"{MANY_LAYOUTS} layouts": action(parent, f"Qualify on {MANY_LAYOUTS} &layouts", many, "Shift+F6"),
            "Gauntlet…": action(parent, "&Gauntlet…", self._ask_gauntlet, "F7", "sword-cross"),
            "Is it better?…": action(parent, "Is this version &better?…", self._find_baselines, "F8", "scale-balance"),
            "Rate…": action(parent, "Ra&te against the league…", self._ask_rating, "Shift+F7", "podium"),
        }
        self.tab = BotTestsTab(self.runner, commands)
        reports.add_page("Tests", self.tab)
        cancel = action(parent, "&Cancel the test", self.runner.cancel)
        cancel.setEnabled(False)
        self.menus = {"&Test": [*commands.values(), cancel]}
        self._workspace.changed.connect(self._show_caveat)
        self._workspace.edited.connect(lambda _document, _file: self._show_caveat())
        self.runner.changed.connect(lambda: cancel.setEnabled(self.runner.running))
        self.tab.finding_chosen.connect(lambda file, line: editors.open_at(self._tested or self._document, file, line))

    def start(self, document: Document, plan: Plan) -> None:
        """Starts a test. Its verdict is stored under the name that the bot has by then."""

        def name_version(number: int) -> None:
            version = f"v{number}"
            self.runner.show(subject=version if plan.bot.name == version else f"{plan.bot.name} {version}")

        self._store.add_version(document.entry.reference, plan.bot, name_version)
        self.runner.start(plan, lambda verdict: self._store.add_test(document.entry.reference, plan.bot, verdict))
        self._show_tab(document, plan.bot.digest)

    def show_stored(self, test: int, version: Version) -> None:
        """Shows an earlier test's report, unless a test is running."""
        document = self._document

        def show(report: Report) -> None:
            if self.runner.running:
                self._announce("Wait for the running test, or cancel it, to see an earlier one.")
            else:
                self.runner.show(report, f"{document.entry.name} {version.name}")
                self._show_tab(document, version.digest)

        self._store.report(test, show)

    def compare_versions(self, versions: list[Version]) -> None:
        """Sets up a test of whether the second version, or else the editor's text, is better than the first."""
        self._ask_comparison(self._document, baselines=versions[:1], newer=versions[1:])

    def running_work(self) -> list[str]:
        return [_STILL_RUNNING.format(self.runner.subject)] if self.runner.running else []

    def shut_down(self) -> None:
        self.runner.close()

    def _show_tab(self, document: Document, digest: str) -> None:
        self._tested, self._tested_digest = document, digest
        self._show_caveat()
        self._reports.show_page(self.tab)

    def _show_caveat(self) -> None:
        if self._tested:
            other_text = "Edited since" if self._tested.bot.digest != self._tested_digest else ""
            self.tab.caveat.setText(other_text if self._tested is self._document else "Of another bot")

    def _qualify(self, layouts: int) -> None:
        document = self._document
        with dialogs.reporting(self._parent):
            if settings := self._consent.admit([document]):
                self.start(document, Qualifier(document.bot, layouts, settings))

    def _ask_opponents(self, document: Document, baselines: Sequence[Version] = ()) -> OpponentsDialog:
        digest = document.bot.digest
        entries = [entry for entry in self._workspace.entries() if entry != document.entry]
        dialog = OpponentsDialog(self._parent, self._services.settings, entries, baselines)
        dialog.open()
        listed: Event[list[Version]] = Event()
        dialog.listen(
            listed, lambda versions: dialog.add_versions([each for each in versions if each.digest != digest])
        )
        self._store.versions(document.entry.reference, listed.emit)
        return dialog

    def _ask_rating(self) -> None:
        dialog = RatingDialog(self._parent, self._services.settings)
        document = self._document
        dialog.accepted.connect(lambda: self._start_rating(document, dialog.plan(document.bot)))
        dialog.open()

    def _start_rating(self, document: Document, plan: Rating) -> None:
        with dialogs.reporting(self._parent):
            if settings := self._consent.admit([document]):
                self.start(document, replace(plan, settings=settings))

    def _ask_gauntlet(self) -> None:
        document = self._document

        def fetch(choices: Choices) -> None:
            if choices.versions:
                self._store.bots(choices.versions, partial(self._start_gauntlet, document, choices))
            else:
                self._start_gauntlet(document, choices, [])

        self._ask_opponents(document).chosen.connect(fetch)

    def _start_gauntlet(self, document: Document, choices: Choices, versions: list[Bot]) -> None:
        with dialogs.reporting(self._parent):
            others = [self._workspace.document(entry) for entry in choices.opponents]
            if settings := self._consent.admit([document, *others], versions):
                opponents = (*(other.opponent for other in others), *versions)
                plan = Gauntlet(document.bot, opponents, choices.seeds, choices.max_t, settings, choices.first_seed)
                self.start(document, plan)

    def _find_baselines(self) -> None:
        """Sets up a comparison with an earlier version. Without one, the saved text becomes a version."""
        document, design = self._document, self._document.entry.reference

        def offer(versions: list[Version]) -> None:
            if others := [version for version in versions if version.digest != document.bot.digest]:
                self._ask_comparison(document, baselines=others, newer=[])
            elif document.saved_bot.digest != document.bot.digest:
                self._store.add_version(design, document.saved_bot, lambda _: self._store.versions(design, offer))
            else:
                dialogs.tell(self._parent, _NO_BASELINE)

        self._store.versions(design, offer)

    def _ask_comparison(self, document: Document, baselines: Sequence[Version], newer: Sequence[Version]) -> None:
        """Asks how to compare a baseline with the `newer` version or, if there is none, with the editor's text."""

        def fetch(choices: Choices) -> None:
            self._store.bots([baselines[choices.baseline], *newer, *choices.versions], partial(start, choices))

        def start(choices: Choices, stored: list[Bot]) -> None:
            with dialogs.reporting(self._parent):
                others = [self._workspace.document(entry) for entry in choices.opponents]
                if settings := self._consent.admit(others if newer else [document, *others], stored):
                    bot = stored[1] if newer else document.bot
                    opponents = (*(other.opponent for other in others), *stored[1 + len(newer) :])
                    seeds, first_seed = choices.seeds, choices.first_seed
                    plan = Comparison(bot, stored[0], opponents, seeds, choices.max_t, settings, first_seed)
                    self.start(document, plan)

        self._ask_opponents(document, baselines).chosen.connect(fetch)
