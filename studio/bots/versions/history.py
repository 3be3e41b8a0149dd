"""Every tested version of a design, with its results."""

import json
from collections import defaultdict
from dataclasses import astuple, replace
from typing import NamedTuple

from engine.bot import Bot
from engine.findings import Finding
from engine.match.game import Game, Played
from engine.match.recording import Recording
from engine.match.result import Result
from studio.bots.testing.games import bout_of
from studio.bots.testing.plans import Bout, Report, Tone, Version
from studio.store.bots import save_bot, stored_bot
from studio.store.database import Store
from studio.store.games import save_game, stored_game, stored_recording

_TONES: dict[str, Tone] = {"red": "good", "blue": "bad", "tie": "neutral"}


class KeptGame(NamedTuple):
    game: Game
    result: Result
    recording: Recording | None  # None if it was dropped


class History:
    """A `design` is the reference of the bot's entry in the library."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def keep(self, design: str, bot: Bot) -> int:
        """Returns the version's number. The same texts are the same version."""
        version = self._version_id(design, bot)
        return int(self._store.value("SELECT count(*) FROM versions WHERE design = ? AND id <= ?", design, version))

    def keep_trial(self, design: str, bot: Bot, report: Report) -> None:
        """A test that is repeated with the same outcome moves to the top, and is not listed twice."""
        bouts, findings = json.dumps(report.bouts), json.dumps([*map(astuple, report.findings)])
        with self._store.transaction():
            identity = (self._version_id(design, bot), report.title, report.summary, bouts)
            next_id = self._store.value("SELECT coalesce(max(id), 0) + 1 FROM trials")
            self._store.write("DELETE FROM trials WHERE (version, title, summary, bouts) = (?, ?, ?, ?)", *identity)
            self._store.write(
                "INSERT INTO trials (id, version, title, summary, bouts, tone, findings) VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(next_id, *identity, report.tone, findings),
            )

    def keep_run(self, design: str, game: Game, played: Played) -> None:
        """A single game, with the design as red."""
        game_id = save_game(self._store, game, played.result, played.recording.to_bytes())
        bout = bout_of(self._store, game_id, game, "red")
        self.keep_trial(
            design, game.red, Report(f"Run on seed {game.seed}", bout.sentence, _TONES[bout.winner], (bout,))
        )

    def move(self, design: str, to: str) -> None:
        """The design has been saved in another place."""
        self._store.write("UPDATE OR IGNORE versions SET design = ? WHERE design = ?", to, design)

    def versions(self, design: str) -> list[Version]:
        """Newest first."""
        trials = defaultdict(list)
        for version, trial, *heading in self._store.rows(
            "SELECT version, trials.id, title, summary, tone FROM trials JOIN versions ON versions.id = version "
            "WHERE design = ? ORDER BY trials.id DESC",
            design,
        ):
            trials[version].append((trial, Report(*heading)))
        rows = self._store.rows("SELECT id, bot, kept FROM versions WHERE design = ? ORDER BY id", design)
        return [Version(number, bot, kept, tuple(trials[key])) for number, (key, bot, kept) in enumerate(rows, 1)][::-1]

    def bot(self, version: Version) -> Bot:
        return stored_bot(self._store, version.digest, version.name)

    def report(self, trial: int) -> Report:
        ((title, summary, tone, bouts, findings),) = self._store.rows(
            "SELECT title, summary, tone, bouts, findings FROM trials WHERE id = ?", trial
        )
        found = tuple(Finding(*each) for each in json.loads(findings))
        return Report(title, summary, tone, tuple(Bout(*each) for each in json.loads(bouts)), findings=found)

    def replay(self, bout: Bout) -> KeptGame:
        game, result, _ = stored_game(self._store, bout.game)
        named = replace(game, red=replace(game.red, name=bout.red), blue=replace(game.blue, name=bout.blue))
        return KeptGame(named, result, stored_recording(self._store, bout.game, (bout.red, bout.blue)))

    def _version_id(self, design: str, bot: Bot) -> int:
        with self._store.transaction():
            save_bot(self._store, bot)
            self._store.write("INSERT OR IGNORE INTO versions (design, bot) VALUES (?, ?)", design, bot.digest)
            return int(self._store.value("SELECT id FROM versions WHERE design = ? AND bot = ?", design, bot.digest))
