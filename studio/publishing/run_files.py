"""The files that the export of any run has, and the repeat record's place in other exports."""

import json
from pathlib import Path
from typing import Any

from studio.experiments.common.calls import list_calls
from studio.experiments.common.privacy import Scrubber, public_model
from studio.experiments.queries import model_of
from studio.experiments.repeat_record import REPEAT_FILE, record_text, repeat_record
from studio.store.database import Store

RUN_FILE, TRANSCRIPT_FILE = "run.json", "transcript.json"


def run_texts(store: Store, run: int, document: dict[str, Any], folder: Path) -> dict[Path, str]:
    """`document`, the transcript and the repeat record, with no key and no local path."""
    model = model_of(store, run)
    if model and "extra_headers" in (settings := document.get("model_settings", {})):
        headers = public_model(model).settings["extra_headers"]
        document = document | {"model_settings": {**settings, "extra_headers": headers}}
    return {
        folder / RUN_FILE: json.dumps(Scrubber([model] if model else []).value(document), indent=2) + "\n",
        folder / TRANSCRIPT_FILE: transcript_text(store, run),
        folder / REPEAT_FILE: record_text(repeat_record(store, [run])),
    }


def transcript_text(store: Store, run: int) -> str:
    """A run's calls as JSON, with no key and no local path."""
    scrubber = Scrubber(filter(None, [model_of(store, run)]))
    calls = [call.to_json() for call in scrubber.realigned(list_calls(store, run))]
    return json.dumps(scrubber.value(calls), indent=2) + "\n"


def repeat_file_beside(table: Path) -> Path:
    """Where the repeat record goes when the export is a CSV file: NAME-repeat.json for NAME.csv."""
    return table.with_name(f"{table.stem}-{REPEAT_FILE}")
