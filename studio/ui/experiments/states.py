"""The words for how far a run, study or launch has come."""

from studio.store.locks import State
from studio.ui.widgets.table import Cell

STATES: dict[State, Cell] = {
    "waiting": Cell("Not started", "muted"),
    "running": Cell("Running", "accent"),
    "interrupted": Cell("Interrupted", "warning"),
    "suspended": Cell("Stopped", "warning"),
    "finished": Cell("Finished", "good"),
}
