"""The files that are slow to make, and are made in workers: a game's replay, and a bot's model and picture."""

from functools import cache
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.match.explain import explain
from studio.experiments.common.privacy import Scrubber
from studio.games.playback import SPEEDS, marks_of
from studio.games.portrait import portrait
from studio.publishing.pages import render
from studio.publishing.public_tournament import without_errors
from studio.publishing.site.games import SiteGame
from studio.publishing.site.models import assemble, bot_model
from studio.publishing.site.poses import packed_poses
from studio.publishing.site.viewer_data import data_script
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.games import stored_recording, stored_result

_PICTURE_SIZE = 256
_MAX_PRINTS = 2000

_positions: dict[str, int | None] = {}  # by digest. A worker meets each bot in many games.


class Masthead(NamedTuple):
    """What heads every page of a site."""

    title: str
    navigation: tuple[tuple[str, str], ...]  # pages' titles and paths


def model_path(digest: str) -> str:
    return f"models/{digest[:20]}.js"


def picture_path(digest: str) -> str:
    return f"pictures/{digest[:20]}.png"


def model_files(store: Store, digest: str) -> dict[str, bytes]:
    pose, path = assemble(stored_bot(store, digest)), model_path(digest)
    return {path: data_script(path, bot_model(pose))} if pose else {}


def picture_files(store: Store, digest: str) -> dict[str, bytes]:
    png = portrait(stored_bot(store, digest), _PICTURE_SIZE)
    return {picture_path(digest): png} if png else {}


def replay_files(
    store: Store, masthead: Masthead, game: SiteGame, bots: tuple[str, str], with_logs: bool
) -> dict[str, bytes]:
    """A game's page and its poses. If its recording is damaged, there is only the page."""
    assert game.stored is not None
    result, names = stored_result(store, game.stored), (game.red.name, game.blue.name)
    result = result if with_logs else without_errors(result)
    sentence, files = _scrubber().text(explain(result, *names)), {}
    values: dict[str, Any] = {"marks": [], "prints": [], "last_tick": None}
    try:
        recording = stored_recording(store, game.stored, names)
        red, blue = (_positions_of(store, digest) for digest in bots)
        if recording and red and blue and red + blue == recording.nq:
            poses, marks = packed_poses(recording, red), marks_of(recording, sentence)
            files[game.poses] = data_script(game.poses, poses)
            output = recording.output if with_logs else []
            prints = [each._replace(text=_scrubber().text(each.text)) for each in output]
            values = {"marks": marks, "prints": prints, "last_tick": len(recording) - 1}
    except InputError:
        pass  # The page says that there is no replay, and the publication counts such games.
    page = render(
        "site/game.html",
        masthead=masthead,
        path=game.page,
        game=game,
        sentence=sentence,
        models=list(map(model_path, bots)),
        speeds=SPEEDS,
        tracebacks=[(fault.color, _scrubber().text(fault.traceback)) for fault in result.controller_errors],
        max_prints=_MAX_PRINTS,
        **values,
    )
    return files | {game.page: page.encode(errors="replace")}


@cache
def _scrubber() -> Scrubber:
    return Scrubber([])


def _positions_of(store: Store, digest: str) -> int | None:
    """How many numbers give a bot's pose, or None if it cannot be assembled."""
    if digest not in _positions:
        pose = assemble(stored_bot(store, digest))
        _positions[digest] = pose.model.nq if pose else None
    return _positions[digest]
