"""What a user does on each page of a furnished studio. Each step is done before the next is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from unittest.mock import patch

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QStackedWidget, QWidget

from benchmarks.driving import Step, after
from benchmarks.studios import Size
from engine.match.game import Game, Settings
from engine.robot.files import load_bot
from studio.bots.debugger.inspector import OBSERVATION
from studio.bots.testing.plans import Qualifier, Rating
from studio.bots.tuning.plan import Tuning
from studio.experiments.common.records import ExperimentKey
from studio.publishing.policy_analyses.registry import ANALYSES
from studio.publishing.study_analyses.registry import ANALYSES as STUDY_ANALYSES
from studio.store.database import Store, with_store
from studio.tournaments import rulings
from studio.tournaments.game_table import GameFilter
from studio.ui import dialogs
from studio.ui.viewer.player import ReplayPlayer
from studio.ui.widgets.basic import Card, timer
from studio.ui.window import MainWindow

if TYPE_CHECKING:  # Loading a page is part of what is timed.
    from studio.ui.design.page import DesignPage
    from studio.ui.experiments.models.page import ModelsPage
    from studio.ui.experiments.policies.page import PoliciesPage
    from studio.ui.pages.publish_dialog import PublishDialog
    from studio.ui.tournaments.page import TournamentPage
    from studio.ui.tournaments.presenter.dialog import PresentDialog

_LIVE_SECONDS = 3
_LEFT = Qt.MouseButton.LeftButton


def _design(window: MainWindow, _size: Size) -> Iterator[Step]:
    page = cast("DesignPage", window.show_page("Design"))
    workspace, body, viewport = page.workspace, page.body.model, page.robot.viewport

    def shown() -> bool:
        return bool(body.is_current and body.is_drawn and viewport.picture and not viewport.busy)

    for name in ("bots/bot-007", "bodies", "large"):
        yield Step(f"open {name}", partial(workspace.open, workspace.library.find(name)), shown)
    editor = page.editors.active
    editor.find('name="stud1')
    editor.setTextCursor(editor.between(*[editor.textCursor().position()] * 2))
    for title in ("type", "type again"):
        yield Step(title, partial(QTest.keyClicks, editor, "Q"), shown)
    yield Step("parts tree", partial(page.side.show_page, page.body.parts))
    yield Step("budget", partial(page.reports.show_page, page.body.budget))
    assert body.assembly
    yield Step("select the root body", partial(body.choose, body.assembly.bodies[0]), shown)
    yield Step("select a part", partial(body.choose, body.assembly.geoms[2]), shown)
    grip = QPoint(*map(round, viewport.project(page.body.manipulator.handles()[2].points)[-1]))
    QTest.mousePress(viewport, _LEFT, pos=grip)
    yield Step("drag it", partial(QTest.mouseMove, viewport, grip - QPoint(0, 9)), shown)
    yield Step("drop it", partial(QTest.mouseRelease, viewport, _LEFT, pos=grip - QPoint(0, 9)), shown)
    for title, command in (("delete it", page.body.commands.delete), ("fill ballast", page.body.commands.fill)):
        yield Step(title, command.trigger, _changed(lambda: body.assembly, shown))
    yield Step("undo", editor.undo, shown)
    yield Step("save", page.files.save.trigger)
    yield Step("find bar", partial(page.assist.find.begin, replacing=False))
    yield Step("find", partial(page.assist.find.query.setText, "stud"))
    page.assist.find.dismiss()
    yield Step("mesh dialog", page.meshes.add.trigger, lambda: page.meshes.dialog and page.meshes.dialog.preview)
    _close_dialog(page)
    yield Step("test rig", page.rig.open.trigger, lambda: page.rig.tab.built and page.rig.tab.built.reading)
    game = page.game.player
    yield Step("run", page.game.run_bar.run.trigger, lambda: game.viewport.picture)
    page.game.run_bar.stop.trigger()
    imports, meshes = page.imports, page.meshes
    model = partial(imports.import_file, Path("large/robot.xml").resolve())
    yield Step("import a model", model, lambda: imports.dialog and imports.dialog.confirm.isEnabled())
    _close_dialog(page)
    workspace.open(workspace.library.find("marked"))
    mesh = partial(imports.import_file, Path("ring.stl").resolve())
    yield Step("import a mesh", mesh, lambda: meshes.dialog and meshes.dialog.preview)
    _close_dialog(page)
    yield from _dialog("set up a tuning", page.tuning.tune)
    for name, switch in reversed(page.docks.switches.items()):
        yield Step(f"{name} layout", switch.trigger)
    workspace.open(workspace.library.find("pusher"))
    yield Step("switch the theme", window.toggle_theme.trigger)


def _debugger(window: MainWindow, size: Size) -> Iterator[Step]:
    page = cast("DesignPage", window.show_page("Design"))
    debugger, ticks = page.debugger.model, 10 * size.seconds
    live = page.game.run_bar.start(Game(load_bot("bots/bot-000"), load_bot("bots/bot-001"), max_t=ticks))
    yield Step("play a tenth of the length", done=lambda: live.result)
    yield Step("open", partial(page.reports.show_page, page.debugger.tab), lambda: debugger.snapshot)
    yield from _scrub(page.game.player)
    plot = partial(debugger.toggle_plot, (OBSERVATION, "my_yaw"))
    yield Step("plot", plot, lambda: not any(each.missing(ticks) for each in debugger.curves.values()))
    page.reports.show_page(page.problems)


def _tests(window: MainWindow, size: Size) -> Iterator[Step]:
    page = cast("DesignPage", window.show_page("Design"))
    tests, versions, document = page.tests, page.versions.tab, page.workspace.current
    assert document
    bot = document.bot
    for number in range(size.revisions):
        page.version_store.add_version(
            document.entry.reference, replace(bot, controller=f"{bot.controller}# {number}\n")
        )
    listed = partial(page.reports.show_page, versions)
    yield Step("versions, one for each revision", listed, lambda: len(versions.versions) >= size.revisions)
    plan = Qualifier(bot, size.revisions, Settings())
    page.reports.show_page(tests.tab)
    start = partial(tests.start, document, plan)
    yield Step("qualify on as many layouts", start, lambda: not tests.runner.running)
    marked = page.workspace.open(page.workspace.library.find("marked"))
    rate = partial(tests.start, marked, Rating(marked.bot, margin=1, max_games=size.bots // 5))
    yield Step("rate, 4 and 40 games", rate, lambda: not tests.runner.running)
    tuning = page.tuning
    tune = partial(tuning.start, marked, Tuning(marked.bot, (load_bot("pusher"),), games=size.bots, max_t=200))
    yield Step("tune, 20 and 200 previews", tune, lambda: tuning.run and tuning.run.job.result)
    page.reports.show_page(page.problems)


def _tournaments(window: MainWindow, _size: Size) -> Iterator[Step]:
    yield _visit(window, "Tournaments")
    page = cast("TournamentPage", window.show_page("Tournaments"))
    model, results, in_thread = page.model, page.results, page.services.in_thread
    yield Step("then the standings", done=lambda: model.snapshot)
    yield Step("then the intervals", done=lambda: model.up_to_date)
    yield from _tabs(results, results.elo, results.matchups, results.games)
    yield Step("scroll to the last game", results.games.content.table.scrollToBottom)
    yield Step("filter", partial(results.list_games, GameFilter(entrant=7)))
    player = results.replay.content.player
    yield Step("open the long game", partial(results.open_game, 1), lambda: player.viewport.picture)
    yield from _scrub(player)
    results.show_page(results.standings)
    assert page.model.chosen
    void = partial(with_store, rulings.void, tournament=page.model.chosen, number=2, reason="Timing")
    yield Step(
        "a ruling",
        partial(in_thread.run, void, lambda _: model.refresh(), print),
        lambda: model.snapshot and model.snapshot.rulings,
    )
    for suffix, command in page.exports.items():
        yield from _export(command, Path(f"cup{suffix}"))
    yield from _publish(page.publish, "cup")
    yield from _present(page)
    yield Step("census", partial(results.show_page, results.census), lambda: results.census.content.analyses.result)
    results.show_page(results.standings)
    yield Step("set up another", page.new.trigger)
    assert page.setup
    picker = page.setup.picker
    yield Step("enter the library", partial(picker.add, ["bots"]), lambda: picker.submissions)
    page.setup.reject()
    sql = "UPDATE fixtures SET scheduled = 0 WHERE id = (SELECT max(id) FROM fixtures WHERE scheduled)"
    changes = timer(page, 100, partial(in_thread.run, partial(with_store, Store.write, sql)), repeat=True)
    changes.start()
    for tab in (results.standings, results.elo, results.matchups):
        yield Step(f"{_title(results, tab)}, live", partial(results.show_page, tab), after(_LIVE_SECONDS))
    changes.stop()


def _models(window: MainWindow, _size: Size) -> Iterator[Step]:
    yield _visit(window, "Models")
    page = cast("ModelsPage", window.show_page("Models"))
    model, tabs = page.view_model, page.tabs
    yield Step("then a study's runs", partial(model.choose, ExperimentKey("studies", 1)), lambda: model.history.value)
    yield from _tabs(tabs, tabs.revisions)
    view = tabs.revisions.content
    yield Step("pick a revision", partial(view.table.selectRow, 3))
    yield Step("diff", partial(view.detail.show_page, view.changes), view.changes.content.lines.topLevelItemCount)
    yield Step("transcript", partial(view.detail.show_page, view.texts["Prompt"]), lambda: model.exchange.value)
    yield Step("results", partial(tabs.show_page, tabs.results), lambda: model.results.value)
    analyses = tabs.results.content.analyses
    for analysis in STUDY_ANALYSES:
        yield Step(analysis.title.lower(), partial(analyses.choose, analysis.name), lambda: not analyses.busy)
    yield from _export(page.exports[".json"], Path("study.json"))
    yield from _export(page.export_archive, Path("study.zip"))
    yield from _publish(page.publish, "study")
    yield from _dialog("set up another", page.new)


def _policies(window: MainWindow, _size: Size) -> Iterator[Step]:
    yield _visit(window, "Policies")
    page = cast("PoliciesPage", window.show_page("Policies"))
    model, sections, runs = page.view_model, page.sections, page.runs
    yield Step("then the tasks", done=lambda: model.editor.listing)
    yield Step("runs", partial(sections.show_page, runs), lambda: model.history.value)
    yield from _tabs(runs.tabs, runs.attempts)
    assert model.runs.value
    yield Step("another run", partial(model.choose_run, model.runs.value[-1].id), lambda: model.history.value)
    yield Step("the board", partial(sections.show_page, page.leaderboard), lambda: model.board.value)
    view = page.leaderboard.content.analyses
    for analysis in ANALYSES:
        yield Step(analysis.title.lower(), partial(view.choose, analysis.name), lambda: not view.busy)
    yield from _tabs(sections, page.lessons)
    yield Step("approve a lesson", partial(model.judge, 1, "approved"), _changed(lambda: model.lessons.value))
    yield from _dialog("set up a launch", runs.new)


def _help(window: MainWindow, _size: Size) -> Iterator[Step]:
    yield from _dialog("find a command", window.find_command)
    yield from _dialog("check the studio", window.check, lambda dialog: dialog.status.text() != "Checking…")


def _visit(window: MainWindow, title: str) -> Step:
    switch = next(action for action in window.actions() if action.text() == title)
    pages = cast(QWidget, window.centralWidget()).findChild(QStackedWidget)
    assert pages
    return Step("open", switch.trigger, _changed(pages.currentWidget))


def _dialog(title: str, command: QAction, ready: Callable[[Any], object] = lambda _: True) -> Iterator[Step]:
    """Opens a dialog, waits until it is `ready`, and closes it."""
    yield Step(title, command.trigger, lambda: (dialog := QApplication.activeModalWidget()) and ready(dialog))
    cast(QDialog, QApplication.activeModalWidget()).reject()


def _publish(command: QAction, name: str) -> Iterator[Step]:
    yield Step("set up a site", command.trigger, QApplication.activeModalWidget)
    dialog = cast("PublishDialog", QApplication.activeModalWidget())
    dialog.folder.setText(str(Path(f"{name}-site").resolve()))
    dialog.most.setCurrentIndex(dialog.most.findData(0))  # Made-up games have no recordings.
    yield Step("publish it", dialog.go.click, dialog.show_site.isVisible)
    dialog.reject()


def _present(page: "TournamentPage") -> Iterator[Step]:
    yield Step("set up a presentation", page.present_games.trigger, QApplication.activeModalWidget)
    dialog = cast("PresentDialog", QApplication.activeModalWidget())
    dialog.choice.setCurrentIndex(dialog.choice.count() - 1)
    dialog.games.setText("1")

    def screen() -> Any:
        return next((each for each in page.findChildren(QWidget) if each.inherits("PresenterScreen")), None)

    yield Step("present the long game", dialog.go.click, lambda: screen() and not screen().image.isNull())
    screen().close()


def _close_dialog(page: QWidget) -> None:
    next(dialog for dialog in page.findChildren(QDialog) if dialog.isVisible()).reject()


def _changed(read: Callable[[], object], also: Callable[[], bool] = lambda: True) -> Callable[[], bool]:
    before = read()
    return lambda: read() is not before and also()


def _title(card: Card, tab: QWidget) -> str:
    return card.tabs.tabText(card.stack.indexOf(tab)).partition(" (")[0]


def _tabs(card: Card, *tabs: QWidget) -> Iterator[Step]:
    return (Step(_title(card, tab), partial(card.show_page, tab)) for tab in tabs)


def _scrub(player: ReplayPlayer) -> Iterator[Step]:
    assert player.playback
    yield Step("scrub", partial(player.seek, player.playback.last_tick - 5), lambda: not player.viewport.busy)


def _export(command: QAction, path: Path) -> Iterator[Step]:
    with patch.object(dialogs, "ask_path", return_value=path.resolve()):
        yield Step(f"export {path.suffix}", command.trigger, path.exists)


TOURS = {
    "Design": _design,
    "Debug": _debugger,
    "Tests": _tests,
    "Tournaments": _tournaments,
    "Models": _models,
    "Policies": _policies,
    "Help": _help,
}
