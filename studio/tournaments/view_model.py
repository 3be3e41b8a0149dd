"""What the Tournaments page shows, kept up to date as any window or command changes the store."""

import time
from functools import partial

from studio.background.events import Event, Visibility
from studio.background.executors import Executors
from studio.background.live_query import REST, RETRY_SECONDS, LiveQuery
from studio.background.task import Task
from studio.store.database import Store
from studio.tournaments.rating_details import RatingDetails, compute_details
from studio.tournaments.records import Tournament, is_running, list_tournaments, rounds_of
from studio.tournaments.season import read_season
from studio.tournaments.snapshot import Snapshot

_LIST_SECONDS = 1  # A run that starts or dies need not write anything, so the list is read this often regardless.


class TournamentViewModel:
    """The list of tournaments, and a snapshot and rating details of the chosen one, while the page is on show.

    Stages are read and rated in other processes, since in this one they would hold up the UI thread.
    """

    def __init__(self, executors: Executors, visibility: Visibility) -> None:
        self.chosen: Tournament | None = None
        self.details: RatingDetails | None = None  # may lag behind the snapshot
        self.changed: Event[[]] = Event()  # the snapshot or the details
        self.failed: Event[[str]] = Event()
        self.listing = LiveQuery(_read_list, executors.threads, executors.post, visibility, _LIST_SECONDS)
        self._snapshot = LiveQuery(Snapshot, executors.reader, executors.post, visibility)
        self.season = LiveQuery(read_season, executors.processes, executors.post, visibility)
        self._rating = Task(executors.processes, executors.post, self._rating_failed, latest_wins=True)
        self._rest = Task(executors.threads, executors.post, self.failed.emit)  # the pause between two ratings
        self._closing = executors.closing
        self._visibility = visibility
        self._stage: str | None = None  # the stage that `details` describes
        self._user_waiting = False  # The next rating skips the pause.
        self._listed = False  # The list has held the chosen tournament.
        self._snapshot.changed.connect(self._take_snapshot)
        self._snapshot.failed.connect(self.failed.emit)
        self.listing.failed.connect(self.failed.emit)
        self.listing.changed.connect(self._follow_listing)
        self.season.failed.connect(self.failed.emit)
        self.listing.follow()

    @property
    def tournaments(self) -> list[Tournament]:
        return [tournament for tournament, _ in self.listing.value or ()]

    @property
    def running(self) -> set[int]:
        """The ids of the tournaments that any window or command is running."""
        return {tournament.id for tournament, running in self.listing.value or () if running}

    @property
    def rounds(self) -> list[Tournament]:
        """The rounds of the chosen tournament's season."""
        return rounds_of(self.chosen, self.tournaments) if self.chosen else []

    @property
    def snapshot(self) -> Snapshot | None:
        return self._snapshot.value

    @property
    def up_to_date(self) -> bool:
        """Whether the details are of the snapshot's games."""
        return bool(self.snapshot and self.details and self.snapshot.digest == self.details.digest)

    def choose(self, tournament: Tournament | None, stage: str | None = None) -> None:
        """Follows a stage of the tournament, by default whichever is the latest."""
        self.chosen, self._listed = tournament, False
        self._snapshot.clear()
        if tournament:
            self._snapshot.follow(name=tournament.name, stage_name=stage)
        self.listing.refresh()
        self._follow_listing()
        self._take_snapshot()

    def refresh(self) -> None:
        """Reads and rates now, because the user has changed something."""
        self._user_waiting = True
        self.listing.refresh()
        self._snapshot.refresh()

    def _follow_listing(self) -> None:
        """Keeps up with a change to the chosen tournament, such as its renaming or deletion by any command."""
        chosen = self.chosen
        now = next((each for each in self.tournaments if chosen and each.id == chosen.id), None)
        if chosen and self._listed and (now is None or now.name != chosen.name):
            return self.choose(now)
        if chosen and now and now.name == chosen.name:  # Otherwise the list is older than the choice.
            self.chosen, self._listed = now, True
        if self._listed and len(rounds := self.rounds) > 1:
            self.season.follow(name=rounds[0].name)
        else:
            self.season.clear()

    def _take_snapshot(self) -> None:
        stage = self.snapshot.stage if self.snapshot else None
        if stage != self._stage:
            self._stage = stage
            self.details = None
            self._rating.cancel()
            self._rest.cancel()
        self.changed.emit()
        self._rate_if_due()

    def _rate_if_due(self) -> None:
        snapshot = self.snapshot
        if not snapshot or not self._visibility.shown or self.up_to_date or self._rating.busy:
            return
        if snapshot.finished or self._user_waiting or not self._rest.busy:
            self._user_waiting = False
            self._rest.cancel()
            self._rating.run(partial(compute_details, snapshot.outcomes), partial(self._take_details, time.monotonic()))

    def _take_details(self, started: float, details: RatingDetails) -> None:
        self.details = details
        self._rate_after(REST * (time.monotonic() - started))
        self.changed.emit()
        self._rate_if_due()

    def _rating_failed(self, message: str) -> None:
        self._rate_after(RETRY_SECONDS)
        self.failed.emit(message)

    def _rate_after(self, seconds: float) -> None:
        self._rest.run(partial(self._closing.cancelled.wait, seconds), lambda _: self._rate_if_due())


def _read_list(store: Store) -> list[tuple[Tournament, bool]]:
    return [(tournament, is_running(store, tournament)) for tournament in list_tournaments(store)]
