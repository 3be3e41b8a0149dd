"""Publishing a site: telling its size, and then writing what has changed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.errors import ArenaError, InputError
from studio.background.pool import Control, Failure, Pool, run_jobs
from studio.publishing.privacy import LOGS, Privacy
from studio.publishing.site.assets import add_assets
from studio.publishing.site.contents import Part, Subject
from studio.publishing.site.folder import FRONT_PAGE, SiteFolder
from studio.publishing.site.games import GameChoice, recorded_among
from studio.publishing.site.replays import Masthead, replay_files
from studio.publishing.site.reports import Published, SiteSize
from studio.publishing.site.zoo import MODEL_BYTES
from studio.store.database import Store, with_store
from studio.util.formatting import counted, listed

OnProgress = Callable[[str, int, int], object]

_ALIASED = "assets/aliased.txt"
_SAMPLED_GAMES = 6
_ASSET_BYTES, _LISTED_GAME_BYTES = 80_000, 700
_PARTS_A_JOB = 12
_FEW_PARTS = 60  # Starting workers would take longer than making these.


class _Made(NamedTuple):
    source: str
    files: dict[str, bytes]


class Publication:
    """A site that is about to be written, with the games that were chosen for it."""

    def __init__(self, store: Store, subject: Subject, choice: GameChoice, privacy: Privacy) -> None:
        self._store, self._subject, self._privacy = store, subject, privacy
        played = [game for game in choice.among(subject.games) if game.stored]
        self._recorded = recorded_among(store, played)
        recorded = [game for game in played if game.stored in self._recorded]
        self._replays, self._unrecorded = choice.limited(recorded), len(played) - len(recorded)

    def size(self) -> SiteSize:
        """An estimate, for which a few of the replays are made."""
        replays, size = self._replays, 0.0
        if sample := replays[:: max(1, len(replays) // _SAMPLED_GAMES)][:_SAMPLED_GAMES]:
            pages = poses = 0
            for game in sample:
                files = replay_files(self._store, Masthead("", ()), game, self._recorded[game.stored].bots, False)
                pages += len(files[game.page])
                poses += len(files.get(game.poses, b""))
            bytes_a_tick = poses / max(1, sum(game.ticks for game in sample))
            size = pages / len(sample) * len(replays) + bytes_a_tick * sum(game.ticks for game in replays)
        size += MODEL_BYTES * len({bot for game in replays for bot in self._recorded[game.stored].bots})
        size += _ASSET_BYTES + self._subject.other_bytes + _LISTED_GAME_BYTES * len(self._subject.games)
        return SiteSize(round(size), len(replays), len(self._subject.games), self._unrecorded)

    def write(self, path: Path, pool: Pool, control: Control, progress: OnProgress) -> Published:
        """Writes the site. If it is stopped, writing it again carries on from there."""
        folder = SiteFolder(path)
        if folder.has_written(_ALIASED) and not self._privacy.aliases:
            raise InputError(f"The site in {path} has aliases. Give them again, or choose another folder.")
        site = self._subject.site(pool, control)
        add_assets(site)
        for game in self._replays:
            site.add_replay(game, self._recorded[game.stored], with_logs=self._privacy.includes(LOGS))
        folder.require_room([*site.texts, *(name for part in site.parts.values() for name in part.paths)])
        if self._privacy.aliases:  # First, so that a publication that is stopped cannot go on with the real names.
            folder.require_room([_ALIASED])
            folder.write({_ALIASED: b"The names in this site are aliases.\n"})
        due = [part for part in site.parts.values() if not folder.keep(part.source)]
        progress("Replays, pictures and figures", 0, len(due))
        for done, made in enumerate(self._make(due, pool, control), 1):
            folder.write(made.files, made.source)
            progress("Replays, pictures and figures", done, len(due))
        site.present = folder.files
        for done, (name, text) in enumerate(site.texts.items(), 1):
            control.check()
            folder.write({name: text().encode(errors="replace")})
            progress("Pages", done, len(site.texts))
        removed, edited = folder.finish()
        damaged = [game.title for game in self._replays if not site.replay(game)]
        notes = [f"No replay, since its recording is damaged: {listed(damaged)}."] if damaged else []
        if self._unrecorded:
            notes.append(
                f"No replay for {counted(self._unrecorded, 'game')} without a recording. To get one back, open it "
                "in the window or run arena tournament confirm, and publish again."
            )
        if edited:
            notes.append(f"No longer part of the site, but left there since they were edited: {listed(edited)}.")
        size = sum((path / name).stat().st_size for name in folder.files)
        replays = len(self._replays) - len(damaged)
        return Published(path / FRONT_PAGE, len(folder.files), folder.written, removed, size, replays, notes)

    def _make(self, parts: Sequence[Part], pool: Pool, control: Control) -> Iterator[_Made]:
        if len(parts) <= _FEW_PARTS:
            for part in parts:
                control.check()
                yield from _make_parts(self._store, [part])
            return
        batches = (parts[start : start + _PARTS_A_JOB] for start in range(0, len(parts), _PARTS_A_JOB))
        for _, made in run_jobs(pool, ((None, partial(with_store, _make_parts, each)) for each in batches), control):
            if isinstance(made, Failure):
                raise ArenaError(f"The site could not be made: {made.message}")
            yield from made


def _make_parts(store: Store, parts: Sequence[Part]) -> list[_Made]:
    return [_Made(part.source, part.make(store)) for part in parts]
