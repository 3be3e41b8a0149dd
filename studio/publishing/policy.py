"""A policy run, or a leaderboard, as files."""

import json
from pathlib import Path

from engine.tasks.statistics.board import Board, Standing
from harnesses.policy.state import FILES, POLICY, folder_of
from studio.experiments.calls import list_calls
from studio.experiments.policy.results import Leaderboard, read_run
from studio.publishing.study import require_room
from studio.store.database import Store
from studio.util.export_files import csv_text, write_texts

_OF_Z = ("low", "high", "best_rank", "worst_rank")
_OF_STANDING = ("runs", "tasks", "floored", "first_attempt_rate", "all_attempts_rate", "cost_usd", "sloc")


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


def export_board(found: Leaderboard, path: Path, *, overwrite: bool = True) -> list[Path]:
    """All of it to a .json file. Any other gets CSV: a row for each author, ending with its mean on each task."""
    if path.suffix.lower() == ".json":
        return write_texts({path: json.dumps(found.to_json()) + "\n"}, overwrite)
    board = found.board
    columns = ("rank", "author", "z", *_OF_Z, "percentile", *_OF_STANDING, *(each.task for each in board.tasks))
    return write_texts({path: csv_text(columns, (_row(board, each) for each in board.standings), 6)}, overwrite)


def _row(board: Board, standing: Standing) -> list[object]:
    z = standing.z
    return [
        *(z.rank, standing.author, z.value, *(getattr(z, name) for name in _OF_Z), standing.percentile.value),
        *(getattr(standing, name) for name in _OF_STANDING),
        *(each.means.get(standing.author) for each in board.tasks),
    ]
