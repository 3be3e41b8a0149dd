"""Exporting, importing and checking experiments' archives, and rating studies together."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from studio.api.arguments import OnProgress, as_list, no_progress, whole_number, worker_count

if TYPE_CHECKING:
    from studio.experiments.archive.check import CheckReport
    from studio.experiments.archive.importer import Imported
    from studio.experiments.archive.writer import Archived
    from studio.experiments.common.records import ExperimentKey
    from studio.experiments.design.joint_rating import JointRating
    from studio.store.database import Store


def export_archive(
    file: str | Path,
    *,
    study: str | None = None,
    launch: int | None = None,
    run: int | None = None,
    recordings: bool = True,
    overwrite: bool = False,
) -> Archived:
    """Writes one `study`, `launch` or lone design `run` to a zip `file`, with no key and no local path.

    Without `recordings` it is far smaller. A file that is already there is replaced only with `overwrite`. The result
    has the `file`, and `notes` to read.
    """
    from studio.experiments.archive.writer import write_archive
    from studio.store.database import Store

    with Store() as store:
        key = _key(store, study, launch, run)
        return write_archive(store, key, Path(file), overwrite=overwrite, recordings=recordings)


def import_archive(file: str | Path, *, name: str | None = None) -> Imported:
    """Imports an archive `file`, all or nothing, and runs nothing in it. A study can be given another `name`.

    The result has the experiment's `name` and `key`, whose `id` is a launch's or run's number. `new` is False if it
    had been imported before.
    """
    from studio.experiments.archive import importer
    from studio.store.database import with_store

    return with_store(importer.import_archive, Path(file), name)


def check_archive(
    *,
    study: str | None = None,
    launch: int | None = None,
    run: int | None = None,
    sample: int | None = None,
    workers: int | None = None,
    progress: OnProgress | None = None,
) -> CheckReport:
    """Plays the games of an imported `study` or `run` again, or measures the champions of an imported `launch` again.

    It checks all, or a random `sample` of so many, on `workers` processes. `progress` gets a description, the work
    done and the total. The result has `ok`, `counts` and `problems`.
    """
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.experiments.archive.check import check_import
    from studio.store.database import Store

    sample = None if sample is None else whole_number("sample", sample, 1)
    with Store() as store, Workers(worker_count(workers)) as pool:
        return check_import(store, _key(store, study, launch, run), pool, Control(), progress or no_progress, sample)


def rate_studies(
    names: Sequence[str], *, workers: int | None = None, progress: OnProgress | None = None
) -> JointRating:
    """Rates the artifacts of the studies with these `names` in one round robin, played here on `workers` processes.

    `progress` is as for `check_archive`. The result has the `tournament`'s name, `notes`, and `ratings`: a row for each
    artifact with its study, model and harness. The same call again resumes.
    """
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.experiments.design.joint_rating import rate_together
    from studio.store.database import Store

    with Store() as store, Workers(worker_count(workers)) as pool:
        return rate_together(store, as_list(names), pool, Control(), progress or no_progress)


def _key(store: Store, study: str | None, launch: int | None, run: int | None) -> ExperimentKey:
    from studio.experiments.common.records import ExperimentKey
    from studio.experiments.design.studies import named_study

    if [study, launch, run].count(None) != 2:
        raise InputError("Name one experiment, with --study NAME, --launch NUMBER or --run NUMBER.")
    if study is not None:
        return named_study(store, study).key
    return ExperimentKey("launches", launch) if launch is not None else ExperimentKey("runs", run or 0)
