"""A game as it is watched and judged: a tournament's, a qualification round, or one from a competition's folder."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.match.game import BLOCK
from engine.match.recording import Recording
from engine.match.result import Result
from engine.rules import GAME
from engine.util.arrays import Floats
from studio.games.competition_match import read_match_folder
from studio.store.database import Store
from studio.store.games import stored_recording, stored_result
from studio.tournaments import rulings
from studio.tournaments.records import Entrant, Tournament
from studio.tournaments.stage import ScheduledGame

_UNPLAYED = {
    "pending": "This game has not been played yet.",
    "failed": "This game failed on our side, which is nobody's loss. It is tried again on resuming.",
    "forfeit": "This game is forfeited, and is not rated.",
}


@dataclass(frozen=True, eq=False)
class Replay:
    title: str
    names: tuple[str, ...]
    evidence: list[str]  # paragraphs; the first is the verdict
    recording: Recording | None = None  # None if it was dropped, or the game never played
    signals: dict[str, Floats] = field(default_factory=dict)
    moments: dict[str, int] = field(default_factory=dict)  # ticks worth a look
    game: int | None = None  # in the store
    line: ScheduledGame | None = None
    rulings: list[str] = field(default_factory=list)


def fixture_replay(store: Store, tournament: Tournament, fixture: int) -> Replay:
    sheet, line = rulings.find_line(store, tournament, fixture)
    title, names = f"Game {fixture}, seed {line.seed}", sheet.names_in(line)
    if line.game is None:
        reasons = [
            f"{sheet.entrants[side].name}: {sheet.excluded[side]}" for side in {line.red, line.blue} & {*sheet.excluded}
        ]
        paragraphs = [_UNPLAYED.get(line.state, _UNPLAYED["pending"]), line.reason, *sorted(reasons)]
        replay = Replay(title, names, list(filter(None, paragraphs)))
    else:
        replay = stored_replay(store, line.game, title, names)
    return replace(replay, line=line, rulings=rulings.rulings_on(sheet, line))


def qualifying_replay(store: Store, entrant: Entrant, game: int) -> Replay:
    title = f"Qualification, seed {stored_result(store, game).seed}"
    return stored_replay(store, game, title, (entrant.name, BLOCK.name))


def folder_replays(folder: Path) -> list[Replay]:
    return [
        Replay(
            f"Competition match, seed {seed}",
            recording.names,
            [ending],
            recording,
            recording.signals(),
            {"The ending": len(recording) - 1},
        )
        for seed, recording, ending in read_match_folder(folder)
    ]


def stored_replay(store: Store, game: int, title: str, names: tuple[str, str]) -> Replay:
    result, recording = stored_result(store, game), stored_recording(store, game, names)
    signals = recording.signals() if recording else {}
    return Replay(title, names, rulings.grounds(result, names), recording, signals, _moments(result), game)


def _moments(result: Result) -> dict[str, int]:
    moments = {
        "First contact": result.first_contact,
        "Last contact": result.last_contact if result.last_contact != result.first_contact else None,
        "The count begins": result.ticks - GAME.inactivity_ticks if result.reason == "inactivity" else None,
        "The ending": result.ticks,
    }
    return {name: tick for name, tick in moments.items() if tick is not None}
