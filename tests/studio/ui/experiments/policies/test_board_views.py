import random

import pytest

from engine.tasks.statistics.board import make_board
from engine.tasks.statistics.scores import ScoredRun
from studio.ui.experiments.policies import board_views as views

KINDS = views.BoardView.__subclasses__()


def board_of(authors, tasks):
    """Author 0 is the best and is free, author 1 has no price, and the last has nothing to score on task 0."""
    noise, runs = random.Random(1), []
    for author in range(authors):
        for task in range(tasks):
            scores = [] if (author, task) == (authors - 1, 0) else [0, 1000 - 20 * author + noise.random()]
            cost = None if author == 1 else author / 10
            runs.append(ScoredRun(len(runs), f"<b>{author}", f"task-{task:02}", scores, -5, cost_usd=cost))
    return make_board(runs, {"task-00": {"PPO": 3546}})


def shown(qtbot, kind, board, open_run=print):
    qtbot.addWidget(view := kind(open_run))
    view.resize(1260, 620)
    view.show_board(board)
    view.grab()
    return view


def test_every_view_follows_a_board_that_grows_and_shrinks(qtbot):
    boards = [board_of(*size) for size in ((1, 1), (30, 34), (2, 3))]
    for kind in KINDS:
        view = shown(qtbot, kind, boards[0])
        for board in boards[1:]:
            view.show_board(board)
            view.grab()
            if kind is views.AgreementView:
                assert list(view.map.names) == board.agreement.tasks
            else:
                by_task = kind in (views.DuelView, views.TasksView)
                assert view.table.count == len(board.tasks if by_task else board.standings)


def test_an_unranked_board_says_why_and_shows_no_ranks(qtbot):
    view = shown(qtbot, views.RankingView, board := board_of(2, 1))
    assert board.unranked in view.note.text()
    assert view.table.texts(0)[:5] == ["–", "<b>0", "+1.00", "", ""]


def test_a_free_author_has_a_place_on_the_cost_chart_and_an_unpriced_one_has_none(qtbot):
    view = shown(qtbot, views.CostView, board_of(3, 3))
    assert [each.toPlainText() for each in view.plot.labels] == ["<b>0", "<b>2"]
    assert list(view.plot.dots.getData()[0]) == pytest.approx([-1.5, -0.69897])
    assert "leaves out 1 author" in view.note.text()


def test_a_tasks_chart_has_its_floor_and_references_and_leads_to_a_run(qtbot):
    opened = []
    view = shown(qtbot, views.TasksView, board_of(3, 3), opened.append)
    assert [text for text, _ in view.plot.legend] == ["Random floor", "PPO"]
    assert view.plot.describe(0, 2) == "<b>2: -5.000, floored"
    view.plot.clicked.emit(900, 1)
    assert opened == [3]
