"""What the dialogs that set models to work share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from engine.errors import InputError
from harnesses.llm.files import Model
from studio.experiments.queries import Key
from studio.store.database import Store
from studio.ui import dialogs
from studio.ui.experiments.catalogue import Catalogue
from studio.ui.experiments.choices import ModelChoice
from studio.ui.experiments.consent import with_consent
from studio.ui.widgets.basic import STRETCH, card, column, form, label, push_button, row

Plan = TypeVar("Plan")

_WIDTH = 250


class StartDialog(QDialog):
    created = Signal(object)  # a Key
    models_asked = Signal()

    def __init__(self, parent: QWidget, catalogue: Catalogue) -> None:
        super().__init__(parent)
        self._chores, self._busy = catalogue.chores, False
        self.models = ModelChoice(catalogue)
        self.estimate, self.start = label(role="muted", wrap=True), push_button("Start…", self._prepare)
        self.edit_models = push_button("Models and keys…", self.models_asked.emit)
        self.finished.connect(lambda _: self.models.blockSignals(True))

    def _review(self) -> None:
        """Shows what the plan comes to, and whether it can start."""
        raise NotImplementedError

    def _prepare(self) -> None:
        raise NotImplementedError

    def _checked(self, plan: Callable[[], Plan]) -> Plan | None:
        """None if it cannot be made, and the dialog then says why."""
        try:
            return plan()
        except InputError as error:
            self.estimate.setText(str(error))
            self.start.setEnabled(False)
            return None

    def _arrange(self, rows: Sequence[tuple[str, QWidget]], *beside: QLayout) -> None:
        for _, control in rows:
            control.setFixedWidth(_WIDTH)
        models = column(row(label("Models", "muted"), STRETCH, self.edit_models), card(self.models), spacing=8)
        (body := row(form(*rows), models, *beside, spacing=20)).setStretch(1, 1)
        (foot := row(self.estimate, STRETCH, push_button("Cancel", self.reject), self.start)).setStretch(0, 100)
        self.setLayout(column(body, foot, margins=(18, 18, 18, 14), spacing=14))
        self.start.setDefault(True)

    def _create(self, models: Sequence[Model], store_plan: Callable[[Store], Key]) -> None:
        create = partial(self._chores.run_apart, store_plan, self._finish, self._refuse)
        with_consent(self, self._chores, models, create, partial(self._set_busy, False))

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._review()

    def _refuse(self, message: str) -> None:
        self._set_busy(False)
        dialogs.tell(self, message)

    def _finish(self, key: Key) -> None:
        """If the user cancelled meanwhile, it is stored but nothing is spent."""
        if self.isVisible():
            self.accept()
            self.created.emit(key)
