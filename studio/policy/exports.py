"""A policy run as files."""

import json
from pathlib import Path

from harnesses.policy.state import FILES, POLICY, folder_of
from studio.design_runs.exports import require_room, write_texts
from studio.policy.reading import read_run
from studio.store.calls import list_calls
from studio.store.database import Store


def export_policy_run(store: Store, run: int, folder: Path, *, overwrite: bool = True) -> list[Path]:
    """The attempt_NN folders as the author left them, the champion's policy at the top, scores and transcript."""
    details = read_run(store, run)
    require_room(folder, overwrite=True)
    documents = {"run.json": details.to_json(), "transcript.json": [call.to_json() for call in list_calls(store, run)]}
    texts = {folder / name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}
    for attempt in (line.files for line in details.attempts):
        contents = zip(FILES, (attempt.analysis, attempt.policy, attempt.trials, attempt.self_report), strict=True)
        texts |= {folder / folder_of(attempt.number) / name: text for name, text in contents}
        if attempt.number == details.record.champion:
            texts[folder / POLICY] = attempt.policy
    return write_texts(texts, overwrite)
