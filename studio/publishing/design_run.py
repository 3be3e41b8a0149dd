"""Exporting one design run as a folder: its bot, its revisions and its transcript."""

from dataclasses import replace
from pathlib import Path

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.design_notes import ARTIFACT_FILE, NOTES_FILE
from engine.errors import InputError
from engine.export import NameInUse, artifact_json, export_bot
from harnesses.design.contract import Revision
from studio.experiments.design.outcome import artifact_among, run_document
from studio.experiments.design.revisions import list_revisions
from studio.experiments.design.runs import get_run
from studio.experiments.repeat_record import REPEAT_FILE
from studio.publishing.figures.folder_export import require_folder
from studio.publishing.run_files import RUN_FILE, TRANSCRIPT_FILE, run_texts
from studio.store.database import Store
from studio.util.export_files import require_free, write_texts

_REVISIONS, _PROMPT = "revisions", "brief.md"
_RUN_FILES = RUN_FILE, TRANSCRIPT_FILE, REPEAT_FILE, _REVISIONS, _PROMPT
_ARTIFACT_FILES = ROBOT_FILE, CONTROLLER_FILE, NOTES_FILE, ARTIFACT_FILE


def require_room(folder: Path, *, overwrite: bool) -> None:
    """Raises now what exporting a run there would raise after it has been paid for."""
    require_folder(folder)
    if not overwrite:
        require_free(*(folder / name for name in (*_RUN_FILES, *_ARTIFACT_FILES)))


def export_run(store: Store, run: int, destination: Path, *, overwrite: bool = True) -> list[Path]:
    """Writes every revision, and the artifact at the top as the competition takes it, so that the folder is a bot."""
    record, revisions = get_run(store, run), list_revisions(store, run)
    texts = run_texts(store, run, run_document(store, record), destination)
    if prompt := record.plan.options.prompt:
        texts[destination / _PROMPT] = prompt.text
    for revision in revisions:
        texts |= _bot_files(destination / _REVISIONS / f"{revision.number:02}", revision)
    if (artifact := artifact_among(record, revisions)) and artifact.bot:
        try:
            exported = export_bot(artifact.bot)
            texts |= _bot_files(destination, replace(artifact, bot=exported))
            probed = artifact.status != "invalid"
            texts[destination / ARTIFACT_FILE] = artifact_json(exported, artifact.notes, probed=probed)
        except NameInUse as error:
            write_texts(texts, overwrite)
            raise InputError(
                f"{error}\nThe rest is in {destination}, where it is revision {artifact.number}."
            ) from error
    return write_texts(texts, overwrite)


def _bot_files(folder: Path, revision: Revision) -> dict[Path, str]:
    bot = revision.bot
    if not bot:
        return {}
    texts = {ROBOT_FILE: bot.xml, CONTROLLER_FILE: bot.controller or "", NOTES_FILE: revision.notes.to_json()}
    return {folder / name: text for name, text in texts.items()}
