"""The page's words for harnesses, states and runs."""

from harnesses.contract import Kind, Status
from studio.models.reading import RunLine
from studio.store.locks import State
from studio.ui.table import Cell

HARNESSES: dict[Kind, str] = {"sh": "Sampling", "vgh": "Refinement", "dlh": "Design Lab"}
STATES: dict[State, Cell] = {
    "waiting": Cell("Not started", "muted"),
    "running": Cell("Running", "accent"),
    "interrupted": Cell("Interrupted", "warning"),
    "suspended": Cell("Stopped", "warning"),
    "finished": Cell("Finished", "good"),
}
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
