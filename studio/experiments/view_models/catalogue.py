"""The view model of the model library."""

from studio.background.events import Event
from studio.background.executors import Executors
from studio.background.task import OnFailure, Task
from studio.experiments.common.model_library import ModelEntry, list_models


class Catalogue:
    """The models to choose from. They are read in another process, since the keyring and the price table are slow."""

    def __init__(self, executors: Executors, failed: OnFailure) -> None:
        self.entries: list[ModelEntry] = []
        self.changed: Event[[]] = Event()
        self._task = Task(executors.processes, executors.post, failed, latest_wins=True)

    def reload(self) -> None:
        self._task.run(list_models, self._set_entries)

    def _set_entries(self, entries: list[ModelEntry]) -> None:
        self.entries = entries
        self.changed.emit()
