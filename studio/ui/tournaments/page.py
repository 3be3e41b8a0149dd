"""The Tournaments page: the list, the heading and the results."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtGui import QAction, QKeySequence

from engine.rules import GAME
from studio.bots.editing.library import Entry
from studio.publishing.feedback import export_feedback
from studio.publishing.privacy import Privacy
from studio.publishing.site.jobs import Named
from studio.publishing.tournament import export_tournament
from studio.tournaments.records import Tournament, next_name
from studio.tournaments.run_job import PoolChoice
from studio.tournaments.snapshot import Snapshot
from studio.tournaments.view_model import TournamentViewModel
from studio.ui import dialogs
from studio.ui.pages.aliases import AliasesDialog, AliasesSetting
from studio.ui.pages.exporter import KINDS, Exporter
from studio.ui.pages.list_page import Item, ListPage, SideList
from studio.ui.pages.publish_dialog import PublishDialog
from studio.ui.services import Services
from studio.ui.tournaments.entry_menu import EntryMenu
from studio.ui.tournaments.management_actions import ManagementActions
from studio.ui.tournaments.presenter.dialog import PresentDialog
from studio.ui.tournaments.presenter.screen import PresenterScreen
from studio.ui.tournaments.result_tabs import ResultTabs
from studio.ui.tournaments.run_presenter import RunPresenter
from studio.ui.tournaments.setup_dialog import Basis, SetupDialog
from studio.ui.widgets.basic import Choice, action, label, menu_button, offer_choices, push_button
from studio.util.formatting import counted, file_stem

_WELCOME = "No tournaments yet.\nBring a folder of bots, or try the league of built-in bots."
_STILL_RUNNING = "'{}' is still running. Finished games are kept, and you can resume."
_EXAMPLE_SECONDS = 20
_STOP_SECONDS = 3  # for a run to stop by itself when the window closes


class TournamentPage(ListPage):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.setup: SetupDialog | None = None  # while it is open
        self._shown = False  # a tournament, rather than the welcome or only a match folder
        self.model = TournamentViewModel(services.executors, self.visibility)
        self.results = ResultTabs(services, self.model)
        self.running = RunPresenter(services, self.model)
        self.entry_menu = EntryMenu(self, services)
        self.new = action(self, "&New tournament…", self.set_up, QKeySequence.StandardKey.New, "plus")
        self.open_match = action(self, "&Open a competition match…", self._open_match, "Ctrl+O", "folder-play-outline")
        self.extend = action(
            self, "&Add bots or seeds…", lambda: self.set_up(Basis("extend", self.model.chosen)), "Ctrl+Shift+N"
        )
        self.example = action(self, "&Try the league…", self._set_up_league)
        self.next_round = action(self, "Ne&xt round…", self._set_up_next_round)
        self.duplicate = action(self, "D&uplicate…", self._set_up_duplicate)
        self.managing = ManagementActions(self, services, self.model)
        self.hand_back = action(self, "Results to &hand back…", self._hand_back)
        self.use_aliases = action(self, "Use a&liases…", self._choose_aliases)
        self.use_aliases.setCheckable(True)
        self.publish = action(self, "&Publish as a site…", self._publish)
        self.present_games = action(self, "&Present…", self._present_games, "Shift+F5", "presentation-play")
        self.drop = action(self, "&Drop recordings…", self.running.ask_to_drop_recordings)
        self.exports = {
            suffix: action(self, f"Export &{title}…", partial(self._export, suffix)) for suffix, title in KINDS.items()
        }
        self._resume = action(self, "&Resume", self.running.panel.resume.click, "F5")
        self.list = SideList("Tournaments", [self.new, self.open_match, self.present_games])
        self.stage = Choice("Stage", 170)
        self._terms = label(role="muted")
        self._changes = [self.extend, self.next_round, self.duplicate, self.managing.rename, self.managing.delete]
        self._change_menu = menu_button("Change…", self._changes)
        outputs = self.present_games, self.publish, *self.exports.values(), self.hand_back
        self._export_menu = menu_button("Export…", [*outputs, None, self.use_aliases])
        self._lay_out()
        self.list.chosen.connect(self._choose_listed)
        self.stage.activated.connect(self._choose_stage)
        self.entry_menu.new_chosen.connect(self._set_up_around)
        self.entry_menu.existing_chosen.connect(self._set_up_to_join)
        self.model.listing.changed.connect(self._list)
        self.model.changed.connect(self._refresh)
        self.model.failed.connect(self._show_failure)
        for changed in (services.in_process.changed, services.in_thread.changed, self.running.changed):
            changed.connect(self._show_heading)
        self.running.refresh()

    def choose(self, tournament: Tournament) -> None:
        self.model.choose(tournament)
        self._shown = True
        self.results.reset()
        self._stack.setCurrentIndex(1)
        self._list()

    def present(self, subject: object) -> None:
        """Shows a tournament, or offers to enter a bot from the library in one."""
        if isinstance(subject, Tournament):
            self.choose(subject)
        elif isinstance(subject, Entry):
            self.entry_menu.enter(subject)

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {
            "&File": [
                self.new,
                self.example,
                self.open_match,
                None,
                self.publish,
                *self.exports.values(),
                self.hand_back,
                self.use_aliases,
            ],
            "&Tournament": [self._resume, self.present_games, None, *self._changes, None, self.drop],
        }

    def running_work(self) -> list[str]:
        return [_STILL_RUNNING.format(name) for name in self.running.runs]

    def shut_down(self) -> None:
        if self.results.replay.built:
            self.results.replay.built.close_game()
        for screen in self.findChildren(PresenterScreen):
            screen.close()
        for run in self.running.runs.values():
            run.close(_STOP_SECONDS)
        if self.model.chosen:
            self.services.settings.setValue("tournaments/chosen", self.model.chosen.id)

    def _lay_out(self) -> None:
        self._terms.setMinimumWidth(1)
        self.results.corner.addWidget(self._terms)
        self.results.corner.addWidget(self.stage)
        begin = push_button("New tournament…", self.new.trigger, "primary")
        first_steps = [push_button("Try the league…", self.example.trigger), begin]
        self._arrange(self.list, first_steps, self.running.panel, self.results, self._change_menu, self._export_menu)

    def _choose_listed(self, number: int) -> None:
        self.choose(next(each for each in self.model.tournaments if each.id == number))

    def _item(self, tournament: Tournament) -> Item:
        state = "Running" if tournament.id in self.model.running else tournament.format.title
        return Item(tournament.id, tournament.name, state, tournament.created)

    def _list(self) -> None:
        tournaments = self.model.tournaments
        self._message.setText(_WELCOME)
        if self._shown and not self.model.chosen:  # It has been deleted.
            self._shown = False
            self._stack.setCurrentIndex(0)
        if tournaments and not self.model.chosen and self._stack.currentIndex() == 0:
            last = self.services.settings.value("tournaments/chosen", 0, int)
            self.choose(next((each for each in tournaments if each.id == last), tournaments[0]))
        else:
            self.list.fill(list(map(self._item, tournaments)), self.model.chosen.id if self.model.chosen else None)
            self.running.refresh()

    def _refresh(self) -> None:
        self.results.refresh()
        self.running.refresh()

    def _show_heading(self) -> None:
        snapshot, tournament = self.model.snapshot, self.model.chosen
        self._show_name(tournament.name if tournament else "Competition match")
        unfinished = " · ".join(f"{title}…" for title in self.services.unfinished)
        self._terms.setText(unfinished or (_terms(snapshot) if snapshot else ""))
        running = tournament and (tournament.name in self.running.runs or tournament.id in self.model.running)
        idle = snapshot is not None and not running
        for command in (self.extend, self.managing.rename, self.managing.delete):
            command.setEnabled(idle)
        for command in (
            self.drop,
            self.next_round,
            self.duplicate,
            self.hand_back,
            self.use_aliases,
            self.publish,
            self.present_games,
            *self.exports.values(),
        ):
            command.setEnabled(snapshot is not None)
        for menu in (self._change_menu, self._export_menu):
            menu.setEnabled(snapshot is not None)
        self._mark_aliases()
        self._resume.setEnabled(not self.running.panel.resume.isHidden())
        if snapshot:
            offer_choices(self.stage, {name: snapshot.tournament.format.stages[name].title for name in snapshot.stages})
            self.stage.setCurrentIndex(self.stage.findData(snapshot.stage))
        self.stage.setVisible(bool(tournament and len(tournament.format.stages) > 1 and self.stage.count()))

    def _choose_stage(self, index: int) -> None:
        if self.model.chosen:
            latest = index == self.stage.count() - 1
            self.model.choose(self.model.chosen, None if latest else self.stage.itemData(index))

    def set_up(self, basis: Basis | None = None, *, remember: bool = True) -> SetupDialog:
        """Opens the set-up dialog. By default it is for a new tournament, with the settings of the last one made."""
        last = self.services.settings.value("tournaments/last_made", 0, int)
        basis = basis or Basis("new", next((each for each in self.model.tournaments if each.id == last), None))
        where = self.running.last_pool(basis.tournament) if basis.tournament else PoolChoice()
        self.setup = SetupDialog(self, self.services, where, basis)
        if remember and basis.purpose != "extend":
            self.setup.entered.connect(
                lambda made, _: self.services.settings.setValue("tournaments/last_made", made.id)
            )
        if basis.purpose in ("next round", "duplicate"):  # It has the same entrants, whose names must stay private.
            aliases = self._aliases().path
            self.setup.entered.connect(lambda made, _: self._aliases_of([made]).remember(aliases))
        self.setup.entered.connect(self._start)
        self.setup.finished.connect(lambda: setattr(self, "setup", None))
        self.setup.open()
        return self.setup

    def _set_up_next_round(self) -> None:
        last = self.model.rounds[-1]
        self.set_up(Basis("next round", last, next_name(last.name, self.model.tournaments)))

    def _set_up_duplicate(self) -> None:
        if chosen := self.model.chosen:
            self.set_up(Basis("duplicate", chosen, next_name(f"{chosen.name} copy", self.model.tournaments)))

    def _set_up_around(self, bot: Entry, name: str) -> None:
        """Opens a new tournament of this bot and the samples, named and ready to start."""
        samples = [entry for entry in self.services.workspace.entries() if entry.origin == "sample"]
        setup = self.set_up()
        setup.name.setText(name)
        setup.name.selectAll()
        setup.picker.add([str(entry.path) for entry in (bot, *samples)])

    def _set_up_league(self) -> None:
        """Opens a short tournament of the built-in bots. The next one does not inherit its settings."""
        setup = self.set_up(Basis("new", name=next_name("The league", self.model.tournaments)), remember=False)
        setup.seeds.setValue(1)
        setup.seconds.setValue(_EXAMPLE_SECONDS)
        setup.picker.add([str(entry.path) for entry in self.services.workspace.entries() if entry.is_built_in])

    def _set_up_to_join(self, bot: Entry, existing: Snapshot) -> None:
        self.choose(existing.tournament)
        self.set_up(Basis("extend", existing.tournament)).picker.add([str(bot.path)])

    def _start(self, tournament: Tournament, where: PoolChoice) -> None:
        self.choose(tournament)
        self.running.start(tournament, where)

    def _open_match(self) -> None:
        if folder := dialogs.ask_folder(self, "Open a competition's match folder"):
            self._stack.setCurrentIndex(1)
            self.results.open_folder(folder)

    def _publish(self) -> None:
        if snapshot := self.model.snapshot:
            stages = {name: snapshot.tournament.format.stages[name].title for name in snapshot.stages}
            subject = Named("tournament", snapshot.tournament.name)
            self._open(PublishDialog(self, self.services, subject, stages, self._aliases()))

    def _present_games(self) -> None:
        if snapshot := self.model.snapshot:
            self._open(PresentDialog(self, self.services, snapshot, self._aliases()))

    def _choose_aliases(self) -> None:
        self._mark_aliases()  # Qt has just changed the tick.
        self._open(AliasesDialog(self, self._aliases()))

    def _open(self, dialog: dialogs.Dialog) -> None:
        """Opens a dialog in which the aliases can be chosen."""
        dialog.finished.connect(self._mark_aliases)
        dialog.open()

    def _aliases(self) -> AliasesSetting:
        return self._aliases_of(self.model.rounds)

    def _aliases_of(self, rounds: Sequence[Tournament]) -> AliasesSetting:
        keys = [f"tournament-{each.id}" for each in rounds]
        return AliasesSetting(self.services.settings, rounds[0].name if rounds else "", keys)

    def _mark_aliases(self) -> None:
        self.use_aliases.setChecked(bool(self._aliases().path))

    def _hand_back(self) -> None:
        if chosen := self.model.chosen:
            export = partial(export_feedback, tournament=chosen, privacy=Privacy.of(aliases=self._aliases().path))
            name = f"{file_stem(chosen.name, 'tournament')}-results"
            Exporter(self, self.services).to_folder(export, "Write a folder for each entrant", name)

    def _export(self, suffix: str) -> None:
        """Asks where to export. Tables are of the stage on show; the report and the data hold every stage."""
        if snapshot := self.model.snapshot:
            stage = snapshot.stage if suffix == ".csv" else None
            privacy = Privacy.of(aliases=self._aliases().path)
            export = partial(export_tournament, tournament=snapshot.tournament, stage=stage, privacy=privacy)
            Exporter(self, self.services).to_file(export, snapshot.tournament.name, suffix)


def _terms(snapshot: Snapshot) -> str:
    terms = snapshot.tournament.terms
    seeds = counted(terms.seeds, "seed")
    length = f"{terms.max_t * GAME.control_dt:g} s"
    return f"{len(snapshot.entrants):,} entrants · {seeds} · {length}"
