"""Saving a tournament's results, and a replay as a video."""

import re
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QProgressDialog, QWidget

from studio.chores import Chores
from studio.export.overwriting import FilesInTheWay
from studio.export.tournament import export_tournament
from studio.jobs import Control
from studio.store.database import Store
from studio.tournament.replay import Replay
from studio.tournament.survey import Survey
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.video import save_video
from studio.viewing.playback import Clip

KINDS = {".html": "HTML report", ".csv": "CSV tables", ".json": "JSON data"}


def file_name(title: str, suffix: str) -> str:
    return ("-".join(re.findall(r"\w+", title))[:80] or "tournament") + suffix


def export_results(page: QWidget, services: Services, chores: Chores, survey: Survey, suffix: str) -> None:
    """Tables are of the stage on show; the report and the data hold every stage."""
    title, tournament = KINDS[suffix], survey.tournament
    path = dialogs.ask_path(page, f"Export {title}", f"{title} (*{suffix})", save_as=file_name(tournament.name, suffix))
    if not path:
        return
    stage = survey.stage if suffix == ".csv" else None
    export = partial(export_tournament, tournament=tournament, destination=path, stage=stage)

    def attempt(_store: Store, *, overwrite: bool) -> list[Path] | FilesInTheWay:
        try:
            return chores.apart(partial(export, overwrite=overwrite))
        except FilesInTheWay as obstacle:
            # The file dialog has asked about the chosen file, but not about those written beside it.
            return attempt(_store, overwrite=True) if obstacle.paths == [path] else obstacle

    def start(*, overwrite: bool) -> None:
        chores.run(partial(attempt, overwrite=overwrite), finish, partial(dialogs.tell, page), "Exporting")

    def finish(outcome: list[Path] | FilesInTheWay) -> None:
        if isinstance(outcome, list):
            services.announced.emit(f"Exported {', '.join(each.name for each in outcome)} to {outcome[0].parent}")
        elif dialogs.ask(page, "Replace these files?\n\n" + "\n".join(map(str, outcome.paths)), "Replace"):
            start(overwrite=True)

    start(overwrite=False)


def export_video(page: QWidget, services: Services, chores: Chores, replay: Replay, from_above: bool) -> None:
    name = file_name(f"{' v '.join(replay.names)} {replay.title}", ".mp4")
    if not (replay.recording and (path := dialogs.ask_path(page, "Save a video", "MP4 (*.mp4)", save_as=name))):
        return
    # A copy, because a recording keeps the rows last read, and the player goes on reading.
    clip, control = Clip(copy(replay.recording), replay.evidence[0]), Control()
    dialog = QProgressDialog("Drawing the video…", "Cancel", 0, 100, page, minimumDuration=0, autoReset=False)
    dialog.setWindowTitle(dialogs.TITLE)
    dialog.canceled.connect(control.cancelled.set)

    def show(percent: int) -> None:
        if not control.cancelled.is_set():
            dialog.setValue(percent)

    def report(done: int, total: int) -> None:
        services.post(partial(show, 100 * done // total))

    def end(tell: Callable[[str], object], message: str) -> None:
        (services.announced.emit if control.cancelled.is_set() else tell)(message)
        dialog.deleteLater()

    chores.run(
        lambda _: save_video(services.renderer, clip, path, report, control, from_above=from_above),
        lambda _: end(services.announced.emit, f"Saved {path}"),
        partial(end, partial(dialogs.tell, page)),
        "Saving a video",
    )
