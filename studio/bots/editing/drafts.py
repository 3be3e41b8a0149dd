"""Drafts: copies of unsaved text on disk, from which it is recovered after a crash."""

import json
import logging
import uuid
from collections.abc import Iterable
from pathlib import Path

from engine.design_notes import NOTES_FILE
from engine.errors import with_advice
from studio.bots.editing.document import FILES, Document, Texts
from studio.bots.editing.library import Entry
from studio.util.home import write_json

log = logging.getLogger(__name__)


class Drafts:
    """The drafts folder, with one JSON file for each document that has unsaved text."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "drafts"
        self._paths: dict[Document, Path] = {}
        self._written: dict[Document, tuple[Entry, Texts]] = {}

    def keep(self, documents: Iterable[Document]) -> None:
        """Leaves a draft for each of these that has unsaved text, and for no other document of this window."""
        unsaved = [document for document in documents if document.modified]
        for document in unsaved:
            path = self._paths.setdefault(document, self._folder / f"{uuid.uuid4().hex}.json")
            # A second studio may have recovered the draft and then dropped it.
            if self._written.get(document) != (document.entry, document.texts) or not path.exists():
                texts = {"saved": document.saved, "texts": document.texts, "missing": sorted(document.missing)}
                entry = {"reference": document.entry.reference, "shelf": document.entry.origin}
                write_json(path, {"entry": entry, **texts})
                self._written[document] = document.entry, dict(document.texts)
        for document in self._paths.keys() - unsaved:
            try:
                self._paths.pop(document).unlink(missing_ok=True)
            except OSError as error:
                log.warning("Cannot delete the draft %s, so it will come back: %s", error.filename, with_advice(error))
            self._written.pop(document, None)

    def recover(self) -> list[Document]:
        """Returns the newest draft of each bot. Older ones stay on disk and come back at a later start."""
        documents: dict[Entry, Document] = {}
        for path in sorted(self._folder.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns):
            try:
                draft = json.loads(path.read_bytes())
                entry = Entry(draft["entry"]["reference"], origin=draft["entry"]["shelf"])
                document = Document(entry, _texts(draft["saved"]))
                document.texts, document.missing = _texts(draft["texts"]), set(draft.get("missing", ()))
            except (OSError, ValueError, KeyError, TypeError) as error:
                log.warning("Cannot recover %s: %r", path, error)
                continue
            if documents.setdefault(document.entry, document) is document:
                self._paths[document] = path
        return list(documents.values())


def _texts(stored: dict[str, str]) -> Texts:
    return {file: stored[file] for file in FILES} | {NOTES_FILE: stored.get(NOTES_FILE, "")}
