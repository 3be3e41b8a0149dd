"""The page's words for harnesses, revisions and runs."""

from harnesses.design.contract import Status
from studio.experiments.common.records import RunRow
from studio.experiments.design.plans import stored_harness
from studio.ui.widgets.table import Cell

STATUSES: dict[Status, Cell] = {
    "truncated": Cell("Cut off", "error"),
    "refused": Cell("Refused", "error"),
    "unreadable": Cell("No bot", "error"),
    "invalid": Cell("Invalid", "error"),
    "unqualified": Cell("Not qualified", "warning"),
    "qualified": Cell("Qualified", "good"),
}


def harness_title(name: str) -> str:
    return stored_harness(name).short_title


def run_title(run: RunRow) -> str:
    return f"{run.author} · {harness_title(run.job)} {run.repeat}"
