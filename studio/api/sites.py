"""Publishing a tournament, a study or a policy board as a site."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from studio.api.arguments import OnProgress, as_list, no_progress, whole_number

if TYPE_CHECKING:
    from studio.experiments.policy.results import Leaderboard
    from studio.publishing.site.jobs import SiteRequest
    from studio.publishing.site.reports import Published, SiteSize

Names = str | Iterable[str]


def publish_tournament(
    name: str,
    folder: str | Path,
    *,
    include: Names = (),
    aliases: str | Path | None = None,
    stages: Names = (),
    entrants: Names = (),
    max_replays: int | None = None,
    approve: Callable[[SiteSize], bool] | None = None,
    progress: OnProgress | None = None,
) -> Published:
    """Writes a tournament's site to a `folder`, or brings it up to date. Files that are not the site's are left alone.

    It is private unless `include` names any of "source", "logs" and "reasons". `aliases` is a CSV file of names and
    aliases, which is written if it is not there. Every game gets a replay, or only those of some `stages` or
    `entrants`, and at most `max_replays`. `approve` is given the site's size before any work, and may return False.
    """
    from studio.publishing.privacy import Privacy
    from studio.publishing.site.jobs import Named, SiteRequest

    choice = as_list(stages), as_list(entrants), _checked(max_replays)
    request = SiteRequest(Named("tournament", name), Privacy.of(include, aliases), *choice)
    return _publish(request, folder, approve, progress)


def publish_study(
    name: str,
    folder: str | Path,
    *,
    include: Names = (),
    aliases: str | Path | None = None,
    stages: Names = (),
    max_replays: int | None = None,
    approve: Callable[[SiteSize], bool] | None = None,
    progress: OnProgress | None = None,
) -> Published:
    """Writes a study's site, as `publish_tournament` does. It can `include` "transcripts" too.

    Its `aliases` are for its models. Its `stages` are "revisions", "top-three" and "champions".
    """
    from studio.publishing.privacy import Privacy
    from studio.publishing.site.jobs import Named, SiteRequest

    choice = as_list(stages), (), _checked(max_replays)
    request = SiteRequest(Named("study", name), Privacy.of(include, aliases), *choice)
    return _publish(request, folder, approve, progress)


def publish_policy_board(
    board: Leaderboard,
    folder: str | Path,
    *,
    include: Names = (),
    aliases: str | Path | None = None,
    approve: Callable[[SiteSize], bool] | None = None,
    progress: OnProgress | None = None,
) -> Published:
    """Writes the site of a `board` from `read_policy_board`. It can `include` "source" and "transcripts"."""
    from studio.publishing.privacy import Privacy
    from studio.publishing.site.jobs import SiteRequest

    return _publish(SiteRequest(board, Privacy.of(include, aliases)), folder, approve, progress)


def _publish(
    request: SiteRequest, folder: str | Path, approve: Callable[[SiteSize], bool] | None, progress: OnProgress | None
) -> Published:
    from studio.background.pool import Control

    return request.publish(Path(folder), progress or no_progress, Control(), approve)


def _checked(max_replays: int | None) -> int | None:
    return None if max_replays is None else whole_number("max_replays", max_replays, 0)
