"""Starting, pausing and stopping tournaments, and showing how far the chosen one has come."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from studio.background.chores import Chores
from studio.background.pool import Cancelled
from studio.games.cache import DiskNearlyFull
from studio.tournaments.game_table import GameFilter
from studio.tournaments.records import Tournament, drop_recordings, stop_recording
from studio.tournaments.run_job import BackgroundRun, Venue
from studio.tournaments.runner import Progress
from studio.tournaments.view_model import Watch
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.tournaments.setup import may_run_code
from studio.ui.widgets.basic import column, label, push_button, row
from studio.ui.widgets.status_line import StatusLine
from studio.util.failures import describe_failure

_DROP = (
    "Drop the recordings of '{}'?\n\nResults stay, and a game is simulated again when you watch it. "
    "Recordings that could not be made again are kept."
)


class RunPanel(QWidget):
    """`buttons` and `state` are for the page's heading."""

    changed = Signal()

    def __init__(self, services: Services, watch: Watch, chores: Chores) -> None:
        super().__init__()
        self._services, self._watch, self._chores = services, watch, chores
        self.runs: dict[str, BackgroundRun] = {}  # by name
        self._troubles: dict[str, BaseException] = {}
        self._tournament: Tournament | None = None
        self.start = push_button("Resume", self.resume, "primary")
        self.pause, self.stop = push_button("Pause", self._pause), push_button("Cancel", self._stop)
        self.stop.setToolTip("Finished games are kept, and you can resume later.")
        self.buttons, self.state = row(self.stop, self.pause, self.start), StatusLine()
        self.bar = QProgressBar()
        self.trouble, self.drop = label(wrap=True), push_button("Drop recordings and resume", self._drop_and_resume)
        self._banner = QWidget()
        self._banner.setProperty("role", "banner")
        self._banner.setLayout(banner := row(self.trouble, self.drop, margins=(12, 8, 8, 8), spacing=12))
        banner.setStretch(0, 1)
        self.setLayout(column(self.bar, self._banner, margins=(2, 0, 2, 6), spacing=6))

    def show_tournament(self, tournament: Tournament | None) -> None:
        self._tournament = tournament
        self._refresh()

    def venue(self, tournament: Tournament | None) -> Venue:
        """Where it was last played."""
        key = f"tournaments/{tournament.id if tournament else 0}"
        settings = self._services.settings
        return Venue(int(str(settings.value(f"{key}/workers", 0))) or None, str(settings.value(f"{key}/cluster", "")))

    def launch(self, tournament: Tournament, venue: Venue) -> None:
        name, settings = tournament.name, self._services.settings
        settings.setValue(f"tournaments/{tournament.id}/workers", venue.workers or 0)
        settings.setValue(f"tournaments/{tournament.id}/cluster", venue.cluster)
        self._troubles.pop(name, None)
        self.runs[name] = run = BackgroundRun(name, venue, self._services.post)
        run.changed.connect(self._refresh)
        run.ended.connect(partial(self._end, name))
        self._refresh()

    def resume(self) -> None:
        if run := self._run:
            run.set_paused(False)
        elif (tournament := self._tournament) and may_run_code(self, tournament.terms.settings):
            self.launch(tournament, self.venue(tournament))

    def drop_recordings(self) -> None:
        if (tournament := self._tournament) and dialogs.ask(self, _DROP.format(tournament.name), "Drop recordings"):
            self._drop(tournament, resume=False)

    @property
    def _run(self) -> BackgroundRun | None:
        return self.runs.get(self._tournament.name) if self._tournament else None

    def _pause(self) -> None:
        if run := self._run:
            run.set_paused(True)

    def _stop(self) -> None:
        if run := self._run:
            run.stop()

    def _drop_and_resume(self) -> None:
        if (tournament := self._tournament) and may_run_code(self, tournament.terms.settings):
            self._troubles.pop(tournament.name, None)
            self._drop(tournament, resume=True)
            self._refresh()

    def _drop(self, tournament: Tournament, *, resume: bool) -> None:
        def dropped(freed: int) -> None:
            self._services.announced.emit(f"Freed {freed / 1e6:,.1f} MB.")
            if resume and tournament.name not in self.runs:
                self.launch(tournament, self.venue(tournament))

        work = partial(stop_recording if resume else drop_recordings, tournament=tournament)
        self._chores.run_apart(work, dropped, partial(dialogs.tell, self), "Dropping recordings")

    def _end(self, name: str, error: BaseException | None) -> None:
        del self.runs[name]
        if error and not isinstance(error, Cancelled):
            self._troubles[name] = error
        self._watch.refresh()
        self._refresh()

    def _refresh(self) -> None:
        tournament, run, survey = self._tournament, self._run, self._watch.survey
        elsewhere = bool(tournament and not run and tournament.id in self._watch.running)
        trouble = self._troubles.get(tournament.name) if tournament and not elsewhere else None
        self.stop.setVisible(run is not None)
        self.pause.setVisible(bool(run and not run.paused))
        self.start.setVisible(run.paused if run else bool(survey and not survey.finished and not elsewhere))
        for button in (self.stop, self.pause, self.start):
            button.setEnabled(not (run and run.stopping))
        self._banner.setVisible(trouble is not None)
        self.trouble.setText(describe_failure(trouble) if trouble else "")
        self.drop.setVisible(isinstance(trouble, DiskNearlyFull))
        text, progress = self._state(elsewhere)
        self.state.setText(text)
        self.bar.setVisible(progress is not None)
        if progress:
            self.bar.setRange(0, max(1, progress.total))
            self.bar.setValue(progress.done)
        self.changed.emit()

    def _state(self, elsewhere: bool) -> tuple[str, Progress | None]:
        if run := self._run:
            progress = run.progress or Progress("Starting", 0, 0)
            if run.stopping:
                return "Stopping…", progress
            if run.paused:
                return f"Paused at {progress.done:,} of {progress.total:,}. Games in hand still finish.", progress
            return str(progress) if run.progress else "Starting…", progress
        if not (survey := self._watch.survey):
            return "", None
        total = len(survey.games.rows) - len(survey.games.matching(GameFilter(outcome="forfeit")))
        if survey.finished:
            return f"Finished: {len(survey.outcomes):,} rated games", None
        task = "Running in another window or command" if elsewhere else "Stopped"
        if not survey.unplayed:  # The rest are yet to be scheduled, so there is no telling how many.
            return task if elsewhere else "Stopped, with more to play", None
        return str(progress := Progress(task, total - survey.unplayed, total)), progress
