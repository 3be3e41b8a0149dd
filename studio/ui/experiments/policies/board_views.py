"""The tabs of a leaderboard."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.tasks.statistics.board import Board, Standing
from studio.experiments.policy.results import ranking_caveats
from studio.ui.charts.plots import OTHERS, PALETTE
from studio.ui.experiments.policies import board_tables as tables
from studio.ui.experiments.policies import plots
from studio.ui.experiments.policies.board_tables import Z, rank_interval, z_interval
from studio.ui.experiments.policies.labels import format_score
from studio.ui.experiments.policies.plots import DotRows, Point, Span
from studio.ui.widgets.basic import STRETCH, Choice, Item, column, label, offer_choices, row
from studio.ui.widgets.record_table import RecordTable
from studio.ui.widgets.table import Cell, Column
from studio.util.formatting import counted, dollars

_MAX_ROW_HEIGHT = 64  # pixels, so that two authors do not lie a whole window apart
_PLOT_FRAME = 60


class BoardView(QWidget):
    """The base of the leaderboard's tabs."""

    board: Board

    def __init__(self, open_run: Callable[[int], object]) -> None:
        super().__init__()
        self.note, self._open_run = label(role="muted", wrap=True), open_run
        self._build()

    def show_board(self, board: Board) -> None:
        if board is not getattr(self, "board", None):
            self.board, self._colours = board, plots.author_colours([each.author for each in board.standings])
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def _build(self) -> None:
        raise NotImplementedError

    def _colour(self, author: str) -> str:
        return self._colours.get(author, OTHERS)

    def _lay_out(self, parts: dict[QWidget, int], controls: Sequence[Item] = ()) -> None:
        """`parts` stand side by side, each with its share of the width. `controls` go above the first."""
        body = row(spacing=12)
        for index, (part, share) in enumerate(parts.items()):
            above = [row(*controls, STRETCH, spacing=8)] if controls and not index else []
            beside = column(*above, part, spacing=6, grow=part)
            body.addLayout(beside, share)
            beside.addStretch(0)
        self.note.setIndent(6)
        self.setLayout(column(self.note, body, margins=(12, 8, 12, 2), spacing=6, grow=body))


class RankingView(BoardView):
    def _build(self) -> None:
        self.table, self.plot = RecordTable("Leaderboard", tables.STANDINGS, ""), DotRows()
        self._lay_out({self.table: 6, self.plot: 5})

    def refresh(self) -> None:
        board, rows = self.board, list(enumerate(self.board.standings))
        self.table.show_records(board.standings)
        points = [Point(each.z.value, at, self._colour(each.author), _describe(each)) for at, each in rows]
        spans = [Span(at, z.low, z.high) for at, each in rows if (z := each.z).low is not None and z.high is not None]
        title = "Raw mean z, unranked" if board.unranked else "z and rank, each with its 95% interval"
        self.plot.show_rows(title, [each.author for each in board.standings], points, spans)
        self.plot.set_remarks([rank_interval(each.z) for each in board.standings])
        _fit(self.plot)
        meaning = "A run's z says how many standard deviations it is above its task's mean."
        self.note.setText(" ".join(ranking_caveats(board)) or meaning)


class CurvesView(BoardView):
    def _build(self) -> None:
        fields = (
            (Column("", 28), lambda each: Cell("●", self._colour(each.author))),
            (Column("Author"), lambda each: each.author),
            (Column("At the end", 90, numeric=True), lambda each: f"{each.best_so_far[-1]:{Z}}"),
        )
        self.table, self.plot = RecordTable[Standing]("Authors", fields, ""), plots.CurvesPlot()
        self._lay_out({self.table: 1, self.plot: 3})
        self.note.setText("Each curve averages an author's first run on every task. Click an author to pick it out.")
        self.table.picked.connect(self.refresh)

    def refresh(self) -> None:
        standings = self.board.standings
        self.table.show_records(standings)
        picked = None if self.table.selected is None else standings[self.table.selected].author
        colours = {picked: self._colours.get(picked, PALETTE[0])} if picked else self._colours
        self.plot.show_curves({each.author: each.best_so_far for each in standings}, colours)

    def hideEvent(self, _event: object) -> None:
        self.table.clearSelection()


class CostView(BoardView):
    def _build(self) -> None:
        self.table, self.plot = RecordTable("Costs", tables.COSTS, ""), plots.FrontierPlot()
        self._lay_out({self.table: 1, self.plot: 2})

    def refresh(self) -> None:
        standings = self.board.standings
        self.table.show_records(standings)
        points = {
            each.author: Point(usd, each.z.value, self._colour(each.author), f"{_describe(each)}\n{dollars(usd)} a run")
            for each in standings
            if (usd := each.cost_usd) is not None
        }
        frontier = [each.author for each in standings if each.on_frontier]
        self.plot.show_costs("z against a run's mean cost", points, frontier)
        unpriced = len(standings) - len(points)
        left_out = f" It leaves out {counted(unpriced, 'author')} of unknown cost." if unpriced else ""
        self.note.setText("The chart has cost on a logarithmic scale." + left_out)


