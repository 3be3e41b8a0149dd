"""Keeps the open bot's versions, and compares and restores them."""

import uuid
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from engine.bot import Bot
from engine.match.game import Played
from studio.background.events import Event
from studio.bots.editing.document import Document, texts_of
from studio.bots.editing.library import Entry
from studio.bots.testing.plans import Version
from studio.bots.versions.archive import Archive
from studio.games.live_game import LiveGame
from studio.ui.design.testing.diff_dialog import Contender, DiffDialog
from studio.ui.design.testing.versions_tab import VersionsTab

if TYPE_CHECKING:
    from studio.ui.design.page import DesignPage


class Keeping:
    def __init__(self, page: "DesignPage", archive: Archive) -> None:
        self._page, self._archive = page, archive
        self.tab = VersionsTab()
        self.better_asked: Event[Version, Version | None] = Event()  # the old one, and the new or else the editor's
        self._designs: dict[Document, str] = {}
        self.tab.compare_asked.connect(self._compare)
        self.tab.restore_asked.connect(self._restore)
        archive.changed.connect(self.refresh)
        page.reports.tabs.currentChanged.connect(self.refresh)
        page.run_bar.ran.connect(self._keep_run)
        page.workspace.switched.connect(self._switch)
        page.workspace.edited.connect(lambda _document, _file: self._mark_current())
        page.workspace.changed.connect(self._follow_moves)
        page.workspace.founded.connect(self._set_aside)

    def refresh(self) -> None:
        """The store is left unopened until the tab is first looked at."""
        document = self._page.workspace.current
        if document and self.tab.isVisible():
            self._archive.versions(document.entry.reference, partial(self._list, document))

    def _list(self, document: Document, versions: list[Version]) -> None:
        if document is self._page.workspace.current:
            self.tab.set_versions(versions)
            self._mark_current()

    def _switch(self, document: Document) -> None:
        self._designs.setdefault(document, document.entry.reference)
        self.tab.set_versions([])
        self.refresh()

    def _mark_current(self) -> None:
        if self._page.workspace.current and self.tab.isVisible():
            self.tab.set_current(self._page.workspace.current.bot.digest)

    def _set_aside(self, entry: Entry) -> None:
        """The versions of a deleted bot are not those of a new one with its name."""
        self._archive.move(entry.reference, f"{entry.reference} {uuid.uuid4()}")

    def _follow_moves(self) -> None:
        """Versions go with a bot that is renamed, and with a sample that is saved as the user's own."""
        for document, design in self._designs.items():
            if document.entry.reference != design:
                self._designs[document] = document.entry.reference
                self._archive.move(design, document.entry.reference)

    def _keep_run(self, document: Document, live: LiveGame) -> None:
        def keep_result() -> None:
            # Tracing costs a controller a little time and memory, so a loss to our limits may not be its own.
            if live.result and live.recording and not any(fault.limit for fault in live.result.controller_errors):
                self._archive.keep_run(document.entry.reference, live.game, Played(live.result, live.recording))

        self._archive.keep(document.entry.reference, live.game.red)
        if not live.game.preview:
            live.ended.connect(keep_result)

    def _compare(self) -> None:
        document, chosen = self._page.workspace.current, self.tab.chosen
        assert document
        present = replace(document.bot, name="In the editor")
        tested = [version for version in self.tab.versions if version.digest == present.digest]

        def show(bots: list[Bot]) -> None:
            reports = [[report for _, report in version.trials] for version in (*chosen, *tested)]
            old, new, *_ = map(Contender, [*bots, present], [*reports, []])
            dialog = DiffDialog(self._page, old, new, self._page.services.post)
            dialog.accepted.connect(lambda: self.better_asked.emit(chosen[0], chosen[1] if chosen[1:] else None))
            dialog.open()

        self._archive.bots(chosen, show)

    def _restore(self) -> None:
        document, (version,) = self._page.workspace.current, self.tab.chosen
        assert document
        self._archive.bots([version], lambda bots: self._keep_and_replace(document, bots[0]))

    def _keep_and_replace(self, document: Document, restored: Bot) -> None:
        present = document.bot

        def replace_texts(number: int) -> None:
            if document.bot.digest != present.digest:  # Typed while it was being kept.
                self._keep_and_replace(document, restored)
                return
            for file, text in texts_of(restored).items():
                document.edit(file, text)
            self._page.services.announced.emit(f"Restored {restored.name}. What you had is kept as v{number}.")

        self._archive.keep(document.entry.reference, present, replace_texts)
