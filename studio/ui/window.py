"""The main window: a rail of pages, their menus, and the layout that it remembers."""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QStackedWidget, QToolButton

from studio.background.workers import preload
from studio.store.errors import REPAIR_ADVICE
from studio.ui import dialogs, theme
from studio.ui.pages.command_palette import Command, CommandPalette, commands_elsewhere, commands_of
from studio.ui.pages.log_dialog import LogDialog
from studio.ui.pages.page import Page
from studio.ui.pages.welcome import Welcome
from studio.ui.services import Services
from studio.ui.widgets.basic import (
    STRETCH,
    action,
    checkable,
    column,
    fill_menu,
    panel,
    row,
    save_splitters,
    submenu,
    timer,
    tool_button,
)
from studio.ui.widgets.focus import focus_panel
from studio.ui.widgets.whole_window import WholeWindow
from studio.util.error_log import describe_failure
from studio.util.version import version_line


class PageEntry(NamedTuple):
    """A page's button on the rail. The page is imported and built when it is first shown."""

    title: str
    glyph: str
    page: str  # "module:class"


PAGES = (
    PageEntry("Design", "pencil-ruler", "studio.ui.design.page:DesignPage"),
    PageEntry("Tournaments", "trophy-outline", "studio.ui.tournaments.page:TournamentPage"),
    PageEntry("Models", "creation-outline", "studio.ui.experiments.models.page:ModelsPage"),
    PageEntry("Policies", "code-braces", "studio.ui.experiments.policies.page:PoliciesPage"),
)

_FIRST_SIZE = QSize(1560, 940)
_NARROW = 1200
_MESSAGE_MILLISECONDS = 12_000
_PAUSE_MILLISECONDS = 5
_COMMAND_TRIES, _COMMAND_RETRY_MILLISECONDS = 30, 50


