"""Exporting a policy run, or a leaderboard, as files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.errors import InputError
from harnesses.policy.state import FILES, POLICY, folder_of
from studio.experiments.policy.results import Leaderboard
from studio.experiments.policy.run_details import read_run
from studio.experiments.repeat_record import REPEAT_FILE, record_text, repeat_record
from studio.publishing.figures.folder_export import Exported, export_analyses, require_folder
from studio.publishing.policy_analyses.registry import ANALYSES
from studio.publishing.public_experiments import public_board
from studio.publishing.run_files import repeat_file_beside, run_texts
from studio.store.database import Store, with_store
from studio.util.export_files import csv_text, write_texts
from studio.util.formatting import counted


def export_policy_run(store: Store, run: int, destination: Path, *, overwrite: bool = True) -> list[Path]:
    """Writes the attempt_NN folders as the author left them, the champion's policy, the scores and the transcript."""
    details = read_run(store, run)
    require_folder(destination)
    texts = run_texts(store, run, details.to_json(), destination)
    for attempt in (each.files for each in details.attempts):
        contents = zip(FILES, (attempt.analysis, attempt.policy, attempt.trials, attempt.self_report), strict=True)
        texts |= {destination / folder_of(attempt.number) / name: text for name, text in contents}
        if attempt.number == details.record.champion:
            texts[destination / POLICY] = attempt.policy
    return write_texts(texts, overwrite)


def export_board(found: Leaderboard, path: Path, *, overwrite: bool = True) -> list[Path]:
    """Writes the whole board to a .json file, or its rows as CSV to any other, with the repeat record beside it."""
    found, record = with_store(public_board, found), _record_of(found)
    if path.suffix.lower() == ".json":
        return write_texts({path: json.dumps(found.to_json() | {"repeat": record}) + "\n"}, overwrite)
    rows = found.rows()
    table = csv_text(list(rows[0]) if rows else [], (list(row.values()) for row in rows), decimals=6)
    return write_texts({path: table, repeat_file_beside(path): record_text(record)}, overwrite)


def export_board_analyses(
    found: Leaderboard, folder: Path, choices: Mapping[str, str], *, overwrite: bool = True
) -> Exported:
    """Writes every analysis's table and figure, their captions, the whole board, and the repeat record."""
    found = with_store(public_board, found)
    board = found.board
    if not board.standings:
        raise InputError(f"There is nothing to export: no run has a score here ({found.division.title.lower()}).")
    sizes = counted(len(found.runs), "run"), counted(len(board.standings), "author"), counted(len(board.tasks), "task")
    title = "{}: {} by {} on {}.".format(found.division.title, *sizes)
    heading = "\n".join([title, *found.remarks])
    extras = {"board.json": json.dumps(found.to_json()) + "\n", REPEAT_FILE: record_text(_record_of(found))}
    return export_analyses(
        ANALYSES, found, folder, overwrite=overwrite, choices=choices, heading=heading, extras=extras
    )


def _record_of(found: Leaderboard) -> dict[str, Any]:
    return with_store(repeat_record, [each.run for each in found.runs] + [each.run for each in found.left_out])
