"""Finding the game to watch: in a recording's file, a competition's match folder or a stored tournament."""

from collections.abc import Callable
from pathlib import Path

from engine.errors import InputError
from engine.match.explain import explain
from studio.background.pool import Control, Pool
from studio.background.workers import Workers
from studio.games.competition_match import DATA_FILE, MAX_MEGABYTES, read_match_folder
from studio.games.playback import Clip, read_recording
from studio.store.database import Store
from studio.store.games import stored_result
from studio.tournaments.records import Tournament, find_tournament
from studio.tournaments.rulings import find_line, game_of, recording_of


def find_clip(source: str, game: int | None, seed: int | None, tell: Callable[[str], None]) -> Clip:
    """`game` is a tournament's game number, or counts a folder's games from 1. `tell` hears of a choice made."""
    path = Path(source)
    if game is not None and seed is not None:
        raise InputError("Give --game or --seed, not both.")
    if (path / DATA_FILE).exists() or (path.is_file() and path.name in MAX_MEGABYTES):
        return _of_match_folder(path, game, seed, tell)
    if path.is_file() and game is None and seed is None:
        return Clip(read_recording(path))
    # A tournament is often named after its folder of bots, so it comes before any other path.
    with Store() as store:
        if tournament := find_tournament(store, source):
            if game is None:
                raise InputError(f"Say which game with --game N. `arena tournament games` lists those of '{source}'.")
            with Workers(1) as pool:
                return _of_tournament(store, pool, tournament, game, Control())
    if path.is_dir():
        return _of_match_folder(path, game, seed, tell)
    if path.is_file():
        raise InputError(f"{path} holds one game, so leave out --game and --seed.")
    raise InputError(f"There is no recording, match folder or tournament called '{source}'.")


def _of_tournament(store: Store, pool: Pool, tournament: Tournament, number: int, control: Control) -> Clip:
    """The ending says so if the result on the platform is not the one that counts."""
    sheet, line = find_line(store, tournament, number)
    game, (red, blue) = game_of(line), sheet.names_in(line)
    counted = {"red": f"a win for {red}", "blue": f"a win for {blue}", "tie": "a draw", None: ""}[line.winner]
    since = {
        "overruled": f" By a ruling, it counts as {counted}.",
        "void": " By a ruling, it is void.",
        "forfeit": f" By forfeit, it counts as {counted}.",
    }
    ending = explain(stored_result(store, game), red, blue) + since.get(line.state, "")
    return Clip(recording_of(store, pool, game, (red, blue), control), ending)


def _of_match_folder(path: Path, game: int | None, seed: int | None, tell: Callable[[str], None]) -> Clip:
    games = read_match_folder(path, seed)
    seeds = ", ".join(str(each.seed) for each in games)
    if game is None and len(games) > 1:
        tell(f"This is the first of the seeds {seeds}. Choose another with --seed.")
    if game is not None and not 1 <= game <= len(games):
        raise InputError(f"{path} has no game {game}. It has {len(games)}, on the seeds {seeds}.")
    chosen = games[(game or 1) - 1]
    return Clip(chosen.recording, chosen.ending)
