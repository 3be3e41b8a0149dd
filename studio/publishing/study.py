"""Exporting a study's results as files."""

import json
from collections.abc import Mapping
from pathlib import Path

from engine.errors import InputError
from studio.background.workers import Workers
from studio.experiments.design.results import Results, study_results, table_columns
from studio.experiments.design.study_data import StudyData, read_measured_study
from studio.experiments.repeat_record import REPEAT_FILE, experiment_record, record_text
from studio.publishing.figures.folder_export import INDEX, SUFFIXES, Exported, export_analyses
from studio.publishing.public_experiments import public_results, public_study
from studio.publishing.study_analyses.registry import for_export
from studio.publishing.study_analyses.revision_strip import run_choices
from studio.store.database import Store, with_store
from studio.util.export_files import csv_text, write_texts

_DOCUMENT = "study.json"


def export_study(
    store: Store, study: int, destination: Path, *, overwrite: bool = True, choices: Mapping[str, str] | None = None
) -> list[Path]:
    """Writes a study's results: one .json, NAME-TABLE.csv for each table of NAME.csv, or every analysis in a folder."""
    if is_folder(destination):
        return export_study_analyses(
            measured_study(store, study), destination, choices or {}, overwrite=overwrite
        ).files
    kind = destination.suffix.lower()
    if kind not in (".json", ".csv"):
        raise InputError(f"Cannot export to {destination}. Give a .json or .csv file, or a folder.")
    results = public_results(study_results(store, study))
    if kind == ".json":
        document = results.to_json() | {"repeat": experiment_record(store, results.study.key)}
        return write_texts({destination: json.dumps(document) + "\n"}, overwrite)
    texts = _study_files(results)
    del texts[_DOCUMENT]
    texts["notes.txt"] = _heading(results) + "\n"
    named = {destination.with_name(f"{destination.stem}-{name}"): text for name, text in texts.items()}
    return write_texts(named, overwrite)


def is_folder(destination: Path) -> bool:
    """Whether it is a folder, or has no extension. The end of results-gpt-5.5 is not one."""
    return destination.is_dir() or not destination.suffix[1:].isalpha()


def measured_study(store: Store, study: int) -> StudyData:
    """A study's data with its whole census. Designs that have not been measured yet are, on all cores."""
    with Workers() as pool:
        return read_measured_study(store, study, pool)


def strip_choice(data: StudyData, run: int | None) -> dict[str, str]:
    """The choices that give the revision strip of this run, or by default of the best."""
    titles = {number: title for title, number in run_choices(data).items()}
    if run is not None and run not in titles:
        numbers = ", ".join(map(str, sorted(titles))) or "none yet"
        raise InputError(f"'{data.results.study.name}' has no run {run} with designs. Its runs are: {numbers}.")
    return {} if run is None else {"run": titles[run]}


def export_study_analyses(data: StudyData, folder: Path, choices: Mapping[str, str], *, overwrite: bool) -> Exported:
    """Writes every analysis's table and figure, their captions under the study's notes, and `_study_files`."""
    data = public_study(data)
    return export_analyses(
        for_export(data),
        data,
        folder,
        overwrite=overwrite,
        choices=choices,
        heading=_heading(data.results),
        extras=_study_files(data.results),
        outdated=[path for path in folder.glob("head-to-head-*") if path.suffix in SUFFIXES and _is_listed(path)],
    )


def _study_files(results: Results) -> dict[str, str]:
    """By name, a study's results and its repeat record. A .csv export has all but `_DOCUMENT`."""
    texts = {_DOCUMENT: json.dumps(results.to_json()) + "\n"}
    texts[REPEAT_FILE] = record_text(with_store(experiment_record, results.study.key))
    for name, rows in results.tables.items():
        columns = table_columns(results.study, name)
        texts[f"{name}.csv"] = csv_text(columns, (list(row.values()) for row in rows), decimals=6)
    return texts


def _heading(results: Results) -> str:
    study = results.study
    return "\n".join(filter(None, [f"Study: {study.name}", study.reason, *results.notes]))


def _is_listed(path: Path) -> bool:
    """Whether the captions of an earlier export in its folder name this file, so that it is ours to remove."""
    index = path.with_name(INDEX)
    return index.is_file() and path.name in index.read_text("utf-8", errors="replace")
