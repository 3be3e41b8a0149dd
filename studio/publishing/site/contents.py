"""What a site holds: its pages, and the parts that are slow to make. Nothing here is written or drawn yet."""

import hashlib
import json
import pickle
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from engine import match
from studio import games, publishing
from studio.background.pool import Control, Pool
from studio.publishing.figures.analysis import Analysis, Data
from studio.publishing.pages import render
from studio.publishing.privacy import Privacy
from studio.publishing.run_files import transcript_text
from studio.publishing.site import replays
from studio.publishing.site.figures import Shown, figure_files
from studio.publishing.site.games import Recorded, SiteGame
from studio.publishing.site.replays import Masthead
from studio.store.database import Store
from studio.util.accents import without_accents
from studio.util.export_files import csv_text

_LONGEST_SLUG = 40


class Part(NamedTuple):
    """Files that are slow to make. They are made again only if their `source`, a hash of all they rest on, changes."""

    paths: Sequence[str]  # that it may give
    source: str
    make: Callable[[Store], dict[str, bytes]]


class Site:
    """A site's files by path. The parts are made first, so that a page links only to what is there."""

    def __init__(self, masthead: Masthead, privacy: Privacy) -> None:
        self.masthead, self.privacy = masthead, privacy
        self.parts: dict[str, Part] = {}  # by their first paths
        self.texts: dict[str, Callable[[], str]] = {}
        self.bots: dict[str, tuple[str, str]] = {}  # by a replay's page, its bots' digests
        self.present: Collection[str] = ()  # the paths that have been written so far

    def add_page(self, path: str, template: str, values: Callable[[], Mapping[str, Any]] = dict, **more: Any) -> None:
        """Adds a page. `values` gives those of the template's values that depend on what is present."""
        common = {"masthead": self.masthead, "path": path, "site": self}
        self.texts[path] = lambda: render(f"site/{template}.html", **common, **values(), **more)

    def add_text(self, path: str, text: str) -> str:
        self.texts[path] = lambda: text
        return path

    def add_replay(self, game: SiteGame, recorded: Recorded, *, with_logs: bool) -> None:
        make = partial(replays.replay_files, masthead=self.masthead, game=game, bots=recorded.bots, with_logs=with_logs)
        # The hash is published, so it leaves out the stored id, which tells the order of play.
        inputs = recorded, self.masthead, game._replace(stored=None), with_logs
        self._add_part([game.page, game.poses], make, repr(inputs).encode())
        self.add_models(recorded.bots)
        self.bots[game.page] = recorded.bots

    def add_models(self, digests: Iterable[str | None]) -> None:
        for digest in filter(None, digests):
            self._add_part([replays.model_path(digest)], partial(replays.model_files, digest=digest))

    def add_pictures(self, digests: Iterable[str | None]) -> None:
        for digest in filter(None, digests):
            self._add_part([replays.picture_path(digest)], partial(replays.picture_files, digest=digest))

    def add_analysis(self, analysis: Analysis[Data], data: Data, name: str = "", **choices: str) -> Shown:
        """Adds an analysis's figure and table, under `name` if not its own."""
        result = analysis.result(data, choices)
        shown = Shown(name or analysis.name, analysis.title, analysis.caption, result)
        if result.chart:
            make = partial(figure_files, name=shown.name, chart=result.chart)
            self._add_part(list(shown.pictures.values()), make, pickle.dumps(result.chart))
        if result.rows:
            self.add_text(shown.table, csv_text([field.name for field in result.fields], result.rows, decimals=6))
        return shown

    def add_transcript(self, store: Store, run: int, stored_id: int) -> str:
        """Adds a run's transcript under its published number, and returns its path."""
        path = f"transcripts/run-{run}.json"
        self.texts[path] = partial(transcript_text, store, stored_id)
        return path

    def picture(self, digest: str | None) -> str:
        """The path of a bot's picture, or nothing if it has none."""
        return self._if_present(replays.picture_path(digest or ""))

    def model(self, digest: str | None) -> str:
        return self._if_present(replays.model_path(digest or ""))

    def replay(self, game: SiteGame) -> str:
        return game.page if game.poses in self.present else ""

    def _if_present(self, path: str) -> str:
        return path if path in self.present else ""

    def _add_part(self, paths: list[str], make: Callable[[Store], dict[str, bytes]], inputs: bytes = b"") -> None:
        if paths[0] not in self.parts:
            source = hashlib.sha256(json.dumps([_code_hash(), paths]).encode() + inputs).hexdigest()[:20]
            self.parts[paths[0]] = Part(paths, source, make)


class Subject(Protocol):
    """What a site is about. Making one is quick, so that the site's size can be told before the work begins."""

    @property
    def games(self) -> Sequence[SiteGame]:
        """Every game that the site lists, with earlier stages first."""

    @property
    def other_bytes(self) -> int:
        """Roughly how much the site takes, apart from its games."""

    def site(self, pool: Pool, control: Control) -> Site:
        """All of the site but its replays."""


def slug(name: str) -> str:
    """A file's name for a user's text. It is safe in any address and on any system, and differs for each text."""
    words = "-".join(re.findall(r"[a-z0-9]+", without_accents(name)))[:_LONGEST_SLUG].strip("-")
    return "-".join(filter(None, [words, hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]]))


@cache
def _code_hash() -> str:
    """A hash of the code that makes the parts, so that nobody has to remember to raise a version number."""
    folders = [Path(package.__path__[0]) for package in (publishing, games, match)]
    files = sorted(path for folder in folders for pattern in ("*.py", "*.html") for path in folder.rglob(pattern))
    return hashlib.sha256(b"".join([version("arena-studio").encode(), *map(Path.read_bytes, files)])).hexdigest()
