"""A study's runs as they go."""

from collections.abc import Sequence

from studio.experiments.design.queries import RunLine
from studio.experiments.design.view_model import Desk
from studio.ui.experiments.live_runs import LiveRuns
from studio.ui.experiments.models.labels import HARNESSES, run_title
from studio.ui.widgets.record_table import Field
from studio.ui.widgets.table import Column
from studio.util.formatting import dollars

_FIELDS: Sequence[Field[RunLine]] = (
    (Column("Model", 180), lambda run: run.model),
    (Column("Harness", 96), lambda run: HARNESSES[run.harness]),
    (Column("Repeat", 66, numeric=True), lambda run: str(run.repeat)),
    (Column("Calls", 70, numeric=True), lambda run: f"{run.calls} of {run.most_calls}"),
    (Column("Tokens", 92, numeric=True), lambda run: f"{run.spent.tokens:,}"),
    (Column("Cost", 84, numeric=True), lambda run: dollars(run.spent.usd)),
)


class RunsView(LiveRuns[RunLine]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, _FIELDS, run_title, "revisions")

    def _needs_explaining(self, run: RunLine) -> bool:
        return run.artifact is None
