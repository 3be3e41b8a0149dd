"""Asking where results go, and writing them there over nothing that the user has not agreed to replace."""

from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from studio.chores import Chores
from studio.export.overwriting import FilesInTheWay
from studio.store.database import Store
from studio.ui import dialogs
from studio.ui.services import Services
from studio.wording import file_stem

KINDS = {".html": "HTML report", ".csv": "CSV tables", ".json": "JSON data"}

_MOST_NAMED = 8


class Export(Protocol):
    """Runs in another process, and returns the files written."""

    def __call__(self, store: Store, *, destination: Path, overwrite: bool) -> list[Path]: ...


class Exporter:
    def __init__(self, page: QWidget, services: Services, chores: Chores) -> None:
        self._page, self._services, self._chores = page, services, chores

    def to_file(self, export: Export, name: str, suffix: str) -> None:
        title, suggestion = KINDS[suffix], file_stem(name, "results") + suffix
        if path := dialogs.ask_path(self._page, f"Export {title}", f"{title} (*{suffix})", save_as=suggestion):
            self._start(export, path, overwrite=False)

    def run_to_folder(self, export: Export, run: int) -> None:
        if folder := dialogs.ask_folder(self._page, "Export the run into a folder"):
            self._start(export, folder / f"run-{run}", overwrite=False)

    def _start(self, export: Export, destination: Path, *, overwrite: bool) -> None:
        work, finish = partial(_attempt, export, destination, overwrite), partial(self._finish, export, destination)
        self._chores.run_apart(work, finish, partial(dialogs.tell, self._page), "Exporting")

    def _finish(self, export: Export, destination: Path, outcome: list[Path] | FilesInTheWay) -> None:
        if isinstance(outcome, list):
            written = outcome[0].name if len(outcome) == 1 else f"{len(outcome)} files"
            self._services.announced.emit(f"Exported {written} to {outcome[0].parent}")
            return
        named = "\n".join(map(str, outcome.paths[:_MOST_NAMED])) + "\n…" * (len(outcome.paths) > _MOST_NAMED)
        # The file dialog has asked about the chosen file, but not about those written beside it.
        if outcome.paths == [destination] or dialogs.ask(self._page, f"Replace these files?\n\n{named}", "Replace"):
            self._start(export, destination, overwrite=True)


def _attempt(export: Export, destination: Path, overwrite: bool, store: Store) -> list[Path] | FilesInTheWay:
    try:
        return export(store, destination=destination, overwrite=overwrite)
    except FilesInTheWay as obstacle:
        return obstacle
