"""The commands that publish a tournament, a study and a policy board as a site."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from studio import api
from studio.cli.experiments import policy_board
from studio.cli.options import Aliases, Include, Json
from studio.cli.output import agrees, print_result, tell
from studio.cli.progress import progress_bar
from studio.publishing.site.reports import LARGE_BYTES, Published, SiteSize

Folder = Annotated[Path, typer.Argument(help="The site's folder. Publishing to it again brings it up to date.")]
Stages = Annotated[list[str] | None, typer.Option("--stage", help="Give only this stage's games a replay.")]
MaxReplays = Annotated[
    int | None, typer.Option(min=0, help="At most this many replays: later stages first, and some for each entrant.")
]
Yes = Annotated[bool, typer.Option("--yes", help=f"Agree to a site of over {LARGE_BYTES // 10**6} MB unasked.")]


def publish_tournament(
    name: Annotated[str, typer.Argument(help="The tournament's name.")],
    folder: Folder,
    include: Include = None,
    aliases: Aliases = None,
    stages: Stages = None,
    entrants: Annotated[
        list[str] | None, typer.Option("--entrant", help="Give only this entrant's games a replay.")
    ] = None,
    max_replays: MaxReplays = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write a site with the standings, the entrants and 3D replays. It opens from disk, or from any static host."""
    options: dict[str, Any] = {"stages": stages or (), "entrants": entrants or (), "max_replays": max_replays}
    publish = partial(api.publish_tournament, name, folder, include=include or (), aliases=aliases, **options)
    _run(publish, yes, as_json)


def publish_study(
    name: Annotated[str, typer.Argument(help="The study's name.")],
    folder: Folder,
    include: Include = None,
    aliases: Aliases = None,
    stages: Stages = None,
    max_replays: MaxReplays = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write a site with the study's figures, designs and 3D replays. Its stages are revisions, top-three, champions."""
    options: dict[str, Any] = {"include": include or (), "stages": stages or (), "max_replays": max_replays}
    _run(partial(api.publish_study, name, folder, aliases=aliases, **options), yes, as_json)


def publish_board(
    folder: Folder,
    unshielded: policy_board.Unshielded = False,
    old: policy_board.Old = False,
    drawn: policy_board.Drawn = False,
    launch: policy_board.Launch = None,
    imported: policy_board.Imported = False,
    include: Include = None,
    aliases: Aliases = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write a site with the board's figures, and each task's champions with their analyses."""
    found = api.read_policy_board(unshielded=unshielded, old=old, drawn=drawn, launch=launch, imported=imported)
    _run(partial(api.publish_policy_board, found, folder, include=include or (), aliases=aliases), yes, as_json)


def _run(publish: Callable[..., Published], yes: bool, as_json: bool) -> None:
    with ExitStack() as bars:
        report = []

        def approve(size: SiteSize) -> bool:
            tell(str(size))
            fewer = " For fewer replays, add --max-replays or --stage." if size.replays else ""
            agreed = yes or size.bytes <= LARGE_BYTES or agrees(f"That is a large site.{fewer} Publish it?", "--yes")
            # Only now, since the bar would be drawn over the question.
            report.append(bars.enter_context(progress_bar("Stopped. The same command carries on from here.")))
            return agreed

        def show_progress(task: str, done: int, total: int | None) -> None:
            report[0](f"{task}: {done:,} of {total:,}", done, total)

        published = publish(approve=approve, progress=show_progress)
    print_result(as_json, published.to_json(), str(published))
