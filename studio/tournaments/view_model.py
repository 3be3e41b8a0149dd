"""Following the store as any window or command changes it."""

import threading
import time
from functools import partial
from typing import NamedTuple

from studio.background.events import Event, Post
from studio.background.following import keep_running, rest_until
from studio.background.workers import Workers
from studio.store.database import Store
from studio.tournaments.rating_details import Detail, detail
from studio.tournaments.records import Tournament, list_tournaments
from studio.tournaments.runner import is_running
from studio.tournaments.snapshot import Snapshot, survey

_POLL_SECONDS = 0.4


class _Choice(NamedTuple):
    name: str
    stage: str | None


class Watch:
    """Its events and fields belong to the thread that `post` leads to.

    Sheets are read and rated in other processes: in this one they would keep the interpreter from that thread.
    """

    def __init__(self, post: Post) -> None:
        self.tournaments: list[Tournament] | None = None
        self.running: set[int] = set()  # by id, in any window or command
        self.survey: Snapshot | None = None
        self.detail: Detail | None = None  # may lag behind the survey
        self.listed: Event[[]] = Event()
        self.changed: Event[[]] = Event()
        self.failed: Event[[str]] = Event()
        self._post = post
        self._choice: _Choice | None = None
        self._surveyor, self._rater = Workers(1), Workers(1)
        self._asked, self._surveyed, self._hurry, self._closed = (threading.Event() for _ in range(4))
        self._latest: tuple[_Choice, Snapshot] | None = None
        for loop in (self._keep_surveying, self._keep_rating):
            keep_running(loop, self._closed, post, self.failed)

    @property
    def reading(self) -> bool:
        return self._choice is not None and self.survey is None

    @property
    def up_to_date(self) -> bool:
        """Whether the detail is of the surveyed games."""
        return bool(self.survey and self.detail and self.survey.digest == self.detail.digest)

    def choose(self, name: str, stage: str | None = None) -> None:
        """Without a `stage`, follows the latest."""
        self._choice, self.survey, self.detail = _Choice(name, stage), None, None
        self.changed.emit()
        self.refresh()

    def refresh(self) -> None:
        """Look now, because the user has changed something."""
        self._asked.set()

    def close(self) -> None:
        for flag in (self._closed, self._asked, self._surveyed, self._hurry):
            flag.set()
        for workers in (self._surveyor, self._rater):
            workers.shutdown(cancel_futures=True)

    def _keep_surveying(self) -> None:
        seen, rested, asked = None, 0.0, False
        with Store() as store:
            while not self._closed.is_set():
                version, choice, tournaments = store.changes_by_others(), self._choice, list_tournaments(store)
                running = {each.id for each in tournaments if is_running(store, each)}
                self._post(partial(self._take_list, tournaments, running))
                if choice and (asked or (version != seen and time.monotonic() > rested)):
                    seen, started = version, time.monotonic()
                    self._latest = choice, self._surveyor.submit(survey, *choice).result()
                    rested = rest_until(started)
                    self._post(partial(self._take_survey, *self._latest))
                    self._surveyed.set()
                    if asked:
                        self._hurry.set()
                if asked := self._asked.wait(_POLL_SECONDS):
                    self._asked.clear()

    def _keep_rating(self) -> None:
        rated: Detail | None = None
        while self._surveyed.wait() and not self._closed.is_set():
            self._surveyed.clear()
            self._hurry.clear()
            assert self._latest
            (choice, latest), started = self._latest, time.monotonic()
            if not rated or rated.digest != latest.digest:
                rated = self._rater.submit(detail, latest.outcomes).result()
            self._post(partial(self._take_detail, choice, latest.stage, rated))
            rested = rest_until(started)
            while time.monotonic() < rested and not self._latest[1].finished and not self._hurry.wait(_POLL_SECONDS):
                pass

    def _take_list(self, tournaments: list[Tournament], running: set[int]) -> None:
        if (tournaments, running) != (self.tournaments, self.running):
            self.tournaments, self.running = tournaments, running
            self.listed.emit()

    def _take_survey(self, choice: _Choice, latest: Snapshot) -> None:
        if choice is self._choice:
            if self.survey and self.survey.stage != latest.stage:
                self.detail = None
            self.survey = latest
            self.changed.emit()

    def _take_detail(self, choice: _Choice, stage: str, rated: Detail) -> None:
        if choice is self._choice and self.survey and self.survey.stage == stage and rated is not self.detail:
            self.detail = rated
            self.changed.emit()
