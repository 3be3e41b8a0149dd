"""Writing a folder for each entrant to hand back: its results, its reason for failing and its qualification replays.

A folder holds nothing of other entrants but their names, so none of their code, errors or recordings. The
reasons for rulings on games could accuse the opponent, so they are left out unless they are asked for.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from engine.match.explain import explain
from engine.match.game import BLOCK
from engine.util.atomic import write_files
from studio.experiments.common.privacy import Scrubber
from studio.games.stored_portraits import stored_portraits
from studio.publishing.pages import render
from studio.publishing.privacy import PRIVATE, Privacy
from studio.publishing.public_tournament import Censor, PublicTournament
from studio.store.database import Store
from studio.store.games import stored_recording, stored_result
from studio.tournaments.entrant_records import Entrant, qualifying_game_ids
from studio.tournaments.game_table import OUTCOMES, outcome_of
from studio.tournaments.records import Tournament
from studio.tournaments.stage import NO_GAMES, ScheduledGame, Stage, read_stage
from studio.util.export_files import csv_text, require_free
from studio.util.formatting import file_stem

PAGE, GAMES = "results.html", "games.csv"

_PICTURE_SIZE = 320
_RESULTS = {1.0: "Won", 0.5: "Drew", 0.0: "Lost"}


class OwnGame(NamedTuple):
    """One game, as one of its entrants sees it."""

    stage: str
    game: int
    opponent: str
    colour: str
    seed: int
    result: str  # empty if it is not rated
    ending: str


def export_feedback(
    store: Store, tournament: Tournament, destination: Path, *, overwrite: bool = True, privacy: Privacy = PRIVATE
) -> list[Path]:
    """Writes each entrant's folder inside `destination`, and returns the folders."""
    privacy.require_aliases_outside(destination)
    stored, censor = read_stage(store, tournament, only=NO_GAMES), Censor(privacy, Scrubber([]), {})
    public = PublicTournament(store, tournament, privacy)
    folders = [destination / name for name in _folder_names(stored.entrants)]
    if not overwrite:
        require_free(*folders)
    games: dict[str, list[OwnGame]] = defaultdict(list)  # by public name
    for stage in public.stages:
        for game in stage.games:
            red, blue = stage.names_in(game)
            games[red].append(_own_game(stage, game, "red"))
            games[blue].append(_own_game(stage, game, "blue"))
    for position, (entrant, folder) in enumerate(zip(stored.entrants, folders, strict=True)):
        own = entrant._replace(reason=stored.excluded.get(position, entrant.reason))
        files = _files(store, censor, public, own, games[public.names[entrant.name]])
        for stale in folder.glob("qualification-*.zip"):  # They could be of a version that was since replaced.
            stale.unlink()
        write_files({folder / name: contents for name, contents in files.items()})
    return folders


def _files(
    store: Store, censor: Censor, public: PublicTournament, entrant: Entrant, games: list[OwnGame]
) -> dict[str, bytes]:
    """One entrant's files. What is its own comes from the stored `entrant`, and the rest from `public`."""
    summaries, public_name = public.summaries, public.names[entrant.name]
    files, rounds = {}, list[dict[str, Any]]()
    for game in qualifying_game_ids(store, entrant):
        result, names = stored_result(store, game), (entrant.name, BLOCK.name)
        file = f"qualification-{result.seed}.zip"
        if recording := stored_recording(store, game, names):
            files[file] = recording.to_bytes()
        errors = [censor.scrubber.text(fault.traceback) for fault in result.controller_errors if fault.traceback]
        rounds.append({"seed": result.seed, "sentence": explain(result, *names), "errors": errors})
        rounds[-1]["file"] = file if recording else ""
    numbers = {game.game for game in games}
    page = render(
        "feedback.html",
        tournament=public.tournament,
        finished=summaries[-1].finished,
        entrant=entrant,
        picture=stored_portraits(store, [entrant.bot], _PICTURE_SIZE).get(entrant.bot or ""),
        alias=public_name if censor.privacy.aliases else "",
        reason=censor.whole_reason(entrant),
        standings=[
            (each, row) for each in summaries for row in each.standings.rated if row.entrant.name == public_name
        ],
        rounds=rounds,
        games=games,
        rulings=[each for each in public.stages[-1].rulings if each.game_number in numbers],
    )
    return {PAGE: page.encode(), GAMES: csv_text(OwnGame._fields, games).encode(), **files}


def _own_game(stage: Stage, game: ScheduledGame, colour: str) -> OwnGame:
    opponent = stage.entrants[game.blue if colour == "red" else game.red].name
    result = "" if game.score is None else _RESULTS[game.score if colour == "red" else 1 - game.score]
    return OwnGame(stage.rules.title, game.number, opponent, colour, game.seed, result, OUTCOMES[outcome_of(game)])


def _folder_names(entrants: list[Entrant]) -> Iterator[str]:
    """A safe name for each, which differs from the others' even where the file system ignores letter case."""
    taken = set()
    for entrant in entrants:
        stem = file_stem(entrant.name, "entrant")
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield name
