"""The page's words for harnesses, revisions and runs."""

from harnesses.design.contract import Kind, Status
from studio.experiments.design.queries import RunLine
from studio.ui.widgets.table import Cell

HARNESSES: dict[Kind, str] = {"sh": "Sampling", "vgh": "Refinement", "dlh": "Design Lab"}
STATUSES: dict[Status, Cell] = {
    "truncated": Cell("Cut off", "error"),
    "refused": Cell("Refused", "error"),
    "unreadable": Cell("No bot", "error"),
    "invalid": Cell("Invalid", "error"),
    "unqualified": Cell("Not qualified", "warning"),
    "qualified": Cell("Qualified", "good"),
}


def run_title(run: RunLine) -> str:
    return f"{run.model} · {HARNESSES[run.harness]} {run.repeat}"
