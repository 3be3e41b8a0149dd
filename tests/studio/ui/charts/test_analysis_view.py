import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from studio.background.workers import Workers
from studio.bots.editing.workspace import Workspace
from studio.publishing.policy_analyses.registry import ANALYSES
from studio.ui import theme
from studio.ui.charts.analysis_view import AnalysisView
from studio.ui.services import Services
from tests.support.boards import AWKWARD, made_up_board


@pytest.fixture
def view(qtbot, arena_home):
    services = Services(Workspace(arena_home), Workers(1))
    qtbot.addWidget(view := AnalysisView(services, ANALYSES))
    view.resize(1100, 600)
    view.show()
    yield view
    services.close()
    theme.apply(dark=True)


def test_a_figure_follows_the_data_the_choices_the_size_and_the_theme(view, qtbot, until):
    sheet, opened = view.figure.sheet, []
    view.opened.connect(opened.append)
    view.show_data(made_up_board(2, 2))
    until(lambda: view.result and not view.busy)
    view.show_data(made_up_board(3, 4))
    until(lambda: view.table.count == 3)
    assert view.table.texts(1)[:2] == ["2", AWKWARD[1]]

    view.choose("runs")
    assert view.result is None and not view.controls["first"].isVisible()
    (task := view.controls["task"]).setCurrentIndex(task.findData("breakout"))
    task.activated.emit(task.currentIndex())
    until(lambda: view.result and not view.busy)
    assert view.chosen["task"] == "breakout" and view.table.count == 3
    spot = next(each for each in sheet.picture.spots if each.link == 6)
    place = QPoint(round(spot.x * sheet.zoom), round(spot.y * sheet.zoom))
    assert sheet.spot_at(QPointF(place)).tip.startswith(f"{AWKWARD[1]} on breakout")
    assert sheet.image.pixelColor(place).name() == "#e69f00"
    qtbot.mouseClick(sheet, Qt.MouseButton.LeftButton, pos=place)
    assert opened == [6]

    view.resize(900, 500)
    until(lambda: sheet.width() < view.figure.width() < 700)
    for dark, colours in ((True, theme.DARK), (False, theme.LIGHT)):
        theme.apply(dark=dark)
        until(lambda colours=colours: sheet.image.pixelColor(0, 0).name() == colours.panel)

    view.choose("time")
    until(lambda: "Only models' runs are timed" in view.message.text())
    assert view.message.isVisible() and not view.figure.isVisible()
    view.choose("habits")
    until(lambda: view.result and view.table.isVisible())
