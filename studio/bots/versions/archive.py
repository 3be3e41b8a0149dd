"""The store as the window uses it: each call works on a thread, and answers on the window's."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from engine.bot import Bot
from engine.match.game import Game, Played
from studio.background.events import Event, Post, when_done
from studio.bots.testing.plans import Bout, Report, Version
from studio.util.failures import describe_failure

if TYPE_CHECKING:
    from studio.bots.versions.history import History, KeptGame

Value = TypeVar("Value")


class Archive:
    """Calls are served in order. A `design` is the reference of the bot's entry in the library."""

    def __init__(self, post: Post) -> None:
        self.changed: Event[[]] = Event()
        self.failed: Event[str] = Event()
        self._post, self._thread = post, ThreadPoolExecutor(1, "archive")

    def keep(self, design: str, bot: Bot, then: Callable[[int], object] = lambda _number: None) -> None:
        """`then` gets the version's number once it is safely stored."""
        self._ask(lambda history: history.keep(design, bot), then, writes=True)

    def keep_run(self, design: str, game: Game, played: Played) -> None:
        self._ask(lambda history: history.keep_run(design, game, played), writes=True)

    def move(self, design: str, to: str) -> None:
        self._ask(lambda history: history.move(design, to), writes=True)

    def versions(self, design: str, then: Callable[[list[Version]], object]) -> None:
        self._ask(lambda history: history.versions(design), then)

    def bots(self, versions: Sequence[Version], then: Callable[[list[Bot]], object]) -> None:
        self._ask(lambda history: [history.bot(version) for version in versions], then)

    def report(self, trial: int, then: Callable[[Report], object]) -> None:
        self._ask(lambda history: history.report(trial), then)

    def replay(self, bout: Bout, then: Callable[["KeptGame"], object]) -> None:
        self._ask(lambda history: history.replay(bout), then)

    def close(self) -> None:
        """Waits for what is being written."""
        self._thread.shutdown()

    def _ask(
        self, job: Callable[["History"], Value], then: Callable[[Value], object] | None = None, *, writes: bool = False
    ) -> None:
        def answer(future: Future[Value]) -> None:
            if error := future.exception():
                self.failed.emit(describe_failure(error))
                return
            if then:
                then(future.result())
            if writes:
                self.changed.emit()

        when_done(self._thread.submit(_with_history, job), self._post, answer)


def _with_history(job: Callable[["History"], Value]) -> Value:
    # The store's libraries take too long to import for the window's thread.
    from studio.bots.versions.history import History
    from studio.store.database import Store

    with Store() as store:
        return job(History(store))
