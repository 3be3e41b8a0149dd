"""Exporting a policy run, or a leaderboard, as files."""

import json
from pathlib import Path

from harnesses.policy.state import FILES, POLICY, folder_of
from studio.experiments.policy.results import Leaderboard, read_run
from studio.publishing.study import require_room, run_texts
from studio.store.database import Store
from studio.util.export_files import csv_text, write_texts


def export_policy_run(store: Store, run: int, destination: Path, *, overwrite: bool = True) -> list[Path]:
    """Writes the attempt_NN folders as the author left them, the champion's policy, the scores and the transcript."""
    details = read_run(store, run)
    require_room(destination, overwrite=True)
    texts = run_texts(store, run, details.to_json(), destination)
    for attempt in (each.files for each in details.attempts):
        contents = zip(FILES, (attempt.analysis, attempt.policy, attempt.trials, attempt.self_report), strict=True)
        texts |= {destination / folder_of(attempt.number) / name: text for name, text in contents}
        if attempt.number == details.record.champion:
            texts[destination / POLICY] = attempt.policy
    return write_texts(texts, overwrite)


def export_board(found: Leaderboard, path: Path, *, overwrite: bool = True) -> list[Path]:
    """Writes the whole board to a .json file, or its rows as CSV to any other."""
    if path.suffix.lower() == ".json":
        return write_texts({path: json.dumps(found.to_json()) + "\n"}, overwrite)
    rows = found.rows()
    table = csv_text(list(rows[0]) if rows else [], (list(row.values()) for row in rows), decimals=6)
    return write_texts({path: table}, overwrite)
