"""Runs and studies as files."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.design_notes import NOTES_FILE
from engine.errors import InputError
from engine.export import NameInUse, export_bot
from harnesses.design.contract import Revision
from studio.experiments.calls import list_calls
from studio.experiments.design.outcome import artifact_among, run_summary
from studio.experiments.design.results import TABLES, Results
from studio.experiments.design.revisions import list_revisions
from studio.experiments.design.runs import RunRecord
from studio.store.database import Store
from studio.util.export_files import csv_text, require_free, write_texts

_RUN, _TRANSCRIPT, _REVISIONS = "run.json", "transcript.json", "revisions"


def export_results(results: Results, destination: Path, *, overwrite: bool = True) -> list[Path]:
    """Returns the files written: one .json, NAME-TABLE.csv for each table of NAME.csv, or both kinds in a folder."""
    kind = "" if destination.is_dir() else destination.suffix.lower()
    if kind not in ("", ".json", ".csv"):
        raise InputError(f"Cannot export to {destination}. Give a .json or .csv file, or a folder.")
    texts = {}
    if kind != ".csv":
        texts[destination if kind else destination / "study.json"] = json.dumps(results.to_json()) + "\n"
    if kind != ".json":
        for name, (_, columns) in TABLES.items():
            path = destination.with_stem(f"{destination.stem}-{name}") if kind else destination / f"{name}.csv"
            texts[path] = csv_text(columns, (list(row.values()) for row in results.tables[name]), decimals=6)
    return write_texts(texts, overwrite)


def run_document(store: Store, run: RunRecord) -> dict[str, object]:
    """Everything about a run but its transcript and its bots' texts."""
    plan, options = run.plan, run.plan.options
    bots = {"start": options.start and options.start.name, "sparring": [bot.name for bot in options.sparring]}
    revisions = [
        asdict(revision) | {"bot": revision.bot and revision.bot.name, "games": [bout.game for bout in bouts]}
        for revision, bouts in list_revisions(store, run.id)
    ]
    terms = {"model_settings": plan.model.settings, "options": vars(options) | bots, "caps": asdict(plan.caps)}
    return run_summary(store, run) | {"created": run.created} | terms | {"revisions": revisions}


def require_room(folder: Path, *, overwrite: bool) -> None:
    """Raises now what exporting a run there would raise after it has been paid for."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"Cannot export to {folder}: a file is in the way. Give a folder.")
    if not overwrite:
        require_free(
            *(folder / name for name in (_RUN, _TRANSCRIPT, _REVISIONS, ROBOT_FILE, CONTROLLER_FILE, NOTES_FILE))
        )


def export_run(store: Store, run: RunRecord, folder: Path, *, overwrite: bool = True) -> list[Path]:
    """The artifact at the top as the competition takes it, so that the folder is a bot; each revision as written."""
    documents = {_RUN: run_document(store, run), _TRANSCRIPT: [call.to_json() for call in list_calls(store, run.id)]}
    texts = {folder / name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}
    revisions = [each.revision for each in list_revisions(store, run.id)]
    for revision in revisions:
        texts |= _bot_files(folder / _REVISIONS / f"{revision.number:02}", revision)
    if (artifact := artifact_among(run, revisions)) and artifact.bot:
        try:
            texts |= _bot_files(folder, replace(artifact, bot=export_bot(artifact.bot)))
        except NameInUse as error:
            write_texts(texts, overwrite)
            raise InputError(f"{error}\nThe rest is in {folder}, where it is revision {artifact.number}.") from error
    return write_texts(texts, overwrite)


def _bot_files(folder: Path, revision: Revision) -> dict[Path, str]:
    if not (bot := revision.bot):
        return {}
    texts = {ROBOT_FILE: bot.xml, CONTROLLER_FILE: bot.controller or "", NOTES_FILE: revision.notes.to_json()}
    return {folder / name: text for name, text in texts.items()}
