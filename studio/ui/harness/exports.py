"""Saving a study's results, a leaderboard, or a whole run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from studio.chores import Chores
from studio.design_runs.exports import export_results, export_run
from studio.export.overwriting import FilesInTheWay
from studio.models.reading import Job, read_results
from studio.policy.exports import export_board, export_policy_run
from studio.policy.reading import Leaderboard
from studio.store.database import Store
from studio.store.runs import get_run
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.tournament.exports import KINDS, file_name

_Export = Callable[[Store, bool], list[Path]]
_MOST_NAMED = 8


class Exports:
    def __init__(self, page: QWidget, services: Services, chores: Chores) -> None:
        self._page, self._services, self._chores = page, services, chores

    def study(self, job: Job, suffix: str) -> None:
        if path := self._ask_path(job.name, suffix):
            # The file dialog has asked about the chosen file, but not about the tables written beside it.
            self._start(partial(_study, job.key.id, path), overwrite=suffix == ".json")

    def board(self, found: Leaderboard, suffix: str) -> None:
        if path := self._ask_path(f"Leaderboard {found.division.title}".lower(), suffix):
            self._start(partial(_board, found, path), overwrite=True)

    def run(self, run: int) -> None:
        self._into_folder(_run, run)

    def policy_run(self, run: int) -> None:
        self._into_folder(_policy_run, run)

    def _ask_path(self, name: str, suffix: str) -> Path | None:
        title = KINDS[suffix]
        return dialogs.ask_path(self._page, f"Export {title}", f"{title} (*{suffix})", save_as=file_name(name, suffix))

    def _into_folder(self, export: Callable[[int, Path, Store, bool], list[Path]], run: int) -> None:
        if folder := dialogs.ask_folder(self._page, "Export the run into a folder"):
            self._start(partial(export, run, folder / f"run-{run}"), overwrite=False)

    def _start(self, export: _Export, *, overwrite: bool) -> None:
        work, tell = partial(_attempt, export, overwrite), partial(dialogs.tell, self._page)
        self._chores.run_apart(work, partial(self._finish, export), tell, "Exporting")

    def _finish(self, export: _Export, outcome: list[Path] | FilesInTheWay) -> None:
        if isinstance(outcome, list):
            written = outcome[0].name if len(outcome) == 1 else f"{len(outcome)} files"
            self._services.announced.emit(f"Exported {written} to {outcome[0].parent}")
            return
        named = "\n".join(map(str, outcome.paths[:_MOST_NAMED])) + "\n…" * (len(outcome.paths) > _MOST_NAMED)
        if dialogs.ask(self._page, f"Replace these files?\n\n{named}", "Replace"):
            self._start(export, overwrite=True)


def _attempt(export: _Export, overwrite: bool, store: Store) -> list[Path] | FilesInTheWay:
    try:
        return export(store, overwrite)
    except FilesInTheWay as obstacle:
        return obstacle


def _study(study: int, path: Path, store: Store, overwrite: bool) -> list[Path]:
    return export_results(read_results(store, study), path, overwrite=overwrite)


def _board(found: Leaderboard, path: Path, _store: Store, overwrite: bool) -> list[Path]:
    return export_board(found, path, overwrite=overwrite)


def _policy_run(run: int, folder: Path, store: Store, overwrite: bool) -> list[Path]:
    return export_policy_run(store, run, folder, overwrite=overwrite)


def _run(run: int, folder: Path, store: Store, overwrite: bool) -> list[Path]:
    return export_run(store, get_run(store, run), folder, overwrite=overwrite)
