"""The Tournaments page: the list, the heading and the results."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton

from engine.rules import GAME
from studio.background.chores import Chores
from studio.bots.editing.library import Entry
from studio.publishing.tournament import export_tournament
from studio.tournaments.formats import STAGE_TITLES, stages
from studio.tournaments.game_table import GameFilter
from studio.tournaments.records import Tournament
from studio.tournaments.run_job import Venue
from studio.tournaments.snapshot import Snapshot
from studio.tournaments.view_model import Watch
from studio.ui import dialogs
from studio.ui.pages.exporter import KINDS, Exporter
from studio.ui.pages.list_page import Item, ListPage, SideList
from studio.ui.services import Services
from studio.ui.tournaments.entry_action import Entering
from studio.ui.tournaments.results import Results
from studio.ui.tournaments.run_controls import RunPanel
from studio.ui.tournaments.setup import SetupDialog, format_title
from studio.ui.widgets.basic import Choice, action, label, push_button
from studio.util.formatting import counted

_WELCOME = "No tournaments yet.\nBring a folder of bots, or try one with the samples."
_STILL_RUNNING = "'{}' is still running. Finished games are kept, and you can resume."


class TournamentPage(ListPage):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tournament: Tournament | None = None
        self.setup: SetupDialog | None = None
        self.watch, self.chores = Watch(services.post), Chores(services.post)
        self.results, self.running = (
            Results(services, self.watch, self.chores),
            RunPanel(services, self.watch, self.chores),
        )
        self.entering = Entering(self)
        self.new = action(self, "&New tournament…", self.set_up, QKeySequence.StandardKey.New, "plus")
        self.open_match = action(self, "&Open a competition match…", self._open_match, "Ctrl+O", "folder-play-outline")
        self.extend = action(self, "&Add bots or seeds…", lambda: self.set_up(self.watch.survey), "Ctrl+Shift+N")
        self.drop = action(self, "&Drop recordings…", self.running.drop_recordings)
        self.exports = {
            suffix: action(self, f"Export &{title}…", partial(self._export, suffix)) for suffix, title in KINDS.items()
        }
        self._resume = action(self, "&Resume", self.running.start.click, "F5")
        self.list, self.stage = SideList("Tournaments", [self.new, self.open_match]), Choice("Stage", 170)
        self._terms = label(role="muted")
        self._add, self._export_menu = push_button("Add bots or seeds…", self.extend.trigger), QPushButton("Export…")
        self._lay_out()
        self.list.chosen.connect(self._choose_listed)
        self.stage.activated.connect(self._choose_stage)
        self.watch.listed.connect(self._list)
        self.watch.changed.connect(self._refresh)
        self.watch.failed.connect(self._show_failure)
        self.chores.changed.connect(self._show_heading)
        self.running.changed.connect(self._show_heading)
        self._show_heading()

    def choose(self, tournament: Tournament) -> None:
        self.tournament = self.results.judge.tournament = tournament
        self.results.judge.forget()
        self.watch.choose(tournament.name)
        if games := self.results.games.built:
            games.show_only(GameFilter())
        if self.results.replay.isVisible():
            self.results.show_page(self.results.standings)
        self._stack.setCurrentIndex(1)
        self._list()

    def present(self, subject: object) -> None:
        """Shows a tournament, or offers to enter a bot from the library in one."""
        if isinstance(subject, Tournament):
            self.choose(subject)
        elif isinstance(subject, Entry):
            self.entering.enter(subject)

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {
            "&File": [self.new, self.open_match, None, *self.exports.values()],
            "&Tournament": [self._resume, self.extend, self.drop],
        }

    def running_work(self) -> list[str]:
        return [_STILL_RUNNING.format(name) for name in self.running.runs]

    def shut_down(self) -> None:
        self.results.judge.forget()
        for run in self.running.runs.values():
            run.close()
        self.watch.close()
        self.chores.close()
        if self.tournament:
            self.services.settings.setValue("tournaments/chosen", self.tournament.id)

    def _lay_out(self) -> None:
        self._export_menu.setMenu(menu := QMenu(self))
        menu.addActions(list(self.exports.values()))
        self._terms.setMinimumWidth(1)
        self.results.corner.addWidget(self._terms)
        self.results.corner.addWidget(self.stage)
        begin = push_button("New tournament…", self.new.trigger, "primary")
        heading = self.running.state, self._add, self._export_menu, self.running.buttons
        self._arrange(self.list, [begin], heading, self.running, self.results)

    def _choose_listed(self, number: int) -> None:
        self.choose(next(each for each in self.watch.tournaments or () if each.id == number))

    def _item(self, tournament: Tournament) -> Item:
        state = "Running" if tournament.id in self.watch.running else format_title(tournament.terms.format)
        return Item(tournament.id, tournament.name, state, tournament.created)

    def _list(self) -> None:
        tournaments = self.watch.tournaments or []
        self._message.setText(_WELCOME)
        if tournaments and not self.tournament and self._stack.currentIndex() == 0:
            last = self.services.settings.value("tournaments/chosen", 0, int)
            self.choose(next((each for each in tournaments if each.id == last), tournaments[0]))
        else:
            self.list.fill(list(map(self._item, tournaments)), self.tournament and self.tournament.id)
            self.running.show_tournament(self.tournament)

    def _refresh(self) -> None:
        self.results.refresh()
        self.running.show_tournament(self.tournament)

    def _show_heading(self) -> None:
        survey, tournament = self.watch.survey, self.tournament
        self._show_name(tournament.name if tournament else "Competition match")
        self._terms.setText(
            " · ".join(f"{title}…" for title in self.chores.in_hand) or (_terms(survey) if survey else "")
        )
        idle = bool(survey and survey.tournament.name not in self.running.runs)
        idle = idle and bool(tournament and tournament.id not in self.watch.running)
        self.extend.setEnabled(idle)
        self._add.setEnabled(idle)
        self._export_menu.setEnabled(survey is not None)
        for command in (self.drop, *self.exports.values()):
            command.setEnabled(survey is not None)
        self._resume.setEnabled(not self.running.start.isHidden())
        if survey:
            self._list_stages(survey)
        self.stage.setVisible(bool(tournament and len(stages(tournament.terms.format)) > 1 and self.stage.count()))

    def _list_stages(self, survey: Snapshot) -> None:
        if survey.stages != [self.stage.itemData(index) for index in range(self.stage.count())]:
            self.stage.clear()
            for stage in survey.stages:
                self.stage.addItem(STAGE_TITLES[stage], stage)
        self.stage.setCurrentIndex(self.stage.findData(survey.stage))

    def _choose_stage(self, index: int) -> None:
        if self.tournament:
            latest = index == self.stage.count() - 1
            self.watch.choose(self.tournament.name, None if latest else self.stage.itemData(index))

    def set_up(self, existing: Snapshot | None = None) -> SetupDialog:
        venue = self.running.venue(existing.tournament) if existing else Venue()
        self.setup = SetupDialog(self, self.chores, self.services.workspace.library.entries(), venue, existing)
        self.setup.entered.connect(self._start)
        self.setup.open()
        return self.setup

    def _start(self, tournament: Tournament, venue: Venue) -> None:
        self.choose(tournament)
        self.running.launch(tournament, venue)

    def _open_match(self) -> None:
        if folder := dialogs.ask_folder(self, "Open a competition's match folder"):
            self._stack.setCurrentIndex(1)
            self.results.open_folder(folder)

    def _export(self, suffix: str) -> None:
        """Tables are of the stage on show; the report and the data hold every stage."""
        if survey := self.watch.survey:
            stage = survey.stage if suffix == ".csv" else None
            export = partial(export_tournament, tournament=survey.tournament, stage=stage)
            Exporter(self, self.services).to_file(export, survey.tournament.name, suffix)


def _terms(survey: Snapshot) -> str:
    terms = survey.tournament.terms
    seeds = counted(terms.seeds, "seed")
    length = f"{terms.max_t * GAME.control_dt:g} s"
    return f"{format_title(terms.format)} · {len(survey.entrants):,} entrants · {seeds} · {length}"
