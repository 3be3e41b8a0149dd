"""Saving a study's results, a leaderboard, or a whole run."""

from functools import partial
from pathlib import Path

from studio.experiments.design.queries import read_results
from studio.experiments.design.runs import get_run
from studio.experiments.policy.results import Leaderboard
from studio.experiments.queries import Job
from studio.publishing.policy import export_board, export_policy_run
from studio.publishing.study import export_results, export_run
from studio.store.database import Store
from studio.ui.pages.exporter import Exporter


class Exports(Exporter):
    def study(self, job: Job, suffix: str) -> None:
        self.to_file(partial(_study, job.key.id), job.name, suffix)

    def board(self, found: Leaderboard, suffix: str) -> None:
        self.to_file(partial(_board, found), f"Leaderboard {found.division.title}".lower(), suffix)

    def run(self, run: int) -> None:
        self.run_to_folder(partial(_run, run), run)

    def policy_run(self, run: int) -> None:
        self.run_to_folder(partial(_policy_run, run), run)


def _study(study: int, store: Store, destination: Path, overwrite: bool) -> list[Path]:
    return export_results(read_results(store, study), destination, overwrite=overwrite)


def _board(found: Leaderboard, store: Store, destination: Path, overwrite: bool) -> list[Path]:
    return export_board(found, destination, overwrite=overwrite)


def _policy_run(run: int, store: Store, destination: Path, overwrite: bool) -> list[Path]:
    return export_policy_run(store, run, destination, overwrite=overwrite)


def _run(run: int, store: Store, destination: Path, overwrite: bool) -> list[Path]:
    return export_run(store, get_run(store, run), destination, overwrite=overwrite)