class MainWindow(QMainWindow):
    """The application's one window. It builds each page when that is first shown."""

    # It has shut down, and a new window should take its place. Gives the page that was on show, and a report.
    database_replaced = Signal(str, str)

    def __init__(self, services: Services, entries: Sequence[PageEntry] = PAGES) -> None:
        prefers_light = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
        theme.apply(dark=bool(services.settings.value("dark", not prefers_light, bool)))
        super().__init__()
        theme.set_style_sheet(self)
        self.services = services
        self._entries = {entry.title: entry for entry in entries}
        self._pages: dict[str, Page] = {}
        self._stack, self._switches = QStackedWidget(), QActionGroup(self)
        self.toggle_theme = action(
            self, "Switch &light and dark", self._toggle_theme, "Ctrl+Shift+L", "circle-half-full"
        )
        self._quit = action(self, "&Quit", self.close, "Ctrl+Q")
        self._about = action(self, "&About Arena Studio", self._show_about)
        self.show_log = action(self, "Show &log", lambda: LogDialog(self).show())
        self.check = action(self, "&Check and repair…", self._show_doctor)
        self.show_backups = action(self, "&Backups…", partial(self._show_doctor, backups=True))
        self._rail_buttons = buttons = [self._page_button(number, entry) for number, entry in enumerate(entries, 1)]
        rail = column(*buttons, STRETCH, row(tool_button(self.toggle_theme)), margins=(0, 4, 0, 0), spacing=4)
        self.welcome = Welcome(services.settings)
        self.welcome.chosen.connect(self._begin)
        pages = column(self.welcome, self._stack, grow=self._stack)
        self.setCentralWidget(centre := panel(row(panel(rail), pages, margins=(8, 0, 10, 0), spacing=8)))
        self._whole_window = WholeWindow(centre)
        self.enlarge = checkable(action(self, "Give the &arena the whole window", self._toggle_arena, "F11"))
        self._whole_window.toggled.connect(self._show_enlarged)
        self.find_command = action(self, "&Find a command…", self._show_palette, "Ctrl+Shift+P", "magnify")
        keys = QKeySequence.StandardKey
        self._panel_steps = [
            action(self, "&Next panel", lambda: focus_panel(self._shown, 1), keys.NextChild),
            action(self, "&Previous panel", lambda: focus_panel(self._shown, -1), keys.PreviousChild),
        ]
        self._go_to_page = submenu(self, "Go to pa&ge", "", self._switches.actions())
        self.statusBar().setSizeGripEnabled(False)
        services.announced.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MILLISECONDS))
        services.failed.connect(self._show_failure)
        services.repair_asked.connect(self.check.trigger)
        services.page_asked.connect(self._present)
        self.setWindowTitle(dialogs.TITLE)
        self.setWindowIcon(theme.icon("robot-industrial", "accent"))
        self.resize(_FIRST_SIZE.boundedTo(dialogs.room_on_screen(self)))
        if isinstance(geometry := services.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._fit_rail()
        self.show_page(entries[0].title)

    def show_page(self, title: str) -> Page:
        page = self._page(title)
        self._stack.setCurrentWidget(page)
        self._mark(title)
        self._fill_menus(page)
        return page

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_rail()

    def closeEvent(self, event: QCloseEvent) -> None:
        work = self._running_work()
        may_stop = not work or dialogs.ask(self, "\n".join(work), "Stop and close")
        if may_stop and all(page.may_close() for page in self._pages.values()):
            self._shut_down()
        else:
            event.ignore()

    @property
    def _shown(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    def _toggle_arena(self) -> None:
        if not self.enlarge.isChecked():
            self._whole_window.leave()
        elif arena := self._shown.arena():
            self._whole_window.enter(arena)
        else:
            self.enlarge.setChecked(False)
            self.services.announced.emit("There is no arena on show. Open a game or an episode first.")

    def _show_enlarged(self, enlarged: bool) -> None:
        self.enlarge.setChecked(enlarged)
        self.services.announced.emit("Press F11 to bring the panels back." if enlarged else "")

    def _show_palette(self) -> None:
        """Lists this page's commands at once, and the other pages' as each is built."""
        palette = CommandPalette(self, commands_of(self, self._shown))
        others = [entry for entry in self._entries.values() if self._pages.get(entry.title) is not self._shown]
        palette.finished.connect(lambda _: others.clear())

        def add(page: Page | None = None) -> None:
            if page and others:
                entry = others.pop(0)
                palette.add(commands_elsewhere(entry.title, page, partial(self._run_elsewhere, entry)))
            if others:
                self._prepare(others[0], add)

        palette.open()
        add()

    def _run_elsewhere(self, entry: PageEntry, command: Command) -> None:
        """Shows the command's page and runs it. A page enables some commands only once it has read what it shows."""

        def run(page: Page, tries: int = _COMMAND_TRIES) -> None:
            if page is not self._shown:
                return
            if command.enabled():
                command.run()
            elif tries:
                QTimer.singleShot(_COMMAND_RETRY_MILLISECONDS, self, partial(run, page, tries - 1))
            else:
                self.services.announced.emit(f"“{command.name}” is in {command.place}. It cannot be done just now.")

        self._mark(entry.title)
        self._go_to(entry, run)

    def _running_work(self) -> list[str]:
        work = [sentence for page in self._pages.values() for sentence in page.running_work()]
        return work + [f"{title} has not finished." for title in self.services.unfinished]

    def _shut_down(self) -> None:
        self._whole_window.leave()  # Or the panels would be remembered as closed.
        for page in self._pages.values():
            page.visibility.set(False)
            page.shut_down()
        settings = self.services.settings
        settings.setValue("geometry", self.saveGeometry())
        save_splitters(settings, self._stack)
        self.services.close()

    def _show_failure(self, message: str) -> None:
        if REPAIR_ADVICE not in message:
            dialogs.tell(self, message)
        elif dialogs.ask(self, message.removesuffix(REPAIR_ADVICE), "Check and repair…"):
            self.check.trigger()

    def _show_doctor(self, *, backups: bool = False) -> None:
        from studio.ui.pages.doctor_dialog import DoctorDialog

        dialog = DoctorDialog(self, self.services, self._replace_database)
        dialog.tabs.tabs.setCurrentIndex(backups)
        dialog.open()

    def _replace_database(self, work: Callable[[], object], failed: Callable[[str], object]) -> bool:
        """Lets go of the database and runs a repair or a restore. Afterwards no page's state can be trusted."""
        title, page = next(each for each in self._pages.items() if each[1] is self._stack.currentWidget())

        def go_on(message: str) -> None:
            self.services.use_database()
            page.visibility.set(True)
            failed(message)

        def reopen(report: object) -> None:
            if report is None:
                return go_on("The database is not damaged.")
            self._shut_down()
            for dialog in self.findChildren(dialogs.Dialog):
                dialog.hide()
            self.hide()
            self.database_replaced.emit(title, str(report))

        if self._running_work():
            failed("Something is still running in this window. Stop it, or let it finish, and try again.")
            return False
        if not all(each.may_close() for each in self._pages.values()):
            return False
        page.visibility.set(False)
        self.services.release_database()
        self.services.in_process.run(work, reopen, go_on, "Replacing the database")
        return True

    def _mark(self, title: str) -> None:
        self._switches.actions()[list(self._entries).index(title)].setChecked(True)

    def _begin(self, title: str) -> None:
        self._mark(title)
        self._go_to(self._entries[title], lambda page: page.take_first_step())

    def _present(self, title: str, subject: object) -> None:
        self._mark(title)
        self._go_to(self._entries[title], lambda page: page.present(subject))

    def _page(self, title: str) -> Page:
        if title not in self._pages:
            self._pages[title] = page = resolve_name(self._entries[title].page)(self.services)
            self._stack.addWidget(page)
            page.rearranging.connect(self._whole_window.leave)
        return self._pages[title]

    def _go_to(self, entry: PageEntry, then: Callable[[Page], object] = lambda _page: None) -> None:
        """Shows a page as soon as it is built, unless the user has chosen another by then."""

        def show(_page: Page) -> None:
            self.unsetCursor()
            if (switch := self._switches.checkedAction()) and switch.text() == entry.title:
                then(self.show_page(entry.title))

        if entry.title not in self._pages:
            self.setCursor(Qt.CursorShape.BusyCursor)
            self.services.executors.reader.submit(preload, "studio.store.games")  # ahead of the page's first query
        self._prepare(entry, show)

    def _prepare(self, entry: PageEntry, then: Callable[[Page], None]) -> None:
        """Builds a page if need be. Its modules are loaded on another thread, so the window stays responsive."""

        def load() -> None:
            resolve_name(entry.page)
            gc.freeze()  # Or the collector's next full pass would go through every module, and be felt.

        def build(_loaded: None) -> None:
            try:
                page = self._page(entry.title)
            except Exception as error:
                return self._page_failed(describe_failure(error))
            # With no pause, building it and first showing it would be felt as one.
            timer(self, _PAUSE_MILLISECONDS, partial(self.services.post, partial(then, page))).start()

        if entry.title in self._pages:
            then(self._pages[entry.title])
        else:
            self.services.in_thread.run(load, build, self._page_failed)

    def _page_failed(self, message: str) -> None:
        self.unsetCursor()
        self._mark(next(title for title, page in self._pages.items() if page is self._stack.currentWidget()))
        dialogs.tell(self, f"The page could not be opened. {message}")

    def _page_button(self, number: int, entry: PageEntry) -> QToolButton:
        switch = action(self, entry.title, partial(self._go_to, entry), f"Alt+{number}", entry.glyph)
        self._switches.addAction(switch).setCheckable(True)
        button = tool_button(switch)
        button.setProperty("role", "page")
        button.setIconSize(QSize(22, 22))
        button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        return button

    def _fit_rail(self) -> None:
        """Leaves the pages' titles out of a narrow window."""
        styles, narrow = Qt.ToolButtonStyle, self.width() < _NARROW
        for button in self._rail_buttons:
            button.setToolButtonStyle(styles.ToolButtonIconOnly if narrow else styles.ToolButtonTextUnderIcon)
            button.setMinimumWidth(36 if narrow else 0)

    def _fill_menus(self, page: Page) -> None:
        menus: dict[str, list[QAction | None]] = {"&File": []}
        menus |= {title: list(commands) for title, commands in page.menus().items()}
        shared: dict[str, list[QAction | None]] = {
            "&File": [self.show_backups, None, self._quit],
            "&View": [self._go_to_page, self.toggle_theme],
            "La&yout": [self.enlarge, *self._panel_steps],
            "&Help": [self.find_command, None, self.check, self.show_log, self._about],
        }
        for title, commands in shared.items():
            menus.setdefault(title, []).extend([None, *commands])
        menus["&Help"] = menus.pop("&Help")  # It comes last, whatever the page adds to it.
        for old in self.menuBar().findChildren(QMenu):
            if old.title():
                old.deleteLater()
        self.menuBar().clear()
        for title, listed in menus.items():
            fill_menu(self.menuBar().addMenu(title), listed)

    def _toggle_theme(self) -> None:
        theme.apply(dark=not theme.is_dark())
        self.services.settings.setValue("dark", theme.is_dark())

    def _show_about(self) -> None:
        purpose = "Design, test and referee robots for Last Bot Standing."
        dialogs.tell(self, f"{version_line()}\n{purpose}")