class DuelView(BoardView):
    def _build(self) -> None:
        self.first, self.second = Choice("First author", 200), Choice("Second author", 200)
        self.table = RecordTable("Task by task", tables.DUELS, "These two have no task in common.")
        self.plot = DotRows()
        self._lay_out({self.table: 2, self.plot: 3}, (self.first, label("against", "muted"), self.second))
        for choice in (self.first, self.second):
            choice.activated.connect(lambda _: self.refresh())

    def refresh(self) -> None:
        authors = [each.author for each in self.board.standings]
        for place, choice in enumerate((self.first, self.second)):
            was = choice.currentData()
            offer_choices(choice, {author: author for author in authors})
            choice.setCurrentIndex(choice.findData(was if was in authors else authors[place % len(authors)]))
        first, second = self.first.currentData(), self.second.currentData()
        duels = sorted(self.board.head_to_head(first, second), key=lambda each: each.second_z - each.first_z)
        colours = self._colours.get(first, PALETTE[-1]), self._colour(second)
        points = [
            Point(z, at, colour, f"{author}: {format_score(score)} on {each.task}")
            for at, each in enumerate(duels)
            for author, colour, score, z in zip((first, second), colours, each[1:3], each[3:], strict=True)
        ]
        spans = [Span(at, each.first_z, each.second_z) for at, each in enumerate(duels)]
        self.table.show_records(duels)
        self.plot.show_rows("Mean z", [each.task for each in duels], points, spans)
        self.plot.set_legend(list(zip((first, second), colours, strict=True)))
        _fit(self.plot)
        ahead, behind = sum(each.first > each.second for each in duels), sum(each.first < each.second for each in duels)
        self.note.setText(f"{first} is ahead on {ahead} of {counted(len(duels), 'task')}, and {second} on {behind}.")


class TasksView(BoardView):
    def _build(self) -> None:
        self.table, self.plot = RecordTable("Tasks", tables.DIFFICULTY, ""), DotRows()
        self._lay_out({self.table: 4, self.plot: 5})
        self._task, self._runs = "", list[list[tuple[float, int]]]()
        self.note.setText("Each dot is a run. Click one to read it.")
        self.table.picked.connect(self._pick)
        self.plot.clicked.connect(lambda x, at: self._open_run(min(self._runs[at], key=lambda it: abs(it[0] - x))[1]))

    def refresh(self) -> None:
        tasks = self.board.tasks
        task = next((each for each in tasks if each.task == self._task), tasks[0])
        self.table.show_records(tasks, tasks.index(task))
        authors = sorted(task.means, key=lambda author: -task.means[author])
        self._runs = [[(each.score, each.run) for each in task.points if each.author == author] for author in authors]
        points = []
        for each in task.points:
            source = f"attempt {each.champion}" if each.champion else "floored"
            tip = f"{each.author}: {format_score(each.score)}, {source}"
            points.append(Point(each.score, authors.index(each.author), self._colour(each.author), tip))
        self.plot.show_rows(task.task, authors, points, lines={"Random floor": task.floor, **task.references})
        _fit(self.plot)

    def _pick(self) -> None:
        if self.table.selected is not None:
            self._task = self.board.tasks[self.table.selected].task
            self.refresh()


class AgreementView(BoardView):
    def _build(self) -> None:
        self.map = plots.AgreementMap()
        self._lay_out({self.map: 1})

    def refresh(self) -> None:
        agreement = self.board.agreement
        count = len(agreement.tasks)
        self.map.show_taus(agreement.tasks, np.array(agreement.tau, float).reshape(count, count))
        self.map.setMaximumSize(240 + 140 * max(count, 3), _PLOT_FRAME + 110 * max(count, 1))
        skipped = f" Left out, since over half their authors tie: {', '.join(agreement.skipped)}."
        meaning = "The map shows whether two tasks put the authors in the same order."
        self.note.setText(meaning + skipped if agreement.skipped else meaning)


class HabitsView(BoardView):
    def _build(self) -> None:
        self.table = RecordTable("Authors' habits", tables.HABITS, "")
        self._lay_out({self.table: 1})
        self.note.setText("Click an author to read its best run.")
        self.table.opened.connect(self._open)

    def _open(self, index: int) -> None:
        if best := self.board.standings[index].best:
            self._open_run(best.run)

    def refresh(self) -> None:
        self.table.show_records(self.board.standings)


def _fit(plot: DotRows) -> None:
    plot.setMaximumHeight(_PLOT_FRAME + _MAX_ROW_HEIGHT * max(len(plot.names), 2))


def _describe(standing: Standing) -> str:
    ranked = f" ({z_interval(standing.z)}), rank {rank_interval(standing.z)}" if standing.z.rank else ""
    return f"{standing.author}: z {standing.z.value:{Z}}{ranked}"
