"""Writing an experiment as an archive."""

import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.tasks import registry
from engine.util.atomic import replacing
from studio.experiments.archive.contents import Contents
from studio.experiments.archive.layout import FORMAT, MANIFEST, MAX_RECORD_BYTES, RECORDINGS, Kind, over_limit
from studio.experiments.archive.records import PARTS
from studio.experiments.common.records import ExperimentKey
from studio.experiments.queries import kind_of
from studio.experiments.repeat_record import REPEAT_FILE, experiment_record, record_text
from studio.store.database import Store
from studio.util.export_files import require_free
from studio.util.formatting import listed

_KINDS: dict[str, Kind] = {"studies": "study", "launches": "launch", "runs": "run"}


class Archived(NamedTuple):
    """An archive that has been written, and anything that its author should know of it."""

    file: Path
    notes: list[str]


def write_archive(
    store: Store, key: ExperimentKey, path: Path, *, overwrite: bool = False, recordings: bool = True
) -> Archived:
    """Writes a study, a launch or a lone design run, as far as it has come. The same records give the same bytes."""
    experiment, kind = kind_of(store, key).get(store, key.id), _KINDS[key.table]
    if experiment.imported:
        raise InputError(f"'{experiment.name}' was imported. Pass on the archive that it came in.")
    if not experiment.plan.models:
        raise InputError(f"A person's run has no archive. `arena policy export {key.id} FOLDER` writes its attempts.")
    if not overwrite:
        require_free(path)
    store.write("BEGIN")  # So that all parts are of one moment, even while the experiment runs.
    try:
        with replacing(path) as (draft,), zipfile.ZipFile(draft, "w") as archive:
            contents = Contents(store, key)
            manifest = {"format": FORMAT, "kind": kind, "name": experiment.name}
            _add(archive, MANIFEST, [json.dumps(manifest).encode()])
            _add(archive, REPEAT_FILE, [record_text(experiment_record(store, key)).encode()])
            _add(archive, RECORDINGS, contents.recordings() if recordings else ())
            for part in PARTS[kind]:
                _add(archive, f"{part.part}.jsonl", (f"{json.dumps(line)}\n".encode() for line in contents.lines(part)))
            total = sum(each.file_size for each in archive.infolist())
            if why := over_limit(total, archive.getinfo(RECORDINGS).file_size):
                raise InputError(f"No studio could import this archive, since {why}.")
            changed = contents.changed_bots
    finally:
        store.write("ROLLBACK")
    notes = [f"A key or a local path was hidden in the code of: {listed(changed, 10)}."] if changed else []
    if kind == "launch" and (own := [name for name in experiment.plan.jobs if name not in registry.tasks()]):
        notes.append(f"It holds no files of your own tasks. To let others check it, send these too: {listed(own, 10)}.")
    if experiment.state != "finished":
        notes.append(f"The {kind} has not finished, and cannot be resumed where it is imported.")
    return Archived(path, notes)


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[bytes]) -> None:
    entry = zipfile.ZipInfo(name)  # It has a fixed date.
    entry.compress_type = zipfile.ZIP_STORED if name == RECORDINGS else zipfile.ZIP_DEFLATED
    with archive.open(entry, "w", force_zip64=True) as file:
        for piece in pieces:
            if len(piece) > MAX_RECORD_BYTES:
                raise InputError(f"Cannot archive this: a record in {name} is over {MAX_RECORD_BYTES // 10**6} MB.")
            file.write(piece)
